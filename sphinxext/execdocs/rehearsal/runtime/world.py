"""One scenario's pretend machine, as a stand-in sees it."""

from __future__ import annotations

import marshal
import os
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any, NoReturn

    Data = dict[str, Any]

STAGE = "EXECDOCS_STAGE"
CONTAINER = "EXECDOCS_CONTAINER"
ROOT = "EXECDOCS_ROOT"
CHECKOUT = "@checkout"  # noted like the key of a stand-in
HOW_TO_ADD = "a YAML file in the folder that --standins or `execdocs_standins` names"
NOT_FOUND = (
    "command not found. To use the real tools, in a container, pass --image IMAGE. "
    f"To rehearse it, add a stand-in: {HOW_TO_ADD}"
)
# bash calls this for a command that is not on PATH. A survey notes the tool and carries on.
HANDLER = {
    "BASH_FUNC_command_not_found_handle%%": (
        f'() {{ if [ -e "${STAGE}/state/survey" ]; then '
        f"""printf 'tool\\t%s\\n' "$1" >>"${STAGE}/state/unchecked"; return 0; fi; """
        f"printf '%s: %s\\n' \"$1\" '{NOT_FOUND}' >&2; return 127; }}"
    )
}
DEVICES = r"/dev/(null|zero|full|stdin|stdout|stderr|tty|fd/\d+|tcp/.*|udp/.*)"
SITE_PACKAGES = "lib/python{}.{}/site-packages".format(*sys.version_info)


class ToolError(Exception):
    """An error with which the real tool would end too."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class World:
    """A scenario's folder and set-up, and the container that the stand-in runs in, if any."""

    def __init__(self, folder: str, container: str | None = None) -> None:
        self.folder = folder
        self.state = f"{folder}/state"
        self.host = f"{self.state}/host"  # the pretend host's `/`
        self.setup: Data = load(f"{self.state}/setup")
        self.container: Data | None = None
        if container:
            self.container = load(f"{self.state}/containers/{container}/record")

    @property
    def can_mount(self) -> bool:
        """Whether `sudo` and containers get file systems of their own, from a nested sandbox.

        If not, a path such as /workspace is rewritten to a folder of the scenario.
        """
        return bool(self.setup["bwrap"])

    @property
    def is_root(self) -> bool:
        """Whether this runs under `sudo` or in a container."""
        return ROOT in os.environ

    def standins(self, key: str) -> list[Data]:
        """The stand-ins with this key, in order of precedence."""
        path = f"{self.setup['standins']}/{key}"
        self.note_use(key)
        return list(load(path)) if os.path.exists(path) else []

    def note_use(self, key: str) -> None:
        """Record a key as used, so that the scenario is due again when its stand-ins change."""
        append(f"{self.state}/used", key)

    def standin_for(self, kind: str, name: str, wanted: Callable[[Data], object]) -> Data:
        """The first stand-in of a kind that is wanted for a name, or an empty mapping."""
        spec = next(filter(wanted, self.standins(f"@{kind}")), {})
        if spec.get("draft"):
            note_unchecked("draft", name)
        return spec

    def environment(self, home: str, inherited: Mapping[str, str]) -> dict[str, str]:
        """What a fresh login has, and the marks by which the runner knows its processes."""
        marks = {name: value for name, value in inherited.items() if name.startswith("EXECDOCS_")}
        basics = {"PATH": self.setup["path"], "HOME": home, "LANG": "C.UTF-8", "TERM": "dumb"}
        if not self.can_mount:
            basics["TMPDIR"] = f"{self.host}/tmp"
        return basics | HANDLER | marks | {STAGE: self.folder}

    def relocate(self, text: str, container: Data | None) -> str:
        """With no mounts, point each mention of a pretend path at where it really is."""
        root = container["root"] if container else self.host
        paths = set((container or self.setup)["paths"]) - {"/", "/dev"}
        if self.can_mount or not paths:
            return text
        own = "|".join(map(re.escape, (self.folder, *self.setup["own"])))
        pretend = "|".join(map(re.escape, paths))
        pattern = rf"(?<![\w./~}})])(?!{own})(?:{pretend})(?![\w.-])"
        return re.sub(pattern, lambda match: root + match[0], text)

    def to_read(self, path: str) -> str:
        """Where a path's file really is: the scenario's copy, if there is one."""
        moved = self._moved(path)
        return moved if os.path.lexists(moved) else path

    def to_write(self, path: str) -> str:
        """Where a stand-in may write `path`: never outside the scenario's folder."""
        moved = self._moved(path)
        if moved != path and not self.is_root and not within(moved, f"{self.host}/tmp"):
            raise PermissionError(13, "Permission denied", path)
        return moved

    def _moved(self, path: str) -> str:
        if self.can_mount or re.fullmatch(DEVICES, path):
            return path
        real = os.path.realpath(path)
        root = self.container["root"] if self.container else self.host
        return path if within(real, self.folder) else root + real


