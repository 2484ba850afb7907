"""Paths, against a checkout of the repository that they are in."""

from functools import partial

import pytest

from tests.check.cases import findings_in, page, twins
from tests.check.test_checkouts import git

URL = "https://github.com/acme/engine.git"
CLONE = f"git clone {URL}\ncd engine\n"
FILES = {
    ".gitignore": "build/\n",
    "Makefile": "test:\n\ttrue\n",
    "conf/default/app.yaml": "",
    "deploy/compose/stack.yaml": "",
    "deploy/gpu-queue.yaml": "",
    "examples/deploy/notes.txt": "",
    "docs/conf.py": "",
    "docs/mocks.py": "",
    "engine/__init__.py": "",
    "engine/tools/convert.py": "",
    "examples/chat/run_chat.py": "",
    "local.env.example": "",
    "paths.sh": "export DATA=/srv\n",
    "pyproject.toml": "[project.optional-dependencies]\ntrain = []\n",
    "requirements/gpu.txt": "",
    "scripts/setup-gateway.sh": "render > conf/default/gateway.yaml\n",
    "scripts/train.py": (
        "import argparse\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('--batch-size')\nparser.parse_args()\n"
    ),
    "worker.Dockerfile": "",
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    """A checkout, whose tag `v1` has only `old/start.sh`."""
    folder = tmp_path_factory.mktemp("engine")
    git(folder, "init")
    git(folder, "remote", "add", "origin", "git@github.com:acme/engine.git")
    for files in ({"old/start.sh": ""}, FILES):
        git(folder, "rm", "-rq", "--ignore-unmatch", ".")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Change")
    git(folder, "tag", "v1", "HEAD^")
    return folder


@pytest.fixture
def check(engine):
    def run(text, name="README.md", strict=False):
        (engine / name).write_text(text)
        try:
            return findings_in(engine / name, strict=strict)
        finally:
            (engine / name).unlink()

    return run


AFTER_A_CLONE = [
    "cd ⟦depoly⇒deploy⟧/compose\nls stack.yaml\ncat stack.yaml",
    "scripts/setup⟦s⇒⟧-gateway.sh",
    "cat conf/⟦base⇒default⟧/app.yaml",
    "docker build -f work⟦⇒er⟧.Dockerfile .",
    "ls§pip install -r ⟦requirements.txt⇒requirements/gpu.txt⟧",
    "./paths.sh --make-things§docker build -f work⟦⇒er⟧.Dockerfile .",
    "cd deploy\npython3 ⟦⇒../⟧scripts/train.py",
    "pushd conf\ncat ⟦⇒default/⟧app.yaml",
    "cd ..\nDIR=engine/conf\ncat $DIR/⟦⇒default/⟧app.yaml",
    "python3 -m engine.⟦⇒tools.⟧convert",
    "git checkout v1\nbash ⟦scripts/setup-gateway.sh⇒old/start.sh⟧",
]
WITH_NO_CLONE = [
    "cd engine/⟦⇒deploy/⟧compose",
    "cd /workspace/engine/examples/chat\npython3 ⟦demo⇒run_chat⟧.py",
    "python3 scripts/train⟦⇒.py⟧",
    "pytest examples/⟦caht⇒chat⟧/",
    "acme up --config ⟦settings⇒deploy⟧/gpu-queue.yaml",
    "bash scripts/setup-⟦gatewey⇒gateway⟧.sh",
    "cd examples/chat\npython3 ⟦demo⇒run_chat⟧.py",
    "acme up --config conf/⟦⇒default/⟧app.yaml",
]


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        *(("missing-path", CLONE + case) for case in AFTER_A_CLONE),
        *(("missing-path", case) for case in WITH_NO_CLONE),
        ("unknown-option", "python3 scripts/train.py --batch⟦_⇒-⟧size 1"),
        ("unknown-option", "python3 scripts/train.py --⟦epochs⇒batch⟧ 1"),
        ("unknown-subcommand", CLONE + "make ⟦check⇒test⟧"),
        ("bad-value", CLONE + "pip install -e '.[⟦dev⇒train⟧]'"),
        ("not-sourced", CLONE + "⟦⇒. ⟧./paths.sh"),
    ],
)
def test_the_checkout_that_holds_the_page_counts_unasked(check, rule, case):
    (broken, line), (mended, _) = (page(each, "md") for each in twins(case))
    assert check(broken) == [(rule, line)]
    assert check(mended) == []


@pytest.mark.parametrize(
    "case",
    [
        CLONE + "mkdir -p out/a && cd out/a\ncat ../../paths.sh",
        CLONE + "echo a > conf/mine.yaml\ncp paths.sh copy.sh\ncat conf/mine.yaml copy.sh",
        CLONE + "wget https://example.org/data.tar.gz\ntar xf data.tar.gz\ncd data",
        CLONE + "make test\ncd out\n./bin/app\ncat report.txt",
        CLONE + "python3 scripts/train.py\ncat conf/default/tuned.yaml",
        CLONE + "cd build",
        CLONE + "git clone https://example.org/other.git\ncat other/notes.txt",
        CLONE + "make test\ngit clone https://example.org/other.git\ncat report.txt",
        CLONE + "cat local.env",
        CLONE + "git checkout -b v1\ncat paths.sh",
        CLONE + "(cd deploy && ls)\ncat paths.sh\npushd conf\npopd\ncat paths.sh",
        f"git clone {URL}\ngit -C engine checkout v1\nbash engine/old/start.sh",
        "mkdir out\ncd out\ncp ../engine/tools/convert.py .",
        "git clone https://github.com/<<your_name>>/engine.git\ncd engine",
        CLONE + "python3 -m venv .venv\n. .venv/bin/activate",
        CLONE + "if [ -d extra ]; then cd extra; fi\ncat notes.txt || true",
        CLONE + "docker run -it acme/app:1§cd /srv\ncat notes.txt",
        CLONE + "cd deploy§cd engine/conf§cd examples/chat",
        CLONE + "git checkout v9\ncat new/file.txt",
        f"git clone -b v9 {URL}\ncd engine/new",
        "git clone https://github.com/acme/other\ncd other§python3 scripts/finetune.py",
        "cd engine§cd engine/\npython3 scripts/train.py",
        CLONE + "ls§cd engine\npython3 scripts/train.py",
        "kubectl apply -f gpu-queues.yaml",
        CLONE + "git clone https://example.org/other\ncd other§pip install -r requirements.txt",
        'cd "$WORK/copy"\npytest engine/tests/test_a.py',
        "python3 train_mine.py --anything\nbash tools/setup.sh\npython3 scripts/your_script.py",
    ],
)
def test_what_may_be_there_is_left_alone(check, case):
    assert check(page(case, "md")[0]) == []


