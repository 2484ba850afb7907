"""The serving and install guides, followed in one folder and one cache by an ordinary user.

Docker is real. Its images, the GPU tools and the downloads are not: see fake_tool.py.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engine import IMAGE
from tests.machine import USER
from tests.site.building import DOCS
from tests.support import BIN

HERE = Path(__file__).parent
# A guide on the host follows each kind of container, to meet what that has left.
GUIDES = [
    "serving/operating-point[llama-3.1-8b]",
    "serving/sglang[llama-3.1-8b]",
    "install/vllm#amd[gfx942]",
    "serving/accuracy[deepseek-r1]",
    "serving/serve[deepseek-r1]",
    "install/vllm#upstream[latest]",
    "llm-fine-tuning-optimization/llm-inference-frameworks#vllm",
    "llm-fine-tuning-optimization/llm-inference-frameworks#tgi",
    "install/vllm#portable[gfx1151]",
    "install/related-wheels#sglang[rocm720]",
    "install/related-wheels#llm-d[cu12]",
    "serving/no-gpu",
]
TOOLS = "fetch hf lm_eval pip sglang sudo tgi transformers uv venv vllm vllm-server".split()
# This dockerd has no GPU, bridge or registry. Its one image borrows /usr and the fakes, and has no
# /etc/passwd to give root a home.
DOCKER = """#!/bin/bash
case $1 in
pull) exec /usr/bin/docker tag {image} "$2" ;;
run) shift ;;
*) exec /usr/bin/docker "$@" ;;
esac
words=()
while (($#)); do
    case $1 in
    --device=*) ;;
    -p | --group-add | --network) shift ;;
    *text-generation-inference*) words+=("$1" tgi) ;;
    *) words+=("$1") ;;
    esac
    shift
done
exec /usr/bin/docker run --init --network host -v /usr:/usr:ro -v {python}:{python}:ro \\
    -v {fakes}:{fakes}:ro -e HOME=/root -e PATH={fakes}:/usr/bin:/bin "${{words[@]}}"
"""
CURL = """#!/bin/bash
[[ $* == *https://* ]] && exec fetch "$@"
exec /usr/bin/curl "$@"
"""
PYTHON = """#!/bin/bash
[[ $1 == -m ]] && exec "${{@:2}}"
exec {python}/bin/python3 -S "$@"
"""


def install_fakes(fakes):
    shutil.copy(HERE / "fake_tool.py", fakes)
    shutil.copytree(HERE / "reports", fakes / "reports")
    places = {"image": IMAGE, "fakes": fakes, "python": sys.base_prefix}
    programs = {"docker": DOCKER.format(**places), "curl": CURL, "python3": PYTHON.format(**places)}
    for tool in TOOLS:
        programs[tool] = f'#!/bin/bash\nexec python3 {fakes}/fake_tool.py {tool} "$@"\n'
    for name, text in programs.items():
        (fakes / name).write_text(text)
        (fakes / name).chmod(0o755)


@pytest.mark.long
def test_no_guide_leaves_anything_in_the_way_of_the_next(dockerd):
    fakes, home, scripts = dockerd.folder(), dockerd.folder(), dockerd.folder()
    install_fakes(fakes)
    work = home / "work"
    dockerd.check("mkdir", work)
    dockerd.check("cp", *DOCS.glob("how-to/serving/*.py"), work)
    roots_own = work / "not-ours"
    roots_own.touch()
    env = {"HOME": str(home), "PATH": f"{fakes}:/usr/bin:/bin", "HF_TOKEN": "hf_made_up"}

    for guide in GUIDES:
        script = subprocess.check_output([BIN / "execdocs", "script", DOCS, f"how-to/{guide}"])
        (scripts / "guide.sh").write_bytes(script)
        result = dockerd.run("bash", scripts / "guide.sh", cwd=work, env=env)
        assert result.returncode == 0, f"{guide}\n{result.stdout}"
        others = [path for path in home.rglob("*") if path.lstat().st_uid != USER]
        assert others == [roots_own], guide
        assert dockerd.containers() == [], guide
        if guide.startswith("serving/sglang"):
            assert (work / "frontier.svg").read_text().count("<polyline") == 2

    compilations = (home / ".cache/huggingface/compilations").read_text()
    assert compilations.split() == ["vllm", "sglang"]
