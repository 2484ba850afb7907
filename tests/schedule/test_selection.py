import random
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.schedule.durations import estimates
from sphinxext.execdocs.schedule.fleet import Fleet
from sphinxext.execdocs.schedule.jobs import MAX_JOBS, plan_jobs
from sphinxext.execdocs.schedule.selection import changed, due, shard
from tests.records import NODE, SIMULATED, record, scenario

GUIDE, EDITED = scenario(), scenario(code="false")
INTERRUPTED = (StepRecord("guide.rst", 3, "interrupted"),)
FAILED = (StepRecord("guide.rst", 1, "failed"),)


@pytest.mark.parametrize(
    ("records", "is_due"),
    [
        ([], True),
        ([record(GUIDE)], False),
        ([record(EDITED)], True),
        ([record(GUIDE, "failed", 2), record(GUIDE)], True),
        ([record(GUIDE, "failed"), record(GUIDE, day=2)], False),
        ([record(GUIDE, attempt=2), record(GUIDE, "failed")], False),
        ([record(GUIDE), record(GUIDE, "skipped", 2)], False),
        ([record(GUIDE), record(GUIDE, "failed", 2, steps=INTERRUPTED)], False),
        ([record(GUIDE), record(GUIDE, "failed", 2, steps=FAILED + INTERRUPTED)], True),
        ([record(GUIDE), record(GUIDE, day=2).unfinished()], False),
        ([record(GUIDE), record(EDITED, "failed", 2)], False),
        ([record(GUIDE), record(GUIDE, "failed", 2, host=SIMULATED)], False),
        ([record(GUIDE), record(GUIDE, "failed", started="2026-01-01T13:00:00+05:00")], False),
        ([record(GUIDE, "skipped")], True),
        ([record(GUIDE, host=SIMULATED)], True),
        ([record(GUIDE, mode="rehearsal")], True),
        ([record(GUIDE, host=replace(NODE, start_in=True))], True),
        ([record(GUIDE, host=replace(NODE, image="debian", image_id="1"))], True),
        ([record(GUIDE, contributed=True)], True),
    ],
)
def test_what_is_due_live(records, is_due):
    assert (
        changed([GUIDE], records, "live", NODE)
        == due([GUIDE], records, None, Fleet())
        == [GUIDE] * is_due
    )


def test_a_pass_stands_only_for_a_run_like_its_own():
    hosts = [NODE, SIMULATED, replace(NODE, sandboxed=True), replace(NODE, start_in=True)]
    hosts += [replace(NODE, image="debian", image_id=id) for id in "12"]
    hosts.append(replace(hosts[-1], image_options=True))
    kinds = [(mode, host) for mode in ("live", "rehearsal") for host in hosts]
    for mode, host in kinds:
        passed = [record(GUIDE, mode=mode, host=host)]
        spared = [kind for kind in kinds if not changed([GUIDE], passed, *kind)]
        assert spared == ([] if host.start_in or host.image_options else [(mode, host)])


def test_a_later_run_that_left_a_step_unchecked_makes_a_pass_due():
    unchecked = record(GUIDE, "skipped", 2, steps=(StepRecord("guide.rst", 3, "skipped"),))
    records = [record(GUIDE), unchecked]
    assert (
        changed([GUIDE], records, "live", NODE) == due([GUIDE], records, None, Fleet()) == [GUIDE]
    )


def test_an_old_pass_is_due_again():
    assert due([GUIDE], [record(GUIDE, started="2020-01-01")], timedelta(days=30), Fleet()) == [
        GUIDE
    ]
    assert due([GUIDE], [record(GUIDE)], timedelta(days=99_999), Fleet()) == []


def skewed(count, needs=("",)):
    chance = random.Random(1)
    scenarios = [scenario(f"p{i}", requires=chance.choice(needs)) for i in range(count)]
    return scenarios, [record(s, seconds=60 * chance.lognormvariate(2, 1.2)) for s in scenarios]


@pytest.mark.parametrize("only_changed", [False, True])
def test_shards_partition_though_each_sees_the_records_of_those_before(tmp_path, only_changed):
    scenarios, future = skewed(40)
    records, ran = future[:10], []
    for k in (3, 1, 4, 2):
        wanted = changed(scenarios, records, "live", NODE) if only_changed else None
        mine = [s.id for s in shard(scenarios, records, k, 4, folder=tmp_path, due=wanted)]
        ran += mine
        records += [each for each in future if each.scenario in mine]
    assert sorted(ran) == sorted(s.id for s in scenarios[10 * only_changed :])


@given(st.integers(0, 30), st.integers(1, 40))
def test_shards_partition_in_any_order_of_collection(count, n):
    scenarios, records = skewed(count)
    shards = [shard(scenarios[:: (-1) ** k], records[::2], k, n) for k in range(1, n + 1)]
    assert sorted(s.id for each in shards for s in each) == sorted(s.id for s in scenarios)


@pytest.mark.parametrize("text", ["1", "1 3", "1 x"])
def test_a_damaged_split_is_refused(tmp_path, text):
    scenarios, records = skewed(2)
    shard(scenarios, records, 1, 2, folder=tmp_path)
    (saved,) = (tmp_path / ".shards").iterdir()
    saved.write_text(text)
    with pytest.raises(InputError, match="bad-split"):
        shard(scenarios, records, 2, 2, folder=tmp_path)


def test_a_jobs_time_out_leaves_room_for_a_retry_of_every_step():
    (step,) = GUIDE.steps
    guide = replace(GUIDE, steps=(replace(step, timeout=60, retries=2), step))
    (job,) = plan_jobs([guide], {guide.id: 1.5}, Fleet(), 1)
    assert (job.name, job.seconds, job.timeout) == ("no GPU, 1 of 1", 2, 2 * (3 + 10) + 30)


def test_shards_are_balanced_by_recorded_time():
    scenarios = [scenario(page) for page in "abcd"]
    records = [record(s, seconds=t) for s, t in zip(scenarios, (1, 9, 4, 4), strict=True)]
    assert [s.id for s in shard(scenarios, records, 2, 2)] == ["a", "c", "d"]


@pytest.mark.parametrize("limit", [8, 16, 32, 64, MAX_JOBS])
def test_the_longest_of_a_thousand_scenarios_jobs_is_near_the_lower_bound(limit):
    scenarios, records = skewed(1000)
    times = [each.seconds for each in records]
    jobs = plan_jobs(scenarios, estimates(scenarios, records), Fleet(), limit)
    assert max(job.seconds for job in jobs) <= 1.05 * max(sum(times) / limit, *times)


@given(st.integers(0, 40), st.integers(1, 12))
def test_every_scenario_is_in_one_job_that_has_enough_gpus(count, limit):
    scenarios, records = skewed(count, [f"gpus={n}" for n in (0, 1, 3, 8)])
    needs = {s.id: s.needs.gpus for s in scenarios}
    jobs = plan_jobs(scenarios, estimates(scenarios, records), Fleet((1, 2, 4, 8)), limit)
    assert len(jobs) == min(count, limit)
    assert sorted(id for job in jobs for id in job.scenarios) == sorted(needs)
    assert all(needs[id] <= job.gpus <= job.runner for job in jobs for id in job.scenarios)
    assert [job.gpus for job in jobs] == sorted(job.gpus for job in jobs)
