"""Random time-outs and signals leave nothing behind. SOAK_SCENARIOS=200 is the long form."""

import os
import random
import signal
import subprocess
import time
from collections import Counter

from sphinxext.execdocs.hosts.locks import is_locked
from sphinxext.execdocs.results.store import load_records
from sphinxext.execdocs.run import processes
from tests.engine import IMAGE
from tests.scenarios import run_live, wait_for
from tests.support import BIN
from tests.topology import Topology

COUNT = int(os.environ.get("SOAK_SCENARIOS", 12))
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


def write_page(project, number, chance):
    blocks = [f":requires: gpus={chance.choice([1, 1, 2, 4])}\n\ntrue", *chance.sample(BLOCKS, 2)]
    if chance.random() < 0.4:
        blocks += [f"\ndocker run -it {IMAGE}", chance.choice(BLOCKS[:3])]
    fences = [
        f"```{{exec-block}} shell\n{block}\n```" for block in [*blocks, chance.choice(ENDINGS)]
    ]
    project.write(f"page{number}.md", "\n".join(["# Soak", *fences]))


def carrying(variable):
    return [
        p for p in processes.running() if variable.encode() in processes._read(f"{p.pid}/environ")
    ]


def test_soak(project, engine, tmp_path, monkeypatch):
    chance = random.Random(2026)
    for number in range(COUNT):
        write_page(project, number, chance)
    state, scratch, results = tmp_path / "state", tmp_path / "tmp", tmp_path / "results"
    scratch.mkdir()
    monkeypatch.setenv("EXECDOCS_STATE", str(state))
    env = os.environ | Topology(tmp_path / "sys", cards=4).env
    env |= {"TMPDIR": str(scratch), "SOAK": str(tmp_path)}
    flags = ["--execdocs-live", "--execdocs-grace=1", f"--execdocs-results={results}"]
    waiting, signals = [f"page{number}" for number in range(COUNT)], Counter()
    while waiting:
        batch, waiting = waiting[:4], waiting[4:]
        runs = [
            subprocess.Popen(
                [BIN / "pytest", "--execdocs", project.docs / f"{name}.md", *flags],
                cwd=tmp_path,
                env=env,
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            for name in batch
        ]
        for run in runs:
            number = chance.choice([None, None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
            delay = chance.uniform(0, 1.5)
            if number:
                wait_for(
                    lambda run=run: run.poll() is not None or any(state.glob(f"runs-*/{run.pid}.*"))
                )
                time.sleep(delay)
                signals[number.name] += run.poll() is None
                run.send_signal(number)
        for run in runs:
            run.wait(200)
    run_live("true", grace=1)  # clears up after the last that were killed

    records, torn = load_records(results)
    ends = Counter(step.outcome for record in records for step in record.steps)
    print(f"{COUNT} scenarios; signals {dict(signals)}; {len(records)} records; steps {dict(ends)}")
    assert torn == []
    assert len(records) >= COUNT - signals["SIGKILL"]
    assert carrying(f"SOAK={tmp_path}\0") == []
    assert engine.containers() == []
    assert list(scratch.glob("execdocs-*")) == list(state.glob("runs-*/[0-9]*")) == []
    locks = [path.stem for path in state.glob("*.lock")]
    assert locks
    assert not any(map(is_locked, locks))
