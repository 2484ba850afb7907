"""GPUs and ports, lent to one scenario at a time, first come first served."""

import errno
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from ..plan import Needs
from .abilities import gpu_shortage
from .gpus import BUSY_ABOVE, HIP_LISTS, Gpu, count_gpus, find_gpus, simulated
from .locks import is_locked, place_in_line, try_lock, unlock
from .share import Share

POLL_SECONDS = 0.05
# Long enough for the memory of a GPU that was just given back to drain.
DEFAULT_PATIENCE = 60.0
_CLEARING_SECONDS = 1.0

Obstacle = Callable[[], str | None]


class UnavailableError(Exception):
    """What a scenario needs is missing, or stayed in use by work that holds no lease."""


class Lease(NamedTuple):
    """The GPUs that one scenario holds."""

    gpus: list[Gpu]

    @property
    def env(self) -> dict[str, str]:
        """What shows a process these GPUs and no others."""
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
        """What holds the scenario's containers to these GPUs."""
        return Share(self.render_nodes, count_gpus() - len(self.gpus))


class _Waiting(NamedTuple):
    """What a run does while it waits: say why, and clear up after runs that were killed."""

    tell: Callable[[str], None]
    clear: Callable[[], object]


@contextmanager
def lease(
    needs: Needs, *, on_wait: Callable[[str], None], clear: Callable[[], object] = tuple
) -> Iterator[Lease]:
    """Wait for the ports, then the GPUs: one order for all, so no two runs wait for each other.

    A killed run gives up its lease at once, but what it started lives on. So `clear` is called
    during the wait, before anything is called busy, and once more when the lease is held.
    """
    waiting = _Waiting(on_wait, clear)
    with ExitStack() as held:
        try:
            if needs.ports:
                ports = {f"port-{port}": partial(_port_obstacle, port) for port in needs.ports}
                wanted = "port " + ", ".join(map(str, needs.ports))
                held.enter_context(_take(ports, len(ports), wanted, waiting))
            gpus = _take_gpus(needs, waiting, held) if needs.gpus else []
        except OSError as error:
            hint = "set EXECDOCS_STATE to a folder that every run on this host can write to"
            raise UnavailableError(f"cannot take a lease: {error}; {hint}") from None
        clear()
        yield Lease(gpus)


def is_leased(gpu: Gpu) -> bool:
    """Whether some run on this host holds the GPU."""
    return is_locked(_lock_name(gpu))


def is_busy(gpu: Gpu, present: Sequence[Gpu]) -> bool:
    """Whether work that holds no lease is using the GPU."""
    return not is_leased(gpu) and _gpu_obstacle(gpu, present) is not None


def _take_gpus(needs: Needs, waiting: _Waiting, held: ExitStack) -> list[Gpu]:
    present = find_gpus()
    if shortage := gpu_shortage(needs, present):
        raise UnavailableError(shortage)
    suitable = {_lock_name(gpu): gpu for gpu in present if gpu.suits(needs)}
    choices = {name: partial(_gpu_obstacle, gpu, present) for name, gpu in suitable.items()}
    wanted = f"{needs.gpus} of {len(suitable)} GPUs"
    names = held.enter_context(_take(choices, needs.gpus, wanted, waiting))
    return [suitable[name] for name in names]


@contextmanager
def _take(
    choices: Mapping[str, Obstacle], count: int, wanted: str, waiting: _Waiting
) -> Iterator[list[str]]:
    """Hold `count` of the choices. Wait any time for other leases, but not for outside work."""
    patience, told = _patience(), None
    with ExitStack() as held:
        with place_in_line(choices) as wanted_by_earlier:
            deadline, next_clearing = time.monotonic() + patience, 0.0
            suspects: set[str] = set()  # what was in the way when `clear` was last called
            while True:
                names, obstacles = _attempt(choices, wanted_by_earlier(), count, held)
                if len(names) == count:
                    break
                held.close()
                if obstacles.keys() - suspects or time.monotonic() >= next_clearing:
                    began = time.monotonic()
                    waiting.clear()
                    deadline += time.monotonic() - began
                    suspects, next_clearing = set(obstacles), time.monotonic() + _CLEARING_SECONDS
                    continue
                blocked = len(choices) - len(obstacles) < count
                why = "; ".join(obstacles.values()) if blocked else "other runs hold leases"
                if not blocked:
                    deadline = time.monotonic() + patience
                elif time.monotonic() >= deadline:
                    raise UnavailableError(f"waited {patience:g}s for {wanted}: {why}")
                if blocked is not told:
                    waiting.tell(f"waiting for {wanted}: {why}")
                    told = blocked
                time.sleep(POLL_SECONDS)
        yield names


def _attempt(
    choices: Mapping[str, Obstacle], spoken_for: set[str], count: int, held: ExitStack
) -> tuple[list[str], dict[str, str]]:
    """Lock up to `count` of the choices. Gives their names, and what stood in the way of others."""
    names: list[str] = []
    obstacles = {}
    for name, find_obstacle in choices.items():
        if len(names) == count:
            break
        if name in spoken_for or is_locked(name):
            continue
        if obstacle := find_obstacle():
            obstacles[name] = obstacle
        elif (descriptor := try_lock(name)) is not None:
            held.callback(unlock, descriptor)
            names.append(name)
    return names, obstacles


def _gpu_obstacle(gpu: Gpu, present: Sequence[Gpu]) -> str | None:
    share = gpu.memory_in_use() or 0
    # Use is known only for a whole card. If a partition is leased, the use is put down to it.
    if share <= BUSY_ABOVE or any(is_leased(o) for o in present if o.card == gpu.card and o != gpu):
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
    text = os.environ.get("EXECDOCS_BUSY_WAIT", "")
    if text and not text.replace(".", "", 1).isdecimal():
        raise UnavailableError(f"EXECDOCS_BUSY_WAIT must be a number of seconds, not `{text}`")
    return float(text) if text else DEFAULT_PATIENCE
