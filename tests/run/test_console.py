"""`console` blocks: where a command ends, what it must print, and how a mismatch is shown."""

import pytest

from tests.scenarios import console, run_live, run_script

SOUND = [
    "$ cat <<EOF\n$ not a prompt\n> quoted\nEOF\n...\n> quoted",
    "$ cat <<'EOF' >file\n> a\n> EOF\n$ cat file\na",
    "$ for n in 1 2; do\n  echo $n\ndone\n1\n2",
    "$ for n in 1 2\n> do echo $n\n> done\n1\n2",
    "$ echo 'a\nb' |\n  tr a c\nc\nb",
    "$ echo '> build'\n> build",
    "$ echo a\na\n\n# Now the next.\n# It takes a while.\n$ echo b\n# And the last.\n$ echo c\nc",
    "$ printf 'a\\n# real\\n'\na\n# real\n# not real\n$ true",
    "$ python3\nPython 3.9 (any banner)\n>>> x = 6\n>>> for n in (1, 2):\n...     print(x * n)\n"
    "...\n6\n12\n>>> 1 / 0\nTraceback (most recent call last):\n  File 'x'\n"
    "ZeroDivisionError: division by zero\n>>> exit()\n$ echo back\nback",
    "$ A=1 python3 -q\n>>> import os; os.environ['A']\n'1'\n>>>",
    "$ echo '>>> 1'\n>>> 1",
    "$ echo '# a'\n# a\n# Next.\n$ echo '# b'\n\n# Then the last.\n$ true",
]
BROKEN = {
    "$ cat <<EOF\na\nEOF\nb": 100,
    "$ for n in 1; do\n  ./absent\ndone": 101,
    "$ echo a; echo more\na\n# A comment.\n$ true": 100,
    "$ echo '# new'\n# old": 100,
    "$ echo '# new'\n# old\n$ true": 100,
    "$ true\n$ python3\n>>> 1\n1\n>>> 1 + 1\n3": 104,
    "$ python3\n>>> import no_such_module": 100,
    "$ python3\n>>> exit()\n>>> 1\n2": 100,
    "$ for n in 1; do\n$ true": 100,
}


def test_sound_blocks_pass(passes):
    passes(*map(console, SOUND))


def test_a_script_agrees(tmp_path):
    result = run_script(tmp_path, *map(console, SOUND))
    assert result.returncode == 0, result.stdout + result.stderr
    assert run_script(tmp_path, console("$ python3\n>>> 1 + 1\n3")).returncode == 1
    assert run_script(tmp_path, console("$ echo '# new'\n# old\n$ true")).returncode == 1


@pytest.mark.parametrize(("code", "line"), BROKEN.items())
def test_broken_blocks_fail_at_their_line(code, line):
    report = run_live(console(code)).report
    assert report.startswith(f"/docs/page.rst:{line}: failed"), report


@pytest.mark.parametrize("second", ["$ true\nsecond", "$ ls absent"])
def test_a_failure_shows_only_its_own_command_s_output(second):
    assert "first" not in run_live(console(f"$ echo first\nfirst\n{second}")).report


def test_a_mismatch_is_a_diff_with_a_little_context():
    shown = "\n".join(["1", "...", *map(str, range(40, 50)), "fifty", *map(str, range(51, 101))])
    report = run_live(console(f"$ seq 100\n{shown}")).report
    assert report.endswith(
        "the output):\n      48\n      49\n    - fifty\n    + 50\n      51\n      52"
    )
