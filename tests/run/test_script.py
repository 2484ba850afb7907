"""A scenario's script behaves as the scenario does."""

import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.run.matching import matches
from sphinxext.execdocs.run.script import layout, script_for
from sphinxext.execdocs.run.shell import helpers
from sphinxext.execdocs.run.shell.helpers import Helpers
from tests import scenarios
from tests.engine import IMAGE, WITH_PYTHON
from tests.run.cases import UNCHECKED
from tests.scenarios import console, is_running, scenario, step, unique_sleep, wait_for
from tests.support import tool


def lint(text):
    done = subprocess.run([tool("shellcheck"), "-"], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.fixture
def run_script(tmp_path):
    def run_script(*steps, **options):
        result = scenarios.run_script(tmp_path, *steps, **options)
        lint((tmp_path / "script.sh").read_text().partition("# ---- Helpers")[0])
        return result

    return run_script


def test_every_helper_passes_shellcheck():
    files = (
        Path(layout.__file__).with_name("script.sh"),
        Path(helpers.__file__).with_name("shared.sh"),
    )
    names = re.findall(r"(?m)^(doc_\w+)\(\)", "".join(file.read_text() for file in files))
    lint(script_for(scenario(f"echo {' '.join(names)}")))


def test_it_says_which_step_failed_and_shows_what_was_printed(run_script):
    result = run_script("true", console("$ seq 6 6\n8"), "echo went-on")
    assert (result.returncode, result.stdout) == (1, "6\n")
    assert result.stderr.splitlines() == [
        "Step 2 (page.rst:200) failed: the output is not what the page shows",
        *["  expected:", "    8", "  got:", "    6"],
        *["  command:", "    seq 6 6"],
    ]


def test_a_failure_names_its_section_and_its_whole_command(run_script):
    headings = ("Guide", "Check the host", "It's there")
    result = run_script(step("true\nls \\\n  absent 2>&-", headings=headings))
    assert result.stderr.splitlines() == [
        *["", "== Check the host > It's there"],
        'Step 1 (page.rst:100) failed in the section "Check the host > It\'s there": '
        "exit status 2, expected 0",
        *["  command:", "    ls \\", "      absent 2>&-"],
    ]


def test_a_failed_substitution_stops_the_next_statement_even_if_its_signal_is_lost(tmp_path):
    deaf = 'kill() { :; }; echo "$(./absent)"\necho went-on'
    result = scenarios.run_script(tmp_path, deaf)
    assert (result.returncode, result.stdout) == (1, "\n")


@pytest.mark.parametrize("code", [*UNCHECKED, "# apt-get install x"])
def test_a_step_that_is_unchecked_is_named_and_is_no_pass(tmp_path, code):
    result = scenarios.run_script(tmp_path, code, "echo went-on")
    assert result.returncode == 2, result.stderr
    assert re.search(r"went-on\n\nNOT A PASS: .*\nStep 1 \(page.rst:100\): ", result.stdout)


def test_a_failure_in_an_inner_shell_shows_its_command(run_script):
    assert run_script("bash", "true\ntest 1 = 2").stderr.endswith("command:\n    test 1 = 2\n")


def test_it_reads_from_the_top():
    text = script_for(
        scenario(
            step("echo one", headings=("Guide", "First"), requires="root, env=TOKEN", timeout=600),
            step("echo two", headings=("Guide", "Second"), timeout=3000),
            step("vi", headings=("Guide", "Second"), skip="It opens an editor."),
        )
    )
    parts = ["# Guide\n", "#   - First\n#   - Second\n", "leaves 1 step to you"]
    parts += ["needs: bash, root, TOKEN set"]
    parts += ["50 min for the slowest step, and 60 min", "# ---- First", "echo one"]
    parts += ["# ---- Second", "echo two", "# ---- Helpers", "() {"]
    assert sorted(parts, key=text.index) == parts
    assert text.count("\n", 0, text.index("echo one")) < 35


def test_it_asks_for_a_variable_unless_a_step_does(run_script):
    needs = {"requires": "env=NO_SUCH_VARIABLE"}
    assert "set it before" in run_script(step("true", **needs)).stderr
    asks = step('read -r NO_SUCH_VARIABLE\necho "$NO_SUCH_VARIABLE"', **needs)
    assert run_script(asks, typed="given\n").stdout == "given\n"


def test_it_keeps_what_the_reader_ran_it_for(run_script, tmp_path):
    result = run_script(
        step("touch capped", requires="root"),
        step("mkdir out; touch out/a.csv", creates="out/a.csv"),
        step("rm capped", requires="root", cleanup=True),
        step("rm -r out", cleanup=True),
    )
    assert result.stdout == "To undo what this script has set, run:\n    rm capped\n    rm -r out\n"
    assert (tmp_path / "capped").exists()
    assert (tmp_path / "out/a.csv").exists()


@pytest.mark.parametrize(("typed", "output"), [("y\n", "down\n"), ("\n", ""), ("", "")])
def test_it_asks_before_a_reboot(run_script, typed, output):
    result = run_script("reboot() { echo down; }", step("reboot", requires="reboot"), typed=typed)
    assert "Reboot now?" in result.stderr
    assert (result.stdout, result.returncode == 0) == (output, bool(output))


@pytest.mark.parametrize(
    ("done", "rows", "passes"), [(20, 2, True), (200, 2, False), (20, 1, False)]
)
def test_it_demands_exact_counts(run_script, done, rows, passes):
    result = run_script(
        step(
            f"""echo '{{"sent": {done}}}' >r.json""",
            metrics=Metrics("r.json", equals=(("sent", 20),)),
        ),
        step(f"seq 0 {rows} >r.csv", metrics=Metrics("r.csv", rows=2)),
    )
    assert (result.returncode == 0) is passes, result.stderr


def test_the_page_s_exit_trap_runs_beside_its_cleanup_steps(run_script):
    result = run_script("trap 'echo bye' EXIT", step("echo tidy", cleanup=True))
    assert (result.returncode, result.stdout) == (0, "tidy\nbye\n")


def test_a_daemon_does_not_hold_its_output_open(run_script, tmp_path):
    daemon = "setsid -f sh -c 'until test -e over; do sleep 0.1; done' >/dev/null 2>&1"
    try:
        assert run_script(daemon).returncode == 0
    finally:
        (tmp_path / "over").touch()


def test_it_passes_with_its_messages_sent_to_a_device_that_is_open_for_reading(tmp_path):
    (tmp_path / "script.sh").write_text(script_for(scenario("true")))
    quietly = "bash script.sh 10</dev/null 2>/dev/null"
    assert subprocess.run(["bash", "-c", quietly], cwd=tmp_path).returncode == 0


def test_a_process_that_still_has_the_script_s_exit_trap_does_not_end_it(tmp_path):
    # A job does, for a moment, and may be signalled in that moment.
    inherits = 'trap -p EXIT >ours; printf ". ./ours; exit" >job; (. ./job)'
    result = scenarios.run_script(tmp_path, inherits, "echo on", step("echo tidy", cleanup=True))
    assert (result.returncode, result.stdout, result.stderr) == (0, "on\ntidy\n", "")


@pytest.mark.parametrize(
    "failing",
    [
        step("f() { time nope; }; f"),
        step("f() { local word=mine; nope; }; g() { time f; }; g >log"),
        step("time nope", retries=1),
        step("time { f() { nope; true; }; f | cat; }", retries=1),
        step("time nope", cleanup=True),
    ],
)
def test_it_cleans_up_after_a_timed_command_fails(run_script, failing):
    result = run_script("word=tidy", failing, step('echo "$word" >&2', cleanup=True))
    assert (result.returncode, result.stderr.split()[-1]) == (127, "tidy"), result.stderr


def test_a_failing_cleanup_step_fails_it(run_script):
    result = run_script(step("false", cleanup=True), step("echo tidy", cleanup=True), "true")
    assert (result.returncode, result.stdout) == (1, "tidy\n")
    assert "Step 1 (page.rst:100) failed" in result.stderr


WAYS = ["bash s", "cat s | bash", "bash <s", "bash <(cat s)", 'bash -c "$(cat s)"']


@pytest.mark.parametrize("way", WAYS)
def test_bash_may_get_it_in_any_way_but_not_in_part(tmp_path, way):
    def run(text):
        (tmp_path / "s").write_text(text)
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "input": ""}
        return subprocess.run(["bash", "-c", way], **options)

    steps = "cat >/dev/null", "f() { echo a; }; f"
    sound, failed = run(script_for(scenario(*steps))), run(script_for(scenario(*steps, "false")))
    assert (sound.stdout, sound.returncode) == ("a\n", 0)
    assert (failed.stdout, failed.returncode) == ("a\n", 1)
    assert failed.stderr.endswith("command:\n    false\n")
    torn = run(script_for(scenario(*steps))[:-2000])
    assert (torn.stdout, torn.returncode != 0, "cut short" in torn.stderr) == ("", True, True)


