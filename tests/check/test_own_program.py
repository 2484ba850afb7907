"""The project's own programs and Python names, read from its source."""

import contextlib
import io
import random
from textwrap import dedent

import pytest

from tests.check.cases import findings_in, page, twins
from tests.check.kiln import CLONE, URL, write

IMPORT = "@python\nimport kiln\n"
TWINS = [
    ("unknown-subcommand", "kiln ⟦melt⇒burn⟧"),
    ("unknown-option", "kiln fire --⟦watts⇒hea⟧ 3"),
    ("unknown-option", "uv run kiln fire --⟦watts⇒heat⟧ 3"),
    ("unknown-option", "mpirun -np 2 python -u pot.py bake --⟦watts⇒temp⟧ 3"),
    ("unknown-option", "torchrun --nproc_per_node 2 -m kiln.timing --clay a -⟦x⇒n⟧ 3"),
    ("unknown-option", CLONE + "cd tools\npython ../pot.py bake --⟦watts⇒temp⟧ 3"),
    ("misplaced-option", "kiln ⟦--slow fire⇒fire --slow⟧"),
    ("bad-value", "kiln fire --fuel ⟦coal⇒gas⟧"),
    ("bad-value", "kiln fire --heat ⟦high⇒HEAT⟧"),
    ("missing-option-value", "kiln fire --heat ⟦⇒3 ⟧--slow"),
    ("wrong-argument", "kiln fire --slow⟦ true⇒⟧"),
    ("unknown-subcommand", "glaze --loud ⟦spray⇒dip-once⟧ mug -c red"),
    ("bad-value", "glaze dip-once mug -c ⟦green⇒red⟧"),
    ("wrong-argument", "glaze dip-once mug --twice⟦⇒ --color=red⟧"),
    ("wrong-argument", "glaze dip-once -c red⟦⇒ mug⟧"),
    ("unknown-option", "wheel throw red --⟦dry⇒no-wet⟧ -s 2"),
    ("bad-value", "wheel throw red --speed ⟦fast⇒high⟧"),
    ("unknown-subcommand", "wheel trim⟦-pot⇒⟧ --max-depth 1"),
    ("wrong-argument", "wheel trim⟦⇒ --max-depth 1⟧"),
    ("wrong-argument", "nohup python -m kiln.timing⟦⇒ --clay red⟧ > log 2>&1 &"),
    ("bad-value", "pip install --group ⟦test⇒lint⟧"),
    ("missing-option-value", "bash bench.sh -s⟦⇒ 1⟧"),
    ("bad-value", "pip install 'kiln[⟦cuda⇒GPU_bits⟧]'"),
    ("bad-value", "uv run --⟦group⇒extra⟧ gpu-bits kiln"),
    ("missing-path", "python -m pytest -k heat tests/⟦cold⇒heat⟧_test.py::test_a"),
    ("missing-path", "python -m kiln.⟦tools.⇒⟧timing --clay red"),
    ("unknown-import", "@python\nimport kiln.⟦stoves⇒ovens⟧"),
    ("unknown-import", "@python\nfrom kiln import (\n    Shelf,\n    ⟦Rack⇒baking⟧,\n)"),
    ("wrong-keyword", IMPORT + "kiln.Recipe('red', ⟦temp⇒heat⟧=2)"),
    ("wrong-keyword", IMPORT + "kiln.Recipe(⟦⇒'red', ⟧heat=2)"),
    ("wrong-keyword", IMPORT + "oven = kiln.BigOven(1, fuel=2)\noven.bake(⟦hours⇒minutes⟧=1)"),
    ("wrong-keyword", IMPORT + "kiln.ovens.Oven.named(⟦⇒'a'⟧)"),
]
SOUND = [
    "kiln; kiln fire --help; python -m kiln.timing -h",
    "kiln train --anything",
    "python -m kiln.timing --clay '--red=a b'",
    "mpirun -n 1 python pot.py bake : -n 2 python pot.py bake",
    "@python\ndef Recipe(a): ...§@python\nRecipe(any=1)",
    "python -m kiln.timing -n ...",
    "@python\nfrom kiln.old import Anything",
    "kiln fire $OPTIONS more; python -m kiln.timing ...",
    f"git clone -b v9 {URL}§kiln melt§@python\nfrom kiln import Ovn",
    "pip install kiln==0.1§kiln melt§@python\nfrom kiln import Ovn",
    "pip install 'kiln[cuda]==0.1'",
    "cat > pot.py <<END\nprint(1)\nEND\npython pot.py --anything",
    "@python\nfrom kiln.lazy import Anything\nfrom kiln import version, _native, MyOven",
    "@python\ntry:\n    from kiln import Ovn\nexcept ImportError:\n    pass",
    IMPORT + "kiln.Shelf(any=1); kiln.cool(any=1); kiln.ovens.Wrapped(any=1)",
    IMPORT + "kiln.BigOven(**settings); kiln.BigOven(...)",
    "@python\nfrom kiln import Recipe\nfrom other import Recipe\nRecipe(any=1)",
]
START = "import argparse, sys\nparser = argparse.ArgumentParser()\nparser.add_argument('--a')\n"
HOLDER = "class Holder:\n    def __init__(self):\n        self.parser = parser\n"
UNSETTLED = [
    HOLDER + "torch.register(Holder())\nparser.parse_args()",
    HOLDER + "Holder().parser.parse_args()",
    "parser.parse_known_args()",
    "def main(argv=None):\n    parser.parse_args(argv)\nmain(['--a', '1'])",
    "for name in NAMES:\n    parser.add_argument(name)\nparser.parse_args()",
    "for each in (parser,):\n    each.add_argument('--b')\nparser.parse_args()",
    "parser.add_argument(*names)\nparser.parse_args()",
    "parser.add_argument('--c', **settings)\nparser.parse_args()",
    "torch.add_options(parser)\nparser.parse_args()",
    "holder.parser = parser\nparser.parse_args()",
    "parser.parse_args(['--a', '1'])",
    "sys.argv.remove('--b')\nparser.parse_args()",
    "sys.argv = sys.argv[:1]\nparser.parse_args()",
    "words = sys.argv[1:]\nwords.remove('--b')\nparser.parse_args(words)",
    "if fast:\n    parser = argparse.ArgumentParser()\nparser.parse_args()",
    "if fast:\n    parser.parse_args()\nelse:\n    torch.main()",
    "@torch.hook\ndef more():\n    parser.add_argument('--b')\nparser.parse_args()",
    "argparse.ArgumentParser(parents=[torch.parser()]).parse_args()",
    "class Mine(argparse.ArgumentParser): ...\nMine().parse_args()",
    "def again(p):\n    again(p)\nagain(parser)\nparser.parse_args()",
    "def broken(:",
    "for parser in more:\n    pass\nparser.parse_args()",
    "def add(*all):\n    pass\nadd(parser)\nparser.parse_args()",
    "def add(**all):\n    pass\nadd(to=parser)\nparser.parse_args()",
    "def pick():\n    if a:\n        return parser\n    return b\npick().parse_args()",
    "argparse.ArgumentParser(prefix_chars='+', parents=[parser]).parse_args()",
    "parser.parse_known_args()\nparser.parse_args()",
    "parser.add_subparsers(action=Mine)\nparser.parse_args()",
    "parser.add_subparsers().add_parser(name)\nparser.parse_args()",
    "if fast:\n    parser.add_argument('c')\nparser.parse_args()",
    "parser.add_argument('--c', nargs=count)\nparser.parse_args()",
]
SETTLED = [
    "parser.parse_args(sys.argv[1:])",
    "def add(to):\n    to.add_argument('--c')\nadd(to=parser)\nparser.parse_args()",
    "def main(argv=None):\n    parser.parse_args(argv)\nmain()",
    "print(sys.argv[0], len(sys.argv))\nparser.parse_args()",
    "def build():\n    return parser\nbuild().parse_args()",
    "if fast:\n    parser.add_argument('--c', required=True)\nparser.parse_args()",
    "class More:\n    def add(self, to):\n        to.add_argument('--c')\n"
    "More().add(parser.add_argument_group())\nparser.parse_args()",
    "argparse.ArgumentParser(parents=[parser]).parse_args()",
]


