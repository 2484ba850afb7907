"""The scripts that the built site offers for download."""

import shutil
import subprocess

import pytest

from sphinxext.execdocs.rehearsal import Rehearsal, why_no_sandbox
from tests.site.building import DOCS
from tests.support import missing, tool

SUMMARY = "Meta-Llama-3.1-8B-Instruct-FP8-KV_throughput_report.csv"
# The end of a script's name, and the last file that it must leave on the host.
SCRIPTS = {
    "llama-3.1-8b_fp8-mad.sh": SUMMARY,
    "llama-3.1-8b_fp8-standalone.sh": f"reports_float8/summary/{SUMMARY}",
    "0.32.0-qwen3-8b.sh": "results/qwen3-8b_serving.json",
}


def test_every_script_passes_shellcheck(site, tmp_path):
    """Most of a script is helpers that others have too, so each set of those is checked once."""
    scripts = list((site / "_scripts/how-to").rglob("*.sh"))
    assert len(scripts) > 100
    seen = set()
    for number, script in enumerate(scripts):
        text = script.read_text()
        steps, helpers = text.split("\n# The steps end here.\n")
        steps += "\nset -e\n"  # Some rules depend on it, and the helpers have one.
        (tmp_path / f"{number}-{script.name}").write_text(steps if helpers in seen else text)
        seen.add(helpers)
    command = [tool("shellcheck"), *tmp_path.iterdir()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("name", "report"), SCRIPTS.items())
def test_a_downloaded_script_leaves_its_report_on_the_host(site, tmp_path, name, report):
    if why_no_sandbox():
        missing("a sandbox")
    (script,) = (site / "_scripts").rglob(f"*{name}")
    scratch, folder = tmp_path / "scratch", tmp_path / "scenario"
    for path in (scratch, folder / "work", folder / "control"):
        path.mkdir(parents=True)
    shutil.copy(script, folder / "work/script.sh")
    stage = Rehearsal(DOCS / "sphinx/standins", scratch).stage(folder, ["HF_TOKEN"])

    result = subprocess.run(
        stage.command,
        input="bash script.sh </dev/null\n",
        cwd=folder / "work",
        env=stage.env,
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert result.returncode == 0, result.stderr
    assert (folder / "work" / report).is_file()