def test_a_folder_that_may_be_one_of_two_is_not_followed(check):
    text = page("cd deploy\ncat gpu-queue.yaml", "md")[0]
    assert check(text, "examples/README.md") == []


def test_between_blocks_the_reader_may_write_a_file(check):
    assert [rule for rule, _ in check(page(CLONE + "cat conf/a.yaml", "md")[0])] == ["missing-path"]
    assert check(page(CLONE + "ls§cat conf/a.yaml", "md")[0]) == []


@pytest.mark.parametrize(
    "block",
    [
        '```sh title="scripts/extra.sh"\nls\n```',
        "```{code-block} sh\n:caption: `extra.sh`\n\nls\n```",
        "```python\nPath('scripts/extra.sh').touch()\n```",
    ],
)
def test_a_script_that_another_block_gives_is_left_alone(check, block):
    text = page(CLONE + "ls§bash scripts/extra.sh", "md")[0]
    assert [rule for rule, _ in check(text)] == ["missing-path"]
    assert check(f"{text}\n{block}\n") == []


@pytest.mark.parametrize(("name", "end"), [("a.md", ":"), ("a.rst", "::")])
def test_the_sentence_above_an_indented_block_is_no_caption(check, name, end):
    text = f"Now run extra.sh again{end}\n\n    bash scripts/extra.sh\n"
    assert check(text, name, strict=True) == [("missing-path", 3)]


def test_a_page_among_scripts_runs_those_beside_it(check):
    text = "```sh\npython3 {}.py\n```\n"
    check = partial(check, strict=True)
    assert check(text.format("demo"), "examples/chat/README.md") == [("missing-path", 2)]
    assert check(text.format("run_chat"), "examples/chat/README.md") == []
    assert check(text.format("demo"), "docs/guide.md") == []
    assert check(text.format("demo"), "examples/chat/guide.md") == []


def test_deep_in_the_docs_an_extra_may_be_of_the_readers_project(check):
    text = page("pip install -e '.[test]'", "md")[0]
    assert check(text, "docs/guide.md") == []
    assert check(text) == check(text, "docs/guide.md", strict=True) == [("bad-value", 5)]


def test_with_no_clone_a_script_that_the_checkout_never_had_needs_strict(check):
    text = page("python3 scripts/finetune.py", "md")[0]
    assert (check(text), check(text, strict=True)) == ([], [("missing-path", 5)])


@pytest.mark.parametrize("flags", [["--no-conf"], []], ids=["loose", "sphinx"])
def test_a_checkout_that_is_given(project, engine, flags):
    project.write("a.md", page(CLONE + "cd depoly", "md")[0])
    unknown = project.execdocs("check", "docs", *flags)
    assert unknown.returncode == 0
    assert "Paths not checked in github.com/acme/engine" in unknown.stderr
    result = project.execdocs("check", "docs", *flags, "--repo", f"{URL}={engine}")
    said = "docs/a.md:7: missing-path: the repository has no `depoly`; did you mean `deploy`?\n"
    assert (result.returncode, result.stdout) == (1, said)


def test_a_plain_folder_in_the_settings(project):
    project.write("../vendor/deploy/stack.yaml", "")
    project.configure(f"execdocs_repositories = {{{URL!r}: '../vendor'}}")
    project.write("a.md", page(CLONE + "cd deploy§cat stack.yaml\ncat deploy/stack.yaml", "md")[0])
    assert project.execdocs("check", "docs").stdout.startswith("docs/a.md:12: missing-path: ")


@pytest.mark.parametrize("value", [URL, f"{URL}=gone", "=docs"])
def test_a_checkout_that_is_not_there_could_not_run(project, value):
    result = project.execdocs("check", "--no-conf", "docs", "--repo", value)
    assert result.returncode == 2
    assert "--repo" in result.stderr


def test_git_starts_no_program_that_the_checkout_names(project):
    git(project.folder, "init")
    git(project.folder, "config", "core.fsmonitor", "touch ran; false")
    project.write("../scripts/train.py", "")
    project.write("a.md", "```sh\npython3 scripts/trian.py\n```\n")
    assert "missing-path" in project.execdocs("check", "--no-conf", "docs").stdout
    assert not (project.folder / "ran").exists()


def test_the_summary_names_a_revision_that_the_checkout_lacks(project, engine):
    project.write("a.md", page(CLONE + "git checkout v9\ncd depoly", "md")[0])
    result = project.execdocs("check", "--no-conf", "docs", "--repo", f"{URL}={engine}")
    assert f"Paths not checked in {engine.name} at v9" in result.stderr
