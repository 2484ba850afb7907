import re

import pytest

from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.rehearsal.catalog import load_catalog, read_standins
from tests.support import ROOT

HEAD = "command: acme\nsource: made up\n"


def faults(tmp_path, text):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError) as error:
        load_catalog(tmp_path)
    return [(finding.line, finding.message) for finding in error.value.findings]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("command: acme\n", 1, "`source` is required"),
        ("- command: acme\n", 1, "starts with one of"),
        ("comand: acme\n", 1, "did you mean `command`?"),
        ("command:\nsource: x\n", 1, "`command` needs a value"),
        ("command: ../acme\nsource: x\n", 1, "write it like `acme`"),
        (HEAD + "optoins: {}\n", 3, "did you mean `options`?"),
        (HEAD + "options: [-a]\n", 3, "expected a mapping"),
        (HEAD + "options:\n  model: text\n", 4, "write it like `-m --model`"),
        (HEAD + "options:\n  -a: swich\n", 4, "did you mean `switch`?"),
        (HEAD + "options:\n  -a: int\n  -a --all: int\n", 5, "`-a` is given twice"),
        (HEAD + "options:\n  -a: {pattern: '('}\n", 4, "not a regular expression"),
        (HEAD + "options:\n  -a: {required: maybe}\n", 4, "`true` or `false`"),
        (HEAD + "arguments:\n  a: rest\n  b: text\n", 5, "takes them all"),
        (HEAD + "does:\n  - {prints: a, makes: b}\n", 4, "exactly one of"),
        (HEAD + "does:\n  - {prints: a, append: true}\n", 4, "does not go with `prints`"),
        (HEAD + "does:\n  - needs: gpu\n", 4, "write it like `root`"),
        (HEAD + "options: {--out: text}\ndoes:\n  - writes: ${outt}\n", 5, "did you mean `out`?"),
        (HEAD + "options: {-o: text}\ndoes:\n  - writes: ${o|upper}\n", 5, "not a filter"),
        (HEAD + "does:\n  - {prints: a, if: b=c}\n", 4, "`b` is not an option"),
        (HEAD + "does:\n  - {serves: 80, routes: {/x: y}}\n", 4, "`GET /health`"),
        (HEAD + "---\n" + HEAD, 4, "already has a stand-in"),
        (HEAD + "---\ncommand: b\nsource: [x\n", 5, "flow sequence"),
        ("repository: acme\nsource: x\n", 1, "expected a URL"),
        ("download: u\nsource: x\nfiles:\n  ../x:\n", 4, "with no `..`"),
        ("host: h\nsource: x\nfiles:\n  etc/x:\n", 4, "an absolute path"),
        ("host: h\nsource: x\nfiles:\n  /opt/a:\n  /opt/a/b:\n", 5, "that is a file"),
        ("host: h\nsource: x\nfiles:\n  /usr/bin/x:\n", 4, "use a `command` stand-in"),
    ],
)
def test_a_fault_is_reported_at_its_line(tmp_path, text, line, message):
    [(found_line, found)] = faults(tmp_path, text)
    assert message in found
    assert found_line == line


def test_all_faults_are_reported_at_once(tmp_path):
    (tmp_path / "b.yml").write_text("command: b\n")
    assert [line for line, _ in faults(tmp_path, HEAD + "a: 1\nb: 2\n")] == [3, 4, 1]


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        load_catalog(tmp_path / "nowhere")


def test_files_as_people_save_them(tmp_path):
    text = "# note\n---\n" + HEAD + "options: {--a: [1e3, 6.10]}\n---\n"
    (tmp_path / "a.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert list(load_catalog(tmp_path)["acme"][0]["options"][0]["choices"]) == ["1e3", "6.10"]


def test_the_manual_s_examples_are_valid(tmp_path):
    manual = (ROOT / "docs/execdocs/standins.md").read_text()
    (tmp_path / "a.yaml").write_text("---\n".join(re.findall(r"(?s)```yaml\n(.*?)```", manual)))
    kinds = {standin["kind"] for standin in read_standins(tmp_path)}
    assert kinds == {"command", "repository", "download", "image", "host"}
