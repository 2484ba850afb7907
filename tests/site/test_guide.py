"""The 0.6.4 guide comes from its data file, and a fault put into it fails at its own line."""

import html
import re
import shutil
import subprocess

import pytest
import yaml

from sphinxext.execdocs.extract import load_plan
from tests.site.building import DOCS, GUIDE, GuideOnly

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
        assert (needs.gpus, needs.arch) == (model["gpus"], "gfx942")


def test_only_a_gated_model_needs_a_token(scenarios):
    for model in RELEASE["models"]:
        for tab in ("mad", "standalone"):
            scenario = scenarios[f"{GUIDE}[{model['id']},{tab}]"]
            asking = [step for step in scenario.steps if "read -rsp" in step.code]
            assert [step.needs.env for step in asking] == [()] * ("gated" in model)
            assert scenario.needs.env == ("HF_TOKEN",) * ("gated" in model)


def test_a_second_sweep_starts_without_the_first_ones_files(scenarios, tmp_path):
    name = "Llama-2-7b-chat-hf"
    stale = [f"{name}_latency_decoding_bs1_in128.json", f"summary/{name}_latency_report.csv"]
    kept = [f"summary/{name}_throughput_report.csv", "summary/Other_latency_report.csv"]
    reports = tmp_path / "reports_float16"
    (reports / "summary").mkdir(parents=True)
    for file in stale + kept:
        (reports / file).touch()
    (tmp_path / "vllm_benchmark_report.sh").symlink_to(shutil.which("true"))
    steps = scenarios[f"{GUIDE}[llama-2-7b,standalone]"].steps
    [sweep] = [step.code for step in steps if "-s latency" in step.code]

    subprocess.run(["bash", "-ec", sweep], cwd=tmp_path, check=True)

    assert {str(path.relative_to(reports)) for path in reports.rglob("*.*")} == set(kept)


@pytest.mark.long
def test_all_34_scenarios_pass(tmp_path):
    result = GuideOnly(tmp_path).pytest()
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
    copy.write(DATA, (copy.docs / DATA).read_text().replace(TAG, new_tag))

    page = text_of(copy.html())
    assert f"docker pull {new_tag}" in page
    assert TAG not in page
    for scenario in load_plan(copy.docs).scenarios:
        code = "\n".join(step.code for step in scenario.steps)
        assert f"docker pull {new_tag}" in code
        assert TAG not in code


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


# What is right, what is typed in its place, where the blamed line is, and part of the message.
FAULTS = {
    "data-key": ("pull {{ image.tag }}", "pull {{ image.tga }}", "image.tga", "did you mean `tag`"),
    "path": ('"$mad"/scripts/vllm', '"$mad"/script/vllm', '"$mad"/script/', "No such file"),
    "docker-flag": ("--group-add video", "--groupadd video", "docker run -it", "--groupadd"),
    "mad-flag": ("--keep-model-dir", "--keep_model_dir", "python3 tools/", "--keep_model_dir"),
    "wrong-sweep": ("-s throughput", "-s  latency", "}}_throughput_*", "_throughput_report.csv"),
    "output": ("   cd MAD\n", "   cd MAD\n         Cloning into MAD\n", "Cloning into", "Cloning"),
    "no-token": (
        " -e HF_TOKEN \\\n       {{ image.tag }} bash",
        " {{ image.tag }} bash",
        "-s latency",
        "HF_TOKEN",
    ),
    "no-checkout": ('git -C "$mad" checkout {{ mad.commit }}', "true", 'cp "$mad"', "No such file"),
}


@pytest.mark.parametrize(("right", "wrong", "blamed", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_fails_at_its_own_line(copy, right, wrong, blamed, message):
    sources = [copy.guide, *(copy.docs / "include" / name for name in ("pull.rst", "shell.rst"))]
    [edited] = [path for path in sources if right in path.read_text()]
    edited.write_text(edited.read_text().replace(right, wrong))
    [at_fault] = [path for path in sources if blamed in path.read_text()]
    line = at_fault.read_text().partition(blamed)[0].count("\n") + 1
    tab = "mad" if blamed in {"python3 tools/", "Cloning into"} else "standalone"

    # A page that cannot be read has no scenarios to choose from.
    result = copy.pytest(*([] if blamed == "image.tga" else ["-k", f"llama-2-7b and {tab}"]))

    output = result.stdout + result.stderr
    assert result.returncode != 0
    assert f"{at_fault.name}:{line}:" in output
    assert message in output
    assert "Traceback" not in output


def test_mads_container_loses_the_hosts_network_sys_admin_and_the_tokens_value(scenarios, tmp_path):
    """The options and the export are those of MAD's run_models.py and run.sh."""
    program, script = tmp_path / "tools/run_models.py", tmp_path / "scripts/vllm/run.sh"
    for path in (program, script):
        path.parent.mkdir(parents=True)
    options = "--network host -u root --cap-add=SYS_PTRACE --cap-add SYS_ADMIN --ipc=host"
    steps = scenarios[f"{GUIDE}[llama-2-7b,mad]"].steps
    [edit] = [step.code for step in steps if "SYS_ADMIN" in step.code]

    def run(text):
        program.write_text(text)
        script.write_text("set -ex\nexport HF_TOKEN=$MAD_SECRETS_HFTOKEN\n")
        return subprocess.run(["bash", "-c", edit], cwd=tmp_path).returncode

    assert run(options) == 0
    assert program.read_text() == "--env HF_TOKEN -u root --cap-add=SYS_PTRACE  --ipc=host"
    assert script.read_text() == "set -ex\n"
    assert run("--cap-add=SYS_ADMIN") == 1
    assert run(options.replace("--network host", "--network=host")) == 1
    assert run("docker build --network=host") == 0
