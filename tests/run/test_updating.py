"""`execdocs run --update`, on real files."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.cli import main
from sphinxext.execdocs.run.matching import matches
from sphinxext.execdocs.run.revision import revised


@pytest.fixture
def update(project, monkeypatch, capsys):
    """Runs the command in this process. Gives its status and what it printed."""
    monkeypatch.chdir(project.folder)

    def update(*arguments):
        status = main(["run", "--live", "--update", *arguments])
        return status, capsys.readouterr().out

    return update


@pytest.mark.parametrize(
    ("old", "output", "new"),
    [
        ("v1|...|end", "v2|a|b|end", "v2|...|end"),
        ("start|...|v1", "start|a|b|v2", "start|...|v2"),
        ("...|version 1|...", "a|b|version 2|c", "...|version 2|..."),
        ("took ... s|v1", "took 3.5 s|v2", "took ... s|v2"),
        ("built v1 in ... seconds", "built v2 in 3.25 seconds", "built v2 in ... seconds"),
        ("Fetching ...|v1", "Fetching a|b|c|v2", "Fetching ...|v2"),
        ("a|gone|b", "a|b|new", "a|b|new"),
        ("took ... s", "no such thing", "no such thing"),
    ],
)
def test_each_wildcard_that_still_matches_is_kept(old, output, new):
    assert revised(old.split("|"), output.split("|"), str) == new.split("|")


@given(
    st.lists(st.sampled_from(["a", "b", "a b", "...", "a...", "... b"]), max_size=6),
    st.lists(st.sampled_from(["a", "b", "c", "a b", "a c"]), max_size=8),
)
def test_a_revision_always_matches(old, output):
    assert matches("\n".join(revised(old, output, str)), "\n".join(output))


README = """\
# Title  \t

1. A list:

   ```console
   $ seq 5; echo; echo done
   <one>
   ...
   5

   done
   # A comment.
   $ echo same
   same\x20\x20
   ```

> ```pycon
> >>> print("a\\n\\nb")
> <text>
> >>> int("x")
> Traceback (most recent call last):
>   ...
> ValueError: <message>
> ```

