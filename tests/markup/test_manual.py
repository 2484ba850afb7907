"""The manual names all that the markup has."""

import re

import pytest
from sphinx.directives.code import CodeBlock

from sphinxext.execdocs.data import reader
from sphinxext.execdocs.data.filters import FILTERS
from sphinxext.execdocs.extract.scenarios import MAX_SCENARIOS
from sphinxext.execdocs.markup.directives import DIRECTIVES
from sphinxext.execdocs.markup.variants import MAX_VARIANTS
from sphinxext.execdocs.plan.text import MAX_FILE_BYTES
from tests.reading import Reading, read
from tests.support import ROOT

MARKUP = (ROOT / "docs/execdocs/markup.md").read_text()
DATA_FILES = (ROOT / "docs/execdocs/data-files.md").read_text()


@pytest.mark.parametrize("name", DIRECTIVES)
def test_each_directive_has_a_section_with_its_options(name):
    sections = re.split(r"\n#+ ", MARKUP)
    [section] = [text for text in sections if f"`{name}`" in text.partition("\n")[0]]
    inherited = CodeBlock.option_spec if name == "exec-block" else ()
    for option in set(DIRECTIVES[name].option_spec or ()).difference(inherited):
        assert re.search(rf"^\|[^|]*`:{option}:", section, re.MULTILINE), option


def test_settings_and_filters(project):
    settings = [each.name for each in Reading(project).env.config if "execdocs" in each.name]
    assert settings
    for name in (*settings, *FILTERS):
        assert f"\n| `{name}" in MARKUP


def test_rules():
    paths = [
        *ROOT.glob("sphinxext/execdocs/data/*.py"),
        *ROOT.glob("sphinxext/execdocs/markup/*.py"),
    ]
    code = "".join(path.read_text() for path in paths)
    rules = set(re.findall(r'(?:DataError\(\s*|report\([^"]*?, |line, )"([a-z-]+)",', code))
    assert len(rules) > 10
    assert [rule for rule in rules if f"`{rule}`" not in MARKUP + DATA_FILES] == []


def test_limits():
    for limit in (reader.MAX_DEPTH, reader.MAX_VALUES, MAX_VARIANTS, MAX_SCENARIOS):
        assert f"| {limit:,} |" in DATA_FILES
    assert f"| {MAX_FILE_BYTES // 1024**2} MiB |" in DATA_FILES


def test_the_first_example_works_with_the_first_data_file(project):
    data = re.search(r"```yaml\n(.*?)```", DATA_FILES, re.DOTALL)[1]
    project.write("data/models.yaml", data + "    family: Small\n")
    page = re.search(r"```rst\n(.*?)```", MARKUP, re.DOTALL)[1]
    assert read(project, page).codes == {"guide[small]": ["./bench.sh -m acme/Small-8B"]}