def saved(name, text):
    return step(text, "file", file=name)


@pytest.mark.parametrize(
    ("name", "first"),
    [(".env", "true"), (".env", "sed -i s/a/a/ .env"), ("sub/.env", "cd sub; touch .env")],
)
def test_it_never_overwrites_a_file_of_the_reader_s(run_script, tmp_path, name, first):
    (tmp_path / "sub").mkdir()
    (tmp_path / name).write_text("mine\n")
    result = run_script(first, saved(".env", "A=1"), "echo went-on")
    assert (result.returncode, result.stdout, (tmp_path / name).read_text()) == (1, "", "mine\n")
    assert f"{tmp_path / name} exists" in result.stderr


@pytest.mark.parametrize("edit", ["sed -i s/a/a/ .env", "cp .env t; mv t .env", "echo -n >>.env"])
def test_nor_one_in_another_folder_that_a_step_has_made_anew(run_script, tmp_path, edit):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/.env").write_text("mine\n")
    result = run_script(f"cd other; {edit}", saved(".env", "A=1"))
    assert (result.returncode, (tmp_path / "other/.env").read_text()) == (1, "mine\n")


def test_it_replaces_a_file_that_a_step_has_made_or_edited(run_script, tmp_path):
    (tmp_path / "old").mkdir()
    steps = "echo 0 >x", saved("x", "1"), "cd old", saved("y", "2"), "sed -i s/2/0/ y"
    result = run_script(*steps, saved("y", "3"), "cat ../x y")
    assert (result.returncode, result.stdout) == (0, "1\n3\n"), result.stderr


