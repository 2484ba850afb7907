"""The scripts that the built site offers for download."""

import subprocess

import pytest

from tests.site.building import DOCS
from tests.site.staging import run_staged
from tests.support import tool

SUMMARY = "Meta-Llama-3.1-8B-Instruct-FP8-KV_throughput_report.csv"
# The end of a script's name, and the last file that it must leave on the host.
SCRIPTS = {
    "llama-3.1-8b_fp8-mad.sh": SUMMARY,
    "llama-3.1-8b_fp8-standalone.sh": f"reports_float8/summary/{SUMMARY}",
    "0.32.0-qwen3-8b.sh": "results/qwen3-8b_serving.json",
}


@pytest.mark.long
def test_every_script_passes_shellcheck(site, tmp_path):
    """Most of a script is helpers that others have too. Those are left out once all are checked."""
    scripts = {path: path.read_text() for path in (site / "_scripts/how-to").rglob("*.sh")}
    assert len(scripts) > 100
    seen = set()
    for number, script in enumerate(sorted(scripts, key=lambda path: -len(scripts[path]))):
        steps, helpers = scripts[script].split("\n# The steps end here.\n")
        functions = set(helpers.split("\n}\n"))
        steps += "\nset -e\n"  # Some rules depend on it, and the helpers have one.
        text = steps if functions <= seen else scripts[script]
        (tmp_path / f"{number}-{script.name}").write_text(text)
        seen |= functions
    command = [tool("shellcheck"), *tmp_path.iterdir()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("name", "report"), SCRIPTS.items())
def test_a_downloaded_script_leaves_its_report_on_the_host(site, tmp_path, name, report):
    (script,) = (site / "_scripts").rglob(f"*{name}")
    result, work = run_staged(script.read_text(), DOCS / "sphinx/standins", tmp_path, ["HF_TOKEN"])
    assert result.returncode == 0, result.stderr
    assert (work / report).is_file()
