"""The built manual names all that the product has, and keeps its addresses."""

import re

import pytest
from bs4 import BeautifulSoup
from sphinx.util.inventory import InventoryFile

from sphinxext.execdocs.check.rules import RULES
from sphinxext.execdocs.cli import COMMANDS
from sphinxext.execdocs.data.filters import FILTERS
from sphinxext.execdocs.markup import DIRECTIVES
from tests.reading import Reading
from tests.site.building import DOCS

RELEASED_PAGES = """checks contributing data-files fleet index markup metrics performance records
    runner running spelling standins tutorial""".split()
RELEASED_LABELS = {
    "checks-output": "checks",
    "checks-look-ups": "checks",
    "markup-myst": "markup",
    "execdocs-stamps": "records",
}


def article(site, name):
    return BeautifulSoup((site / f"execdocs/{name}.html").read_bytes(), "html.parser").article


def first_column(section):
    return " ".join(cell.text for cell in section.select("td:first-child"))


@pytest.mark.parametrize("command", [*COMMANDS, "standin draft", "standin diff"])
def test_a_command_s_section_has_the_flags_of_its_help(site, project, command):
    shown = project.execdocs(*command.split(), "--help").stdout
    flags = set(re.findall(r"(?m)^  (--?[\w-]+)", shown)) - {"-h"}
    section = article(site, "commands").find(id="execdocs-" + command.replace(" ", "-"))
    assert flags <= set(re.findall(r"--?[\w-]+", first_column(section)))


def test_the_flags_of_pytest(site, project):
    flags = set(re.findall(r"--execdocs-[\w-]+", project.run("pytest", "--help").stdout))
    listed = first_column(article(site, "commands").find(id="pytest"))
    assert "--execdocs-live" in flags
    assert flags == set(re.findall(r"--[\w-]+", listed))


def test_directives_settings_and_filters(site, project):
    markup = article(site, "markup")
    sections = {
        code.text: code.find_parent("section") for code in markup.select("section > h3 > code")
    }
    for name, directive in DIRECTIVES.items():
        listed = first_column(sections[name])
        assert all(typed in listed for typed in getattr(directive, "option_help", ())), name
        assert bool(listed) == bool(directive.option_spec), name
    settings = {each.name for each in Reading(project).env.config if "execdocs" in each.name}
    assert settings
    assert {*settings, *FILTERS} <= set(re.findall(r"\w+", first_column(markup)))


def test_each_rule_has_its_anchor(site):
    sections = article(site, "checks").select("#rules > section")
    assert [section["id"] for section in sections] == list(RULES)


def test_an_option_with_no_description_fails_the_build(project):
    project.configure(
        f"import sys; sys.path.insert(0, {str(DOCS / 'sphinx')!r})\n"
        "extensions.append('from_code')\n"
        "from sphinxext.execdocs.markup.variants import Variants\n"
        "Variants.option_spec['novel'] = str\n"
    )
    project.write("guide.md", "# Guide\n\n```{from-code} options variants\n```\n")
    result = project.run("sphinx-build", "-W", "-q", "-b", "dummy", "docs", "_build")
    assert result.returncode == 1
    assert "option_help and option_spec differ in ['novel']" in result.stderr


def test_released_pages_and_labels_stay(site):
    with (site / "objects.inv").open("rb") as file:
        inventory = InventoryFile.load(file, "", lambda _, address: address)
    assert {f"execdocs/{page}" for page in RELEASED_PAGES} <= set(inventory["std:doc"])
    for label, page in RELEASED_LABELS.items():
        assert article(site, page).find(id=label)
        assert label in inventory["std:label"]