def test_its_own_files_are_no_obstacle_even_to_a_second_run(run_script, tmp_path):
    steps = saved("a/x", "1"), saved("a/x", "2"), "rm -rf b; mkdir b; cd b; echo 0 >y"
    for _ in range(2):
        result = run_script(*steps, saved("y", "3"), "cat ../a/x y")
        assert (result.returncode, result.stdout) == (0, "2\n3\n"), result.stderr


def test_in_a_container_it_may_replace_the_image_s_file_but_not_a_mounted_one(
    run_script, engine, tmp_path
):
    (tmp_path / "x").write_text("mine\n")
    entry = f'docker run -it --rm -v "$PWD:/my work" {IMAGE}'
    result = run_script(entry, "cd '/my work'", saved("x", "1"))
    assert "/my work/x exists" in result.stdout + result.stderr
    assert (tmp_path / "x").read_text() == "mine\n"
    result = run_script(entry, "cd '/my work'; echo 0 >y", saved("y", "1"))
    assert (result.returncode, (tmp_path / "y").read_text()) == (0, "1\n"), result.stderr
    engine.make_image("localhost/with-a-file:1", {"settings": "old"})
    result = run_script("docker run -it --rm localhost/with-a-file:1", saved("/bin/settings", "1"))
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("data", [b"print(1)\nFILE\n", b"no newline", b"a\r\n", bytes(range(256))])
def test_it_brings_the_files_that_the_page_offers(tmp_path, data):
    (tmp_path / "tool.py").write_bytes(data)
    offering = replace(scenario("cp tool.py copy"), downloads=(("tool.py", ""),))
    (work := tmp_path / "work").mkdir()
    (work / "s").write_text(script_for(offering, tmp_path))
    assert subprocess.run(["bash", "s"], cwd=work).returncode == 0
    assert (work / "copy").read_bytes() == data
    (work / "tool.py").write_text("edited")
    assert subprocess.run(["bash", "s"], cwd=work).returncode == 1
    assert (work / "tool.py").read_text() == "edited"


def measured(name, value, **options):
    metrics = Metrics(name, higher=("rate",), references=(("rate", 100),))
    return step(f"""echo '{{"rate": {value}}}' >{name}""", metrics=replace(metrics, **options))


def test_it_carries_on_past_a_slow_figure_and_ends_with_one_table(run_script, engine):
    entry = f"docker run -it --rm {WITH_PYTHON} {IMAGE}"
    result = run_script(entry, measured("a.json", 1), "exit", measured("b.json", 95))
    assert result.returncode == 1
    assert result.stdout.splitlines()[1:] == [
        "     Yours   Expected  Change  Verdict       Figure",
        "         1        100  -99.0%  worse         rate in a.json",
        "        95        100   -5.0%  ok            rate in b.json",
        "",
        "FAILED: every step ran, but these figures are worse than expected.",
        "`rate` is 1 (-99.0%) against 100 in the reference; higher is better, and the tolerance "
        "is 10%",
    ]


