"""An argument is missing, surplus or taken for something else: a stray word before an image,
`docker build` with no folder, `pip install requirements.txt`, `alpha=1.0` for pip, a commit for
`git clone --branch`, or no value for what the project's own program requires.
"""

import re

from ...syntax.grammar import Reading
from ...syntax.images import parse_image
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.operands import builds_an_image
from ..script import is_literal

EXAMPLE = "docker run --rm 2.4.0 example.org/acme/app:2.4.0"

_FOR_PIP = {
    r"[\w./-]*requirements[\w./-]*\.txt": "pip takes `{0}` for a package; write `-r {0}`",
    r"[\w.\[\],-]+(=|=>|=<)\d.*": "`{0}` is no requirement; the operators are `==`, `>=` and `<=`",
    r"https://git(hub|lab)\.com/[\w.-]+/[\w.@-]+/?": "pip would get a web page; write `git+{0}`",
    r"\[[a-z][\w,-]*\]": "extras follow their project with no space; write `{1}{0}`",
}


def check_command(call: Invocation) -> Findings:
    reading, words = call.reading, call.command.words
    for finding in call.grammar_findings("missing-argument", "extra-argument"):
        if "local_rank" not in finding.message.replace("-", "_"):  # A launcher adds that.
            # With no words at all, the page may only be naming the program.
            yield finding._replace(sure=call.started != (len(words) - 1, "name"))
    if not reading or not reading.understood or reading.sure_findings or reading.only_asks:
        return
    is_clone, builds = reading.verbs == ("clone",), builds_an_image(call.command)
    for found in reading.findings if (is_clone or builds) and all(map(is_literal, words)) else ():
        if found.kind == "extra-argument":
            yield call.finding(found.index, f"`{words[found.index]}` is one argument too many")
    for given in reading.find("--branch") if is_clone else ():
        if len(given.value) == 40 and not given.value.strip("0123456789abcdef"):
            yield call.finding(given.index, "`--branch` takes no commit; `git checkout` it")
    yield from _of_pip(call, reading)
    yield from _of_an_engine(call, reading)


def _of_pip(call: Invocation, reading: Reading) -> Findings:
    is_pip = any(word.startswith("pip") for word in call.command.words[:3])
    for given in reading.find("package") if is_pip and "install" in reading.verbs else ():
        before = call.command.words[given.index - 1]
        for message in (text for form, text in _FOR_PIP.items() if re.fullmatch(form, given.value)):
            yield call.finding(given.index, message.format(given.value, before))


def _of_an_engine(call: Invocation, reading: Reading) -> Findings:
    words, builds = call.command.words, builds_an_image(call.command)
    only_options = reading.given and all(each.parameter.name[0] == "-" for each in reading.given)
    if builds and only_options and words[0] == "docker" and not call.may_have_more_words:
        yield call.finding(len(words) - 1, "`docker build` needs a folder to build; add `.`")
    for given in call.images("run", "create"):
        stray, following = [*words, ""][given.index : given.index + 2]
        if {*"/:"} <= {*following} and parse_image(following) and {*stray}.isdisjoint("/:"):
            message = f"`{stray}` is taken for the image, and `{following}` for its command"
            yield call.finding(given.index, message)
