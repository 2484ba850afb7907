"""What every scenario shares, read-only: the closed PATH, Python, and the compiled stand-ins."""

import os
import py_compile
import shutil
import site
import sys
from pathlib import Path
from typing import Any

from . import runtime
from .runtime.files import write_files
from .runtime.world import SITE_PACKAGES, save
from .sandbox import lent_paths, system_links

UTILITIES = """
    [ awk base32 base64 basename bash bc bunzip2 bzip2 cat chgrp chmod chown cksum cmp column comm
    cp csplit cut date dd df diff dirname du echo egrep env expand expr false fgrep file find flock
    fmt fold free getconf getopt grep groups gunzip gzip head hexdump hostname id install join jq
    kill less ln ls md5sum mkdir mkfifo mktemp more mv nice nl nohup nproc numfmt od paste patch
    pgrep printenv printf ps pwd readlink realpath rev rm rmdir sed seq setsid sh sha1sum sha256sum
    sha512sum shuf sleep sort split stat stdbuf sync tac tail tar tee test timeout touch tr true
    truncate tty uname unexpand uniq unlink unxz unzip wc which whoami xargs xxd xz yes zcat zip
""".split()
# These pick processes by name, so they need a sandbox's own list of processes.
BY_NAME = ["pkill", "killall"]
_PYTHON: str = getattr(sys, "_base_executable", sys.executable)


def build_toolbox(folder: Path, standins: dict[str, Any], *, sandboxed: bool) -> dict[str, Any]:
    """Fill the folder, and return the part of a stand-in's set-up that tells where things are."""
    programs = _find_programs(UTILITIES + (BY_NAME if sandboxed else []))
    setup: dict[str, Any] = {
        "python": _PYTHON,
        "library": str(folder / "library"),
        "standins": str(folder / "standins"),
        "tools": str(folder / "bin"),
        "path": f"{folder}/launchers:{folder}/bin",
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
    _compile_runtime(folder / "library" / runtime.NAME)
    _make_environment(folder)
    interpreter = [sys.base_prefix, sys.base_exec_prefix, _PYTHON]
    setup["lent"] = lent_paths([str(folder), *interpreter, *programs.values()])
    setup["packages"] = sorted({*lent_paths([*setup["own"], *interpreter])} - {*setup["lent"]})
    return setup


def _find_programs(names: list[str]) -> dict[str, str]:
    """The system's own come first: a version manager's wrappers would not work on a closed PATH."""
    path = os.pathsep.join(["/usr/bin", "/bin", *os.get_exec_path()])
    return {name: found for name in names if (found := shutil.which(name, path=path))}


def _compile_runtime(target: Path) -> None:
    for source in Path(runtime.__file__).parent.glob("*.py"):
        py_compile.compile(str(source), str(target / f"{source.stem}.pyc"), doraise=True)


def _import_paths() -> list[str]:
    """Where this interpreter imports from, less the folder that it happened to start in."""
    package_root = str(Path(__file__).parents[3])
    started_in = {str(Path.cwd())} - {package_root}
    paths = [*(path for path in sys.path if path not in started_in), package_root]
    return list(dict.fromkeys(path for path in paths if path.startswith("/") and path != "/"))


def _make_environment(folder: Path) -> None:
    """Make `bin/python3` a virtual environment that has this interpreter's packages.

    So `python3 -m pip` finds its stand-in however it is reached, `sys.executable` included.
    """
    (folder / "pyvenv.cfg").write_text(f"home = {Path(_PYTHON).parent}\n")
    sites = [path for path in (*site.getsitepackages(), site.USER_SITE) if path in sys.path]
    lines = [
        f"import sys; sys.path.append({str(folder / 'library')!r}); "
        f"from {runtime.NAME}.modules import divert; divert({str(folder / 'launchers')!r})",
        *(f"import site; site.addsitedir({path!r})" for path in sites),
        *(path for path in os.environ.get("PYTHONPATH", "").split(":") if path.startswith("/")),
        str(Path(__file__).parents[3]),
    ]
    (folder / SITE_PACKAGES).mkdir(parents=True)
    (folder / SITE_PACKAGES / "execdocs.pth").write_text("\n".join(lines) + "\n")
