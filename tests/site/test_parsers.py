"""`make parsers`, but for the downloads: what it finds, for which version, and its verdicts."""

import importlib
import json
import sys

import pytest

from tests.site.building import DOCS
from tests.support import Project

RUN = "docker run --device /dev/kfd --device /dev/dri"
SOURCE = """
def load(size, free):
    log.warning("Waited %d seconds for %s", 60, "a lock")
    raise ValueError(
        f"The cache needs {size:.1f} GiB, "
        f"but only {free=} is left. Try again."
    )
"""


@pytest.fixture
def load(monkeypatch):
    """Imports a module of docs/sphinx/parsers."""
    monkeypatch.syspath_prepend(DOCS / "sphinx/parsers")
    return importlib.import_module


@pytest.fixture
def asked(load, tmp_path, monkeypatch):
    """In place of each real tool, one whose source is SOURCE and whose parser refuses `--seed`.

    Gives the lines that each requirement's parser was last asked about.
    """
    install, asked = load("installs").Install, {}

    def of(tool, requirement, store):
        source = store / requirement / "lib/python3/site-packages" / tool
        source.mkdir(parents=True, exist_ok=True)
        (source / "cache.py").write_text(SOURCE)
        return install(tool, "1.0", store / requirement)

    def ask(self, lines):
        asked[self.folder.name] = [" ".join(words) for words in lines]
        return ["no seeds" if "--seed" in words else None for words in lines]

    monkeypatch.setattr(install, "of", of)
    monkeypatch.setattr(install, "_ask", ask)
    return asked


@pytest.fixture
def check(load, asked, tmp_path, monkeypatch, capsys):
    """Checks a page of one block, and the data beside it."""

    def check(code):
        project = Project(tmp_path)
        project.configure(f"execdocs_standins = {json.dumps(str(DOCS / 'sphinx/standins'))}")
        project.write("page.md", f"# Page\n\n```shell\n{code}\n```\n")
        folders = [f"--installs={tmp_path / 'installs'}", f"--data={tmp_path / 'data'}"]
        monkeypatch.setattr(sys, "argv", ["check.py", str(project.docs), *folders])
        return load("check").main(), asked, "".join(capsys.readouterr())

    return check


def test_commands_are_taken_as_bash_expands_them_under_their_images_version(check):
    status, asked, _ = check(f"""\
FLAGS=(--dtype float16)
for n in 1 2 1; do
    {RUN} rocm/vllm:rocm7.0.0_vllm_0.11.1_20251103 vllm bench latency "${{FLAGS[@]}}" -tp $n
done
{RUN} rocm/vllm:rocm10_py3.14_vllm-0.32.0 env A=1 vllm bench latency""")
    assert status == 0
    assert asked == {
        "vllm==0.11.1": [f"bench latency --dtype float16 -tp {n}" for n in (1, 2)],
        "vllm==0.32.0": ["bench latency"],
    }


def test_the_last_install_gives_the_version(check):
    _, asked, _ = check("""\
pip install 'vllm[bench]==0.18.0' && vllm --version
python3 -m pip install https://example.org/vllm-0.32.1.dev0%2Bg5d-py3-none-any.whl && vllm --version
pip install --pre vllm && pip install vllm-omni==9 && vllm --version""")
    assert list(asked) == ["vllm==0.18.0", "vllm<0.32.1", "vllm"]


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        (
            "pip install vllm\nvllm bench latency --seed 1",
            1,
            "page.md:4: refused: vllm 1.0: no see",
        ),
        ("vllm --version", 1, "page.md:4: unknown-version"),
        ("pip install vllm\nfalse\nvllm --version", 2, "page.md:4: not-rehearsed"),
        ("echo vllm", 2, "no step runs any"),
    ],
)
def test_what_is_refused_or_not_checked_does_not_pass(check, code, status, message):
    actual, _, printed = check(code)
    assert actual == status, printed
    assert message in printed


def test_only_what_a_parser_has_accepted_is_not_asked_again(load, asked, tmp_path):
    install = load("installs").Install.of("vllm", "vllm", tmp_path)
    for lines in ([("a",), ("--seed",)], [("a",), ("b",), ("--seed",)]):
        assert install.refusals(lines) == {("--seed",): "no seeds"}
    assert asked == {"vllm": ["b", "--seed"]}


@pytest.mark.parametrize(
    ("message", "is_there"),
    [
        ("The cache needs ... GiB, but only free=... is left.", True),
        ("Waited ... seconds for ...", True),
        ("The cache needs ... MiB", False),
        ("Try again. The cache needs", False),
        ("The cache needs ... is left.", False),
    ],
)
def test_a_message_must_stand_whole_in_one_string(load, tmp_path, message, is_there):
    (tmp_path / "cache.py").write_text(SOURCE)
    assert load("messages").is_in_source(message, tmp_path) is is_there


def test_a_misquoted_message_is_a_finding_at_its_line(check, tmp_path):
    (tmp_path / "data/troubleshooting").mkdir(parents=True)
    (tmp_path / "data/troubleshooting/memory.yaml").write_text("""\
- messages:
    - {from: vLLM, version: 0.1.0, text: Try again.}
    - {from: vLLM, version: 0.1.0, text: Try once more.}
    - {from: ROCm, text: Not in any source here.}
""")
    status, _, printed = check("pip install vllm && vllm --version")
    assert status == 1
    assert "has 1 of 2 messages" in printed
    assert "memory.yaml:3: misquoted: vllm 1.0 has no message `Try once more.`" in printed


def test_the_sites_messages_are_looked_up_in_the_versions_of_its_images(load):
    messages = load("messages")
    found = {(tool, version) for tool, version, _ in messages.quoted_messages(DOCS / "data")}
    assert ("vllm", "0.11.1") in found
    assert f"sgl-dev:v{dict(found)['sglang']}-" in (DOCS / "data/serving/sglang.yaml").read_text()
    assert all((DOCS / f"data/vllm/{v}.yaml").exists() for tool, v in found if tool == "vllm")
