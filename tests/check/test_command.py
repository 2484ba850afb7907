"""`execdocs check` as a user runs it."""

import json
import re
import shlex
import shutil
import sys

import pytest
import yaml

from sphinxext.execdocs.check.rules import RULES
from tests.check.cases import BROKEN
from tests.check.test_twins import TWINS
from tests.support import BIN, ROOT, tool

DATA = """\
image:
  tag: acme/app:1.2
version: "1.2"
models:
  - {id: a, name: A, repo: acme/a}
  - {id: b, name: B, repo: acme/b}
"""


@pytest.fixture(params=[[], ["--no-conf"]], ids=["sphinx", "loose"])
def check(request, project):
    return lambda *flags, **options: project.execdocs(
        "check", "docs", *request.param, *flags, **options
    )


def places(result):
    return re.findall(r"^docs/(\S+): ([\w-]+): ", result.stdout, re.MULTILINE)


def test_a_page_with_a_catalog(project, check):
    project.write("data/a.yaml", DATA)
    project.write(
        "deep/a.rst",
        """
        A
        =

        .. catalog:: /data/a.yaml

        .. variants:: model in models

        .. exec-block:: shell
           :requires: env=HF_TOKEN

           docker pull {{ image.tag }}
           docker pull acme/app:{{ version }}
           docker pull acme/app:1.2
           IMAGE=acme/app:1.1
           docker pull acme/other:1.2
           pip install {{ model.id }}, $HF_TOKEN
           docker run -it {{ image.tag }}
           echo $HF_TOKEN

        .. exec-block:: shell
           :skip: The reader supplies the values.

           tool <a> $b –c
        """,
    )
    assert places(check()) == [
        ("deep/a.rst:13", "typed-tag"),
        ("deep/a.rst:14", "typed-tag"),
        ("deep/a.rst:16", "package-commas"),
        ("deep/a.rst:18", "unset-variable"),
        ("deep/a.rst:23", "unicode-dash"),
    ]


def test_a_space_after_a_backslash_reaches_the_reader_only_in_markdown(project, check):
    project.write("a.md", "# A\n\n```sh\ntool --a 1 \\ \n  --b 2\n```\n")
    project.write("b.rst", "B\n=\n\n.. code-block:: sh\n\n   tool --a 1 \\ \n     --b 2\n")
    assert places(check()) == [("a.md:4", "broken-continuation")]


def test_silencing(project, check):
    project.write(
        "a.md",
        """
        # A

        <!-- execdocs-ignore: unicode-dash, curly-quote -->
        ```sh
        ls –l “a”
        ```

        ```{exec-block} sh
        :ignore: unicode-dash

        ls –l
        ```

        ```sh
        ls –l  # execdocs-ignore: unicode-dash
        ```

        ```sh
        ls –l
        ```
        """,
    )
    project.write(
        "b.rst",
        """
        B
        =

        .. execdocs-ignore: unicode-dash

        .. code-block:: sh
           :caption: A caption

           ls –l
        """,
    )
    assert places(check()) == [("a.md:19", "unicode-dash")]
    assert check("--ignore", "prompt,unicode-dash").returncode == 0


def test_an_unknown_rule_is_an_error(project, check):
    project.write("a.md", "# A\n\n% execdocs-ignore: promt\n```sh\nls\n```\n")
    assert "a.md:3: unknown-rule: `promt` is not a rule; did you mean `prompt`?" in check().stdout
    refused = check("--ignore", "promt")
    assert refused.returncode == 2
    assert "did you mean `prompt`?" in refused.stderr


@pytest.mark.parametrize(("rule", "status"), [("unicode-dash", 0), ("prompt", 1), ("dash", 2)])
def test_silencing_for_a_project(project, rule, status):
    project.configure(f"execdocs_ignore = [{rule!r}]")
    project.write("a.md", "# A\n\n```sh\nls –l\n```\n")
    assert project.execdocs("check", "docs").returncode == status


