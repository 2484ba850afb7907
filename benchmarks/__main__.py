"""Print each speed target beside its peer, as a Markdown table."""

import argparse
import compileall
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import workloads
from .measure import BIN, Entrant, Score, race
from .workloads import GUIDE

PYTEST = [BIN / "pytest", "-q"]
REHEARSE = [*PYTEST, "-p", "execdocs", "--execdocs"]
LIVE = [*REHEARSE, "docs", "--execdocs-live"]
BUILD = [BIN / "sphinx-build", "-q"]
ROUNDS = 7
Rows = Iterator[list[str]]


def row(
    work: str, ours: Score, peer: Score, limit: float | None = None, memory: bool = False
) -> list[str]:
    ratios = [ours.seconds / peer.seconds, *([ours.megabytes / peer.megabytes] if memory else [])]
    verdict = "" if limit is None else f"{limit:g}, {'met' if max(ratios) <= limit else 'missed'}"
    figures = [f"{score.seconds:.2f} s, {score.megabytes:.0f} MB" for score in (ours, peer)]
    return [work, figures[0], peer.name, figures[1], ", ".join(f"{r:.2f}" for r in ratios), verdict]


def from_cold(name: str, command: list[str | Path], folder: Path) -> Entrant:
    def forget() -> None:
        for leftover in (folder / "out", Path(os.environ["XDG_CACHE_HOME"])):
            shutil.rmtree(leftover, ignore_errors=True)

    return Entrant(name, command, folder, forget)


def runners(scratch: Path) -> Rows:
    for pages, blocks, limits in ((100, 10, (1.5, None)), (1, 1000, (2.5, 0.25))):
        folder = workloads.echo_pages(scratch / f"{pages}x{blocks}", pages, blocks)
        work = f"{pages} x {blocks:,} blocks"
        entrants = [
            Entrant("execdocs", LIVE, folder),
            Entrant("prysk", [BIN / "prysk", "--shell=bash", "prysk"], folder),
            Entrant("Sybil, `bash -c`", [*PYTEST, "-p", "no:doctest", "plain"], folder),
            Entrant(
                "byexample", [BIN / "byexample", "-l", "shell", *folder.glob("byexample/*")], folder
            ),
            Entrant(
                "bash alone", ["bash", "-c", "for page in bash/*; do bash $page; done"], folder
            ),
        ]
        ours, *peers = race(entrants, ROUNDS)
        for peer, limit in zip(peers, (*limits, None, None), strict=True):
            yield row(work, ours, peer, limit)
        entrants = [
            from_cold("execdocs", LIVE, folder),
            from_cold("`dummy` build", [*BUILD, "-b", "dummy", "docs", "out"], folder),
            from_cold("The same, no extension", [*BUILD, "-b", "dummy", "plain", "out"], folder),
        ]
        ours, dummy, plain = race(entrants, ROUNDS)
        yield row(f"{work}, cold", ours, dummy, 2)
        yield row(f"{work}, cold", ours, plain)


def writing(scratch: Path) -> Rows:
    folder = workloads.site(scratch / "site")
    page = folder / f"docs/{GUIDE}.rst"
    untouched = workloads.site(scratch / "untouched")

    def edit() -> None:
        page.write_text(page.read_text() + "\nOne more line.\n")

    one_scenario = [*REHEARSE, page, "-k", "llama-2-7b and standalone"]
    entrants = [
        Entrant("no-change build", [*BUILD, "docs", "out"], untouched),
        Entrant("list", [BIN / "execdocs", "list", "docs"], untouched),
        Entrant("rehearsal", one_scenario, folder, edit),
    ]
    build, listing, rehearsal = race(entrants, ROUNDS)
    yield row("`execdocs list docs`", listing, build, 0.1)
    yield row("Edit, rehearse one scenario", rehearsal, build, 1.2)


def building(scratch: Path) -> Rows:
    folders = {
        "execdocs": workloads.guide(scratch / "guide", 25),
        "datatemplates": workloads.guide_by_datatemplates(scratch / "templated", 25),
    }
    build = partial(from_cold, command=[*BUILD, "docs", "out"])
    scores = race([build(name, folder=folder) for name, folder in folders.items()], ROUNDS)
    yield row("Guide with 25 models", *scores, 1)
    ours, theirs = (
        (folder / f"out/{GUIDE}.html").stat().st_size / 1000 for folder in folders.values()
    )
    verdict = f"100 KB, {'met' if ours < 100 else 'missed'}"
    yield [
        "Its HTML",
        f"{ours:.0f} KB",
        "datatemplates",
        f"{theirs:.0f} KB",
        f"{ours / theirs:.2f}",
        verdict,
    ]


def scaling(scratch: Path) -> Rows:
    for what, command, make, size in (
        ("pages", LIVE, partial(workloads.echo_pages, blocks=10), 100),
        ("steps", LIVE, lambda folder, blocks: workloads.echo_pages(folder, 1, blocks), 1000),
        ("models", [*BUILD, "docs", "out"], workloads.guide, 25),
    ):
        sizes = (10 * size, size)
        entrants = [
            from_cold(f"{n:,} {what}", command, make(scratch / f"{n}-{what}", n)) for n in sizes
        ]
        yield row(f"{entrants[0].name}, cold", *race(entrants, 3), 12, memory=True)


def main() -> None:
    groups = {group.__name__: group for group in (runners, writing, building, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=groups)
    only = parser.parse_args().only
    # Each runner starts as it would after `pip install`: compiled, and with no other plugin.
    compileall.compile_dir(workloads.DOCS.parent / "sphinxext", quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    print("| Work | execdocs | Peer | Peer's figures | Ratio | Target |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        for group in [groups[only]] if only else groups.values():
            for cells in group(Path(scratch)):
                print("|", " | ".join(cells), "|", flush=True)


main()
