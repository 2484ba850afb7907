"""The real guide's standalone tab, live, with everything that leaves this machine replaced."""

import json
import os
import re

from tests.site.building import GUIDE, GuideOnly
from tests.topology import Topology

IMAGE = "localhost/execdocs-guide:1"
# Stands behind the runner's own rewriting, so it sees what a real engine would be given.
DOCKER = """#!/bin/bash
echo "$*" >>{log}
[[ $1 = pull ]] && exec podman image exists "$2"
for word; do
    [[ $word =~ ^--(device|group-add|security-opt=apparmor)= ]] || kept+=("$word")
done
exec podman "${{kept[@]}}"
"""
GIT = """#!/bin/bash
[[ $1 = clone ]] || exit 0
mkdir -p MAD/scripts/vllm && cp /bin/report MAD/scripts/vllm/vllm_benchmark_report.sh
"""
REPORT = """#!/bin/bash
[[ $HF_TOKEN && -e /run/.containerenv ]] || exit 1
echo "token $HF_TOKEN"
mkdir -p "reports_$8/summary"
columns='throughput_tot (tok/sec),throughput_gen (tok/sec)'
[[ $2 = latency ]] && columns='latency (ms),latency_per_tkn (ms)'
printf 'model,%s\\n%s,1,1\\n' "$columns" "${4#*/}" >"reports_$8/summary/${4#*/}_$2_report.csv"
"""


def test_the_standalone_tab_runs_in_a_real_container(engine, tmp_path):
    engine.make_image(IMAGE, {"git": GIT, "report": REPORT})
    site = GuideOnly(tmp_path)
    data = site.docs / "data/vllm/0.6.4.yaml"
    data.write_text(re.sub(r"  tag: .*\n  digest: .*", f"  tag: {IMAGE}", data.read_text()))
    log, programs = tmp_path / "calls", tmp_path / "bin"
    programs.mkdir()
    for name, text in {"docker": DOCKER, "sudo": "#!/bin/sh\necho sudo >>{log}; false"}.items():
        (programs / name).write_text(text.format(log=log))
        (programs / name).chmod(0o755)
    env = Topology(tmp_path / "sys").env
    env |= {"PATH": f"{programs}:{os.environ['PATH']}", "HF_TOKEN": "hf_made_up"}

    chosen = json.dumps([f"{GUIDE}[llama-3.1-8b,standalone]"])
    flags = ["--execdocs-live", "--execdocs-strict", "--execdocs-results=results"]
    result = site.pytest(*flags, f"--execdocs-scenarios={chosen}", env=env)

    assert "1 passed" in result.stdout, result.stdout
    [record] = [json.loads(path.read_text()) for path in tmp_path.glob("results/*.json")]
    numa, *others = record["steps"]
    assert (numa["outcome"], {step["outcome"] for step in others}) == ("skipped", {"passed"})
    assert record["host"]["simulated"]
    assert record["metrics"]
    assert "sudo" not in log.read_text()
    assert re.findall(r"--device=(\S+)", log.read_text()) == ["/dev/kfd", "/dev/dri/renderD128"]
    assert "token ***" in next(tmp_path.glob("results/*.log")).read_text()
    assert engine.containers() == []
