"""GPUs and ports, lent to one scenario at a time, first come first served."""

import errno
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..plan import Needs
from .abilities import gpu_shortage
from .gpus import BUSY_ABOVE, HIP_LISTS, Gpu, count_gpus, find_gpus, simulated
from .locks import is_locked, place_in_line, try_lock
from .share import Share

POLL_SECONDS = 0.05
# Long enough for the memory of a GPU that was just given back to drain.
DEFAULT_PATIENCE = 60.0


class UnavailableError(Exception):
    """What a scenario needs is missing, or stayed in use by work that holds no lease."""


class Lease(NamedTuple):
    """The GPUs that one scenario holds."""

    gpus: list[Gpu]

    @property
    def env(self) -> dict[str, str]:
        """The variables that show a process these GPUs and no others."""
        renumbered = ",".join(map(str, range(len(self.gpus))))
        # An inherited list would point past the lease, and Ray refuses ROCR's list without HIP's.
        return {name: renumbered for name in HIP_LISTS if name in os.environ} | {
            "HIP_VISIBLE_DEVICES": renumbered,
            "ROCR_VISIBLE_DEVICES": ",".join(str(gpu.ordinal) for gpu in self.gpus),
        }

    @property
    def render_nodes(self) -> list[str]:
        return [gpu.render_node for gpu in self.gpus]

    @property
    def share(self) -> Share:
        """The rules that hold the scenario's containers to these GPUs."""
        return Share(self.render_nodes, count_gpus() - len(self.gpus))


@contextmanager
def lease(
    needs: Needs, *, on_wait: Callable[[str], None], clear: Callable[[], object] = tuple
) -> Iterator[Lease]:
    """Hold the ports, then the GPUs: one order for all, so no two runs wait for each other.

    A killed run gives up its lease at once, but what it started lives on. So `clear` is called
    before each look at what is free, and once more when the lease is held.
    """
    present = find_gpus() if needs.gpus else []
    if shortage := gpu_shortage(needs, present):
        raise UnavailableError(shortage)
    suitable = {_lock_name(gpu): gpu for gpu in present if gpu.suits(needs)}
    gpus = {name: partial(_gpu_obstacle, gpu, present) for name, gpu in suitable.items()}
    ports = {f"port-{port}": partial(_port_obstacle, port) for port in needs.ports}
    with ExitStack() as held:
        take = partial(_take, held=held, on_wait=on_wait, clear=clear)
        try:
            take(ports, len(ports), "port " + ", ".join(map(str, needs.ports)))
            names = take(gpus, needs.gpus, f"{needs.gpus} of {len(gpus)} GPUs")
        except OSError as error:
            hint = "set EXECDOCS_STATE to a folder that every run on this host can write to"
            raise UnavailableError(f"cannot take a lease: {error}; {hint}") from None
        clear()
        yield Lease([suitable[name] for name in names])


def state_of(gpu: Gpu, present: Sequence[Gpu]) -> str:
    """`leased` by a run on this host, `busy` with other work, or `free`."""
    if is_locked(_lock_name(gpu)):
        return "leased"
    return "busy" if _gpu_obstacle(gpu, present) else "free"


def _take(
    choices: Mapping[str, Callable[[], str | None]],
    count: int,
    wanted: str,
    held: ExitStack,
    on_wait: Callable[[str], None],
    clear: Callable[[], object],
) -> list[str]:
    """Take `count` locks until `held` closes, and give their names.

    `choices` maps a lock's name to a function that says what other program is using that GPU or
    port. The wait for a lease has no limit; that for another program ends with the patience.
    """
    if not count:
        return []
    patience, was_blocked, since = _patience(), None, 0.0
    with place_in_line(choices) as wanted_by_earlier:
        while True:
            clear()
            spoken_for = wanted_by_earlier()
            unleased = (name for name in choices if name not in spoken_for and not is_locked(name))
            in_use = {name: choices[name]() for name in unleased}
            with ExitStack() as locks:
                free = (name for name in in_use if not in_use[name] and try_lock(name, locks))
                if len(names := list(islice(free, count))) == count:
                    held.enter_context(locks.pop_all())
                    return names
            obstacles = list(filter(None, in_use.values()))
            is_blocked = len(choices) - len(obstacles) < count
            why = "; ".join(obstacles) if is_blocked else "other runs hold leases"
            if is_blocked is not was_blocked:
                on_wait(f"waiting for {wanted}: {why}")
                was_blocked, since = is_blocked, time.monotonic()
            elif is_blocked and time.monotonic() - since >= patience:
                raise UnavailableError(f"waited {patience:g}s for {wanted}: {why}")
            time.sleep(POLL_SECONDS)


def _gpu_obstacle(gpu: Gpu, present: Sequence[Gpu]) -> str | None:
    """Why the GPU is not free, if work that holds no lease is using its memory."""
    share = gpu.memory_in_use() or 0
    # Use is known only for a whole card. If a partition is leased, the use is put down to it.
    siblings = (_lock_name(other) for other in present if other.card == gpu.card)
    if share <= BUSY_ABOVE or any(map(is_locked, siblings)):
        return None
    return f"{gpu} is busy, with {share:.0%} of its memory in use"


def _port_obstacle(port: int) -> str | None:
    """Why the port is not free. Another program's server would answer for the scenario's."""
    import socket  # slow to import, and most runs lease no port

    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("", port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return f"port {port} is in use by another program"
    return None


def _lock_name(gpu: Gpu) -> str:
    return f"{'simulated-' if simulated() else ''}renderD{gpu.minor}"


def _patience() -> float:
    """The seconds to wait for a GPU or port that another program is using."""
    text = os.environ.get("EXECDOCS_BUSY_WAIT", "")
    if text and not text.replace(".", "", 1).isdecimal():
        raise UnavailableError(f"EXECDOCS_BUSY_WAIT must be a number of seconds, not `{text}`")
    return float(text) if text else DEFAULT_PATIENCE
