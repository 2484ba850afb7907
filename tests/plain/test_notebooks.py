"""The commands in a notebook, at their lines in its JSON and with their cells."""

import json

import pytest

from sphinxext.execdocs.plain import UNKNOWN, plan_of_files, read_pages


@pytest.fixture
def notebook(tmp_path):
    def read(*sources, language="python", indent=1):
        cells = [
            {
                "cell_type": "markdown" if source.startswith("Text") else "code",
                "metadata": {"source": "elsewhere"},
                "outputs": [{"text": ['"source": ["!no"]']}],
                "source": source.splitlines(keepends=True),
            }
            for source in sources
        ]
        content = {"cells": cells, "metadata": {"kernelspec": {"language": language}}}
        (tmp_path / "a.ipynb").write_text(json.dumps(content, indent=indent))
        return read_pages([tmp_path])[0]

    return read


def test_each_kind_of_cell(notebook):
    page = notebook(
        "Text.\n\n```bash\ndocker ps\n```",
        "",
        "%%bash\ncd a\nls",
        "%%time\nif a:\n    !tool \\\n      --fast\n    names = !ls b\nprint(a\n  != 1)",
        "%matplotlib inline\n%cd b\n%pip install c\n%env A=x y\nlen?",
        "%%writefile a.yaml\nkey: 1",
        "%%html\n<b>",
        "text = '''\n!not a command\n'''",
        "%%time",
        "%%writefile",
        "%%bash -e\n!a \\",
        "!b \\",
    )
    assert [(page.cells[step], step.language, step.code) for step in page.steps] == [
        (1, "shell", "docker ps"),
        (3, "shell", "cd a\nls"),
        (4, "python", "if a:\n    pass\n\n    names = None\nprint(a\n  != 1)"),
        (4, "shell", "tool \\\n      --fast"),
        (4, "shell", "ls b"),
        (5, "shell", "cd b"),
        (5, "shell", "pip install c"),
        (5, "shell", f"export A={UNKNOWN}"),
        (6, "file", "key: 1"),
        (8, "python", "text = '''\n!not a command\n'''"),
        (11, "shell", "!a \\"),
        (12, "shell", "b \\"),
    ]
    assert [each.message for each in page.passed_over] == ["another language"] * 2
    lines = page.path.read_text().split("\n")
    for step in page.steps:
        assert step.code.split()[0].replace("export", "env") in lines[step.line - 1]


def test_only_pythons_own_names_are_filled_in(notebook):
    page = notebook("model = 'a'", "!run {model} $model ${other} | awk '{print $1}'", indent=None)
    assert page.steps[1].code == f"run {UNKNOWN} {UNKNOWN} ${{other}} | awk '{{print $1}}'"


def test_a_command_below_a_string_of_one_line(notebook):
    assert notebook("a = '''b'''\n!ls").steps[1].code == "ls"


def test_a_source_that_is_one_string(tmp_path):
    cells = [{"cell_type": kind, "source": "!ls"} for kind in ("raw", "code")]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}, indent=1))
    assert [(step.line, step.code) for step in read_pages([tmp_path])[0].steps] == [(9, "ls")]


def test_another_kernel(notebook):
    assert [step.language for step in notebook("ls", language="bash").steps] == ["shell"]
    assert len(notebook("x <- 1", language="R").passed_over) == 1


@pytest.mark.parametrize("text", ["{\n,", "[]", '{"cells": [{"cell_type": "code", "source": 1}]}'])
def test_a_broken_notebook_is_named(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    assert [each.rule for each in read_pages([tmp_path])[0].findings] == ["not-checked"]


def test_a_run_passes_a_notebook_over(notebook):
    plan, [passed_over] = plan_of_files([notebook("!ls").path])
    assert plan.scenarios == ()
    assert "notebook" in passed_over.message
