"""The speed check's script, against stand-in nodes. Their figures are made up for the test."""

import json
import re
import shutil

import pytest
import yaml

from tests.site.building import DOCS
from tests.site.staging import run_staged
from tests.support import Project

PAGE = "how-to/performance-validation/mi300x/node-speed"
PUBLISHED = yaml.safe_load((DOCS / "data/vllm/published.yaml").read_text())
MODELS = {model["id"]: model for model in PUBLISHED["references"]}


def stand_in_node(folder, loads, shares):
    """The site's stand-ins, with a vLLM that reaches a share of each load's published figure."""
    shutil.copytree(DOCS / "sphinx/standins", folder)
    for path in folder.glob("vllm*.yaml"):
        standin = yaml.safe_load(path.read_text())
        throughput = standin["commands"]["bench"]["commands"]["throughput"]
        throughput["does"][1:] = [
            {
                "if": f"output_json=*/{load['input']}-{load['output']}.json",
                "writes": "${output_json}",
                "text": json.dumps(
                    {"requests_per_second": share * load["tokens_per_second"] / load["output"]}
                ),
            }
            for load, share in zip(loads, shares, strict=True)
            if share
        ]
        path.write_text(yaml.safe_dump(standin))


@pytest.mark.parametrize(
    ("page", "model", "shares", "verdicts", "conclusion"),
    [
        (PAGE, "llama-3.1-70b_fp8", [1.2, 1, 0.9, 0.85], ["ok"] * 4, "as fast as it should be"),
        (PAGE, "llama-3.1-405b_fp8", [0.01] * 4, ["SLOW"] * 4, "missed 4 of 4 loads"),
        (PAGE, "qwen3-30b-a3b_fp8", [0.84, 0, 1], ["SLOW", "NO RESULT", "ok"], "missed 2 of 3"),
        (f"{PAGE}-0.11.1", "llama-3.1-70b_fp8", [1, 1, 1, 0.8], [*["ok"] * 3, "SLOW"], "missed 1"),
    ],
    ids=["sound", "slow", "mixed", "one-slow-load"],
)
def test_the_table_and_the_exit_status(tmp_path, page, model, shares, verdicts, conclusion):
    script = Project(tmp_path).execdocs("script", DOCS, f"{page}[{model}]").stdout
    stand_in_node(tmp_path / "standins", MODELS[model]["loads"], shares)

    result, work = run_staged(script, tmp_path / "standins", tmp_path)

    said = result.stdout + result.stderr
    assert re.findall(r"(?m)^\d+/\d+ .*%  (.*)$", result.stdout) == verdicts, said
    assert f"Published: vLLM {MODELS[model]['vLLM']}, by " in result.stdout
    assert re.search(rf"(?m)^This .*{conclusion}", result.stdout)
    assert result.returncode == (0 if set(verdicts) == {"ok"} else 1), said
    assert (work / f"speed/{model}/verdict.csv").is_file()
