"""Every case, in reST and Markdown, through Sphinx and without it."""

import json
from collections import defaultdict

import pytest

from tests.check.cases import BROKEN, SOUND, page
from tests.support import Project

CASES = [(rule, case) for rule, cases in BROKEN.items() for case in cases]
CASES += [(None, case) for case in SOUND]
SUFFIXES = ["rst", "md"]


@pytest.fixture(scope="module", params=[["--no-conf", "--strict"], []], ids=["loose", "sphinx"])
def found(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cases"))
    for number, (_, case) in enumerate(CASES):
        for suffix in SUFFIXES:
            project.write(f"{suffix}{number}.{suffix}", page(case, suffix)[0])
    result = project.execdocs("check", "docs", "--json", *request.param)
    assert result.returncode == 1, result.stderr
    by_page = defaultdict(list)
    for finding in json.loads(result.stdout)["findings"]:
        by_page[finding["source"]].append((finding["rule"], finding["line"]))
    return by_page


@pytest.mark.parametrize("rule", [*BROKEN, None], ids=lambda rule: rule or "sound")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_case_gives_its_one_finding_or_none(found, suffix, rule):
    cases = {case: number for number, (its_rule, case) in enumerate(CASES) if its_rule == rule}
    actual = {case: found[f"docs/{suffix}{number}.{suffix}"] for case, number in cases.items()}
    assert actual == {case: [(rule, page(case, suffix)[1])] if rule else [] for case in cases}
