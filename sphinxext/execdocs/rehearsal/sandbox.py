"""The outer sandbox: read-only, offline, and with processes of its own."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ..plan import Finding, InputError
from .runtime.mounts import arrange, scenario_mounts
from .runtime.world import World

_WALLS = "--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --die-with-parent"
_KERNEL = "--proc /proc --ro-bind /proc/sys /proc/sys --dev /dev --ro-bind-try /sys /sys"
KERNEL_FOLDERS = ("/proc/", "/sys/", "/dev/")
SYSTEM_FOLDERS = ("/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
_SYSTEM = (
    "/etc/alternatives /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/ssl /nix/store "
    "/usr/bin /usr/include /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/sbin /usr/share"
)
# bubblewrap reads these when it starts within the sandbox.
_NEEDED_TO_NEST = ("/proc/sys/kernel/overflowuid", "/proc/sys/kernel/overflowgid")
_INSTALLERS = {
    "apt-get": "apt-get install",
    "dnf": "dnf install",
    "zypper": "zypper install",
    "pacman": "pacman -S",
    "apk": "apk add",
}
_SETTINGS = Path("/proc/sys")
# Kernel settings that deny bubblewrap a user namespace: the value that does, and one that does not.
_LIMITS = {
    "kernel.apparmor_restrict_unprivileged_userns": ("1", "0"),  # Ubuntu 24.04 and later
    "kernel.unprivileged_userns_clone": ("0", "1"),
    "user.max_user_namespaces": ("0", "15000"),
}
_SIGNS_OF_A_CONTAINER = ("/.dockerenv", "/run/.containerenv")


def require_sandbox(source: str) -> str:
    """The path of a bubblewrap that works. Raises InputError, which says how to get one."""
    if reason := why_no_sandbox():
        lines = [f"nothing was run, because there is no sandbox: {reason}", *_remedies()]
        raise InputError(Finding(source, 0, "no-sandbox", "\n  ".join(lines)))
    return os.path.realpath(str(shutil.which("bwrap")))


def _remedies() -> Iterator[str]:
    """The ways to get a sandbox that apply to this system."""
    if not shutil.which("bwrap"):
        installers = (command for tool, command in _INSTALLERS.items() if shutil.which(tool))
        if installer := next(installers, None):
            yield f"Install it: sudo {installer} bubblewrap"
        else:
            yield "Install your system's package `bubblewrap`."
    for name, (denying, allowing) in _LIMITS.items():
        setting = _SETTINGS.joinpath(*name.split("."))
        if os.access(setting, os.R_OK) and setting.read_text().strip() == denying:
            yield f"This system limits user namespaces. Allow them: sudo sysctl {name}={allowing}"
    if any(map(os.path.exists, _SIGNS_OF_A_CONTAINER)):
        yield (
            "A container allows a sandbox if it is started with --security-opt seccomp=unconfined "
            "--security-opt apparmor=unconfined --security-opt systempaths=unconfined"
        )
    yield (
        "If this machine is itself disposable, as a CI container is, pass --no-sandbox "
        "(under pytest, --execdocs-no-sandbox). The pages can then change any file on it."
    )


def why_no_sandbox() -> str | None:
    """Why there is no sandbox, or None if there is one."""
    bwrap = shutil.which("bwrap")
    if not bwrap:
        return "bubblewrap (bwrap) is not installed"
    # Nesting works nearly everywhere, and proves the simple case too.
    bwrap = os.path.realpath(bwrap)
    return None if can_nest(bwrap) else _probe(bwrap)


def can_nest(bwrap: str) -> bool:
    """Whether `sudo` and containers can have sandboxes of their own within the outer one."""
    return not _probe(bwrap, bwrap, *"--unshare-user --uid 0 --dev-bind / /".split())


@cache
def _probe(bwrap: str, *inner: str) -> str | None:
    command = [bwrap, *_WALLS.split(), "--ro-bind", "/", "/", *_KERNEL.split(), *inner]
    try:
        probe = subprocess.run(
            [*command, "/bin/sh", "-c", ":"], input="", capture_output=True, text=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start: {error}"
    return f"bubblewrap does not work here: {probe.stderr.strip()}" if probe.returncode else None


def read_only(source: str, *, no_sandbox: bool) -> list[str]:
    """The start of a command line that sees this machine's files, offline, and can change none."""
    if no_sandbox:
        return []
    bwrap = require_sandbox(source)
    scratch = "--tmpfs /run --setenv TMPDIR /dev/shm"
    return [bwrap, *f"{_WALLS} --ro-bind / / {_KERNEL} {scratch}".split()]


def system_links() -> dict[str, str]:
    """The system folders that are links, such as /bin where everything is in /usr."""
    return {path: str(Path(path).readlink()) for path in SYSTEM_FOLDERS if Path(path).is_symlink()}


def lent_paths(extra: Iterable[str]) -> list[str]:
    """What the sandbox sees of the real machine: no home, no sockets, no GPU software."""
    wanted = [*_SYSTEM.split(), *SYSTEM_FOLDERS, *map(os.path.normpath, extra)]
    wanted += [os.path.realpath(path) for path in wanted if not path.startswith("/etc/")]
    too_wide = {"/", "/usr", "/etc", "/tmp", "/var", "/var/tmp", "/home", "/root"}
    paths = {Path(path) for path in wanted if path not in too_wide}
    links = set(map(Path, system_links()))
    return sorted(
        str(path)
        for path in paths - links
        if path.is_absolute() and path.exists() and (paths | links).isdisjoint(path.parents)
    )


def enclose(bwrap: str, world: World) -> list[str]:
    """The start of a command line that runs in the scenario's sandbox."""
    kernel = [
        word for path in _kernel_mounts(world) for word in ("--ro-bind", world.host + path, path)
    ]
    return [
        bwrap,
        *_WALLS.split(),
        *("--bind", world.host, "/"),
        *_KERNEL.split(),  # first, since the scenario's folder may be in /dev/shm
        *arrange(world.setup["visible"], scenario_mounts(world)),
        *kernel,
        *world.setup["checkout_mounts"],
        *("--remount-ro", "/", "--hostname", "rehearsal", "--chdir", f"{world.folder}/work"),
    ]


def kernel_files(paths: Iterable[str]) -> list[str]:
    """The host files below /proc, /sys and /dev, which need a mount each.

    A new top-level entry of /proc is left out, since /proc itself cannot be replaced.
    """
    files = (Path(path) for path in paths if path.startswith(KERNEL_FOLDERS))
    return [
        str(file) for file in files if file.parts[1] != "proc" or Path(*file.parts[:3]).exists()
    ]


def _kernel_mounts(world: World) -> list[str]:
    """The paths to mount over. For a file that this kernel lacks, that is its folder."""
    mounts = set()
    for file in map(Path, world.setup["kernel_files"] if world.can_mount else ()):
        existing = next(path for path in (file, *file.parents) if path.exists())
        mounts.add(file if file.is_relative_to("/dev") else existing)
    for needed in map(Path, _NEEDED_TO_NEST):
        if not mounts.isdisjoint(needed.parents):
            copy = Path(world.host + str(needed))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(needed.read_text())
    return sorted(map(str, mounts))
