"""One table of cases, through the runner, the rehearsal and the script."""

import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine import IMAGE, WITH_PYTHON, Engine
from tests.run.cases import FAILING, PASSING
from tests.scenarios import console, run_in, run_live, run_script, step

WAYS = [
    *("live", "rehearsal", "script"),
    *("live-container", "rehearsal-container", "script-container"),
]


@pytest.fixture(scope="module")
def enter_container():
    """A step that opens a shell in a new folder of one container, which all the cases share.

    It takes a tenth of the time of `docker exec`. Like that, it hands on no variable and none of
    the runner's descriptors. The container has its own store, so no other test sees it.
    """
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder), f"{folder}/run")
        keep_alive = ["bash", "-c", "sleep infinity; :"]  # bash reaps orphans
        name = engine("run", "--detach", *WITH_PYTHON.split(), IMAGE, *keep_alive).strip()
        pid = engine("inspect", "--format={{.State.Pid}}", name).strip()
        closed = " ".join(f"{number}>&-" for number in range(240, 255))
        yield (
            f"nsenter --target={pid} --all --root --preserve-credentials "
            f"/bin/env -i HOME=/root PATH=/bin:{sys.base_prefix}/bin "
            f"bash -c 'cd $(mktemp -d) && exec bash' {closed}"
        )
        engine("rm", "--force", "--time=0", name)


class Verdict(NamedTuple):
    passed: bool
    text: str
    line: int | None = None  # counted as if there were no first step


@pytest.fixture(params=WAYS)
def run(request, tmp_path_factory):
    way, first = request.param, "true"
    if way == "rehearsal-container":
        first = "docker run -it -w /work any/image:1"
    elif way.endswith("container"):
        first = request.getfixturevalue("enter_container")
    rehearsed = request.getfixturevalue("rehearsed") if way.startswith("rehearsal") else None

    def run(*steps):
        if way.startswith("script"):
            done = run_script(tmp_path_factory.mktemp("script"), first, *steps)
            assert done.returncode == 0 or re.search(
                r"Step \d+ \(page.rst:\d+\) failed", done.stderr + done.stdout
            )
            text = re.sub(r"(?m)^  command:\n(    .*\n)*", "", done.stdout + done.stderr)
            return Verdict(done.returncode == 0, text)
        result = run_in(rehearsed, first, *steps) if rehearsed else run_live(first, *steps)
        assert result.record.outcome != "skipped"
        place = re.match(r"/docs/page.rst:(\d+): failed", result.report)
        text = re.sub(r"(?ms)^  command:$.*?(?=^  \S|\Z)", "", result.report)
        return Verdict(
            result.record.outcome == "passed", text, int(place[1]) - 100 if place else -1
        )

    return run


def title(value):
    return (
        "; ".join(getattr(each, "code", each) for each in value)[:60]
        if isinstance(value, list)
        else ""
    )


@pytest.mark.parametrize(("steps", "line"), FAILING, ids=title)
def test_it_fails_at_its_own_line(run, steps, line):
    verdict = run(*steps)
    assert not verdict.passed, verdict.text
    assert verdict.line in (line, None), verdict.text
    assert "went-on" not in verdict.text


@pytest.mark.parametrize("steps", PASSING, ids=title)
def test_it_passes(run, steps):
    verdict = run(*steps)
    assert verdict.passed, verdict.text


@pytest.mark.parametrize("run", ["live", "rehearsal", "script"], indirect=True)
@pytest.mark.parametrize(
    "entry",
    [
        f'docker run -it -h box {IMAGE} bash -c "cd /tmp && exec bash"',
        f"docker run -it -h box {IMAGE} bash -li",
        f"docker run -it -h box {IMAGE} bash --noprofile",
        f"docker run -it -h box {IMAGE} env A=1 bash",
        f'docker run -dit --name a -h box {IMAGE}\ndocker exec -it a bash -c "cd /tmp; bash"',
        f"time docker run -it -h box {IMAGE}",
        f"env A=1 docker run -it -h box {IMAGE} 2>&1",
        f"docker start -ai dev || docker run -it -h box {IMAGE}",
        f"alias drun='docker run -it -h box'\ndrun {IMAGE}",
        f'f=(-it -h box)\ndocker run "${{f[@]}}" {IMAGE}',
        f"dev() {{ docker run -it -h box {IMAGE}; }}\ndev",
    ],
)
def test_the_next_step_runs_in_the_container(run, engine, entry):
    back = f'docker run -it -h box {IMAGE} bash -c "echo hi"\ntest $(hostname) != box'
    verdict = run(entry, console("$ hostname\nbox"), "exit", back)
    engine("rm", "--all", "--force", "--time=0")
    assert verdict.passed, verdict.text


@pytest.mark.parametrize("run", ["live", "rehearsal", "script"], indirect=True)
@pytest.mark.parametrize("entry", ["ssh node", "srun --pty bash", "sudo -i || true"])
def test_a_shell_that_does_not_open_is_a_failure(run, entry):
    stand_in = f"{entry.split()[0]}() {{ true; }}"  # so that no test reaches for the real one
    verdict = run(stand_in, entry, "echo went-on")
    assert not verdict.passed
    assert "went-on" not in verdict.text
    assert "shell" in verdict.text


@pytest.mark.parametrize("run", ["live", "rehearsal", "script"], indirect=True)
def test_a_shell_that_no_text_foretells_is_followed_or_fails(run):
    start = "printf '#!/bin/sh\\nINNER=1 exec bash\\n' >dev; chmod +x dev"
    verdict = run(start, "./dev", step("echo inner is $INNER.; false"))
    assert "inner is 1." in verdict.text or "cannot follow" in verdict.text
    assert "inner is ." not in verdict.text


NESTS = [
    "for n in 1 2; do {}; true; done",
    "while true; do {}; break; done",
    "if true; then {}; true; fi",
    "case a in a) {} ;; esac",
    "{{ {}; }} | cat",
    "{{ {}; }} | head -1",
    "echo a | {{ {}; true; }}",
    "( {}; true )",
    "{{ {}; }} && true",
    "true && {{ {}; true; }}",
    "[ -d . ] && {{ {}; }}",
    "fN() {{ {}; true; }}; fN",
    'echo "$( {} )"',
    "x=$( {}; true )",
    "export x=$( {} )",
    "cat <( {} )",
    "{{ {}; }} & wait",
    "true | tee >( {} )",
    "( {{ {}; }} & wait )",
]


@pytest.mark.parametrize("way", ["live", "script"])
@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(NESTS), min_size=1, max_size=4), st.sampled_from(["./absent", "nope"])
)
def test_no_nesting_hides_a_missing_command(tmp_path_factory, way, nests, missing):
    def passes(code):
        for depth, nest in enumerate(nests):
            code = nest.replace("fN", f"f{depth}").format(code)
        if way == "script":
            return run_script(tmp_path_factory.mktemp("script"), code).returncode == 0
        return run_live(code).record.outcome == "passed"

    assert passes("true")
    assert not passes(missing)
