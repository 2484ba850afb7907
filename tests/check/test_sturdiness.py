"""No text makes the checker crash or hang."""

import faulthandler
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinxext.execdocs.check.pages import Pages, load_tree
from sphinxext.execdocs.check.static import check_scenarios
from sphinxext.execdocs.plan import Image, Scenario, Step
from tests.check.cases import BROKEN, SOUND, twins
from tests.check.test_repositories import AFTER_A_CLONE, CLONE, URL, WITH_NO_CLONE
from tests.check.test_twins import TWINS

SAMPLES = [*SOUND, *AFTER_A_CLONE, *WITH_NO_CLONE]
SAMPLES += [case for cases in [*BROKEN.values(), *TWINS.values()] for case in cases]
PIECES = sorted({word for case in SAMPLES for word in twins(case)[0].split()}) + list(
    "\n\t\0\\'\"`$(){}<>"
)
SOUP = st.lists(st.sampled_from(PIECES) | st.sampled_from(" \n") | st.text(max_size=2), max_size=30)
CODE = st.text() | SOUP.map("".join) | SOUP.map(" ".join)
CODE |= CODE.map(CLONE.__add__)
MARKUP = st.sampled_from(
    [".. code-block:: sh\n\n  ", "```sh\n", "```{exec-block} sh\n", "```py\n", "\n```\n", "::\n\n"]
)


@pytest.fixture(autouse=True)
def no_hang():
    """A loop inside a parser written in C cannot be interrupted from Python."""
    faulthandler.dump_traceback_later(300, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


def assert_findings_stay_in_the_block(code, language):
    step = Step("/page.rst", 5, language, code)
    scenario = Scenario("page", (step,), catalog_images=(Image("acme/app:1", None, "/a.yaml", 1),))
    pages = Pages([scenario], checkouts=[(URL, str(Path(__file__).parent))])
    for finding in check_scenarios(pages, (), shellcheck=False):
        assert 5 <= finding.line <= 5 + code.count("\n")
        assert "\n" not in finding.message


@settings(max_examples=600)
@given(CODE, st.sampled_from(["shell", "shell", "console", "python", "pycon"]))
def test_any_block(code, language):
    assert_findings_stay_in_the_block(code, language)


@settings(max_examples=200)
@given(parts=st.lists(MARKUP | CODE, max_size=6))
def test_any_page(parts, tmp_path_factory):
    folder, text = tmp_path_factory.getbasetemp() / "any-page", "".join(parts)
    folder.mkdir(exist_ok=True)
    for name in ("a.rst", "a.md"):
        (folder / name).write_text(text, errors="replace")
    findings = check_scenarios(load_tree([folder]), (), shellcheck=False)
    assert all(1 <= finding.line <= len(text.splitlines()) for finding in findings)


@pytest.mark.parametrize(
    "piece",
    ["(", "$(", "${a", "<", "a", " ", "\\\n", "<<A ", "a|", "if a;", "$a ", "“", "[", "-\n"],
)
@pytest.mark.parametrize("language", ["shell", "python"])
def test_a_long_run_of_one_thing(piece, language):
    assert_findings_stay_in_the_block("echo " + piece * 1000, language)
