"""Find broken commands without running any.

  execdocs check docs                     the steps of a project that uses the extension
  execdocs check --no-conf README.md doc  any pages or notebooks; runs none of the tree's code

Exit status: 0 clean, 1 findings, 2 could not run, could not read a page, or could not ask.
"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from ..check.pages import Pages, load_project, load_tree
from ..check.report import FORMATS, level_of, without_controls
from ..check.silencing import unknown_rules
from ..check.static import Inspection, inspect_pages
from ..plan import Finding, InputError
from . import CLEAN, COULD_NOT_RUN, FINDINGS
from .reading import add_no_conf

_FIX_PASSES = 3  # One remedy may uncover another, as a no-break space after a backslash does.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="SRC", nargs="+", type=Path, help="a Sphinx project, folder or page")
    add_no_conf(parser)
    add(
        "--repo",
        metavar="URL=DIR",
        type=_checkout,
        action="append",
        help="look in the checkout DIR for the files that pages use after cloning URL",
    )
    add("--strict", action="store_true", help="with --no-conf, also report what an author may mean")
    add("--fix", action="store_true", help="mend the findings that have one sure remedy")
    add("--baseline", metavar="FILE", type=Path, help="report only findings that are not in FILE")
    add("--update-baseline", action="store_true", help="write today's findings to that file")
    add("--online", action="store_true", help="look up the images and models in the data")
    add("--shellcheck", action="store_true", help="add ShellCheck's findings")
    add("--ignore", metavar="RULE,...", type=_rules, action="extend", help="silence these rules")
    add("--format", choices=FORMATS, default="text", help="how to print the findings")
    add("--json", dest="format", action="store_const", const="json", help="short for --format=json")


def run(arguments: argparse.Namespace) -> int:
    if arguments.update_baseline and not arguments.baseline:
        raise InputError(Finding("--update-baseline", 0, "usage", "name the file with --baseline"))
    checked, notes = _inspect(arguments), []
    if arguments.fix:
        checked, mended = _fix(arguments, checked)
        notes.append(f"Fixed: {mended}.")
    findings = sorted({f for pages, each in checked for f in [*pages.findings, *each.findings]})
    if arguments.online:
        from ..check.online import look_up

        asked = (look_up(pages.images, pages.repositories) for pages, _ in checked)
        findings = sorted({*findings}.union(*asked))
    if arguments.baseline:
        from ..check.baseline import new_findings, write_baseline

        # A finding that keeps a page from being checked would hide all others on it.
        blockers = {f for pages, _ in checked for f in pages.blockers}.intersection(findings)
        excusable = [finding for finding in findings if finding not in blockers]
        if arguments.update_baseline:
            write_baseline(arguments.baseline, excusable)
        new = sorted([*blockers, *new_findings(arguments.baseline, excusable)])
        notes.append(f"In the baseline: {len(findings) - len(new)}.")
        findings = new
    sys.stdout.write(FORMATS[arguments.format](findings))
    sys.stdout.flush()
    errors = [*map(level_of, findings)].count("error")
    blocks = {
        (s.source, s.line) for pages, _ in checked for each in pages.scenarios for s in each.steps
    }
    print(f"Blocks checked: {len(blocks)}. Faults: {errors}.", *notes, file=sys.stderr)
    for line in _not_covered(checked):
        print(without_controls(line), file=sys.stderr)
    if not arguments.no_conf:
        _name_empty_paths(arguments.paths, checked)
    if errors:
        return FINDINGS
    return COULD_NOT_RUN if "warning" in map(level_of, findings) else CLEAN


_Checked = list[tuple[Pages, Inspection]]


def _inspect(arguments: argparse.Namespace) -> _Checked:
    if arguments.no_conf:
        loaded = [load_tree(arguments.paths, strict=arguments.strict)]
    else:
        loaded = [load_project(path) for path in arguments.paths]
    checked = []
    for pages in loaded:
        pages.checkouts += arguments.repo or ()
        ignore = {*pages.ignore, *(arguments.ignore or ())}
        checked.append((pages, inspect_pages(pages, ignore, arguments.shellcheck)))
    return checked


def _fix(arguments: argparse.Namespace, checked: _Checked) -> tuple[_Checked, int]:
    """Mend the files. Return the findings that are left, and how many were mended."""
    from ..check.fixing import apply_remedies

    total = 0
    for _ in range(_FIX_PASSES):
        remedies = {f: edits for _, each in checked for f, edits in each.remedies.items()}
        if not (mended := apply_remedies(remedies)):
            break
        total += len(mended)
        checked = _inspect(arguments)
    return checked, total


def _not_covered(checked: _Checked) -> list[str]:
    """A line for each kind of thing that a clean result does not vouch for."""
    blocks = {place: why for pages, _ in checked for place, why in pages.passed_over.items()}
    places = {place for _, each in checked for place in each.for_strict}
    clones = sorted({key for _, each in checked for key in each.unknown_clones})
    lines = [
        f"{title}: {counts.total()} ({', '.join(f'{n} {why}' for why, n in counts.most_common())})."
        for title, counts in [
            ("Blocks passed over", Counter(sorted(blocks.values()))),
            ("Left for --strict", Counter(sorted(rule for _, _, rule in places))),
        ]
        if counts
    ]
    if clones:
        more = f" and {len(clones) - 3} more" if len(clones) > 3 else ""
        lines.append(f"Paths not checked in {', '.join(clones[:3])}{more}: give --repo URL=DIR.")
    return lines


def _name_empty_paths(paths: list[Path], checked: _Checked) -> None:
    pairs = zip(paths, checked, strict=True)
    empty = [str(path) for path, (pages, _) in pairs if not (pages.scenarios or pages.findings)]
    if 0 < len(empty) < len(paths):
        print(f"Nothing checked in {', '.join(empty)}.", file=sys.stderr)
    if empty:
        print("Set execdocs_pages in conf.py, or use --no-conf.", file=sys.stderr)


def _checkout(text: str) -> tuple[str, str]:
    url, _, folder = text.partition("=")
    if not url or not folder:
        raise argparse.ArgumentTypeError(f"write URL=DIR, not `{text}`")
    path = Path(os.path.expanduser(folder))  # noqa: PTH111 (pathlib raises for an unknown user)
    if not path.is_dir():
        raise argparse.ArgumentTypeError(f"`{folder}` is not a folder")
    return url, str(path.resolve())


def _rules(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for finding in unknown_rules(names, "", 0):
        raise argparse.ArgumentTypeError(finding.message)
    return names
