"""`pip install` follows the making of a conda or virtual environment, and nothing activates that.
So pip installs somewhere else. In a later block, this needs `--strict`.
"""

from itertools import pairwise

from ..findings import Findings
from ..scenario.environments import installs_with_pip, made_by
from ..scenario.journey import Journey

EXAMPLE = "conda env create -f environment.yml\npip install ."


def check_scenario(journey: Journey) -> Findings:
    if any("activate" in step.code or "PATH=" in step.code for step in journey.blocks):
        return
    calls = (call for call in journey.calls if call.command.name not in {"cd", "git", "mkdir"})
    for before, call in pairwise(calls):
        if (made := made_by(before.filled)) and installs_with_pip(call.filled):
            message = f"nothing activates the new {made[0]}, so pip installs somewhere else"
            is_aimed = call.reading and call.reading.has("--python", "--prefix", "--target")
            if not is_aimed:
                yield call.finding(0, message, sure=call.step == before.step)
