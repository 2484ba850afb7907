"""A value has a form that the tool refuses, or is not one of its choices. That covers the names of
images, and the project's own extras and dependency groups. `--strict` adds a typo for the tag
`latest`, and an extra of `.` on a page that does not say where that is.
"""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from ...plan.findings import did_you_mean
from ...syntax.images import parse_image
from ...typos import typo_of
from ..checkout.project import project_in
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..script import is_literal, is_the_readers

EXAMPLE = "docker build -t acme/App:1 ."


def check_command(call: Invocation) -> Findings:
    yield from call.grammar_findings("bad-value")
    if not (reading := call.reading) or not reading.understood or reading.sure_findings:
        return
    for given in call.images("run", "create", "pull", "push", "build"):
        name, image = given.value, parse_image(given.value)
        if image and image.tag.isalpha() and typo_of(image.tag, ["latest"]):
            yield call.finding(given.index, f"`{name}` looks like a typo for `latest`", sure=False)
        # A part in capitals is one for the reader to fill in.
        elif not image and re.fullmatch(r"(?!.*[A-Z]{3})[\w.-]+/[\w./:-]+", name):
            yield call.finding(given.index, f"`{name}` is not an image's name in lower case")
    for given in reading.find("package", "--editable"):
        name, _, extras = given.value.partition("[")
        if extras.endswith("]"):
            yield from _unknown(call, given.index, name, "extra", extras[:-1])
    elsewhere = reading.has("--package", "--project", "--directory", "--all-packages", "--script")
    if reading.verbs in {("sync",), ("run",), ("export",), ("install",)} and not elsewhere:
        for given in reading.find("--extra", "--group", "--only-group"):
            kind = "extra" if "--extra" in given.parameter.names else "group"
            yield from _unknown(call, given.index, ".", kind, given.value)


def _unknown(call: Invocation, word: int, project: str, kind: str, names: str) -> Findings:
    """The extras or groups that a project lacks. That is `.`, or a name that a checkout builds."""
    named = {e for modules in call.installed for e in modules.projects if e.name == project.lower()}
    folders = [tree.folder / folder for tree, folder in call.folders if project_in(tree, folder)]
    here = (project_in(*spot) for spot in call.folders if project == ".")
    projects = named | {*filter(None, here)}
    if not projects or (kind == "extra" and any(each.extras is None for each in projects)):
        return
    extras = {name for each in projects for name in each.extras or ()}
    groups = {name for each in projects for name in each.groups}
    known, other, flag = (extras, groups, "group") if kind == "extra" else (groups, extras, "extra")
    # Unless the page names the project, clones it or stands in its folder, it may mean another.
    is_ours = bool(named) or call.has_cloned or Path(call.step.source).parent in folders
    for name in filter(is_literal, names.replace(",", " ").split()):
        if ":" not in name and canonicalize_name(name) not in known:
            hint = (
                f"; write `--{flag} {name}`" if name in other else did_you_mean(name, sorted(known))
            )
            sure = name in other or ((is_ours or call.knows_folder) and not is_the_readers(name))
            yield call.finding(word, f"the project has no {kind} called `{name}`{hint}", sure=sure)
