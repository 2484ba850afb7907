"""The plan of a project: from the cache if that is fresh, else from Sphinx in a child process.

A child, because Sphinx and a project's conf.py change logging, docutils and sys.modules for good.
"""

import pickle
import sys
from pathlib import Path
from typing import NamedTuple

from ..plan import Finding, InputError, Plan, Scenario
from ..plan.cache import Cache, Entry, Stamps

# With the working folder on its path, the child could import a stranger's `yaml.py`.
_CHILD = f"""
import sys
sys.path[:] = filter(None, sys.path)
from {__package__}.reader import main
main()
"""


class Request(NamedTuple):
    """The question to the child."""

    previous: dict[str, Stamps] | None  # the inputs of the last reading
    every_page: bool


class Reply(NamedTuple):
    """The child's answer."""

    entry: Entry | None  # None if Sphinx stopped
    findings: list[Finding]
    may_be_the_cache: bool = False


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
    """Those of one page, or of the pages in a folder. A page with a finding has none."""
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
    cache = Cache(root, every_page)
    if (entry := cache.load()) and (plan := entry.plan_if_fresh()):
        return plan
    with cache.locked() as usable:
        if (entry := cache.load()) and (plan := entry.plan_if_fresh()):
            return plan
        reply = Reply(None, [], may_be_the_cache=True)
        if usable:
            cache.discard()  # A child that is cut short leaves Sphinx's files unlike the stamps.
            reply = _read(root, cache.folder, Request(entry.inputs if entry else None, every_page))
            if reply.entry:
                cache.save(reply.entry)
    if reply.may_be_the_cache:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="execdocs-") as folder:
            reply = _read(root, Path(folder), Request(None, every_page))
    if not reply.entry:
        raise InputError(*reply.findings)
    fresh: Plan = pickle.loads(reply.entry.pickled_plan)
    return fresh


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


def _read(root: Path, folder: Path, request: Request) -> Reply:
    import subprocess  # A warm run has no use for it.

    child = subprocess.run(
        [sys.executable, "-c", _CHILD, root, folder],
        input=pickle.dumps(request),
        capture_output=True,
    )
    if child.returncode or not child.stdout:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        message = f"Sphinx ended with status {child.returncode} while reading the project"
        finding = Finding(str(root / "conf.py"), 0, "sphinx", f"{message}. {last_words}".strip())
        return Reply(None, [finding])
    reply: Reply = pickle.loads(child.stdout)
    return reply
