"""An option stands on the wrong side of a subcommand, an image or a launcher's script. Here
`torchrun` would pass the option on to the script.
"""

from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "torchrun train.py --nproc_per_node=4"


def check_command(call: Invocation) -> Findings:
    own = call.own_reading
    if not own or not own.understood or own.findings:  # Else the script has that option too.
        yield from call.grammar_findings("misplaced-option")
