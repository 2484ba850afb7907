"""An argument is missing, surplus or taken for something else: a stray word before an image,
`docker build` with no folder, `pip install requirements.txt`, `alpha=1.0` for pip, a commit for
`git clone --branch`, or no value for what the project's own program requires.
"""

import re

from ...syntax.grammar import Reading
from ...syntax.images import parse_image
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation
from ..scenario.operands import builds_an_image
from ..script import is_literal

EXAMPLE = "docker run --rm 2.4.0 example.org/acme/app:2.4.0"

_FOR_PIP = {
    r"[\w./-]*requirements[\w./-]*\.txt": "pip takes `{}` for a package; write `-r {}`",
    r"[\w.\[\],-]+(=|=>|=<)\d.*": "`{}` is no requirement; the operators are `==`, `>=` and `<=`",
    r"https://git(hub|lab)\.com/[\w.-]+/[\w.@-]+/?": "pip would get a web page; write `git+{}`",
    r"install|pip3": "pip takes `{}` for a package; delete it",
}


def check_command(call: Invocation) -> Findings:
    for finding in call.grammar_findings("missing-argument", "extra-argument"):
        if "local_rank" not in finding.message.replace("-", "_"):  # A launcher adds that.
            # With no words at all, the page may only be naming the program.
            yield finding._replace(sure=call.started != (len(call.command.words) - 1, "name"))
    reading, words = call.reading, call.command.words
    if not reading or not reading.understood or reading.sure_findings or reading.only_asks:
        return
    is_clone = call.command.name == "git" and reading.verbs == ("clone",)
    for found in reading.findings if is_clone or builds_an_image(call.command) else ():
        if found.kind == "extra-argument" and all(map(is_literal, words)):
            word, verb = shorten(words[found.index]), " ".join([call.command.name, *reading.verbs])
            yield call.finding(found.index, f"`{word}` is one argument more than `{verb}` takes")
    for given in reading.find("--branch") if is_clone else ():
        if len(given.value) == 40 and not given.value.strip("0123456789abcdef"):
            message = "`--branch` takes no commit; clone, then `git checkout` it"
            yield call.finding(given.index, message)
    if reading.verbs[-1:] == ("install",) and any(word.startswith("pip") for word in words[:3]):
        yield from _of_pip(call, reading)
    yield from _of_an_engine(call, reading)


def _of_an_engine(call: Invocation, reading: Reading) -> Findings:
    words = call.command.words
    builds = call.command.name == "docker" and builds_an_image(call.command) and call.is_whole
    if builds and reading.given and all(g.parameter.name.startswith("-") for g in reading.given):
        yield call.finding(len(words) - 1, "`docker build` needs a folder to build; add `.`")
    for given in call.images("run", "create"):
        stray, following = words[given.index], "".join(words[given.index + 1 : given.index + 2])
        is_version = stray == "latest" or stray.lstrip("v")[:1].isdigit()
        is_image = "/" in following and parse_image(following) and (":" in following or is_version)
        if is_image and ({*stray}.isdisjoint("/:") or not parse_image(stray)):
            stray, real = shorten(stray), shorten(following)
            message = f"`{stray}` is taken for the image, and `{real}` for its command"
            yield call.finding(given.index, message)


def _of_pip(call: Invocation, reading: Reading) -> Findings:
    for given in reading.find("package"):
        shown, before = shorten(given.value), shorten(call.command.words[given.index - 1])
        for pattern, message in _FOR_PIP.items():
            if re.fullmatch(pattern, given.value):
                yield call.finding(given.index, message.replace("{}", shown))
        if shown[:1] == "[" and shown[1:2].islower() and before.startswith("."):
            message = f"extras follow their project with no space; write `{before}{shown}`"
            yield call.finding(given.index, message)
