"""The real guides, live in real containers, with everything that leaves this machine replaced."""

import json
import os
import re
import shutil
import sys

import pytest
import yaml

from tests.site.building import DOCS, GUIDE, GuideOnly
from tests.topology import Topology

IMAGE = "localhost/execdocs-guide:1"
MODEL = "llama-3.1-70b_fp8"
SPEED_CHECK = f"{GUIDE.rpartition('/')[0]}/node-speed-0.11.1[{MODEL}]"
REFERENCE = f"{GUIDE}-0.11.1[{MODEL}]"
# Stands behind the runner's own rewriting, so it sees what a real engine would be given.
DOCKER = """#!/bin/bash
echo "$*" >>{log}
[[ $1 = pull ]] && exec podman image exists "$2"
for word; do
    [[ $word =~ ^--(device|group-add|security-opt=apparmor)= ]] && continue
    [[ $word = --ipc=host ]] || kept+=("$word")
done
exec podman "${{kept[@]}}"
"""
# As MAD does, this mounts only its own folder, makes that the cache, and runs in run_directory.
RUN_MODELS = f"""import os, subprocess
script = '''mkdir -p run_directory && cd run_directory && export HF_HUB_CACHE=/myworkspace
for sweep in latency throughput; do
    report -s $sweep -m amd/Meta-Llama-3.1-70B-Instruct-FP8-KV -g 8 -d float8
done'''
mount = ["-v", os.getcwd() + ":/myworkspace", "-w", "/myworkspace"]
subprocess.run(["docker", "run", "--rm", *mount, "{IMAGE}", "bash", "-ec", script], check=True)
"""
HOST_GIT = f"""#!/bin/bash
[[ $1 = checkout ]] && exit
[[ $1 = clone ]] || exec {shutil.which("git")} "$@"
mkdir -p MAD/tools MAD/scripts/vllm
touch MAD/requirements.txt MAD/scripts/vllm/run.sh MAD/scripts/vllm/vllm_benchmark_report.sh
cat >MAD/tools/run_models.py <<'END'
{RUN_MODELS}END
"""
PYTHON = f"""#!/bin/bash
[[ $2 = venv ]] && mkdir -p .venv/bin && exec touch .venv/bin/activate
exec {sys.executable} "$@"
"""
GIT = """#!/bin/bash
[[ $1 = clone ]] || exit 0
mkdir -p "$3/scripts/vllm" && cd "$3/scripts/vllm"
cp /bin/report vllm_benchmark_report.sh && touch vllm_benchmark_report.py
"""
# The hub's client, which keeps a file in `blobs` and links to it from `snapshots`.
CLIENT = """#!/bin/bash
model=$HF_HOME/hub/models--${2/\\//--}
[[ -e $model/snapshots/weights ]] && exit
echo "$2" >>"$HF_HOME/downloads"
mkdir -p "$model"/{blobs,snapshots} && echo weights >"$model/blobs/1"
ln -s ../blobs/1 "$model/snapshots/weights"
"""
LOAD = """#!/bin/bash
[[ -e /run/.containerenv ]] || exit
cat "${HF_HUB_CACHE:-$HF_HOME/hub}/models--${1/\\//--}/snapshots/weights"
"""
# As the real script does, this appends to a report, and says nothing of a point that failed.
REPORT = """#!/bin/bash
load "$4" || exit
echo "token $HF_TOKEN"
rows=4 columns='throughput_tot (tok/sec),throughput_gen (tok/sec)'
[[ $2 = latency ]] && rows=27 columns='latency (ms),latency_per_tkn (ms)'
[[ -e ${HF_HUB_CACHE:-$HF_HOME}/lose-$2 ]] && ((rows--))
mkdir -p "reports_$8/summary"
report=reports_$8/summary/${4#*/}_$2_report.csv
[[ -e $report ]] || echo "model,$columns,input_len" >"$report"
for row in $(seq $rows); do echo "${4#*/},1,1,$row"; done >>"$report"
"""
# A node that answers `completed` requests, and for each load has the requests per second in `rate`.
VLLM = """#!/bin/bash
completed=320
declare -A rate
[[ -e $HF_HOME/node ]] && source "$HF_HOME/node"
[[ $1 = serve ]] && { load "$2" && touch /tmp/up && exec sleep 600; exit 1; }
declare -A option
for word; do option[${last:-0}]=$word last=$word; done
load "${option[--model]}" || exit
case $2 in
latency) echo '{"avg_latency": 1}' >"${option[--output-json]:-/dev/null}" ;;
throughput)
    load=${option[--input-len]}-${option[--output-len]}
    echo '{"num_requests": '"${option[--num-prompts]}"', "tokens_per_second": 1,
        "requests_per_second": '"${rate[$load]:-1}}" \\
        >"${option[--output-json]:-/dev/null}" ;;
serve)
    echo '{"completed": '$completed', "output_throughput": 1, "median_ttft_ms": 1,
        "median_tpot_ms": 1}' >"results/${option[--result-filename]}" ;;
esac
"""
CURL = "#!/bin/bash\n[[ -e /tmp/up ]]"


