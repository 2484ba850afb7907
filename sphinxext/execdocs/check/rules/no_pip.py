"""`pip install` runs in an environment that has no pip, as after `uv venv`, so it fails or installs
somewhere else. Further down than the activating block and the next command, it needs `--strict`.
"""

from ...syntax.environments import gets_pip
from ..findings import Findings
from ..scenario.environments import Environment, activated_by, installs_with_pip, made_by
from ..scenario.journey import Journey
from ..script import reading_of

EXAMPLE = "uv venv\n. .venv/bin/activate\npip install acme"


def check_scenario(journey: Journey) -> Findings:
    has_pip: dict[Environment, bool] = {}
    active: dict[int, tuple[Environment | None, int]] = {}  # by shell, with the activating call
    for number, call in enumerate(journey.calls):
        words, reading = call.filled.words, reading_of(call.filled)
        if (made := made_by(call.filled)) and reading:
            has_pip[made] = made.kind == "conda environment" or gets_pip(reading)
        elif (activated := activated_by(call.filled)) or words == ["deactivate"]:
            active[call.shell] = activated, number
        elif "ensurepip" in words or (words[0] == "uv" and "pip" in words[2:]):
            has_pip.clear()
        elif installs_with_pip(call.filled) and "uv" not in words:
            environment, since = active.pop(call.shell, (None, 0))
            if environment and not has_pip.get(environment, True):
                message = "`uv venv` puts no pip in the environment; write `uv pip install`"
                # Further down, the page may be showing another way to install.
                sure = number == since + 1 or call.step == journey.calls[since].step
                yield call.finding(0, message, sure=sure)
