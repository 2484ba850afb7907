"""The 0.6.4 guide comes from its data file, and a fault put into it fails at its own line."""

import html
import re

import pytest
import yaml

from sphinxext.execdocs.extract import load_plan
from tests.site.building import DOCS, GUIDE

DATA = "data/vllm/0.6.4.yaml"
RELEASE = yaml.safe_load((DOCS / DATA).read_text())
TAG = RELEASE["image"]["tag"]


@pytest.fixture(scope="module")
def scenarios():
    return {s.id: s for s in load_plan(DOCS).scenarios if s.page == GUIDE}


def test_each_model_has_a_scenario_for_each_tab(scenarios):
    precisions = [model["precision"] for model in RELEASE["models"]]
    assert (precisions.count("float16"), precisions.count("float8")) == (12, 5)
    assert set(scenarios) == {
        f"{GUIDE}[{model['id']},{tab}]"
        for model in RELEASE["models"]
        for tab in ("mad", "standalone")
    }


def test_mad_asks_for_the_whole_node_and_standalone_for_the_models_share(scenarios):
    for model in RELEASE["models"]:
        assert scenarios[f"{GUIDE}[{model['id']},mad]"].needs.gpus == 8
        needs = scenarios[f"{GUIDE}[{model['id']},standalone]"].needs
        assert (needs.gpus, needs.arch, needs.env) == (model["gpus"], "gfx942", ("HF_TOKEN",))


def test_all_34_scenarios_pass(copy):
    result = copy.pytest()
    assert result.returncode == 0, result.stdout
    assert "34 passed" in result.stdout


def test_the_page_types_no_tag_version_or_model():
    source = (DOCS / f"{GUIDE}.rst").read_text().replace(DATA, "")
    values = [TAG, RELEASE["mad"]["commit"], *RELEASE["image"]["components"].values()]
    values += [model[key] for model in RELEASE["models"] for key in ("name", "repo", "mad_tag")]
    assert [value for value in values if value in source] == []


def test_a_new_tag_reaches_the_page_and_the_tested_commands(copy):
    new_tag = "rocm/vllm:some-other-tag"
    assert TAG in text_of(copy.html())
    copy.write(DATA, (DOCS / DATA).read_text().replace(TAG, new_tag))

    page = text_of(copy.html())
    assert f"docker pull {new_tag}" in page
    assert TAG not in page
    for scenario in load_plan(copy.docs).scenarios:
        code = "\n".join(step.code for step in scenario.steps)
        assert f"docker pull {new_tag}" in code
        assert TAG not in code


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


# What is right, what is typed in its place, the line that must be blamed, and part of the message.
FAULTS = {
    "data-key": ("pull {{ image.tag }}", "pull {{ image.tga }}", "image.tga", "did you mean `tag`"),
    "cd": ("cd MAD/scripts/vllm", "cd MAD/script/vllm", "cd MAD/script/", "No such file"),
    "docker-flag": ("--group-add video", "--groupadd video", "docker run -it", "--groupadd"),
    "mad-flag": ("--keep-model-dir", "--keep_model_dir", "tools/run_models.py", "--keep_model_dir"),
    "wrong-sweep": ("-s throughput", "-s  latency", "-s  latency", "_throughput_report.csv"),
    "output": ("   cd MAD\n", "   cd MAD\n         Cloning into MAD\n", "Cloning into", "Cloning"),
    "no-token": (" -e HF_TOKEN", "", "-s latency", "HF_TOKEN"),
    "no-checkout": ("git -C MAD checkout {{ mad.commit }}", "true", "-s latency", "No such file"),
}


@pytest.mark.parametrize(("right", "wrong", "blamed", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_fails_at_its_own_line(copy, right, wrong, blamed, message):
    source = copy.guide.read_text()
    assert source.count(right) == 1
    source = source.replace(right, wrong)
    copy.guide.write_text(source)
    line = source[: source.index(blamed)].count("\n") + 1

    result = copy.pytest("-k", "llama-2-7b")

    output = result.stdout + result.stderr
    assert result.returncode != 0
    assert f"{GUIDE}.rst:{line}:" in output
    assert message in output
    assert "Traceback" not in output
