"""`pip install` runs in an environment that has no pip, as after `uv venv`, so it fails or installs
somewhere else.
"""

from ...syntax.environments import gets_pip
from ..findings import Findings
from ..scenario.environments import Environment, activated_by, installs_with_pip, made_by
from ..scenario.journey import Journey
from ..script import reading_of

EXAMPLE = "uv venv\n. .venv/bin/activate\npip install acme"


def check_scenario(journey: Journey) -> Findings:
    has_pip: dict[Environment, bool] = {}
    active: dict[int, Environment | None] = {}  # by shell
    for call in journey.calls:
        words, reading = call.filled.words, reading_of(call.filled)
        if (made := made_by(call.filled)) and reading:
            has_pip[made] = gets_pip(reading)
        elif (activated := activated_by(call.filled)) or words == ["deactivate"]:
            active[call.shell] = activated
        elif "ensurepip" in words or (words[0] == "uv" and "pip" in words[2:]):
            has_pip.clear()
        elif installs_with_pip(call.filled) and "uv" not in words:
            environment = active.pop(call.shell, None)
            if environment and not has_pip.get(environment, True):
                message = "`uv venv` puts no pip in the environment; write `uv pip install`"
                yield call.finding(0, message)
