"""Run a downloaded script on a node of stand-ins."""

import subprocess

from sphinxext.execdocs.rehearsal import Rehearsal, why_no_sandbox
from tests.support import missing


def run_staged(script, standins, folder, env=()):
    """Gives the finished process, and the folder in which the script ran."""
    if why_no_sandbox():
        missing("a sandbox")
    scratch, scenario = folder / "scratch", folder / "scenario"
    work = scenario / "work"
    for path in (scratch, work, scenario / "control"):
        path.mkdir(parents=True)
    (work / "script.sh").write_text(script)
    stage = Rehearsal(standins, scratch).stage(scenario, env)
    done = subprocess.run(
        stage.command,
        input="bash script.sh </dev/null\n",
        cwd=work,
        env=stage.env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    return done, work
