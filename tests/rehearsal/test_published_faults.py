"""Kinds of fault that GPU guides have published, each rehearsed from a real page."""

from textwrap import indent

import pytest

from tests.support import Project

STANDINS = """
command: rocm-smi
source: made up
style: argparse
options: {--showhw: switch}
---
repository: https://example.org/acme/bench
source: made up
revisions:
  6e757ae:
    scripts/report.sh:
      options: {-s: [latency, throughput]}
      does: {writes: "${s}.csv"}
---
command: vllm
images: ["acme/vllm:0.32*"]
source: made up
commands:
  serve: {arguments: {model: text}}
  bench:
    commands:
      throughput:
        options: {--output-json: text}
        does: {writes: "${output_json}"}
---
command: vllm
images: ["acme/vllm:0.11*"]
source: made up
commands:
  serve: {arguments: {model: text}, options: {--swap-space: int}}
"""
CLONE = "git clone https://example.org/acme/bench\ngit -C bench checkout 6e757ae"
ENTER = "docker run -it acme/vllm:0.32"
# The block before, the faulty command, what is said of it, and the two blocks once mended.
FAULTS = {
    "no-space": ("mkdir -p .build/x", "cd.build/x", "No such file", (None, "cd .build/x")),
    "misspelt": (":", "sudo atp-get update", "command not found", (None, "sudo apt-get update")),
    "flag": (":", "rocm-smi -showhw", "unknown option: -showhw", (None, "rocm-smi --showhw")),
    "subcommand": (":", "apt-get cmake", "subcommand", (None, "sudo apt-get install cmake")),
    "path": (CLONE, "cd bench/script", "No such file", (None, "cd bench/scripts")),
    "report": (
        CLONE,
        "bench/scripts/report.sh -s latency",
        "throughput.csv",
        (None, "bench/scripts/report.sh -s throughput"),
    ),
    "folder": (
        ENTER,
        "vllm bench throughput --output-json org/model.json",
        "org/model.json: No such file",
        (None, "vllm bench throughput --output-json model.json"),
    ),
    "removed": (
        ENTER,
        "vllm serve M --swap-space 16",
        "unknown option: --swap-space",
        ("docker run -it acme/vllm:0.11", None),
    ),
    "variable": (
        f"export MODEL=M\n{ENTER}",
        "vllm serve $MODEL",
        "model is required",
        ("export MODEL=M\ndocker run -it -e MODEL acme/vllm:0.32", None),
    ),
}


def page(name, before, command):
    promise = "   :creates: throughput.csv\n" if name == "report" else ""
    first = f".. code-block:: shell\n\n{indent(before, '   ')}\n"
    return f"Title\n=====\n\n{first}\n.. exec-block:: shell\n{promise}\n   {command}\n"


@pytest.fixture(scope="module", params=["as installed", "without bubblewrap"])
def outcome(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("faults"))
    project.configure("execdocs_standins = 'standins'")
    project.write("standins/all.yaml", STANDINS)
    for name, (before, command, _, mended) in FAULTS.items():
        project.write(f"{name}.rst", page(name, before, command))
        project.write(f"mended-{name}.rst", page(name, mended[0] or before, mended[1] or command))
    if request.param == "as installed":
        return project.docs, project.pytest().stdout
    result = project.pytest("--execdocs-no-sandbox", env={"PATH": str(project.folder)})
    return project.docs, result.stdout


@pytest.mark.parametrize("name", FAULTS)
def test_it_fails_at_its_own_line(outcome, name):
    docs, output = outcome
    line = (docs / f"{name}.rst").read_text().count("\n")
    _, found, report = output.partition(f"docs/{name}.rst:{line}:")
    assert found, output
    assert FAULTS[name][2] in report.partition("\n___")[0]


def test_the_mended_pages_pass(outcome):
    assert f"{len(FAULTS)} failed, {len(FAULTS)} passed" in outcome[1], outcome[1]
