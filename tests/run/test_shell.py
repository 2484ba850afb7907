"""What a shell runner has to get right, on the host and in a real container."""

import cProfile
import pstats

import pytest

from sphinxext.execdocs.run.shell.prepare import Preparer
from sphinxext.execdocs.syntax.statements import Statement
from tests.engine import IMAGE, WITH_PYTHON
from tests.scenarios import console, is_running, outcomes, run_live, step, unique_sleep


def test_state_carries_over(passes):
    passes(
        "mkdir a; cd a; export X=1; f() { echo hi; }; declare -A m=([k]=v); list=(x 'y z')",
        "alias greet='echo hello'; mkdir b && cd $_",
        console("""
            $ pwd; echo $X; f; greet
            .../a/b
            1
            hi
            hello
            $ echo "${m[k]} ${list[1]}"
            v y z
        """),
    )


def test_a_virtual_environment_stays_active(passes):
    passes(
        step("before = 1", "python"),
        "python3 -m venv --without-pip env; source env/bin/activate",
        console("$ command -v python\n.../env/bin/python"),
        step("import sys; assert sys.prefix.endswith('/env')", "python"),
    )


def test_commands_over_several_lines_stay_whole(passes):
    passes(
        "cat >a <<'EOF'\none; false\n\n  $two\nEOF\necho x \\\n  y >>a\necho 'é\nq' >>a",
        console("$ cat a\none; false\n\n  $two\nx y\né\nq"),
        console("$ cat <<EOF\n> a\n> EOF\na\n$ echo b \\\n  c\nb c"),
    )


def test_reading_input_does_not_hang_or_eat_steps(passes):
    passes("cat >/dev/null", "read -r x || true", "exec </dev/zero", console("$ echo x\nx"))


@pytest.mark.parametrize("code", ["exit 0", "exec true", "set -u; echo $UNSET"])
def test_ending_the_shell_fails(code):
    result = run_live(code, "false", step("true", cleanup=True))
    assert outcomes(result) == ["failed", "not-reached", "passed"]
    assert "the step ended the shell" in result.report


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("true\necho 'done", "unexpected EOF while looking for matching `''"),
        ("true\nif true; then\necho x", "syntax error"),
        ("true\ncat <<EOF\nx", "here-document"),
        ("true\ncat <<EOF\nx\n  EOF", "here-document"),
        ("true\nfor n in 1; do\n  cat <<EOF | cat && true\nx", "here-document"),
    ],
)
def test_unfinished_code_fails_at_once(run, code, message):
    result = run(code)
    assert result.report.startswith("/docs/page.rst:201: failed:")
    assert message in result.report
    assert "doc_" not in result.report


def test_a_program_that_asks_gets_no_answer(run):
    result = run(
        "sh -c 'sleep 0.3; cat >got' && test ! -s got",
        "sh -c 'echo read answer' >asks; ! source ./asks",
        "python3 -c 'input()'",
    )
    assert outcomes(result) == ["passed", "passed", "failed"], result.report
    assert "EOFError" in result.report


def test_python_in_a_container_gets_no_answer(engine):
    result = run_live(f"docker run --rm -it {WITH_PYTHON} {IMAGE} python3 -c 'input()'")
    assert "EOFError" in result.report


def test_a_program_that_took_the_probe_for_an_answer_is_unchecked():
    result = run_live("python3 -c 'import select; select.select([0], [], []); input()'")
    assert result.record.outcome == "skipped"
    assert "page.rst:100: a program read from the keyboard" in result.unchecked[0]


@pytest.mark.parametrize(
    ("code", "guarded"),
    [
        ("a | sed 1q", "a | (doc_reader; sed 1q); doc_piped"),
        ("a | awk 'END { print }' | grep b", "a | awk 'END { print }' | grep b; doc_piped"),
        ("a | grep -q b | cat", "a | (doc_reader; grep -q b) | cat; doc_piped"),
        ("curl http://a http://b", "curl -fS --fail-early http://a http://b"),
        ("kill -0 1", "kill -0 1"),
        ("docker compose down", "doc_stopping docker compose down"),
        ("a $(pwd) $(b)", "a $(pwd) $(doc_checked; b)"),
        ("a || [ b ] && c", "if a || [ b ]; then c; fi"),
        ("read && b", "read </dev/null; doc_ok && b"),
        ("find . ! -exec a \\; -print", "find . ! -exec a \\; -print"),
    ],
)
def test_the_guards_of_a_statement(code, guarded):
    assert Preparer().prepare(Statement(0, code)).code == guarded