def test_a_fault_in_the_data_is_a_finding_in_every_format(project):
    project.write("a,b.yaml", "a: 1\na: 2\n")
    project.write("a.rst", "A\n=\n\n.. catalog:: a,b.yaml\n")
    text, as_json, github = (
        project.execdocs("check", "docs", "--format", name) for name in ("text", "json", "github")
    )
    assert text.returncode == as_json.returncode == github.returncode == 1
    [finding] = json.loads(as_json.stdout)["findings"]
    rule, message = finding["rule"], finding["message"]
    assert (finding["source"], finding["line"], finding["level"]) == ("docs/a,b.yaml", 2, "error")
    assert text.stdout == f"docs/a,b.yaml:2: {rule}: {message}\n"
    assert github.stdout == f"::error file=docs/a%2Cb.yaml,line=2,title={rule}::{message}\n"


@pytest.mark.parametrize("conf", [None, "1 / 0", "extensions = ['no_such_extension']"])
def test_a_project_that_cannot_be_read_could_not_run(project, conf):
    (project.docs / "conf.py").unlink()
    if conf:
        project.write("conf.py", conf)
    result = project.execdocs("check", "docs")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Traceback" not in result.stderr


def test_a_path_that_does_not_exist_could_not_run(project):
    assert project.execdocs("check", "--no-conf", "gone").returncode == 2
    assert project.execdocs("check", "docs/gone.rst").returncode == 2


def test_shellcheck_reports_at_the_pages_lines(project, check):
    tool("shellcheck")
    project.write("a.md", "# A\n\n```sh\na=1\n```\n\n```console\n$ ls\nb\n$ echo $a\n1\n```\n")
    assert check().returncode == 0
    assert check("--shellcheck").stdout.startswith("docs/a.md:10: shellcheck: SC2086: ")


def test_with_neither_bash_nor_shellcheck(project):
    project.write("a.md", "```sh\necho 'done\n```\n")
    bare = {"PATH": str(BIN)}
    result = project.execdocs("check", "--no-conf", "docs", env=bare)
    assert places(result) == [("a.md:2", "shell-syntax")]
    refused = project.execdocs("check", "--no-conf", "docs", "--shellcheck", env=bare)
    assert refused.returncode == 2
    assert "install ShellCheck" in refused.stderr


def test_the_pre_commit_hook_takes_file_names(project):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    project.write("a b.md", "```sh\nls –l\n```\n")
    result = project.run(*shlex.split(hook["entry"]), "docs/index.rst", "docs/a b.md")
    assert result.returncode == 1
    assert result.stdout.startswith("docs/a b.md:2: unicode-dash: ")


def test_every_rule_has_a_case():
    assert set(RULES) - set(BROKEN) - set(TWINS) == {
        *("typed-tag", "shellcheck"),  # tested above
        *("unknown-import", "wrong-keyword"),  # in test_own_program.py
    }


def test_a_new_rule_takes_one_file(project):
    package = project.folder / "sphinxext/execdocs"
    shutil.copytree(ROOT / "sphinxext/execdocs", package)
    (package / "check/rules/no_reboot.py").write_text(
        '"""A command restarts the host."""\n'
        "def check_command(call):\n"
        "    if call.command.name == 'reboot':\n"
        "        yield call.finding(0, 'this restarts the host')\n"
    )
    project.write("a.md", "```sh\nsudo reboot\n```\n")
    command = [sys.executable, "-m", "sphinxext.execdocs", "check", "--no-conf", "docs"]
    assert project.run(*command).stdout == "docs/a.md:2: no-reboot: this restarts the host\n"
    assert project.run(*command, "--ignore", "no-reboot").returncode == 0


@pytest.mark.parametrize("format", ["text", "github"])
def test_a_pages_text_gives_no_order_to_a_terminal_or_to_github(project, format):
    project.write(
        "a\x1b.md", '```sh\ngit clone "a.org/\x1b[2J"\ngit checkout "\n::b::"\nls –l\n```\n'
    )
    result = project.execdocs("check", "--no-conf", "docs", "--format", format)
    assert "Paths not checked in a.org/ [2j" in result.stderr
    assert "docs/a .md" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_a_checkout_in_the_home_of_no_user_is_refused(project):
    result = project.execdocs("check", "--no-conf", "docs", "--repo", "a/b=~no-such-user/b")
    assert (result.returncode, "is not a folder" in result.stderr) == (2, True)


def test_a_path_with_no_steps_is_named_among_others(project):
    project.write("a.md", "# A\n\n```sh\nls\n```\n")
    project.write("notes.txt", "ls –l\n")
    result = project.execdocs("check", "docs/a.md", "docs/notes.txt")
    assert "Nothing checked in docs/notes.txt" in result.stderr
