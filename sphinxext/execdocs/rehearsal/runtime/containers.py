"""A container's life. Each is a folder in the scenario's state: a record, a root and a log."""

from __future__ import annotations

import os
import sys

from .mounts import as_root
from .processes import signal_marked
from .world import CONTAINER, ROOT, ToolError, World, hold, is_held, load, on_path, save, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .world import Data

TERMINATE, KILL = 15, 9
_LOGS = ("output", "errors")
_LAST_WORDS = 1  # seconds for which output is still relayed once the input has ended


def records(world: World) -> list[Data]:
    """Every container, oldest first."""
    paths = (f"{each.path}/record" for each in os.scandir(f"{world.state}/containers"))
    return sorted(map(load, filter(os.path.exists, paths)), key=lambda each: each["created"])


def _matching(world: World, name: str) -> list[Data]:
    every = records(world)
    named = [record for record in every if record["name"] == name.lstrip("/")]
    return named or [record for record in every if name and record["id"].startswith(name)]


def exists(world: World, name: str) -> bool:
    """Whether a container has this name, or an id that starts with it."""
    return bool(_matching(world, name))


def find(world: World, name: str) -> Data:
    """The record of the container with this name or id."""
    if matches := _matching(world, name):
        return matches[0]
    raise ToolError(f"No such container: {name}")


def update(record: Data, **changes: object) -> None:
    """Store changes to a record."""
    save(f"{record['folder']}/record", record | changes)


def is_running(record: Data) -> bool:
    """Whether the container runs: the process that started it holds a lock until it ends."""
    return is_held(f"{record['folder']}/running")


def has_run(record: Data) -> bool:
    """Whether the container was ever started."""
    return os.path.exists(f"{record['folder']}/running")


def exit_status(record: Data) -> int:
    """Wait for the container to end, and return its exit status."""
    wait_until(lambda: not is_running(record), float("inf"))
    if not has_run(record):
        return 0
    with open(f"{record['folder']}/running") as file:
        return int(file.read() or 0)


def wait_until(condition: Callable[[], object], seconds: float) -> None:
    """Return once the condition holds, or the time is up."""
    import time

    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)


def start(world: World, record: Data, *, detach: bool) -> int:
    """Run the container's command. This process, or a detached copy, watches over it."""
    command = prepare(world, record, record["command"], record["env"], record["workdir"])
    source = f"{record['folder']}/input" if record["interactive"] or record["tty"] else os.devnull
    started = (
        detached(source, *(f"{record['folder']}/{name}" for name in _LOGS)) if detach else None
    )
    if detach and started is None:
        return 0
    lock = hold(f"{record['folder']}/running")
    if started is not None:
        os.close(started)
    if lock is None:
        return 0
    status = spawn(*command)
    # One may fork, or hide its variables for the moment of an `exec`, while they are listed.
    wait_until(lambda: not any(signal_marked(CONTAINER, record["id"], KILL) for _ in range(2)), 5)
    os.ftruncate(lock, 0)
    os.write(lock, str(status).encode())
    if record["rm"]:
        remove(record)
    return status


def detached(source: str, output: str, errors: str) -> int | None:
    """Fork a daemon. The caller gets None, once the daemon has closed the descriptor it gets."""
    sys.stdout.flush()
    ready, started = os.pipe()
    if os.fork():
        os.close(started)
        os.read(ready, 1)
        return None
    os.setsid()
    if not os.path.exists(source):
        os.mkfifo(source)
    endless = os.open(source, os.O_RDWR)  # as its own writer, it never sees the end of a pipe
    os.dup2(endless, 0)
    for standard, log in ((1, output), (2, errors)):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644), standard)
    # The caller's other pipes must not stay open for as long as the daemon lives.
    for other in map(int, os.listdir("/proc/self/fd")):
        if other > 2 and os.path.exists(f"/proc/self/fd/{other}") and os.get_inheritable(other):
            os.close(other)
    return started


def attach(record: Data, with_input: bool) -> int:
    """Relay to and from a detached container, until it ends or the input does."""
    import select
    import time

    pipe = f"{record['folder']}/input"
    target = os.open(pipe, os.O_RDWR) if with_input and os.path.exists(pipe) else None
    sources, leave_at = [] if target is None else [0], float("inf")
    logs = _open_logs(record, os.SEEK_END)
    while time.monotonic() < leave_at:
        running = is_running(record)
        _relay(logs, (1, 2))
        if not running:
            return exit_status(record)
        if select.select(sources, [], [], 0.005)[0] and target is not None:
            if data := os.read(0, 65536):
                os.write(target, data)
            else:
                sources, leave_at = [], time.monotonic() + _LAST_WORDS
    return 0


def show_logs(record: Data, *, follow: bool) -> None:
    """Print what a detached container has written. On a terminal, all of it was one stream."""
    logs = _open_logs(record, os.SEEK_SET)
    # A real container has usually said its first words by the time `run -d` returns.
    wait_until(lambda: any(os.fstat(log).st_size for log in logs) or not is_running(record), 1)
    while True:
        more = follow and is_running(record)
        _relay(logs, (1, 1 if record["tty"] else 2))
        if not more:
            return
        wait_until(lambda: not is_running(record), 0.1)


def _open_logs(record: Data, start: int) -> list[int]:
    logs = [os.open(f"{record['folder']}/{name}", os.O_CREAT, 0o644) for name in _LOGS]
    for log in logs:
        os.lseek(log, 0, start)
    return logs


def _relay(logs: list[int], targets: tuple[int, int]) -> None:
    for log, target in zip(logs, targets, strict=True):
        with open(target, "wb", closefd=False) as stream:
            while data := os.read(log, 1 << 20):
                stream.write(data)


def prepare(
    world: World, record: Data, command: list[str], env: dict[str, str], workdir: str
) -> tuple[list[str], dict[str, str]]:
    """The command line and environment that run a command in the container."""
    root = record["root"]
    home = "/root" if world.can_mount else f"{root}/root"
    marks = {CONTAINER: record["id"], ROOT: "1", "HOSTNAME": record["hostname"]}
    own = world.environment(home, os.environ) | marks
    if not world.can_mount:
        command = [world.relocate(word, record) for word in command]
        env = {name: world.relocate(value, record) for name, value in env.items()}
    env = own | env
    if env["PATH"] != own["PATH"]:  # the image's programs are ours, wherever it keeps them
        env["PATH"] = f"{own['PATH']}:{env['PATH']}"
    if not world.can_mount:
        os.chdir(root + workdir)
        return on_path(command, env), env | {"PWD": root + workdir}
    shared = [("--bind", path, path) for path in (world.state, f"{world.folder}/control")]
    sandbox = as_root(world, root, shared + record["volumes"])
    place = ["--unshare-uts", "--hostname", record["hostname"], "--chdir", workdir]
    return [*sandbox, *place, *on_path(command, env)], env


def stop(record: Data, grace: float) -> None:
    """Send SIGTERM to the container's processes, and SIGKILL after the grace period."""
    for number, seconds in ((TERMINATE, grace), (KILL, 5)):
        if is_running(record):
            signal_marked(CONTAINER, record["id"], number)
            wait_until(lambda: not is_running(record), seconds)


def remove(record: Data) -> None:
    """Delete the container's record. Its files are removed with the scenario's folder."""
    if os.path.exists(f"{record['folder']}/record"):
        os.remove(f"{record['folder']}/record")
