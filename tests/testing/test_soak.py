"""Random time-outs and signals, among runs that wait for each other, leave nothing behind.

SOAK_SCENARIOS=1000 is the long form, and SOAK_SEED draws other pages and signals.
"""

import os
import random
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from sphinxext.execdocs.hosts.locks import is_locked
from sphinxext.execdocs.results.store import load_records
from tests.engine import IMAGE
from tests.scenarios import wait_for
from tests.support import BIN
from tests.topology import Topology

COUNT = int(os.environ.get("SOAK_SCENARIOS", 12))
SEED = int(os.environ.get("SOAK_SEED", 2026))
GPUS, AT_ONCE = 4, 5  # so some run is nearly always waiting
# All that the scenario starts inherits these locks, as a real process would keep its GPU's memory.
CLAIM = """\
for gpu in ${ROCR_VISIBLE_DEVICES//,/ }; do
  exec {lock}>> "$SOAK/gpu-$gpu"
  if ! flock --nonblock "$lock"; then echo "$gpu" >> "$SOAK/shared"; fi
done"""
BLOCKS = [
    "\nsleep 999 &",
    "\nsetsid sleep 999 &",
    "\n(trap '' TERM; sleep 999) &",
    f"\ndocker run -d --name web {IMAGE} sleep 999",
    ":background:\n:ready: sleep 0.1\n\nsleep 999",
    ":cleanup:\n\nsleep 0.1",
]
ENDINGS = [
    "\nsleep 0.2",
    "\nfalse",
    "\nexit",
    ":timeout: 1s\n\nsleep 999",
    ":timeout: 1s\n\nwhile :; do :; done",
]
SIGNALS = [None, signal.SIGKILL, signal.SIGINT, None, signal.SIGKILL, signal.SIGTERM]


def write_page(project, number, chance):
    claim = f":requires: gpus={chance.choice([1, 1, 2, GPUS])}\n\n{CLAIM}"
    blocks = [claim, *chance.sample(BLOCKS, 2)]
    if chance.random() < 0.4:
        blocks += [f"\ndocker run -it {IMAGE}", chance.choice(BLOCKS[:3])]
    fences = [
        f"```{{exec-block}} shell\n{block}\n```" for block in [*blocks, chance.choice(ENDINGS)]
    ]
    return project.write(f"page{number}.md", "\n".join(["# Soak", *fences]))


def carrying(variable):
    """The command lines of the processes that have it in their environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if variable.encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / "cmdline").read_bytes())
    return found


@pytest.mark.long
def test_soak(project, engine, tmp_path, monkeypatch):
    chance = random.Random(SEED)
    pages = [write_page(project, number, chance) for number in range(COUNT)]
    # One run is sure to be killed while it has every GPU and another waits for them.
    whole_node = f":requires: gpus={GPUS}\n\n{CLAIM}\n(trap '' TERM; sleep 999)"
    pages[1].write_text(f"# Soak\n```{{exec-block}} shell\n{whole_node}\n```")
    # Each run's signal, the delay before it, and whether that counts from the start of its wait.
    fates = [(SIGNALS[n % len(SIGNALS)], chance.uniform(0, 1.5), n % 5 == 4) for n in range(COUNT)]
    state, scratch, results = tmp_path / "state", tmp_path / "tmp", tmp_path / "results"
    scratch.mkdir()
    env = Topology(tmp_path / "sys", GPUS).env
    monkeypatch.setenv("EXECDOCS_STATE", str(state))
    env |= {"TMPDIR": str(scratch), "SOAK": str(tmp_path)}
    assert project.execdocs("list", "docs", env=env).returncode == 0

    def play(page, fate):
        """Gives what befell the run."""
        number, delay, while_waiting = fate
        command = [BIN / "execdocs", "run", page, "--live", "--grace=1", f"--results={results}"]
        with page.with_suffix(".said").open("w") as said:
            run = subprocess.Popen(command, env=os.environ | env, stdout=said, stderr=said)

        def has(pattern):
            return any(state.glob(pattern.format(run.pid)))

        def is_due_its_signal():
            return has("runs-*/{}.*") or (while_waiting and has("*-{}.ticket"))

        events = []
        try:
            if number:
                wait_for(lambda: run.poll() is not None or is_due_its_signal())
                if page == pages[1]:
                    wait_for(lambda: any(state.glob("*.ticket")))
                time.sleep(delay)
                if run.poll() is None:
                    events.append(number.name + " in line" * has("*-{}.ticket"))
                    if (
                        number == signal.SIGKILL
                        and has("runs-*/{}.*")
                        and any(state.glob("*.ticket"))
                    ):
                        events.append("killed with others waiting")
                    run.send_signal(number)
            run.wait(300)
        finally:
            run.kill()
        assert "Traceback" not in page.with_suffix(".said").read_text()
        return events

    with ThreadPoolExecutor(AT_ONCE) as pool:
        events = Counter(event for each in pool.map(play, pages, fates) for event in each)
    free = project.execdocs("doctor", f"--gpus={GPUS}", env=env)  # clears up after the last kills
    assert free.returncode == 0, free.stdout + free.stderr

    records, torn = load_records(results)
    ends = Counter(step.outcome for record in records for step in record.steps)
    print(f"{COUNT} scenarios; {dict(events)}; {len(records)} records; steps {dict(ends)}")
    assert events["killed with others waiting"]
    assert torn == []
    assert len(records) >= COUNT - sum(bool(number and early) for number, _, early in fates)
    assert not (tmp_path / "shared").exists(), "a run started beside another's leftovers"
    assert carrying(f"SOAK={tmp_path}") == []
    assert engine.containers() == []
    wait_for(lambda: not engine.monitors())
    assert list(scratch.glob("execdocs-*")) == list(state.glob("runs-*/[0-9]*")) == []
    assert list(state.glob("*.ticket")) == []
    locks = list(state.glob("*.lock"))
    assert len(locks) >= GPUS
    assert not any(is_locked(path.stem) for path in locks)
