"""What the real pages ask of a fleet."""

import re
import shlex

import pytest

from sphinxext.execdocs.extract import load_plan, scenarios_under
from sphinxext.execdocs.hosts.abilities import unmet
from sphinxext.execdocs.plan import Needs
from sphinxext.execdocs.schedule.fleet import Fleet, with_engines
from tests.support import ROOT
from tests.topology import Topology

MANUAL = (ROOT / "docs/execdocs/this-site.md").read_text()


@pytest.fixture(scope="module")
def plan():
    return load_plan(ROOT / "docs")


def needs_on(fleet, plan):
    return {with_engines(scenario) for scenario in plan.scenarios if not fleet.refusal(scenario)}


def test_the_manual_lists_what_the_pages_need_of_a_runner(plan):
    table = MANUAL.partition("| Need | From | For |")[2].partition("\n\n")[0]
    listed = re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", table)))
    wanted = {name for need in needs_on(Fleet(), plan) for name in need.commands + need.env}
    assert sorted(listed) == sorted(wanted), "mend the table in docs/execdocs/this-site.md"


def test_the_first_day_is_one_scenario_that_needs_one_gpu_and_no_token(plan):
    words = shlex.split(
        MANUAL.partition("## The first day")[2].split("```")[1].partition("\n\n")[2]
    )
    page, text = words[words.index("run") + 1], words[words.index("-k") + 1]
    (scenario,) = (each for each in scenarios_under(plan, ROOT / page) if text in each.id)
    assert (scenario.needs.gpus, scenario.needs.env, scenario.needs.root) == (1, (), False)


def test_partitions_do_not_pass_for_whole_cards(plan, tmp_path, monkeypatch):
    """Two MI308X in quarters are eight gfx942 devices of 48 GiB."""
    needs = {Needs(n.gpus, n.arch, n.vram) for n in needs_on(Fleet((8,), "gfx942"), plan) if n.gpus}
    quarters, whole = Topology(tmp_path / "quarters", 0), Topology(tmp_path / "whole")
    for _ in range(2):
        quarters.add_card("QPX", device_id=0x74A2, vram=4 * 51539607552)

    def can_run(topology):
        monkeypatch.setenv("EXECDOCS_SYSFS", str(topology.folder))
        return {need for need in needs if not unmet(need, allow_root=False)}

    assert can_run(whole) == needs != set()
    assert can_run(quarters) == set(), "add vram= to what these scenarios require"
    assert unmet(Needs.parse("gpus=8, arch=gfx942"), allow_root=False) is None
