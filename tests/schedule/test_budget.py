"""Budgets, first guesses and optional steps. No time here was measured."""

import heapq
import random
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.plan import Needs
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.results.standing import History
from sphinxext.execdocs.schedule.budget import QUEUE_HOURS, Budget, by_usefulness, plan_within
from sphinxext.execdocs.schedule.durations import estimates
from sphinxext.execdocs.schedule.fleet import Fleet, with_engines
from sphinxext.execdocs.schedule.jobs import is_large, plan_jobs
from sphinxext.execdocs.schedule.selection import changed, due
from tests.records import NODE, SIMULATED, record, scenario
from tests.topology import Topology

HOUR = 3600


def long(page, variant=None, hours=32, gpus=1):
    plain = scenario(page, requires=f"gpus={gpus}")
    return replace(plain, variant=variant, steps=(replace(plain.steps[0], timeout=hours * HOUR),))


@given(st.integers(0, 99), st.integers(1, 20), st.integers(1, 6), st.integers(1, 32))
def test_a_plan_fits_its_budget_and_githubs_queue(seed, hours, runners, limit):
    chance = random.Random(seed)
    scenarios = [long(f"p{n}", gpus=chance.choice([0, 1, 2, 8])) for n in range(40)]
    seconds = {each.id: chance.uniform(0.1, 6) * HOUR for each in scenarios}
    jobs = plan_within(Budget(hours, runners, True), scenarios, seconds, Fleet(), limit)
    planned = [id for job in jobs for id in job.scenarios]
    assert len(jobs) <= limit
    assert len(planned) == len(set(planned))
    assert bool(planned) == (min(seconds.values()) <= hours * HOUR)
    assert sum(seconds[id] for id in planned) <= hours * HOUR * runners
    assert all(job.seconds <= min(hours * HOUR + 1, job.timeout * 60) for job in jobs)
    for large in (False, True):  # each job runs to its time-out, and they start in any order
        stage, free = [job for job in jobs if is_large(job.gpus) == large], [0] * runners
        for job in chance.sample(stage, len(stage)):
            assert heapq.heapreplace(free, free[0] + job.timeout) < QUEUE_HOURS * 60


def test_a_scenario_that_does_not_fit_leaves_its_room_to_the_next():
    scenarios = [long(page) for page in "abc"]
    seconds = {"a": 3 * HOUR, "b": 3 * HOUR, "c": HOUR}
    (job,) = plan_within(Budget(4, 1), scenarios, seconds, Fleet(), 32)
    assert job.scenarios == ["a", "c"]


def test_new_work_comes_first_page_by_page_and_a_failure_waits_its_turn():
    failed, expired, edited = long("failed"), long("expired"), long("edited", gpus=8)
    small, larger = long("guide", "small"), long("guide", "larger", gpus=2)
    records = [record(failed, "failed", 20), record(expired), record(long("edited"), day=9)]
    scenarios = [failed, expired, larger, edited, small]
    seconds = dict.fromkeys((each.id for each in scenarios), HOUR)
    order = by_usefulness(scenarios, records, seconds, Fleet())
    assert order == [small, edited, larger, expired, failed]


def test_a_first_guess_follows_the_time_outs_and_then_the_pages_other_scenarios():
    quick, one, other = scenario("quick"), long("guide", "a"), long("guide", "b", hours=64)
    every, records = [quick, one, other], [record(quick, seconds=1)]
    assert estimates(every, records) == {"quick": 1, "guide[a]": 8 * HOUR, "guide[b]": 16 * HOUR}
    records.append(record(one, seconds=HOUR))
    assert estimates(every, records)["guide[b]"] == 2 * HOUR
    records.append(record(other, seconds=5 * HOUR).unfinished())
    assert estimates(every, records)["guide[b]"] == 5 * HOUR


def with_optional_step():
    (step,) = (plain := scenario(requires="gpus=1")).steps
    steps = (
        step,
        replace(step, skip="opens an editor"),
        replace(step, optional=True, needs=Needs(8)),
    )
    return replace(plain, steps=steps)


def test_an_optional_step_is_planned_for_a_runner_that_can_run_it():
    guide = with_optional_step()
    for sizes, gpus in (((1, 8), 8), ((), 8), ((1, 4), 1)):
        (job,) = plan_jobs([guide], {guide.id: 1}, Fleet(sizes), 9)
        assert job.gpus == job.runner == gpus


def test_a_pass_without_an_optional_step_is_partial_and_due_where_it_can_be_whole(
    tmp_path, monkeypatch
):
    guide, ran = with_optional_step(), StepRecord("guide.rst", 3, "passed")
    by_the_page = replace(ran, outcome="skipped", reason="opens an editor")
    whole = record(guide, steps=(ran, by_the_page, ran))
    left_out = replace(ran, outcome="skipped", reason="needs 8 GPUs")
    partial = record(guide, steps=(ran, by_the_page, left_out), host=replace(NODE, gpus=1))
    states = [History([run]).standing(guide).state for run in (whole, partial)]
    assert states == ["verified", "partial"]
    assert due([guide], [partial], None, Fleet((1, 8))) == [guide]
    assert due([guide], [partial], None, Fleet((1, 4))) == []
    simulated = replace(partial, host=replace(partial.host, simulated=True))
    for cards, expected in ((8, [guide]), (4, [])):
        monkeypatch.setenv("EXECDOCS_SYSFS", str(Topology(tmp_path / str(cards), cards).folder))
        assert changed([guide], [simulated], "live", simulated.host) == expected
        assert not changed([guide], [replace(simulated, mode="rehearsal")], "rehearsal", SIMULATED)


def test_a_need_that_the_fleet_lacks_leaves_a_scenario_out():
    fleet = Fleet(lacks=Needs.parse("env=TOKEN, command=rvs, vram=256G"))
    for needs in ("env=TOKEN", "command=rvs", "vram=288G"):
        assert fleet.refusal(scenario(requires=needs)).endswith("which the runners lack")
    assert fleet.refusal(scenario(requires="env=OTHER, command=uv, vram=192G")) is None


def test_large_jobs_wait_for_the_small_only_in_stages_and_end_before_the_queue_does():
    scenarios, seconds = [long("a"), long("b", gpus=2)], {"a": 15 * HOUR, "b": 15 * HOUR}
    assert len(plan_within(Budget(20, 2), scenarios, seconds, Fleet(), 32)) == 2
    (job,) = plan_within(Budget(20, 2, True), scenarios[:1], seconds, Fleet(), 32)
    assert job.timeout == QUEUE_HOURS * 60 - 1


def test_a_guess_goes_by_runs_on_hardware_and_by_time_outs_that_were_raised():
    guide = scenario()
    rehearsed = record(guide, day=2, mode="rehearsal", seconds=1)
    assert estimates([guide], [record(guide), rehearsed]) == {"guide": 60}
    many = replace(scenario("many"), steps=guide.steps * 9)
    assert estimates([guide, many], [record(guide)])["many"] == 60


def test_an_engine_is_needed_only_by_a_shell_step_that_must_run():
    (step,) = scenario(code="docker ps").steps
    changes = [{}, {"optional": True}, {"skip": "why"}, {"language": "text"}]
    guides = (replace(scenario(), steps=(replace(step, **each),)) for each in changes)
    assert [with_engines(each).commands for each in guides] == [("docker",), (), (), ()]
