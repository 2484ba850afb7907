"""A variable is read, and no earlier command sets it. To let the reader bring it, declare
`:requires: env=NAME`, give a default, or test it with `-z` or `-n`. The usual variables of a login,
Slurm and GitHub Actions are known. After `eval`, or `source` of an unknown file, any variable may
be set. In a container, only those passed with `-e` are.
"""

from ...plan.findings import did_you_mean
from ..findings import Findings
from ..scenario.journey import Journey

EXAMPLE = "MODEL_PATH=/srv/a\nls $MODLE_PATH"
STRICT = True


def check_scenario(journey: Journey) -> Findings:
    for step, script, (name, position, known, is_outside) in journey.unset:
        if is_outside:
            message = f"`${name}` is not passed into the container; add `-e {name}` to its start"
        else:
            remedy = f"; set it first, or declare it with `:requires: env={name}`"
            message = f"`${name}` is never set" + (did_you_mean(name, known) or remedy)
        yield script.finding(position, message)._replace(step=step)