@pytest.mark.parametrize(
    ("first", "status", "verdict"),
    [
        (measured("r.json", 90), 0, "PASSED"),
        (measured("r.json", 9, references=()), 0, "Every step ran. The page has no reference"),
        (measured("r.json", 0), 1, "FAILED: the script did not reach its end"),
    ],
)
def test_its_last_line_is_the_verdict_on_the_figures(run_script, tmp_path, first, status, verdict):
    (tmp_path / "json.py").write_text("raise SystemExit(0)")  # is no part of the judge
    result = run_script(first)
    assert (result.returncode, result.stdout.splitlines()[-1][: len(verdict)]) == (status, verdict)


def test_a_slow_figure_is_tried_again(run_script):
    code = """echo >>n; echo "{\\"rate\\": $(($(wc -l <n) * 50))}" >r.json"""
    result = run_script(replace(measured("r.json", 0), code=code, retries=2))
    assert (result.returncode, result.stdout.count("r.json")) == (0, 1), result.stderr


def test_with_no_python_it_says_so_before_the_benchmark_runs(run_script):
    result = run_script("export PATH=$PWD/nowhere", replace(measured("r.json", 1), code="echo ran"))
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs python3" in result.stderr


@pytest.mark.parametrize(("shown", "status"), [("hello", 0), ("other", 1)])
def test_it_compares_the_output_of_a_command_that_opens_or_leaves_a_shell(
    run_script, shown, status
):
    opens = console(f"$ echo hello; bash\n{shown}")
    assert run_script(opens, "echo inside").returncode == status
    assert run_script("bash", console(f"$ echo hello; exit\n{shown}")).returncode == status


@pytest.mark.parametrize(
    "steps",
    [
        ["docker run -it --rm {image}", step("echo tidied", cleanup=True), "{work}"],
        ["docker run -d --rm {image} sleep 999", "docker run --rm {image} sh -c '{work}; :'"],
        ["docker exec -it theirs bash", "{work}"],
        ["job() {{ {work}; true; }}", "job | cat & wait"],
        ["alias d='docker run -d --rm {image}'\nd sleep 999", "{work}"],
        ['D=docker; R="docker run -d"\n$D run -d {image} sleep 99\n$R {image} sleep 99', "{work}"],
    ],
    ids=["shell", "no-shell", "exec", "job", "alias", "variables"],
)
def test_ctrl_c_stops_it_and_its_containers_and_no_others(engine, tmp_path, steps):
    sleep = unique_sleep()
    steps = [s.format(image=IMAGE, work=sleep) if isinstance(s, str) else s for s in steps]
    (tmp_path / "s").write_text(script_for(scenario(*steps, "echo went-on")))
    engine("run", "--detach", "--name=theirs", IMAGE, "sleep", "998")
    ours, theirs = os.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    script = subprocess.Popen(["setsid", "--ctty", "bash", "s"], cwd=tmp_path, **terminal)
    try:
        wait_for(lambda: is_running(sleep))
        os.write(ours, b"\x03")
        assert script.wait(100) == 130
        wait_for(lambda: not is_running(sleep))
        assert engine("ps", "--format={{.Names}}").split() == ["theirs"]
        shown = os.read(ours, 65536).decode()
        assert ("Interrupted" in shown, "went-on" in shown) == (True, False), shown
        assert ("tidied" in shown) == (len(steps) == 3), shown
    finally:
        script.kill()
        engine("rm", "--all", "--force", "--time=0")
        os.close(ours)
        os.close(theirs)


def test_a_label_never_lands_among_the_arguments_of_the_container_s_program(tmp_path):
    result = scenarios.run_script(
        tmp_path,
        """docker() { echo "${@: -3}"; }; R='docker run node npm'; alias n='docker run node npm'""",
        "n run é\n$R run é\necho é; docker run node run é",
    )
    assert result.stdout == "npm run é\nnpm run é\né\nnode run é\n", result.stderr


PIECES = st.lists(st.sampled_from(["a", "b", " ", "\n", "\t", "*"]), max_size=6).map("".join)


@settings(max_examples=150)
@given(
    st.lists(PIECES, min_size=1, max_size=3), st.lists(PIECES, min_size=1, max_size=3), st.data()
)
def test_it_compares_output_as_the_runner_does(tmp_path_factory, shown, filling, data):
    expected = "...".join(shown)
    assume(expected.strip())
    output = data.draw(st.sampled_from(["".join(filling), filling[0].join(shown)]))
    folder = tmp_path_factory.mktemp("output")
    (folder / "output").write_text(output)
    code = Helpers("script").needed_by("doc_expect") + f"doc_scratch={folder}; doc_expect"
    result = subprocess.run(["bash", "-c", code], input=expected + "\n", text=True)
    assert (result.returncode == 0) == matches(expected, output)


