"""One table of cases, through the runner, the rehearsal and the script."""

import re
import shlex
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine import IMAGE, WITH_PYTHON, Engine
from tests.run.cases import FAILING, INNER_FAILING, INNER_PASSING, PASSING, UNCHECKED
from tests.scenarios import console, run_in, run_live, run_script, step
from tests.support import tool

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
        first = "docker run -it -w /case any/image:1"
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


@pytest.mark.parametrize("code", UNCHECKED)
def test_what_cannot_be_guarded_is_named(code):
    result = run_live(code, "true")
    assert result.record.outcome == "skipped", result.report
    assert [entry.partition(": ")[0] for entry in result.unchecked] == ["page.rst:100"]


def escaped(code, special):
    return re.sub(f"[{special}]", r"\\\g<0>", code)


def ways_to_hand_over(code):
    """The code in each kind of quoting. `sh` is dash on the host, and busybox in a container."""
    return [
        f"bash -c {shlex.quote(code)}",
        'sh -c "{}"'.format(escaped(code, r'$`"\\')),
        f"sh <<'EOF'\n{code}\nEOF",
        "cat <<EOF | bash -s\n{}\nEOF".format(escaped(code, r"$`\\")),
    ]


@pytest.mark.parametrize("run", ["live", "script-container"], indirect=True)
@pytest.mark.parametrize("code", INNER_FAILING)
def test_a_failure_in_another_shell_counts(run, code):
    for statement in ways_to_hand_over(code):
        verdict = run(statement)
        assert not verdict.passed, statement
        assert "went-on" not in verdict.text, statement
        assert not re.search("(?i)syntax|doc_", verdict.text), verdict.text


@pytest.mark.parametrize("run", ["live", "script-container"], indirect=True)
@pytest.mark.parametrize("code", INNER_PASSING)
def test_sound_code_in_another_shell_passes(run, code):
    verdict = run(*ways_to_hand_over(code))
    assert verdict.passed, verdict.text


each_front = pytest.mark.parametrize("run", ["live", "rehearsal", "script"], indirect=True)
ORDINARY_WORDS = """
    . .. source eval let set +e -e head grep sed awk read tail --head-dim --task exit true wait
    bash sh -c if then done trap kill curl break '$?' '((' '|' ';' '&&' s/a/b/ a=b
""".split()
PLACES = [
    "{}; echo done",
    "true {words}\n{}\ntrue {words}",
    "{} | tee log",
    "{} | head -1; true {words}",
    "{} && true {words}; true",
    "echo {words} | {} | sed s/a/b/",
    "for n in {words}; do {}; true; done",
    'echo "$({})"',
]


@pytest.mark.parametrize("way", ["live", "script"])
@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(ORDINARY_WORDS), min_size=1, max_size=4).map(" ".join),
    st.sampled_from(PLACES),
    st.lists(st.integers(0, 3), min_size=1, max_size=2),
)
def test_no_word_hides_a_failure_in_another_shell(tmp_path_factory, way, words, place, quotings):
    def passes(program):
        code = place.format(f"{program} {words}", words=words)
        for depth, quoting in enumerate(quotings):
            code = ways_to_hand_over(code)[quoting].replace("EOF", f"END{depth}")
        if way == "script":
            return run_script(tmp_path_factory.mktemp("script"), code).returncode == 0
        return run_live(code).record.outcome == "passed"

    assert passes("true")
    assert not passes("false")


@each_front
@pytest.mark.parametrize(
    "shell",
    [
        "bash -c 'cp absent.txt . ; echo went-on'",
        "bash <<EOF\n./absent --task eval\necho went-on\nEOF",
        "bash -c './absent --head-dim 64 | sed s/a/b/'",
        'bash -c "source /dev/null; ./absent; echo went-on"',
        'bash -c "$c"',
        "sh -c './absent | tee log'",
    ],
)
def test_a_failure_in_a_container_s_shell_counts(run, engine, shell):
    verdict = run("c='./absent | tee log'", f"docker run --rm -i {IMAGE} {shell}")
    assert (verdict.passed, verdict.line or 200) == (False, 200), verdict.text
    assert "absent" in verdict.text
    assert "went-on" not in verdict.text


@each_front
def test_sound_code_in_a_container_s_shell_passes(run, engine):
    code = "'echo a | cat; [ -d old ] && rm -r old; sleep 999 & kill $!'"
    verdict = run(f"docker run --rm --entrypoint sh {IMAGE} -c {code}")
    assert verdict.passed, verdict.text


@each_front
@pytest.mark.parametrize("start", ["docker run -d {}", "id=$(docker run --detach {})"])
def test_a_detached_container_that_dies_is_a_failure(run, engine, start):
    verdict = run(start.format(f"{IMAGE} sh -c 'echo oops >&2; exit 3'"), "true")
    engine("rm", "--all", "--force", "--time=0")
    assert (verdict.passed, verdict.line or 100) == (False, 100), verdict.text
    assert "the container exited with status 3" in verdict.text


@each_front
def test_a_detached_container_may_end_well_or_be_stopped(run, engine):
    verdict = run(
        f"sleep 999 & docker run -d {IMAGE} true; kill $!; wait",
        f"docker run -d --name a {IMAGE} sleep 999; docker kill a",
        f"docker run -d {IMAGE} sh -c 'trap exit TERM; sleep 999 & wait'",
    )
    engine("rm", "--all", "--force", "--time=0")
    assert verdict.passed, verdict.text


@pytest.fixture(scope="module")
def url():
    """Of a server that answers `/404` with that status, and so on."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(int(self.path[1:]))
            self.end_headers()
            self.wfile.write(b"answer\n")

        do_HEAD = do_GET

    tool("curl")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("run", ["live", "script"], indirect=True)
@pytest.mark.parametrize(
    ("code", "passes"),
    [
        ("curl $U/404", False),
        ("curl -s -w '\\n' $U/500 | cat", False),
        ("answer=$(timeout 99 curl -sXGET $U/500)", False),
        ("curl -q -o file $U/404 || exit 1", False),
        ("bash -c 'curl -s $U/404'", False),
        ("for i in 1 2; do curl -s $U/503 && break; done", False),
        (console("$ curl -so file $U/404 && echo saved\nsaved"), False),
        (console("$ curl -s $U/404\nanswer"), True),
        ("curl $U/200; curl -s $U/301; curl --version", True),
        ("curl -sI $U/404; curl -w '%{http_code}' $U/500", True),
        ("if curl $U/404; then true; else false; fi", True),
    ],
)
def test_an_http_error_is_a_failure_unless_the_page_expects_it(run, url, code, passes):
    verdict = run(f"export U={url} no_proxy=127.0.0.1", code)
    assert verdict.passed is passes, verdict.text


@each_front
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


@each_front
@pytest.mark.parametrize("entry", ["ssh node", "srun --pty bash", "sudo -i || true"])
def test_a_shell_that_does_not_open_is_a_failure(run, entry):
    stand_in = f"{entry.split()[0]}() {{ true; }}"  # so that no test reaches for the real one
    verdict = run(stand_in, entry, "echo went-on")
    assert not verdict.passed
    assert "went-on" not in verdict.text
    assert "shell" in verdict.text


@each_front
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
