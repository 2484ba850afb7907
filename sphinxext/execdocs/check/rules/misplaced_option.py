"""An option stands on the wrong side of a subcommand, an image or a launcher's script. Here
`torchrun` would pass the option on to the script.
"""

from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "torchrun train.py --nproc_per_node=4"


def check_command(call: Invocation) -> Findings:
    own = call.own_reading
    is_taken = own and own[1].understood and not own[1].findings  # The script has that option too.
    if not is_taken:
        yield from call.grammar_findings("misplaced-option")