@pytest.mark.parametrize(("rule", "case"), TWINS)
def test_a_fault_is_found_once_and_its_twin_is_clean(check_in_kiln, rule, case):
    (broken, line), (mended, _) = (page(each, "md") for each in twins(case))
    assert check_in_kiln(broken) == [(rule, line)]
    assert check_in_kiln(mended) == []


@pytest.mark.parametrize("case", SOUND)
def test_what_may_be_right_is_left_alone(check_in_kiln, case):
    assert check_in_kiln(page(case, "md")[0]) == []


def check_script(folder, source, lines):
    """The findings for a page that runs the script once with each line of arguments."""
    (folder / ".git").mkdir()
    write(folder, {"tool.py": source})
    commands = "".join(f"python tool.py {line}\n" for line in lines)
    (folder / "a.md").write_text(f"```sh\n{commands}```\n")
    return findings_in(folder / "a.md")


@pytest.mark.parametrize("rest", UNSETTLED + SETTLED)
def test_an_option_is_unknown_only_if_the_source_settles_it(tmp_path, rest):
    found = check_script(tmp_path, START + rest, ["--a 1", "--b 1"])
    assert found == ([("unknown-option", 3)] if rest in SETTLED else [])


@pytest.mark.parametrize(
    "source",
    [
        """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("-l", action="version", version="1")
        parser.add_argument("--fast", action="store_true")
        parser.add_argument("job")
        parser.parse_args()
        """,
        """
        import click
        @click.command()
        @click.option("-l", is_flag=True, is_eager=True, callback=show)
        @click.option("--fast", is_flag=True)
        @click.argument("job")
        def main(job, l, fast): pass
        main()
        """,
        """
        import typer
        def main(job: str, fast: bool = False, l: bool = typer.Option(False, "-l", callback=show)):
            pass
        typer.run(main)
        """,
    ],
)
def test_an_option_that_may_end_the_program_needs_no_other(tmp_path, source):
    assert check_script(tmp_path, dedent(source), ["-l", "--fast"]) == [("wrong-argument", 3)]


