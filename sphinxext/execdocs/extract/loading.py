"""The plan of a project: from the cache if that is fresh, else from Sphinx in a child process.

A child, because Sphinx and a project's conf.py change logging, docutils and sys.modules for good.
"""

import fcntl
import pickle
import sys
from pathlib import Path

from ..plan import Finding, InputError, Plan, Scenario
from . import cache

# With the working folder on its path, the child could import a stranger's `yaml.py`.
_CHILD = f"""
import sys
sys.path[:] = filter(None, sys.path)
from {__package__}.reader import main
main()
"""


def load_plan(path: Path, *, keep_going: bool = False, every_page: bool = False) -> Plan:
    """The plan of the project that holds the path.

    Raises InputError with the findings of the pages under the path, unless the caller will
    `keep_going` and report `findings_under` itself. With `every_page`, conf.py need not name the
    extension or the pages.
    """
    plan = _plan(_project_root(path), every_page)
    if not keep_going and (findings := findings_under(plan, path)):
        raise InputError(*findings)
    return plan


def scenarios_under(plan: Plan, path: Path) -> list[Scenario]:
    """The scenarios of one page, or of the pages in a folder. A page with a finding has none."""
    pages = _pages_under(plan, path)
    return [scenario for scenario in plan.scenarios if scenario.page in pages]


def held_back_under(plan: Plan, path: Path) -> list[Scenario]:
    """The scenarios there that a finding on their page keeps from running."""
    pages = _pages_under(plan, path)
    return [scenario for scenario in plan.held_back if scenario.page in pages]


def findings_under(plan: Plan, path: Path) -> list[Finding]:
    """The findings of one page, or of the pages in a folder."""
    pages = _pages_under(plan, path) if plan.findings else set()
    return sorted({finding for page, finding in plan.findings if page in pages})


def _pages_under(plan: Plan, path: Path) -> set[str]:
    wanted = {path.resolve(), path.parent.resolve() / path.name}
    if Path(plan.root) in wanted:
        return {name for name, _ in plan.pages}
    return {name for name, source in plan.pages if any(map(Path(source).is_relative_to, wanted))}


def _plan(root: Path, every_page: bool) -> Plan:
    file = cache.folder_for(root, every_page) / "plan"
    if plan := _fresh_plan(file):
        return plan
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file.with_name("lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another process may be reading the project.
            return _fresh_plan(file) or _read(root, file, every_page)
    except (OSError, InputError) as error:
        if isinstance(error, InputError) and error.findings[0].rule == "conf":
            raise
    # The cache may be the cause, as on a full disk, so read the project without it.
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="execdocs-") as folder:
        return _read(root, Path(folder, "plan"), every_page)


def _fresh_plan(file: Path) -> Plan | None:
    inputs, plan = cache.load(file)
    return None if not plan or any(map(cache.has_changed, inputs.values())) else pickle.loads(plan)


def _project_root(path: Path) -> Path:
    if not path.exists():
        raise InputError(Finding(str(path), 0, "no-project", "there is no such file or folder"))
    start = (path if path.is_dir() else path.parent).resolve()
    for folder in (start, *start.parents):
        if (folder / "conf.py").is_file():
            return folder
    message = (
        "there is no conf.py at or above this path; name the folder of a Sphinx project, "
        "or use --no-conf with `execdocs check`, `run` or `survey` for plain Markdown and reST"
    )
    raise InputError(Finding(str(path), 0, "no-project", message))


def _read(root: Path, file: Path, every_page: bool) -> Plan:
    """Have a child process read the project and save the outcome in the file."""
    import subprocess  # A warm run has no use for it.

    pages = "every-page" if every_page else "its-own-pages"
    command = [sys.executable, "-c", _CHILD, str(root), str(file), pages]
    child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if child.returncode or not (saved := cache.load(file)[1]):
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        message = f"Sphinx ended with status {child.returncode} while reading the project"
        raise InputError(Finding(f"{root}/conf.py", 0, "sphinx", f"{message}. {last_words}"))
    outcome: Plan | InputError = pickle.loads(saved)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
