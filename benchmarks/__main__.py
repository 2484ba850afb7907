"""Print each thing that someone waits for beside its peer, as one Markdown table."""

import argparse
import compileall
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tests.engine import IMAGE, Engine

from . import workloads
from .measure import BIN, Entrant, Score, race, time_once
from .workloads import GUIDE

PYTEST = [BIN / "pytest", "-q"]
RUN = [BIN / "execdocs", "run"]
LIVE = [*RUN, "docs", "--live"]
BUILD = [BIN / "sphinx-build", "-q"]
ROUNDS = 7
TEST_MINUTES = 9
Rows = Iterator[list[str]]


def show(*rows: list[str]) -> None:
    for cells in rows:
        print("|", " | ".join(cells), "|", flush=True)


def verdict(ratio: float, limit: float) -> str:
    return f"{limit:g}, {'met' if ratio <= limit else 'missed'}"


def row(work: str, ours: Score, peer: Score, limit: float, memory: bool = False) -> list[str]:
    ratios = [ours.seconds / peer.seconds]
    if memory:
        ratios.append(ours.megabytes / peer.megabytes)
    times = [f"{ours.seconds:.2f} s", f"{peer.name}: {peer.seconds:.2f} s"]
    return [work, *times, ", ".join(f"{r:.2f}" for r in ratios), verdict(max(ratios), limit)]


def from_cold(name: str, command: list[str | Path], folder: Path) -> Entrant:
    def forget() -> None:
        for leftover in (folder / "out", Path(os.environ["XDG_CACHE_HOME"])):
            shutil.rmtree(leftover, ignore_errors=True)

    return Entrant(name, command, folder, forget)


def runners(scratch: Path) -> Rows:
    """Pages whose every block is one `echo`."""
    prysk = "prysk", [BIN / "prysk", "--shell=bash", "prysk"]
    under_pytest = "pytest", [*PYTEST, "--execdocs", "--execdocs-live", "docs"]
    folder = workloads.echo_pages(scratch / "100x10", 100, 10)
    entrants = [Entrant(*each, folder) for each in (("run", LIVE), under_pytest, prysk)]
    run, plugin, peer = race(entrants, ROUNDS)
    yield row("`execdocs run --live`, 100 pages of 10 blocks", run, peer, 0.6)
    yield row("`pytest --execdocs`, the same", plugin, peer, 1.1)
    folder = workloads.echo_pages(scratch / "1x1000", 1, 1000)
    entrants = [Entrant(*each, folder) for each in (("run", LIVE), prysk)]
    yield row("`execdocs run --live`, 1 page of 1,000 blocks", *race(entrants, ROUNDS), 1)


def image(scratch: Path) -> Rows:
    """podman with a store of its own, which also answers to `docker`."""
    for name in ("engine", "run"):
        (scratch / name).mkdir()
    folder = workloads.one_true(scratch / "true")
    entrants = [
        Entrant("run", [*RUN, "docs", "--image", IMAGE], folder),
        Entrant("`docker run --rm`", ["docker", "run", "--rm", IMAGE, "true"], folder),
    ]
    with patch.dict(os.environ, Engine(scratch / "engine", scratch / "run").env):
        scores = race(entrants, ROUNDS)
    yield row("One `true` under `--image`", *scores, 2)


def site(scratch: Path) -> Rows:
    folder = workloads.site(scratch / "whole")
    rehearse = [*RUN, "docs", "-j", "auto"]

    def forget() -> None:
        shutil.rmtree(folder / "out", ignore_errors=True)

    entrants = [
        Entrant("cold HTML build", [*BUILD, "docs", "out"], folder, forget),
        Entrant("the whole rehearsal", rehearse, folder),
        Entrant("again", [*rehearse, "--changed", "--results", "results"], folder),
    ]
    build, whole, again = race(entrants, 1)
    yield row("Rehearse this site", whole, build, 2)
    yield row("Again, as `make` does, with nothing changed", again, whole, 0.05)


def writing(scratch: Path) -> Rows:
    folder = workloads.site(scratch / "site")
    page = folder / f"docs/{GUIDE}.rst"
    untouched = workloads.site(scratch / "untouched")

    def edit() -> None:
        page.write_text(page.read_text() + "\nOne more line.\n")

    one_scenario = [*RUN, page, "-k", "llama-2-7b standalone"]
    entrants = [
        Entrant("no-change build", [*BUILD, "docs", "out"], untouched),
        Entrant("list", [BIN / "execdocs", "list", "docs"], untouched),
        Entrant("rehearsal", one_scenario, folder, edit),
    ]
    build, listing, rehearsal = race(entrants, 3)
    yield row("`execdocs list docs`", listing, build, 0.1)
    yield row("Edit, rehearse one scenario", rehearsal, build, 1.2)


def building(scratch: Path) -> Rows:
    folders = {
        "execdocs": workloads.guide(scratch / "guide", 25),
        "datatemplates": workloads.guide_by_datatemplates(scratch / "templated", 25),
    }
    build = partial(from_cold, command=[*BUILD, "docs", "out"])
    scores = race([build(name, folder=folder) for name, folder in folders.items()], ROUNDS)
    yield row("Build a guide with 25 models", *scores, 1)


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
        yield row(f"{entrants[0].name}, cold", *race(entrants, 1), 12, memory=True)


def tests(scratch: Path) -> Rows:
    """In a new clone, with the tools that `.ci/run` has installed. A missing tool is an error."""
    project, clone = workloads.DOCS.parent, scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", project, clone], check=True)
    (clone / ".tools").symlink_to(project / ".tools")
    time_once(Entrant("make venv", ["make", "venv"], clone))
    minutes = time_once(Entrant("make test", ["env", "CI=true", "make", "test"], clone))[0] / 60
    outcome = "met" if minutes <= TEST_MINUTES else "missed"
    yield ["`make test`", f"{minutes:.1f} min", "", "", f"{TEST_MINUTES} min, {outcome}"]


def main() -> None:
    every = runners, site, writing, building, scaling, image, tests
    groups = {each.__name__: each for each in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=groups)
    only = parser.parse_args().only
    # Each runner starts as it would after `pip install`: compiled.
    compileall.compile_dir(workloads.DOCS.parent / "sphinxext", quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        show(["Work", "execdocs", "Peer", "Ratio", "Target"], ["---"] * 5)
        for group in [groups[only]] if only else groups.values():
            for cells in group(Path(scratch)):
                show(cells)


main()
