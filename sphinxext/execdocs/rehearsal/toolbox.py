"""What all scenarios share, read-only: the only programs on their PATH, Python, and stand-ins."""

import compileall
import os
import shutil
import site
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from . import runtime
from .imports import visible_parts
from .runtime.files import write_files
from .runtime.world import SITE_PACKAGES, save
from .sandbox import lent_paths, system_links

UTILITIES = """
    [ arch awk base32 base64 basename bash bc bunzip2 bzip2 cat chgrp chmod chown cksum clear cmp
    column comm cp csplit cut date dd df diff dirname du echo egrep env envsubst expand expr false
    fgrep file find flock fmt fold free getconf getent getopt grep groups gunzip gzip head hexdump
    hostname id install join jq kill killall ldd less ln ls lscpu md5sum mkdir mkfifo mktemp more mv
    nice nl nm nohup nproc numfmt objdump od paste patch pgrep pkill printenv printf ps pwd readlink
    realpath rev rm rmdir sed seq setsid sh sha1sum sha256sum sha512sum shuf sleep sort split stat
    stdbuf sync tac tail tar tee test timeout touch tr tree true truncate tty uname unexpand uniq
    unlink unshare unxz unzip uptime wc which whoami xargs xxd xz yes zcat zip
""".split()
_RUNTIME = (
    "rehearsal/runtime/*.py",
    "syntax/grammar/*.py",
    *(f"syntax/{name}.py" for name in "checkouts commands docker environments images".split()),
    "typos.py",
)
_GIT_FOLDERS = ("bin/git", "lib", "libexec/git-core", "share/git-core")
_LIBRARIES = ("packaging", "webencodings", "yaml")
# Before Python 3.11, `_base_executable` is a virtual environment's own link or copy.
_PYTHON = os.path.realpath(
    shutil.which("python{}.{}".format(*sys.version_info), path=f"{sys.base_exec_prefix}/bin")
    or getattr(sys, "_base_executable", sys.executable)
)


def build_toolbox(folder: Path, standins: dict[str, Any], bwrap: str | None) -> dict[str, Any]:
    """Fill the folder, and return the part of a stand-in's set-up that tells where things are."""
    programs = _find_programs(UTILITIES)
    git = _find_programs(["git"]).get("git")
    setup: dict[str, Any] = {
        "python": _PYTHON,
        "library": str(folder / "library"),
        "standins": str(folder / "standins"),
        "launchers": str(folder / "launchers"),
        "tools": str(folder / "bin"),
        "path": f"{folder}/launchers:{folder}/bin",
        "git": git,
        "links": system_links(),
        "own": [str(folder), *_import_paths()],
    }
    for name in ("bin", "standins", "launchers"):
        (folder / name).mkdir(parents=True)
    for name, path in (programs | {"python3": _PYTHON, "python": _PYTHON}).items():
        (folder / "bin" / name).symlink_to(path)
    for key, specs in standins.items():
        save(f"{folder}/standins/{key}", specs)
    commands = {key: {"key": key} for key in standins if not key.startswith("@")}
    write_files(setup, f"{folder}/launchers", commands)
    _fill_library(folder / "library")
    _make_environment(folder)
    interpreter = [sys.base_prefix, sys.base_exec_prefix, _PYTHON]
    tools = [*programs.values(), *_git_paths(git), *_bubblewrap_paths(bwrap)]
    lent = lent_paths([str(folder), *interpreter, *tools])
    packages = set(lent_paths([*setup["own"], *interpreter])) - set(lent)
    # The outer sandbox gets `visible`. One within it gets `lent` and `packages` from the outer one.
    parts = {path: visible_parts(Path(path), git) for path in sorted(packages)}
    return setup | {
        "lent": lent,
        "packages": [path for path in parts if parts[path]],
        "visible": lent + [str(part) for each in parts.values() for part in each],
    }


def _find_programs(names: list[str]) -> dict[str, str]:
    """The real path of each. /usr/bin comes first, as a version manager's shims need PATH."""
    path = os.pathsep.join(["/usr/bin", "/bin", *os.get_exec_path()])
    found = {name: shutil.which(name, path=path) for name in names}
    # A link cannot be lent by itself where its folder is lent too.
    return {name: os.path.realpath(file) for name, file in found.items() if file}


def _git_paths(git: str | None) -> list[str]:
    """The folders that a git from outside the system, such as conda's, needs."""
    prefix = Path(git or "/usr/bin/git").parents[1]
    return [] if prefix == Path("/usr") else [str(prefix / each) for each in _GIT_FOLDERS]


def _bubblewrap_paths(bwrap: str | None) -> list[str]:
    """The files that a bubblewrap from outside the system needs to start a nested one."""
    if not bwrap or bwrap.startswith("/usr/bin/"):
        return []
    return [bwrap, str(Path(bwrap).parents[1] / "lib")]


def _fill_library(library: Path) -> None:
    """Lay out all that a stand-in imports. A container's volume may hide where it really is."""
    package, target = Path(__file__).parents[1], library / runtime.NAME
    for source in (path for pattern in _RUNTIME for path in package.glob(pattern)):
        # With its bytecode, if it has any, so that it need not be compiled again.
        for file in (source, *source.parent.glob(f"__pycache__/{source.stem}.*.pyc")):
            copy = target / file.relative_to(package)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    # The real packages import much that a stand-in has no use for, so these are empty.
    for folder in (target, target / "rehearsal", target / "syntax"):
        (folder / "__init__.py").touch()
    compileall.compile_dir(target, quiet=2)
    for name in _LIBRARIES:
        source = Path(import_module(name).__path__[0])
        shutil.copytree(source, library / name, ignore=shutil.ignore_patterns("*.so"))


def _import_paths() -> list[str]:
    """Where this interpreter imports from, less the folder that it happened to start in."""
    package_root = str(Path(__file__).parents[3])
    started_in = {str(Path.cwd())} - {package_root}
    paths = [*(path for path in sys.path if path not in started_in), package_root]
    return list(
        dict.fromkeys(
            os.path.normpath(path) for path in paths if path.startswith("/") and path != "/"
        )
    )


def _make_environment(folder: Path) -> None:
    """Make `bin/python3` a virtual environment that has this interpreter's packages.

    So `python3 -m pip` finds its stand-in however it is reached, `sys.executable` included.
    """
    (folder / "pyvenv.cfg").write_text(f"home = {Path(_PYTHON).parent}\n")
    sites = [path for path in (*site.getsitepackages(), site.USER_SITE) if path in sys.path]
    lines = [
        f"import sys; sys.path.append({str(folder / 'library')!r}); "
        f"from {runtime.PACKAGE}.modules import divert; divert({str(folder / 'launchers')!r})",
        *(f"import site; site.addsitedir({os.path.normpath(path)!r})" for path in sites),
        *(path for path in os.environ.get("PYTHONPATH", "").split(":") if path.startswith("/")),
        str(Path(__file__).parents[3]),
    ]
    (folder / SITE_PACKAGES).mkdir(parents=True)
    (folder / SITE_PACKAGES / "execdocs.pth").write_text("\n".join(lines) + "\n")