def within(path: str, folder: str) -> bool:
    """Whether the path is the folder, or lies below it."""
    return (path + "/").startswith(folder.rstrip("/") + "/")


def matches(text: str, globs: Iterable[str]) -> bool:
    """Whether the text is one of the globs, or matches one."""
    from fnmatch import fnmatchcase

    return any(text == glob or fnmatchcase(text, glob) for glob in globs)


def note(text: str) -> None:
    """Tell the reader of the output something that the real tool would not say."""
    print(f"rehearsal: {text}", file=sys.stderr, flush=True)


def append(path: str, line: str) -> None:
    """Add a line in one write, since other processes may be adding theirs."""
    with open(path, "ab", buffering=0) as file:
        file.write(os.fsencode(line.replace("\n", " ")) + b"\n")


def note_unchecked(kind: str, name: str) -> None:
    """Record that something was passed over unchecked. The kinds are in `rehearsal.unchecked`."""
    append(f"{os.environ[STAGE]}/state/unchecked", f"{kind}\t{name}")


def survey_goes_past(kind: str, name: str) -> bool:
    """In a survey, note what is missing and return True. In a rehearsal, return False."""
    if surveying := os.path.exists(f"{os.environ[STAGE]}/state/survey"):
        note_unchecked(kind, name)
    return surveying


def exit_not_found(program: str) -> NoReturn:
    """End as a shell does when there is no such program."""
    if survey_goes_past("tool", program):
        os._exit(0)
    print(f"{program}: {NOT_FOUND}", file=sys.stderr, flush=True)
    os._exit(127)


def load(path: str) -> Any:
    """Read what `save` wrote."""
    with open(path, "rb") as file:
        return marshal.loads(file.read())


def save(path: str, value: Any) -> None:
    """Store plain data, so that no reader sees half of it."""
    draft = f"{path}.{os.getpid()}"
    with open(draft, "wb") as file:
        marshal.dump(value, file)
    os.replace(draft, path)


def hold(path: str) -> int | None:
    """Lock a file for as long as this process lives. None if another process has it."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        os.lockf(descriptor, os.F_TLOCK, 0)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


def is_held(path: str) -> bool:
    """Whether a living process has locked the file with `hold`."""
    if not os.path.exists(path):
        return False
    with open(path, "rb") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except OSError:
            return True
    return False


def on_path(command: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """Return the command if it is on the PATH, or exit with our own advice, not bubblewrap's."""
    folders = os.get_exec_path(env)
    if "/" in command[0] or any(os.path.isfile(f"{each}/{command[0]}") for each in folders):
        return list(command)
    exit_not_found(command[0])


def exec_command(command: Sequence[str], env: Mapping[str, str]) -> NoReturn:
    """Replace this process, as a shell's `exec` would."""
    import signal

    sys.stdout.flush()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], list(command), {**env, **HANDLER})
    except (FileNotFoundError, ValueError):
        if "/" not in command[0]:
            exit_not_found(command[0])
        reason, status = "No such file or directory", 127
    except OSError as error:
        reason, status = str(error.strerror), 126
    print(f"{command[0]}: {reason}", file=sys.stderr, flush=True)
    os._exit(status)


def spawn(command: Sequence[str], env: Mapping[str, str]) -> int:
    """Run a command to its end, passing on requests to stop, and give its exit status."""
    import signal

    sys.stdout.flush()
    child = os.fork()
    if not child:
        exec_command(command, env)
    stops = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    before = [signal.signal(stop, lambda number, _: os.kill(child, number)) for stop in stops]
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for stop, handler in zip(stops, before, strict=True):
        signal.signal(stop, handler)
    return status if status >= 0 else 128 - status