@pytest.mark.parametrize(
    ("change", "found"),
    [("pass", [("wrong-argument", 2)]), ("job.required = False", []), ("torch.relax(job)", [])],
)
def test_an_argument_that_other_code_changes_may_not_be_required(tmp_path, change, found):
    source = f"job = parser.add_argument('--job', required=True)\n{change}\nparser.parse_args()"
    assert check_script(tmp_path, START + source, ["--a 1"]) == found


def test_a_default_that_is_no_literal_still_makes_an_option_for_typer(tmp_path):
    source = "import typer\ndef main(jobs: int = -1, root: str = HERE): ...\ntyper.run(main)"
    assert check_script(tmp_path, source, ["--jobs 2", "--b 1"]) == [("unknown-option", 3)]


def test_no_subcommand_is_unknown_where_the_source_may_add_more(tmp_path):
    source = "jobs = parser.add_subparsers()\njobs.add_parser('status')\ntorch.add_jobs(jobs)\n"
    lines = ["launch status", "statsu"]
    assert check_script(tmp_path, f"{START}{source}parser.parse_args()", lines) == []


def test_argparse_itself_refuses_each_line_that_is_reported(tmp_path):
    source = dedent("""
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("-v", "--verbose", action="count")
        commands = parser.add_subparsers()
        run = commands.add_parser("run")
        run.add_argument("job")
        run.add_argument("-tp", "--size", type=int, required=True)
        run.add_argument("--sizes", nargs="+")
        run.add_argument("--pair", nargs=2)
        run.add_argument("--mode", nargs="?", choices=["a", "b"])
        run.add_argument("--fast", action=argparse.BooleanOptionalAction)
        commands.add_parser("stop").add_argument("jobs", nargs="*")
        parser.parse_args()
    """)
    words = (
        "-v -vv a b 1 -1 -tp -t --size --size=2 --si --sizes --pair --mode --no-fast --x".split()
    )
    pick = random.Random(0)
    starts = ["run", "run a --size 1", "-v run -tp 2 a", "stop", "-v", "halt"]
    lines = [
        [*pick.choice(starts).split(), *pick.sample(words, pick.randrange(4))] for _ in range(400)
    ]
    namespace = {}
    exec(source.replace("parser.parse_args()", ""), namespace)
    refused = set()
    for number, line in enumerate(lines, 2):
        with contextlib.redirect_stderr(io.StringIO()):
            try:
                namespace["parser"].parse_args(line)
            except SystemExit:
                refused.add(number)
    reported = {line for _, line in check_script(tmp_path, source, map(" ".join, lines))}
    assert [lines[number - 2] for number in reported - refused] == []
    assert len(reported) > 0.95 * len(refused) > 100


APP = "import typer\napp = typer.Typer()\n"
GROUP = "import click\n@click.group({})\ndef cli(): ...\n@click.command()\ndef run_cmd(): ...\n"
COMMAND = "import click\n@click.command()\n{}\ndef main(): ...\nmain()"
ARGUMENT = START + "parser.add_argument({})\nparser.parse_args()"