class Node:
    """A simulated node with a model cache."""

    def __init__(self, site, folder):
        self.site = site
        self.cache, self.calls, self.results = (
            folder / "a cache",
            folder / "calls",
            folder / "results",
        )
        programs = folder / "bin"
        for path in (programs, self.cache):
            path.mkdir()
        on_host = {
            "docker": DOCKER.format(log=self.calls),
            "sudo": f"#!/bin/sh\necho sudo >>{self.calls}; false",
            "git": HOST_GIT,
            "python3": PYTHON,
            **dict.fromkeys(("pip", "apt", "rocm-smi", "rocminfo"), "#!/bin/sh"),
        }
        for name, text in on_host.items():
            (programs / name).write_text(text)
            (programs / name).chmod(0o755)
        self.env = Topology(folder / "sys").env
        self.env |= {"PATH": f"{programs}:{os.environ['PATH']}", "HF_HOME": str(self.cache)}

    def run(self, *scenarios, token=""):
        flags = ["--execdocs-live", "--execdocs-strict", f"--execdocs-results={self.results}"]
        chosen = f"--execdocs-scenarios={json.dumps(scenarios)}"
        result = self.site.pytest(*flags, chosen, env=self.env | {"HF_TOKEN": token})
        return result.stdout + result.stderr

    def downloads(self):
        return (self.cache / "downloads").read_text().split()


@pytest.fixture(scope="module")
def image(podman):
    programs = {"git": GIT, "report": REPORT, "load": LOAD, "vllm": VLLM, "curl": CURL}
    programs["chown"] = "#!/bin/bash\n[[ -d ${!#} ]]"  # busybox's lacks the options of GNU's
    podman.make_image(IMAGE, programs | dict.fromkeys(("hf", "huggingface-cli"), CLIENT))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The three guides and a speed check, on an image of our own. Sphinx reads them once."""
    site = GuideOnly(tmp_path_factory.mktemp("site"))
    for page in (DOCS / GUIDE).parent.glob("*-0.*.rst"):
        site.write(page.relative_to(DOCS), f":orphan:\n\n{page.read_text()}")
    for data in site.docs.glob("data/vllm/[0-9]*.yaml"):
        data.write_text(re.sub(r"  tag: .*(\n  digest: .*)?", f"  tag: {IMAGE}", data.read_text()))
    # This machine's own driver, if it has one, is not the simulated node's.
    site.write("include/driver.rst", ".. No check.\n")
    return site


@pytest.fixture
def node(image, engine, site, tmp_path):
    yield Node(site, tmp_path)
    assert engine.containers() == []


def test_the_standalone_tab_runs_in_a_real_container(node):
    output = node.run(f"{GUIDE}[llama-3.1-8b,standalone]", token="hf_made_up")

    assert "1 passed" in output, output
    [record] = [json.loads(path.read_text()) for path in node.results.glob("*.json")]
    numa, *others = record["steps"]
    assert (numa["outcome"], {step["outcome"] for step in others}) == ("skipped", {"passed"})
    assert record["host"]["simulated"]
    assert record["metrics"]
    calls = node.calls.read_text()
    assert "sudo" not in calls
    assert re.findall(r"--device=(\S+)", calls) == ["/dev/kfd", "/dev/dri/renderD128"]
    assert "token ***" in next(node.results.glob("*.log")).read_text()


def test_two_guides_share_one_download_and_an_open_model_needs_no_token(node):
    output = node.run(REFERENCE, f"{GUIDE}-0.32.0[{MODEL}]")

    assert "2 passed" in output, output
    assert node.downloads() == ["amd/Llama-3.1-70B-Instruct-FP8-KV"]


def test_both_tabs_share_one_download_and_mad_forgets_its_last_run(node):
    output = node.run(f"{GUIDE}[{MODEL},mad]", f"{GUIDE}[{MODEL},standalone]")

    assert "2 passed" in output, output
    assert len(node.downloads()) == 1
    ours, mads = node.cache.glob("*/models--*/snapshots/weights")
    assert ours.samefile(mads)

    (node.cache / "MAD/lose-latency").touch()
    output = node.run(f"{GUIDE}[{MODEL},mad]")

    assert "1 failed" in output, output
    assert re.search(r"26\b.*\b27|27\b.*\b26", output), output


def test_a_first_run_that_lacks_a_row_fails(node):
    (node.cache / "lose-throughput").touch()
    output = node.run(f"{GUIDE}[{MODEL},standalone]")

    assert "1 failed" in output, output
    assert re.search(r"_throughput_report.csv.*rows?", output), output


def test_a_first_run_needs_every_request(node):
    (node.cache / "node").write_text("completed=319")
    output = node.run(REFERENCE)

    assert "1 failed" in output, output
    assert "completed" in output


@pytest.mark.parametrize(("share", "outcome"), [(0.84, "1 failed"), (0.86, "1 passed")])
def test_a_first_run_needs_85_percent_of_amds_figures(node, share, outcome):
    published = yaml.safe_load((DOCS / "data/vllm/published.yaml").read_text())
    [loads] = [each["loads"] for each in published["references"] if each["id"] == MODEL]
    with (node.cache / "node").open("w") as state:
        for load in loads:
            rate = share * load["tokens_per_second"] / load["output"]
            print(f"rate[{load['input']}-{load['output']}]={rate}", file=state)
    output = node.run(SPEED_CHECK)

    assert outcome in output, output
    assert ("share of published" in output) == (share < 0.85)
