"""The same commands give the same output and status in a rehearsal and on a real engine."""

import os
import subprocess
from textwrap import dedent

import pytest

from tests.engine import IMAGE

# `try` shows whether a command failed, since each engine has its own words and numbers for that.
HELPERS = f"""
I={IMAGE}
try() {{ "$@" >/dev/null 2>&1 && echo ok || echo failed; }}
trap 'docker rm -f same-a same-b >/dev/null 2>&1' EXIT
"""
CASES = {
    "listing": """
        id=$(docker run -d --name same-a -l k=v $I bash -c 'trap exit TERM; sleep 60 & wait')
        docker create --name same-b $I true >/dev/null
        docker ps --format '{{.Names}}' | grep -x same-a
        docker ps -a --filter name=^same- --format '{{.Names}} {{.Image}}' | sort
        docker ps -a --filter label=k=v --format '{{.Names}}'
        test "$(docker ps -q --filter name=same-a)" = "${id:0:12}"
        docker inspect -f '{{.State.Running}} {{.State.Status}}' same-a same-b
        try docker rm same-a; try docker kill same-b; try docker exec same-b true
        try docker stop "${id:0:6}"; docker ps --filter name=^same- --format '{{.Names}}'
        try docker stop same-a; try docker stop same-c; try docker run --name same-b $I true
    """,
    "filters": """
        id=$(docker create --name same-a -l k=v $I true); docker run --name same-b $I true
        names() { echo "$1:" $(docker ps -a --format '{{.Names}}' -f name=same- -f "$1" | sort); }
        for filter in label=k label=k=w status=created status=exited ancestor=$I; do
            names "$filter"
        done
        names "id=${id:0:12}" | cut -d: -f2; try docker ps -f name
        try docker rename same-a same-b
        try docker inspect $I; try docker inspect same-c; try docker container inspect $I
    """,
    "input": """
        say() { echo "echo $1"; }
        say run | docker run -i --name same-a $I env A=1 bash
        say lost | docker run --name same-b $I bash
        say start | docker start -ai same-a
        docker rm same-a >/dev/null; docker run -di --name same-a $I bash >/dev/null
        say exec | docker exec -i same-a bash -c 'cd /tmp && exec bash'
        say lost | docker exec same-a bash
        say 'last; exit' | docker start -ai same-a
        docker start -ai same-c </dev/null 2>/dev/null || say fallback | docker run --rm -i $I bash
    """,
    "logs": """
        docker run -d --name same-a $I bash -c 'echo out; echo err >&2; exit 4' >/dev/null
        docker wait same-a; docker logs same-a 2>/dev/null; docker logs same-a 2>&1 >/dev/null
        docker inspect -f '{{.State.ExitCode}}' same-a
        docker rename same-a same-b; try docker logs same-a; try docker logs same-b
        try docker run --rm --restart always $I true; try docker run --rm -p 99999:80 $I true
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_a_rehearsal_agrees_with_podman(sandboxed, engine, case):
    code = HELPERS + dedent(CASES[case])
    real = subprocess.run(
        ["bash", "-ec", code], env=os.environ | engine.env, capture_output=True, text=True
    )
    engine("rm", "--all", "--force", "--time=0")
    assert real.returncode == 0, real.stderr
    assert sandboxed.output(code) == real.stdout.splitlines()
