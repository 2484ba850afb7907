"""Pages from any tree: where their blocks are, and what only `--strict` reports."""

import pytest

from sphinxext.execdocs.cli import main
from sphinxext.execdocs.plan.text import MAX_FILE_BYTES
from tests.check.cases import page

RST = """\
.. unknown:: thing
   :option: 1

   * - .. code-block:: bash
          :caption: one
             two

          ls –seen

       ls –prose

#. .. code:: sh

	ls –seen

.. A comment

   .. code-block:: sh

      ls –comment

.. code-block:: rst

   .. code-block:: sh

      ls –example

No language::

   .. code-block:: sh

      ls –example

.. highlight:: shell

..

   Now it has one::

      ls \\\x20
        –seen
"""
MARKDOWN = """\
::::{tab-set}
:::{unknown} thing
```bash title="a"
ls –seen
```
:::
::::

> 1. ~~~ {.sh}
>    ls –seen
>    ~~~

```{code-block} shell
---
caption: one
---
ls –seen
```

```{eval-rst}
.. code-block:: sh

   ls –seen
```

!!! note

    ```sh
    ls –seen
    ```

````md
```sh
ls –example
```
````

<!--
```sh
ls –comment
```
-->

```
ls –seen
```
"""


@pytest.mark.parametrize(("text", "suffix"), [(RST, "rst"), (MARKDOWN, "md")], ids=["rst", "md"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_are_found_at_their_lines_and_nowhere_else(check, text, suffix, newline):
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "seen" in line]
    assert check(text.replace("\n", newline), suffix) == [("unicode-dash", line) for line in lines]


@pytest.mark.parametrize(
    ("prose", "case"),
    [
        ("Pick an image.", "docker run <image> <command>"),
        ("Replace the values.", "tool <a> $B"),
        ("Set `gpu_count` first.", "tool -g $gpu_count"),
        ("Download the model.", "tool $MODEL_DIR"),
        ("", "tool [OPTIONS] /path/to/file ..."),
        ("", "GPU  Temp (edge)\n0    35.0c\nit's – done"),
        ("", "--fast \\\n--level 3 \\"),
        ("", "FROM acme/app:1\nRUN pip install a\nexport A=$B"),
        ("", "$ ls\na\nb"),
        ("", "# Change the address to your own.\ntool $node_ip"),
        ("", "tool \\\n  ...\n  --fast \\\n  # ..."),
        ("", "models = [\n  dict(retry = 2),\n]"),
        ("", "Loading model\n> padded vocab (size: 2)"),
        ("", "it could not be run because the input is empty (size 0)"),
        ("", "@python\nmodel = # load yours"),
        ("", "tool <HOST> <PORT>§other <HOST>"),
        ("", "tool $NODES $INDEX $SETTINGS"),
        ("", "docker run -e API_KEY=$API_KEY acme/app:1"),
        ("", "@python\nrun()\nexcept OSError:\n    pass"),
        ("Put this in the configuration file.", "LEVEL = 3"),
        ("", "# Change the ip.\nls§tool $node_ip"),
        ("", "export CORES=c0,...,c(N-1)"),
        ("", "$ ls§$ pwd§$ id"),
        ("", "@console\n$ cat <<EOF\ntext\nEOF"),
        ("", "docker pull {{ image }}:{{ tag }} –-{% if a %}b{% endif %}"),
        ("", "tool {{ a | b('c') }} ${{ secrets.A }}"),
        ("", """tool {{ "{{" | raw }} --config '{"a": {{ b }}}'"""),
        ("", "@python\ndef run(self):"),
        ("", "@python\nrun(a=1, ...)"),
        ("", "@python\n>>> print(1)\n1"),
    ],
)
def test_what_a_page_does_on_purpose_is_left_alone(check, prose, case):
    assert check(page(case, "md")[0] + f"\n{prose}\n") == []


def test_a_page_that_is_written_to_be_run_gets_no_allowance(check):
    text = "Pick an image.\n\n```{exec-block} shell\ndocker run <image>\n```\n"
    assert check(text) == [("placeholder", 4)]


def test_a_page_that_cannot_be_decoded_is_named_and_the_rest_are_checked(project):
    (project.docs / "old.md").write_bytes(b"One\ncaf\xe9\n")
    result = project.execdocs("check", "--no-conf", "docs")
    assert result.returncode == 2
    assert result.stdout.startswith("docs/old.md:2: not-checked: byte 0xe9")
    project.write("z.md", "```sh\nls –l\n```\n")
    result = project.execdocs("check", "--no-conf", "docs")
    assert result.returncode == 1
    assert "docs/z.md:2: unicode-dash" in result.stdout


def test_a_page_over_the_size_limit_could_not_be_checked(tmp_path, capsys):
    with (tmp_path / "a.md").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert main(["check", "--no-conf", str(tmp_path)]) == 2
    assert "not-checked: the file is larger" in capsys.readouterr().out


def test_nothing_of_the_tree_runs_and_sphinx_is_not_imported(project):
    project.write("conf.py", "open('ran', 'w')")
    project.write("a.yaml", "image: {tag: 'acme/app:1'}")
    project.write("a.rst", ".. catalog:: a.yaml\n\n.. code:: sh\n\n   touch ran\n   (touch ran)\n")
    result = project.execdocs("check", "--no-conf", ".", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split()[-1].partition(".")[0] for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "tree_sitter" in imported
    assert not imported & {"sphinx", "docutils", "requests"}
    assert not list(project.folder.rglob("ran"))


def test_an_included_file_is_part_of_its_page(check, tmp_path):
    (tmp_path / "part.rst").write_text(".. code:: sh\n\n   two=$one\n\n.. include:: part.rst\n")
    text = ".. code:: sh\n\n   one=1\n\n.. include:: /part.rst\n\n.. code:: sh\n\n   ls $two $six\n"
    assert check(text, "rst", strict=True) == [("unset-variable", 9)]


def test_a_prompt_needs_strict(check):
    text = "```sh\n$ ls\n```\n"
    assert (check(text), check(text, strict=True)) == ([], [("prompt", 2)])


def test_a_here_document_indented_with_tabs_survives_only_in_markdown(check):
    case = "tee a <<-EOF\n\t--a\n\tEOF"
    assert check(page(case, "md")[0]) == []
    assert check(page(case, "rst")[0], "rst") == [("shell-syntax", 6)]  # Its tabs become spaces.


@pytest.mark.parametrize("language", ["console", "sh"])
def test_commands_above_the_first_prompt_are_read(check, language):
    assert check(f"```{language}\npip install –U a\n$ ls\nfile\n```\n") == [("unicode-dash", 2)]


def test_a_launcher_sets_the_rank(check):
    assert check("```{exec-block} sh\ntool $OMPI_COMM_WORLD_RANK $PMI_RANK\n```\n") == []


def test_only_an_option_says_that_the_reader_is_root(check):
    text = "As root:\n\n```sh\necho 1 > /proc/sys/vm/a\n```\n"
    assert (check(text), check(text, strict=True)) == ([], [("needs-root", 4)])
    assert check("```{exec-block} sh\n:requires: root\n\necho 1 > /proc/sys/vm/a\n```\n") == []


def test_a_comment_in_one_block_does_not_silence_the_next(check):
    text = page("ls  # execdocs-ignore: unicode-dash§ls –l", "rst")[0]
    assert check(text, "rst") == [("unicode-dash", 10)]
