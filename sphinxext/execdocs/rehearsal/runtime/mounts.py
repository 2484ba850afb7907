"""The file system that bubblewrap shows: the same recipe for the host, `sudo` and containers.

Its `/` is a folder of the scenario. The real machine lends it programs and libraries, read-only.
"""

from __future__ import annotations

import os

from .world import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data, World

    Mount = tuple[str, str, str]  # bubblewrap's option, source, target

_FOLDERS = "etc home mnt opt root run srv tmp usr/local/bin var/lib var/log var/tmp".split()
_TEMPORARY = ("/tmp", "/var/tmp")
_USERS = {
    "passwd": "root:x:0:0::/root:/bin/bash\nreader:x:1000:1000::/home/reader:/bin/bash\n",
    "group": "root:x:0:\nreader:x:1000:\n",
    "hosts": "127.0.0.1 localhost\n::1 localhost\n",
}


def make_root_folder(setup: Data, root: str) -> None:
    """Make a new root folder look like a machine's."""
    for folder in _FOLDERS:
        os.makedirs(f"{root}/{folder}", exist_ok=True)
    for name, text in _USERS.items():
        with open(f"{root}/etc/{name}", "w") as file:
            file.write(text)
    open(f"{root}/root/.bashrc", "w").close()
    if not setup["bwrap"]:
        # A login shell reads the real /etc/profile, which would put the real tools on its path.
        with open(f"{root}/root/.profile", "w") as file:
            file.write(f"PATH='{setup['path']}'\n")
    for path, target in setup["links"].items():
        os.symlink(target, root + path)


def arrange(lent: list[str], own: list[Mount]) -> list[str]:
    """bubblewrap's options to mount the machine's `lent` paths read-only, and `own`.

    Parents are mounted before their children, and `own` wins where both have one path.
    """
    mounts = {path: ("--ro-bind", path, path) for path in lent} | {each[2]: each for each in own}
    ordered = sorted(mounts.values(), key=lambda mount: mount[2].count("/"))
    return [word for mount in ordered for word in mount]


def scenario_mounts(world: World) -> list[Mount]:
    """What a scenario may write: its own folder, and its own temporary folders."""
    return [("--bind", world.folder, world.folder)] + [
        ("--bind", world.host + path, path) for path in _TEMPORARY
    ]


def as_root(world: World, root: str, own: list[Mount]) -> list[str]:
    """Start a sandbox within the scenario's, as its root user, with a writable `/`."""
    kernel = [("--dev-bind", "/dev", "/dev"), ("--bind", "/proc", "/proc")]
    system = [*kernel, ("--ro-bind-try", "/sys", "/sys")]
    identity = ["--unshare-user", "--uid", "0", "--gid", "0"]
    # A volume at /workspace hides Python packages that happen to live there, as it would.
    volumes = [target for _, source, target in own if target not in {source, *_TEMPORARY}]
    lent = world.setup["lent"] + [
        path for path in world.setup["packages"] if not any(within(path, each) for each in volumes)
    ]
    return [world.setup["bwrap"], *identity, "--bind", root, "/", *arrange(lent, system + own)]
