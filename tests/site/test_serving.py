"""The serving guides' chart script and pass marks, on reports that the real tools wrote.

reports/ is from SmolLM2 135M on a CPU: `vllm bench serve` 0.32.0 as in the guide with no GPU, once
with every request refused, and the figures of lm-eval 0.4.13 on eight made-up sums.
"""

import csv
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sphinxext.execdocs.extract import load_plan
from tests.site.building import DOCS
from tests.support import BIN

SERVING = DOCS / "how-to/serving"
REPORTS = Path(__file__).with_name("reports")
SWEEP = [REPORTS / f"users_{users}.json" for users in (8, 1, 4)]
SVG = "{http://www.w3.org/2000/svg}"


def frontier(folder, *arguments, gpus=("--gpus", "1")):
    command = [sys.executable, "-I", "-S", SERVING / "frontier.py", *gpus, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def compare(scenario, *reports):
    command = [BIN / "execdocs", "compare", DOCS, f"how-to/serving/{scenario}", *reports]
    return subprocess.run(command, capture_output=True, text=True)


def changed(path, source=SWEEP[0], **changes):
    path.write_text(json.dumps(json.loads(source.read_text()) | changes))
    return path


def rows(folder):
    return list(csv.reader((folder / "frontier.csv").read_text().splitlines()))[1:]


def test_the_table_has_each_run_in_order_of_users(tmp_path):
    assert frontier(tmp_path, *SWEEP).returncode == 0
    assert [row[1:4] for row in rows(tmp_path)] == [
        ["1", "7.19", "7.36"],
        ["4", "4.35", "18.10"],
        ["8", "4.92", "40.35"],
    ]


def test_each_engine_is_a_curve_and_its_gpus_share_the_throughput(tmp_path):
    other = changed(tmp_path / "other.json", label="<b>&", gpus="8")
    assert frontier(tmp_path, other, *SWEEP).returncode == 0
    assert rows(tmp_path)[0][3] == "5.04"
    chart = ElementTree.parse(tmp_path / "frontier.svg")
    assert len(chart.findall(f"{SVG}polyline")) == 2
    legend = "<b>&: HuggingFaceTB/SmolLM2-135M-Instruct on 8 GPUs"
    assert legend in [text.text for text in chart.findall(f"{SVG}text")]


def test_faster_is_to_the_right_and_more_throughput_is_higher(tmp_path):
    frontier(tmp_path, *SWEEP)
    one, four, eight = (
        (float(point.get("cx")), float(point.get("cy")))
        for point in ElementTree.parse(tmp_path / "frontier.svg").findall(f"{SVG}circle")
    )
    assert four[0] < eight[0] < one[0] < 730
    assert 30 < eight[1] < four[1] < one[1]


@pytest.mark.parametrize(
    ("limits", "best"),
    [
        ("--speed 4", "concurrency 8"),
        ("--speed 5", "concurrency 1"),
        ("--speed 30", "none"),
        ("--ttft 35", "concurrency 1"),
        ("--speed 4 --ttft 36", "concurrency 8"),
        ("--speed 4 --ttft 10", "none"),
    ],
)
def test_the_best_run_is_the_busiest_within_the_limits(tmp_path, limits, best):
    output = frontier(tmp_path, *SWEEP, *limits.split()).stdout
    assert f"Best within the limits: {best}" in output
    assert ("Sweep further" in output) == (best == "concurrency 8")
    assert ("Give --ttft" in output) == (limits in {"--speed 4", "--speed 5"})


def test_the_number_of_gpus_is_never_assumed(tmp_path):
    result = frontier(tmp_path, *SWEEP, gpus=())
    assert result.returncode == 1
    assert "how many GPUs" in result.stderr
    assert frontier(tmp_path, *SWEEP, gpus=("--gpus", "8")).returncode == 0
    assert rows(tmp_path)[2][3] == "5.04"


def test_the_example_on_the_page_is_what_the_script_makes_of_the_real_reports(tmp_path):
    output = frontier(tmp_path, *SWEEP, "--speed", "4", "--ttft", "5000").stdout
    assert output == (SERVING / "example/frontier.txt").read_text()
    assert (tmp_path / "frontier.svg").read_text() == (SERVING / "example/frontier.svg").read_text()


def test_unlike_loads_are_pointed_out(tmp_path):
    longer = changed(tmp_path / "longer.json", label="x", total_output_tokens=1000)
    assert "differ" in frontier(tmp_path, longer, *SWEEP).stdout
    assert "differ" not in frontier(tmp_path, *SWEEP).stdout


def test_every_bad_report_is_named_and_nothing_is_drawn(tmp_path):
    (tmp_path / "torn.json").write_text('{"completed":\n')
    faults = {
        REPORTS / "all_failed.json": "only 0 of 6 requests succeeded",
        changed(tmp_path / "one_lost.json", completed=7): "only 7 of 8 requests succeeded",
        changed(tmp_path / "open.json", max_concurrency=None): "`max_concurrency` is null",
        changed(tmp_path / "gpus.json", gpus="all"): '`gpus` is "all"',
        changed(tmp_path / "again.json"): "a second run with 8 users",
        REPORTS / "lm_eval.json": "not a report of `vllm bench serve",
        tmp_path / "absent.json": "No such file",
        tmp_path / "torn.json": "not one JSON report",
    }
    result = frontier(tmp_path, *SWEEP, *faults)
    assert result.returncode == 1
    for line, (path, fault) in zip(result.stderr.splitlines(), faults.items(), strict=True):
        assert line.startswith(f"{path}:")
        assert fault in line
    assert not list(tmp_path.glob("frontier.*"))


def test_the_cpu_guide_demands_that_every_request_succeeded(tmp_path):
    assert compare("no-gpu", *SWEEP).returncode == 0
    refused = shutil.copy(REPORTS / "all_failed.json", tmp_path / "users_4.json")
    assert compare("no-gpu", *SWEEP[:2], refused).returncode == 1


@pytest.mark.parametrize(
    ("model", "right", "problems", "status"),
    [
        ("deepseek-r1", 1201, 1319, 0),  # 0.9105, against a mark of 0.91
        ("deepseek-r1", 1200, 1319, 1),
        ("deepseek-r1", 95, 100, 1),
        ("llama-3.1-8b", 1000, 1319, 0),
        ("llama-3.1-8b", 20, 1319, 1),
    ],
)
def test_accuracy_needs_the_whole_pass_mark_on_every_problem(
    commands, tmp_path, model, right, problems, status
):
    report = json.loads((REPORTS / "lm_eval.json").read_text())
    report["results"]["gsm8k_chat"]["exact_match,last"] = right / problems
    report["n-samples"]["gsm8k_chat"]["effective"] = problems
    (tmp_path / "accuracy").mkdir()
    (tmp_path / f"accuracy/{model}.json").write_text(json.dumps(report))
    (verdict,) = (code for code in commands["accuracy"][model] if "floor" in code)
    result = subprocess.run(["bash", "-c", verdict], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    floor = 0.91 if model == "deepseek-r1" else 0.5
    assert result.stdout.endswith(f"floor {floor}: {'FAILED' if status else 'passed'}\n")
    assert "stderr" not in result.stdout


@pytest.fixture(scope="module")
def commands():
    """The code of each step, by the scenario's page and then its variant."""
    pages = defaultdict(dict)
    for scenario in load_plan(DOCS).scenarios:
        page, _, variant = scenario.id.removeprefix("how-to/serving/").partition("[")
        pages[page][variant.rstrip("]")] = [step.code for step in scenario.steps]
    return pages


def test_a_model_is_served_checked_and_swept_with_the_same_settings(commands):
    def settings(page):
        return {
            model: [code for code in steps if "=(" in code and "ENGINE_NAME" not in code]
            for model, steps in commands[page].items()
        }

    assert all(settings("serve").values())
    assert settings("serve") == settings("accuracy") == settings("operating-point")


@pytest.mark.parametrize("page", ["serve", "accuracy", "operating-point", "sglang"])
def test_no_default_runs_remote_code_without_need_or_loses_precision(commands, page):
    assert commands[page]
    for model, steps in commands[page].items():
        code = "\n".join(steps)
        assert ("--trust-remote-code" in code) == model.startswith(("kimi", "mimo")), model
        assert "QUANTIZATION=INT" not in code, model


@pytest.mark.parametrize("server", ["$$", "not-a-process"], ids=["hangs", "has died"])
def test_the_wait_for_a_server_that_never_answers_ends_and_says_so(commands, tmp_path, server):
    (wait,) = (code for code in commands["serve"]["llama-3.1-8b"] if "until curl" in code)
    (tmp_path / "server.log").write_text("Loading weights\n")
    prelude = f"server={server}; curl() {{ false; }}; sleep() {{ ((SECONDS += 1000)); }}\n"
    output = subprocess.check_output(["bash", "-c", prelude + wait], cwd=tmp_path, text=True)
    assert output.endswith("The server did not start. Read server.log.\n")
    assert ("Loading weights" in output) == (server == "$$")