def test_plain_statements_keep_their_status_and_last_word_before_any_guard_is_loaded():
    assert run_live("mkdir made", 'test "$_" = made').outcome == "passed"
    assert run_live("true", "cd absent").report.startswith(
        "/docs/page.rst:200: failed: exit status"
    )


def test_the_work_on_a_chain_grows_with_its_length():
    def calls(links):
        profile = cProfile.Profile()
        profile.runcall(Preparer().prepare, Statement(0, " && ".join(["test -d . | cat"] * links)))
        return pstats.Stats(profile).total_calls

    assert calls(400) < 5 * calls(100)


@pytest.mark.parametrize(
    "setting",
    [
        "set -x",
        "set -v",
        "set -euo pipefail",
        "set -a",
        "set -f",
        "trap 'echo bye' EXIT; trap : INT TERM DEBUG",
        "exec >log 2>&1",
        "exec 3>&1 4>&2 9>lock",
        "PATH=/nowhere",
        "PS1=x PS4=y",
        "IFS=0123,",
        "printf() { false; }",
    ],
)
def test_the_runner_survives_settings(run, setting):
    result = run(
        setting,
        step(": >made", creates="made"),
        "true | true",
        "[[ 1 = 2 ]]",
        step(":", cleanup=True),
    )
    assert outcomes(result) == ["passed", "passed", "passed", "failed", "passed"], result.report


def test_tracing_shows_only_the_page(run):
    report = run("set -x", "echo hi; false").report
    assert "+ echo hi" in report
    assert "execdocs" not in report


def test_awkward_output(passes):
    passes(
        console("$ printf abc\nabc"),
        console("$ cd /no/such || true\nbash: cd: /no/such: No such file or directory"),
        console(r"$ printf '\033[1;31mred\033[0m\n'" "\nred"),
        console(r"$ printf '10%%\r50%%\r100%%\r\n'" "\n100%"),
        console(r"$ printf 'a\377\376b\n'" "\na...b"),
        console(r"$ printf '\0D1,,,0\0'; set >&2; declare -f; echo end" "\n...\nend"),
    )


def test_a_large_variable_survives(passes):
    passes(f"big={'x' * 1_000_000}", console("$ echo ${#big}\n1000000"))


def test_many_wildcards_fail_readably_on_much_output(run):
    expected = "\n".join(["...", "a"] * 30 + ["...", "never"])
    result = run(console(f"$ yes a | head -c 10000000\n{expected}"))
    assert "\n    - never\n" in result.report
    assert len(result.report) < 2000


def test_a_time_out_shows_the_output_and_keeps_the_shell(run):
    sleep = unique_sleep()
    result = run(
        f"kept=1; {unique_sleep()} &",
        step(f"echo started; {sleep}", timeout=1),
        step("[[ $kept = 1 ]] && kill $!", cleanup=True),
    )
    assert outcomes(result) == ["passed", "timed-out", "passed"], result.report
    assert "timed-out: still running after 1s" in result.report
    assert "\n    started" in result.report
    assert not is_running(sleep)


@pytest.mark.parametrize(
    "code",
    [
        "while :; do :; done",
        "until false; do sleep 0.1 || true; done",
        "f() { while :; do :; done; }; f",
        "(trap '' TERM; sleep 999)",
    ],
)
def test_stubborn_steps_time_out(run, code):
    assert outcomes(run(step(code, timeout=0.3), grace=0.5)) == ["timed-out"]


def test_nothing_outlives_the_scenario(passes):
    forms = [
        "{} &",
        "/usr/bin/nohup {} &",
        "setsid {} &",
        "(env -i setsid {} &)",
        "(trap '' TERM; {}) &",
    ]
    sleeps = [unique_sleep() for _ in forms]
    passes(
        *(form.format(sleep) for form, sleep in zip(forms, sleeps, strict=True)),
        "sleep 0.2",
        grace=1,
    )
    assert not any(map(is_running, sleeps))


def test_orphans_of_a_shell_that_died_are_stopped():
    sleep = unique_sleep()
    run_live(f"setsid {sleep} &\nenv -i {sleep} &\nsleep 0.1; exit")
    assert not is_running(sleep)


def test_an_exit_trap_runs(tmp_path):
    run_live(f"trap 'sleep 0.2; touch {tmp_path}/trapped' EXIT")
    assert (tmp_path / "trapped").exists()
