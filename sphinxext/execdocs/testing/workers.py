"""Stop pytest-xdist's workers in good order. Left alone, it kills them while they clear up."""

import os
import signal
import time

from ..run import processes
from ..run.workspace import has_run


def stop_workers() -> None:
    """Signal this process's children, and wait for those that have a scenario to clear up."""
    workers = [process for process in processes.running() if process.parent == os.getpid()]
    busy = [worker for worker in workers if has_run(worker.pid)]
    processes.send(workers, signal.SIGTERM)
    while busy:
        time.sleep(0.05)
        alive = {process.pid for process in processes.running()}
        busy = [worker for worker in busy if worker.pid in alive and has_run(worker.pid)]
