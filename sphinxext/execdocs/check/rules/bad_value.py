"""A value has a form that the tool refuses, or is not one of its choices. That covers the names of
images, and the project's own extras and dependency groups. `--strict` adds a typo for the tag
`latest`, and an extra of `.` on a page that does not say where that is.
"""

import posixpath
import re
from pathlib import Path

from packaging.utils import canonicalize_name

from ...plan.findings import did_you_mean
from ...syntax.grammar import Reading
from ...syntax.images import parse_image
from ...typos import typo_of
from ..checkout.packages import BuildFiles, build_files
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation, is_the_readers
from ..script import is_literal

EXAMPLE = "docker build -t acme/App:1 ."


def check_command(call: Invocation) -> Findings:
    yield from call.grammar_findings("bad-value")
    if call.reading and call.reading.understood and not call.reading.sure_findings:
        yield from _images(call)
        yield from _of_packages(call, call.reading)
        yield from _of_options(call, call.reading)


def _images(call: Invocation) -> Findings:
    for given in call.images("run", "create", "pull", "push", "build"):
        name, image = given.value, parse_image(given.value)
        if image and image.tag.isalpha() and typo_of(image.tag, ["latest"]):
            message = f"`{shorten(name)}` looks like a typo for the tag `latest`"
            yield call.finding(given.index, message, sure=False)
        # A part in capitals is one for the reader to fill in.
        elif not image and re.fullmatch(r"(?!.*[A-Z]{3})[\w.-]+/[\w./:-]+", name):
            reason = "it must be in lower case" if parse_image(name.lower()) else "check its form"
            yield call.finding(given.index, f"`{shorten(name)}` is not an image's name; {reason}")


def _of_packages(call: Invocation, reading: Reading) -> Findings:
    """`pip install .[dev]`, or `acme[dev]` with no version, where the checkout builds `acme`."""
    for given in reading.find("package", "--editable"):
        name, _, extras = given.value.removesuffix("]").partition("[")
        if extras and given.value.endswith("]"):
            builds = [
                b
                for each in call.packages
                for b in each.builds
                if b.name == canonicalize_name(name)
            ]
            yield from _unknown(
                call, given.index, "extra", extras, builds or _builds_at(call, name)
            )


def _of_options(call: Invocation, reading: Reading) -> Findings:
    """`uv sync --extra dev`, or `pip install --group dev`."""
    elsewhere = reading.has("--package", "--project", "--directory", "--all-packages", "--script")
    is_installer = call.command.name in {"uv", "pip", "pip3"}
    if (
        is_installer
        and reading.verbs in {("sync",), ("run",), ("export",), ("install",)}
        and not elsewhere
    ):
        for given in reading.find("--extra", "--group", "--only-group"):
            kind = "extra" if "--extra" in given.parameter.names else "dependency group"
            yield from _unknown(call, given.index, kind, given.value, _builds_at(call, "."))


def _builds_at(call: Invocation, path: str) -> list[BuildFiles]:
    """The projects that the path may name, from each folder in which the command may run."""
    spots = ((t, posixpath.normpath(posixpath.join(folder, path))) for t, folder in call.folders)
    builds = (build_files(tree, "" if folder == "." else folder) for tree, folder in spots)
    return [each for each in builds if each.exist] if path.startswith(".") or "/" in path else []


def _unknown(
    call: Invocation, word: int, kind: str, names: str, builds: list[BuildFiles]
) -> Findings:
    if not builds or (kind == "extra" and any(each.extras is None for each in builds)):
        return
    extras = {name for each in builds for name in each.extras or ()}
    groups = {name for each in builds for name in each.groups}
    known, other, flag = (
        (extras, groups, "--group") if kind == "extra" else (groups, extras, "--extra")
    )
    # Unless the page clones the project, enters it or stands in its folder, it may mean another.
    page_folder = Path(call.step.source).parent
    is_beside = any(
        page_folder == tree.folder / each.folder for tree, _ in call.folders for each in builds
    )
    is_named = any(
        each.name and each.name in canonicalize_name(call.command.words[word]) for each in builds
    )
    is_ours = is_beside or is_named or call.has_cloned or call.knows_folder
    for name in map(str.strip, names.split(",")):
        if name and is_literal(name) and ":" not in name and canonicalize_name(name) not in known:
            hint = (
                f"; write `{flag} {name}`" if name in other else did_you_mean(name, sorted(known))
            )
            message = f"the project has no {kind} called `{shorten(name)}`{hint}"
            sure = name in other or (is_ours and not is_the_readers(name))
            yield call.finding(word, message, sure=sure)
