"""`pip install` runs in an environment that has no pip, as after `uv venv`, so it fails or installs
somewhere else. Further down than the activating block and the next command, it needs `--strict`.
"""

from ...syntax.environments import gets_pip
from ..findings import Findings
from ..scenario.environments import activated_by, installs_with_pip, made_by
from ..scenario.journey import Journey

EXAMPLE = "uv venv\n. .venv/bin/activate\npip install acme"


def check_scenario(journey: Journey) -> Findings:
    has_pip, activating = {}, None
    for before, call in zip([None, *journey.calls], journey.calls, strict=False):
        words = call.filled.words
        if (made := made_by(call.filled)) and call.reading:
            has_pip[made] = words[0] == "conda" or gets_pip(call.reading)
        elif activated := activated_by(call.filled):
            activating = None if has_pip.get(activated, True) else call
        elif {"ensurepip", "deactivate"} & {*words} or (words[0] == "uv" and "pip" in words[2:]):
            activating = None
        elif activating and activating.shell == call.shell and installs_with_pip(call.filled):
            message = "`uv venv` puts no pip in the environment; write `uv pip install`"
            # Further down, the page may be showing another way to install.
            sure = before is activating or call.step == activating.step
            yield call.finding(0, message, sure=sure)
            activating = None
