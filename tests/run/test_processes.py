"""Stopping a run's processes."""

import signal

from sphinxext.execdocs.run import processes
from sphinxext.execdocs.run.processes import Process


def test_a_process_born_meanwhile_is_asked_to_stop_once_its_parent_has_gone(monkeypatch):
    parent, child = Process(20, 1, 20, 0), Process(21, 20, 20, 0)
    orphan = child._replace(parent=1)
    looks, asked = iter([[parent], [parent, child], [orphan], [orphan], []]), []

    def send(receivers, number):
        if number != signal.SIGCONT:
            asked.extend((each, number) for each in receivers)

    monkeypatch.setattr(processes, "send", send)
    assert processes.stop(lambda: next(looks), grace=600) == []
    assert asked == [(parent, signal.SIGTERM), (orphan, signal.SIGTERM)]
