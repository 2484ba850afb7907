"""What makes a tree with many faults manageable: fixes, a baseline, folding and the summary."""

import json
import os

import pytest

from sphinxext.execdocs.cli import main
from tests.check.cases import twins

PAGE = """\
# A – title\r
Prose with “quotes”\u00a0stays.

> ```sh
> apt-get install ⟦–⇒-⟧-reinstall acme  # a – comment
> ls ⟦–⇒-⟧l ⟦“⇒"⟧a b⟦”⇒"⟧ "c – d"\r
> docker run ⟦–⇒--⟧rm ⟦–⇒-⟧it⟦\u00a0⇒ ⟧acme/app:1 \\⟦ ⇒⟧\r
>   tool ⟦—⇒--⟧verbose \\⟦\u00a0⇒⟧
>   --fast⟦\u200b⇒⟧
> ```

```sh
find . –name a
```

```sh
ls –l  # execdocs-ignore: unicode-dash
```"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_fix_mends_what_is_sure_and_changes_no_other_byte(project, encoding):
    broken, mended = twins(PAGE)
    file = project.docs / "a.md"
    file.write_bytes(broken.replace("☞", "").encode(encoding))
    file.chmod(0o754)
    result = project.execdocs("check", "--no-conf", "docs", "--fix")
    assert file.read_bytes() == mended.encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o754
    assert result.returncode == 1
    assert [line.split(": ")[0] for line in result.stdout.splitlines()] == ["docs/a.md:13"]


def test_fix_in_a_project_leaves_values_from_data_alone(project):
    data = project.write("a.yaml", "flag: –x\n")
    text = (
        "A\n=\n\n.. catalog:: a.yaml\n\n.. exec-block:: sh\n\n   ls {}l\n   ls {{{{ flag|raw }}}}"
    )
    file = project.write("a.rst", text.format("–"))
    result = project.execdocs("check", "docs", "--fix")
    assert (file.read_text(), data.read_text()) == (text.format("-"), "flag: –x\n")
    assert result.stdout.startswith("docs/a.rst:9: unicode-dash")


def test_fix_keeps_a_notebook_valid(project):
    def notebook(line):
        cells = [{"cell_type": "code", "source": [line]}]
        return json.dumps({"cells": cells, "nbformat": 4}, indent=1, ensure_ascii=False)

    file = project.write("a.ipynb", notebook("!ls –l “a”"))
    result = project.execdocs("check", "--no-conf", "docs", "--fix")
    assert (result.returncode, "Fixed: 2." in result.stderr) == (0, True)
    assert file.read_text() == notebook('!ls -l "a"')


def test_fix_does_not_stray_from_a_cell_that_is_one_string(project):
    cells = [
        {"cell_type": "code", "source": "\n\n\n\n!sort –r"},
        {"cell_type": "markdown", "source": "A – B"},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1, ensure_ascii=False)
    file = project.write("a.ipynb", text)
    project.execdocs("check", "--no-conf", "docs", "--fix")
    assert "A – B" in file.read_text()


def test_a_baseline_lets_only_new_faults_fail(project):
    def check(*flags):
        return project.execdocs("check", "--no-conf", "docs", "--baseline", "docs/known", *flags)

    old = "```sh\nls –l\n```\n"
    project.write("a.md", old)
    assert "there is no such file" in check().stderr
    assert project.execdocs("check", "--no-conf", "docs", "--update-baseline").returncode == 2
    assert check("--update-baseline").returncode == 0
    project.write("a.md", "# Moved down\n\n" + old)
    assert (check().returncode, check().stdout) == (0, "")
    project.write("a.md", old + old)
    assert check().stdout.startswith("docs/a.md:5: unicode-dash")
    project.write("a.md", "```sh\nls –a\n```\n")
    assert check().returncode == 1
    project.write("known", project.execdocs("check", "--no-conf", "docs", "--json").stdout)
    assert "Faults: 0. In the baseline: 1." in check().stderr


@pytest.mark.parametrize("text", ["{", "[]", '{"findings": [{"source": 1}]}'])
def test_a_baseline_that_is_none_could_not_run(project, text):
    project.write("known", text)
    result = project.execdocs("check", "--no-conf", "docs", "--baseline", "docs/known")
    assert result.returncode == 2
    assert result.stderr.startswith("docs/known")


def test_a_finding_that_repeats_is_folded_but_counted(project):
    project.write("a.md", "".join(f"```sh\nexport level{n} = 3\n```\n" for n in range(300)))
    for number in range(20):
        project.write(f"b{number}.md", "```sh\nls –l\n```\n")
    result = project.execdocs("check", "--no-conf", "docs")
    first, second = result.stdout.splitlines()
    assert "and 299 more" in first
    assert "and 19 more" in second
    assert "Faults: 320." in result.stderr
    as_json = project.execdocs("check", "--no-conf", "docs", "--json").stdout
    assert len(json.loads(as_json)["findings"]) == 320


def test_the_summary_names_three_clones_with_no_checkout(project):
    project.write("a.md", "".join(f"```sh\ngit clone a.org/{name}\n```\n" for name in "abcd"))
    said = project.execdocs("check", "--no-conf", "docs").stderr
    assert "not checked in a.org/a, a.org/b, a.org/c and 1 more: give" in said


def test_the_summary_says_what_was_passed_over(project):
    blocks = ["sh\nkill <PID>", "sh\nINFO it's up", "python\ndef f()", "c\nint a;", "c\nint b;"]
    project.write("a.md", "Replace it.\n" + "".join(f"\n```{each}\n```\n" for each in blocks))
    assert project.execdocs("check", "--no-conf", "docs").stderr == (
        "Blocks checked: 3. Faults: 0.\n"
        "Blocks passed over: 2 (2 another language).\n"
        "Left for --strict: 3 (1 output-in-commands, 1 placeholder, 1 python-syntax).\n"
    )


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('tool ⟦“⇒"⟧1990–2000 wasn’t bad！⟦”⇒"⟧ ⟦–⇒-⟧v', 0),
        ("""curl -d ⟦‘⇒'⟧{⟦“⇒"⟧a⟦”⇒"⟧: ⟦“⇒"⟧it’s⟦”⇒"⟧}⟦’⇒'⟧ host""", 0),
        ("echo 👩\u200d💻", 0),
        ("cd build && \\⟦ ⇒⟧\nmake", 0),
        ("docker run \\⟦ ⇒⟧\n--rm \\⟦ ⇒⟧\nacme/app:1", 0),
        ("rm -r build \\ \ncp a /data", 1),
        ("rm -r \\⟦ ⇒⟧\n  build \\ \ncp a /data", 1),
        ("cut -f1 -d\\ \nls", 0),
        ("tool it’s and that’s", 1),
        ("tool 你好！", 1),
        ("tool «a»", 1),
        ("tool “a", 1),
        ("tool a⟦–⇒-⟧b", 0),
        ("ls ⟦｜⇒|⟧sort", 0),
        ("tool ⟦‑⇒-⟧name", 0),
        ("tool – a", 1),
        ("wget https://example.org/Bose–Einstein.pdf", 1),
        ("tar —xzf a.tgz", 1),
        ("hipcc –fgpu-rdc a.cpp", 1),
    ],
)
def test_fix_leaves_text_alone_and_never_joins_two_commands(tmp_path, code, status):
    broken, mended = twins(f"```sh\n{code}\n```\n")
    (file := tmp_path / "a.md").write_text(broken.replace("☞", ""))
    assert main(["check", "--no-conf", str(file), "--fix"]) == status
    assert file.read_text() == mended


def test_fix_escapes_a_backslash_for_a_notebook(tmp_path):
    cells = [{"cell_type": "code", "source": ["!ls a＼ b"]}]
    (file := tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}, ensure_ascii=False))
    main(["check", "--no-conf", str(file), "--fix"])
    assert json.loads(file.read_text())["cells"][0]["source"] == ["!ls a\\ b"]


def test_fix_keeps_the_owner(tmp_path):
    (file := tmp_path / "a.md").write_text("```sh\nls –l\n```\n")
    owner = (os.getuid() or 1234, max(os.getgroups(), default=os.getgid()))
    os.chown(file, *owner)
    assert main(["check", "--no-conf", str(file), "--fix"]) == 0
    assert (file.stat().st_uid, file.stat().st_gid) == owner


def test_a_baseline_does_not_excuse_a_fault_that_keeps_a_page_from_being_checked(project):
    project.write("a.rst", "A\n=\n\n.. exec-block:: sh\n   :timeout: soon\n\n   ls\n")
    for flags in (["--update-baseline"], []):
        result = project.execdocs("check", "docs", "--baseline", "known", *flags)
        assert (result.returncode, result.stdout[:11]) == (1, "docs/a.rst:")


def test_a_baseline_does_not_excuse_another_fault_of_the_rule_in_the_same_line(tmp_path):
    file = tmp_path / "a.md"
    check = ["check", "--no-conf", str(file), "--baseline", str(tmp_path / "known")]
    file.write_text("```{exec-block} sh\nfirst=1\ntool $first $second\n```\n")
    assert main([*check, "--update-baseline"]) == 0
    file.write_text(file.read_text().replace("first=", "second="))
    assert main(check) == 1


@pytest.mark.parametrize(
    ("code", "rule", "message"),
    [
        ("tool \\\\\n  --a", "missing-continuation", "`\\\\` does not join lines"),
        ("docker run acme/app:latestt", "bad-value", "`acme/app:latestt` looks like a slip"),
        ("$ ls", "prompt", "the prompt `$` would be pasted"),
        ("wget https://github.com/a/b/tree/c", "wrong-address", "`.../tree/c` is a web page"),
        ("python t.py --b", "unknown-option", "`t.py` has no option `--b`"),
    ],
)
def test_a_baseline_of_the_first_release_still_holds(tmp_path, code, rule, message):
    (tmp_path / ".git").mkdir()
    (tmp_path / "t.py").write_text("import argparse\nargparse.ArgumentParser().parse_args()")
    (tmp_path / "a.md").write_text(f"```sh\n{code}\n```\n")
    text = code.split("\n")[-1].strip()
    entry = {"source": "a.md", "line": 2, "rule": rule, "message": message, "text": text}
    (tmp_path / "known").write_text(json.dumps({"format": 1, "findings": [entry]}))
    check = ["check", "--no-conf", "--strict", str(tmp_path)]
    assert (main(check), main([*check, "--baseline", str(tmp_path / "known")])) == (1, 0)


def test_a_page_is_never_overwritten_with_a_baseline(tmp_path):
    (file := tmp_path / "a.md").write_text("# A\n")
    check = ["check", "--no-conf", str(tmp_path), "--update-baseline", "--baseline"]
    assert (main([*check, str(file)]), file.read_text()) == (2, "# A\n")
    assert [main([*check, str(tmp_path / "known")]) for _ in range(2)] == [0, 0]