```console
$ python3
Python 3 (a banner)
>>> 6 * 7
<answer>
```"""
STALE = {"one": "0", "text": "old", "message": "old", "answer": "41"}
FRESH = {
    "one": "1",
    "text": "a\n> <BLANKLINE>\n> b",
    "message": "invalid literal for int() with base 10: 'x'",
    "answer": "42",
}


@pytest.mark.parametrize(
    ("encoding", "mark", "ending"),
    [("utf-8", b"", "\n"), ("utf-8", codecs.BOM_UTF8, "\r\n"), ("utf-16-be", b"\xfe\xff", "\n")],
)
def test_only_the_stale_lines_change(update, tmp_path, encoding, mark, ending):
    def saved(values):
        text = README
        for name, value in values.items():
            text = text.replace(f"<{name}>", value)
        return mark + text.replace("\n", ending).encode(encoding)

    (page := tmp_path / "real.md").write_bytes(saved(STALE))
    page.chmod(0o640)
    (tmp_path / "README.md").symlink_to("real.md")
    status, said = update("--no-conf", "README.md")
    assert (status, page.read_bytes()) == (0, saved(FRESH)), said
    assert "md:6: updated:\n    - 0\n    + 1\n" in said
    assert (page.stat().st_mode & 0o777, (tmp_path / "README.md").is_symlink()) == (0o640, True)
    assert "1 passed" in update("--no-conf", "README.md")[1]


VARIANTS = "\n=\n\n.. catalog:: data.yaml\n\n.. variants:: size in sizes\n\n"


def console_in_rst(*lines):
    return ".. code-block:: console\n\n" + "\n".join(f"   {line}" for line in lines)


def test_a_project_with_includes_and_data(project):
    project.configure('exclude_patterns = ["part.rst"]')
    project.write("data.yaml", "sizes: [{id: small, name: S, n: 1}, {id: large, name: L, n: 2}]")
    pages = {
        "part.rst": console_in_rst("$ echo new", "old"),
        "a.rst": "A\n=\n\n.. include:: part.rst\n",
        "b.rst": "B\n=\n\n.. include:: part.rst\n\n>>> 'new'\n'old'\n",
        "c.md": "# C\n\n```{exec-block} console\n:timeout: 1m\n\n$ echo new\nold\n```\n",
        "d.rst": "D" + VARIANTS + console_in_rst("$ seq {{ size.n }} 1; echo new", "...", "old"),
        "e.rst": "E"
        + VARIANTS
        + console_in_rst("$ echo {{ size.n }}; echo new", "{{ size.n }}", "old"),
    }
    refused = {
        "f.rst": "F" + VARIANTS + console_in_rst("$ echo x{{ size.n }}", "old"),
        "g.rst": "G" + VARIANTS + console_in_rst("$ echo new", "old {{ size.n }}"),
    }
    for name, text in (pages | refused).items():
        project.write(name, text)
    alone = project.execdocs("run", "docs/a.rst", "--live", "--update")
    assert "part.rst:3: not-updated: b also has this block, and did not run it" in alone.stdout
    result = project.execdocs("run", "docs/a.rst", "docs", "--live", "--update")
    assert result.returncode == 1
    assert "f[small] and f[large] disagree" in result.stdout
    assert "g.rst:10: not-updated: the stale output holds a value from a data file" in result.stdout
    assert "4 failed, 7 updated" in result.stdout
    expected = {name: text.replace("old", "new") for name, text in pages.items()} | refused
    assert {name: (project.docs / name).read_text() for name in expected} == expected


def test_the_writer_s_comment_outlasts_a_comment_in_the_output(update, tmp_path):
    text = "```console\n$ echo '# new'\n# old\n\n# Now finish.\n$ true\n```\n"
    (page := tmp_path / "README.md").write_text(text)
    assert update("--no-conf", "README.md")[0] == 0
    assert page.read_text() == text.replace("old", "new")


def test_no_secret_is_written(update, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "abc-s3cret")
    page = """```console
$ echo "token: $MY_TOKEN, in $PWD"
<1>
$ echo later$((6 * 7)) | tee file
<2>
```
```shell
export API_KEY=$(cat file)
```"""
    (tmp_path / "a.md").write_text(page.replace("<1>", "token: x-..., in /").replace("<2>", "x"))
    status, said = update("--no-conf", "a.md")
    assert (status, "s3cret" in said, "later42" in said) == (0, False, False)
    written = page.replace("<1>", "token: ..., in .../work").replace("<2>", "...")
    assert (tmp_path / "a.md").read_text() == written


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("echo '$ rm -r *'", "as a command"),
        ("printf '\\140\\140\\140\\n'", "as markup"),
        ("printf 'a\\bc\\n'", "not plain text"),
        ("echo new; false", "exit status 1"),
        ("echo new; sed -i s/old/edited/ PAGE", "generated, or edited"),
    ],
)
def test_what_is_not_sure_is_refused(update, tmp_path, command, reason):
    page = tmp_path / "a.md"
    text = f"```console\n$ {command.replace('PAGE', str(page))}\nold\n```\n"
    page.write_text(text)
    status, said = update("--no-conf", "a.md")
    assert (status, reason in said) == (1, True), said
    assert page.read_text() in {text, text.replace("old", "edited")}


def test_a_cleanup_step_after_a_failure_is_left(update, tmp_path):
    text = "```shell\nfalse\n```\n```{exec-block} console\n:cleanup:\n\n$ echo new\nold\n```\n"
    (tmp_path / "a.md").write_text(text)
    assert "a.md:7: not-updated" in update("--no-conf", "a.md")[1]
    assert (tmp_path / "a.md").read_text() == text


def test_it_needs_real_tools(project):
    result = project.execdocs("run", "docs", "--update")
    assert (result.returncode, "needs --live or --image" in result.stderr) == (2, True)