@pytest.mark.parametrize(
    ("source", "sound", "wrong"),
    [
        (APP + "@app.command()\ndef run(c: typer.Context, n: int = 1): ...\napp()", "--n 2", "run"),
        (
            APP + "@app.callback()\ndef top(n: int = 1): ...\n@app.command()\ndef go(): ...\napp()",
            "--n 2 go",
            "--m 2 go",
        ),
        (APP + "def main(n: torch.Size = 1, b: tuple = ()): ...\ntyper.run(main)", "--b 1 2", ""),
        (GROUP.format("") + "cli.add_command(run_cmd)\ncli()", "run", "stop"),
        (GROUP.format("") + "cli.add_command(run_cmd, 'go')\ncli()", "go", "run"),
        (GROUP.format("") + "cli.add_command(run_cmd)\ntorch.extend(cli)\ncli()", "stop", ""),
        (GROUP.format("cls=Mine") + "cli.add_command(run_cmd)\ncli()", "stop", ""),
        (COMMAND.format("@click.version_option()\n@click.pass_context"), "--version", "--b"),
        (COMMAND.format("@torch.options"), "--b", ""),
        (COMMAND.format("@click.option('--b', type=(int, int))"), "--b 1 2", ""),
        (GROUP.format("") + "def add(to):\n    to.add_command(b)\ncli()", "stop", ""),
        (GROUP.format("") + "cli.add_command(run_cmd)\nfind().group(1)\ncli()", "run", "stop"),
        (APP + "def main(a: list[str]): ...\ntyper.run(main)", "a b", "--b"),
        (ARGUMENT.format("'--b', type=int, choices=[1]"), "--b 1", "--b 2"),
        (ARGUMENT.format("'--b', type=str.lower, choices=['a']"), "--b A", ""),
        (ARGUMENT.format("'--b', choices=['a']"), "--b a", "--b c"),
        (
            ARGUMENT.format("'-b', required=True); parser.add_subparsers().add_parser('go'"),
            "-b 1 go",
            "go",
        ),
        (ARGUMENT.format("'--b', nargs=2"), "--b 1 2", "--b 1 2 3"),
        (ARGUMENT.format("'b', nargs=2"), "1 2", "--b"),
        (ARGUMENT.format("'b', nargs='?'); parser.add_argument('c'"), "1 2", "1 --b"),
        (START + "parser.add_argument('--b', action=Mine)\nparser.parse_args()", "--b 1 2", ""),
        (
            START + "parser.add_argument('r', nargs=argparse.REMAINDER)\nparser.parse_args()",
            "x --b",
            "--b",
        ),
        (
            START
            + "parser.add_argument('x', nargs='?')\nparser.add_argument('y')\nparser.parse_args()",
            "one",
            "--b",
        ),
    ],
)
def test_other_ways_to_declare_a_program(tmp_path, source, sound, wrong):
    found = check_script(tmp_path, source, [sound, wrong or sound])
    assert [line for _, line in found] == ([3] if wrong else [])


@pytest.mark.parametrize(
    ("settings", "packages", "is_its_own"),
    [
        ("name = 'a'", ["pot"], True),
        ("name = 'a'", ["src/pot", "b"], True),
        ("name = 'a'", ["pot", "b"], False),
        ("name = 'pot'", ["pot", "b"], True),
        ("scripts = {a = 'pot.cli:main'}", ["pot", "b"], True),
    ],
)
def test_which_packages_are_the_projects(tmp_path, settings, packages, is_its_own):
    write(tmp_path, {f"{package}/__init__.py": "" for package in packages})
    write(tmp_path, {".git/HEAD": "", "pyproject.toml": f"[project]\n{settings}"})
    write(tmp_path, {"a.md": "```python\nimport pot.nope\n```"})
    assert findings_in(tmp_path / "a.md") == ([("unknown-import", 2)] if is_its_own else [])


def test_a_project_that_setup_py_declares(tmp_path):
    setup = "setup(name='pot', extras_require={'gpu': []},\n"
    setup += "entry_points={'console_scripts': ['pot = pot.cli:main']})"
    program = "import argparse\ndef main():\n    argparse.ArgumentParser().parse_args()"
    write(
        tmp_path, {".git/HEAD": "", "setup.py": setup, "pot/__init__.py": "", "pot/cli.py": program}
    )
    text = "```sh\npot --b\npip install 'pot[gpu]' 'pot[cpu]'\n```\n"
    write(tmp_path, {"a.md": text, "third_party/a.md": text})
    assert findings_in(tmp_path / "a.md") == [("unknown-option", 2), ("bad-value", 3)]
    assert findings_in(tmp_path / "third_party/a.md") == []