def test_options(run_script):
    result = run_script(
        step("echo last", cleanup=True),
        "# why\nyes a | head -1 # enough",
        console("$ echo b\nb"),
        step("false\nfalse", skip="a reason\nover lines"),
        step("false", optional=True, requires="command=no-such-command"),
        step("(exit 3) && echo no", exit=3),
        step('echo >>tries; test "$(wc -l <tries)" = 2', retries=3),
        step("x = 'c'", "python"),
        step(">>> x\n'c'", "pycon"),
        step("print(x)", "python"),
    )
    assert (result.stdout, result.returncode) == ("a\nb\nc\nlast\n", 0), result.stderr


def test_servers_are_awaited_and_stopped(run_script):
    sleep = unique_sleep()
    server = step(
        f"sh -c 'sleep 0.3; touch up; {sleep}; true'", background=True, ready="test -e up"
    )
    assert run_script(server, "ls up").stdout == "up\n"
    assert not is_running(sleep)


def test_another_server_s_answer_does_not_pass_for_its_own(run_script):
    result = run_script("touch up", step("touch began; sleep 9", background=True, ready="ls up"))
    assert result.returncode == 1
    assert "`ls up` succeeds before this server has started" in result.stderr


def test_it_waits_for_a_job_that_is_slow_to_stop_and_not_for_one_that_has_ended(
    run_script, tmp_path
):
    slow = "trap 'sleep 0.5; touch stopped; exit' TERM; touch up; while :; do sleep 0.05; done"
    run_script(step(f'true | sh -c "{slow}"', background=True, ready="test -e up"))
    assert (tmp_path / "stopped").exists()
    traced = "exec 9>trace; BASH_XTRACEFD=9; set -x"
    assert run_script(traced, '{ sleep 0.2; echo "$(./absent)"; } & wait').returncode != 0
    assert 0 < (tmp_path / "trace").read_text().count("patience") < 100


def test_container_steps_run_in_the_container(run_script, engine):
    result = run_script(
        f"docker run -it --rm \\\n  --hostname box {IMAGE}",
        step("echo cleaning in; hostname", cleanup=True),
        "cat >/dev/null\ncat <<'CONTAINER'\nhere\nCONTAINER",
        "exit\nhostname",
    )
    assert result.stdout.split("\n") == ["here", "cleaning in", "box", os.uname().nodename, ""]
    assert run_script(f"docker run -it --rm {IMAGE}", "false", "exit", "echo went-on").stdout == ""


@pytest.mark.parametrize("entry", ["docker run -it", "sudo docker run -it"])
def test_ctrl_c_stops_a_container_of_the_real_docker(dockerd, entry):
    folder = dockerd.folder()
    steps = f'{entry} --rm --network none -v "$PWD:/w" {IMAGE}', "touch /w/began; sleep 999"
    (folder / "s").write_text(script_for(scenario(*steps)))
    until = "until test -e {}; do sleep 0.1; done".format
    keys = f"{until('began')}; printf '\\3'; {until('over')}"
    typed = f"{{ {keys}; }} | {{ script -qec 'bash s' /dev/null; echo status $?; touch over; }}"
    shown = dockerd.check("bash", "-c", typed, cwd=folder, env={"SHELL": "/bin/bash"})
    assert "status 0" not in shown
    wait_for(lambda: not dockerd.containers())


@pytest.mark.parametrize("compose", ["docker compose", "sudo docker-compose -f compose.yaml"])
def test_it_stops_the_services_that_it_had_compose_start_and_no_others(dockerd, compose):
    folder = dockerd.folder()
    service = {"image": IMAGE, "command": "sleep 999", "network_mode": "none", "init": True}
    model = {"name": "app", "services": {"theirs": service, "ours": service}}
    (folder / "app").mkdir()
    (folder / "app/compose.yaml").write_text(json.dumps(model))
    (folder / "s").write_text(script_for(scenario(f"cd app && {compose} up -d", "kill -INT $$")))
    try:
        dockerd.check("docker", "compose", "up", "-d", "theirs", cwd=folder / "app")
        assert "status 130" in dockerd.check("bash", "-c", "bash s; echo status $?", cwd=folder)
        assert sorted(dockerd.containers()) == ["app-ours-1", "app-theirs-1"]
        assert dockerd.check("docker", "ps", "--format={{.Names}}").split() == ["app-theirs-1"]
    finally:
        dockerd.check("docker", "compose", "down", "--timeout=0", cwd=folder / "app")
