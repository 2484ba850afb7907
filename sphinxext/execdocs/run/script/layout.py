"""The parts of a script in the order they are read: a summary, the steps, files, helpers."""

import base64
import math
import os
import re
import shlex
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path, PurePath
from textwrap import wrap

from ...plan import Scenario
from ...plan.wording import counted, phrases
from ...syntax.paths import glob_word
from ..shell.helpers import Helpers
from ..shell.prepare import here_document
from ..workspace import scenario_files
from .writer import Writer, comment, rule, section_of

_PACKAGE = Path(__file__).parents[2]
# The runner's judge, each module after those that it imports. They keep to Python 3.6.
_JUDGE = """
    plan/figures.py results/numerals.py results/tables.py results/figures.py results/verdicts.py
    run/script/judge_main.py
""".split()
_LARGEST_FILE = 1024**2  # that a script brings with it
_LOADER = """\
# Commands whose names start with doc_ are this script's checks. They are defined after the
# steps, so these lines read that part first.
# shellcheck disable=SC1090,SC1091,SC2015,SC2016,SC2030,SC2031,SC2034,SC2046,SC2089,SC2090
# shellcheck disable=SC2119,SC2120,SC2154,SC2164,SC2218,SC2251,SC2262,SC2263,SC2317,SC2319
# shellcheck disable=SC2320,SC2329
{{
    doc_text=${{BASH_EXECUTION_STRING:-$(cat "${{BASH_SOURCE[0]:--}}")}}
    eval "$(sed '1,/^{divider}$/d' <<<"$doc_text")"
    : "${{doc_loaded:?this script is cut short, so download it again}}"
}}
"""
_LAST_LINES = """\
doc_loaded=1
# From a pipe, the lines at the top have used up bash's input, so a new bash runs the steps.
[[ -f ${{BASH_SOURCE[0]-}} || -n ${{BASH_EXECUTION_STRING-}} ]] || exec bash -c \\
    'doc_text=$(cat <&9); eval "$(sed "1,/^{divider}$/d" <<<"$doc_text")"; eval "$doc_text"' \\
    9<<<"$doc_text"
"""


def script_for(scenario: Scenario, root: Path = Path()) -> str:
    """The text of the script. `root` is the project's folder, which holds the offered files."""
    steps, clean_ups = Writer(scenario).write()
    start, files = "".join(_start(scenario)), "".join(_offered_files(scenario, root))
    if files:
        start += "save_the_pages_files # their text follows the steps\n"
        files = f"{rule('Files that the page offers')}save_the_pages_files() {{\n{files}}}\n\n"
    helpers = Helpers("script").needed_by(start + steps + clean_ups + files)
    if "doc_follow" in helpers:  # an inner shell gets the helpers' variables as they start out
        fresh = re.findall(r"(?m)^doc_\w+=.*' ?'$", helpers)
        helpers += f"doc_fresh={shlex.quote(' '.join(fresh))}\n\n"
    if "doc_judge_program" in helpers:
        helpers += _judge_program()
    divider = "# The steps end here."
    while divider in steps:
        divider += "-"
    top = "#!/usr/bin/env bash\n" + comment("\n".join(_summary(scenario))) + "\n\n"
    return (
        f"{top}{_LOADER.format(divider=divider)}{start}{steps}exit 0\n{divider}\n\n"
        f"{clean_ups}{files}{rule('Helpers')}{helpers}{_LAST_LINES.format(divider=divider)}"
    )


def _summary(scenario: Scenario) -> Iterator[str]:
    steps = [step for step in scenario.steps if not step.skip]
    yield from (title for step in steps[:1] for title in step.headings[:1])
    yield f"The commands of {scenario.id}, as one script.\n"
    sections = [name for name, _ in groupby(map(section_of, steps)) if name]
    if sections:
        yield "What it does, under the page's headings:"
        yield from (f"  - {name}" for name in sections)
    if left := len(scenario.steps) - len(steps):
        yield f"It leaves {counted(left, 'step')} to you: look below for `Not run`."
    needs = ["bash", *phrases(scenario.needs), *(image.tag for image in scenario.images)]
    if any("sudo " in step.code for step in steps):
        needs.append("sudo")
    if any(step.metrics for step in steps):
        needs.append("python3")
    limits = [step.timeout * (step.retries + 1) for step in steps] or [0]
    paragraphs = (
        f"What it needs: {', '.join(dict.fromkeys(needs))}.",
        f"How long: the page allows up to {_time(max(limits))} for the slowest step, and "
        f"{_time(sum(limits))} for all. Most runs are far shorter, and the script sets no limit.",
        "How to run it: with bash, in an empty folder. It stops at an error that the steps do not "
        "handle themselves, and exits with status 0 only if all is well. Ctrl-C stops it and the "
        "containers it started.",
    )
    for text in paragraphs:
        yield from wrap(text, 96, subsequent_indent="  ", break_on_hyphens=False)


def _time(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    return f"{minutes} min" if minutes < 120 else f"{math.ceil(minutes / 60)} hours"


def _start(scenario: Scenario) -> Iterator[str]:
    """What has to be checked or noted before the first step."""
    yield "doc_begin\n"
    code = "\n".join(step.code for step in scenario.steps)
    for name in scenario.needs.env:
        if not re.search(rf"\bread\b.*\b{name}\b", code):
            yield f': "${{{name}:?set it before you run this script}}"\n'
    saved = [glob_word(step.file) for step in scenario.steps if step.file and not step.skip]
    if saved or scenario_files(scenario):
        yield " ".join(["doc_protect", *dict.fromkeys(saved)]) + "\n"


def _offered_files(scenario: Scenario, root: Path) -> Iterator[str]:
    """Code that saves each file, byte for byte."""
    for path in scenario_files(scenario):
        name = shlex.quote(PurePath(path).name)
        with (root / path).open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        text = data.decode(errors="ignore")
        if len(data) > _LARGEST_FILE:
            yield f"[[ -e {name} ]] || {{ doc_why='save '{name}' from the page here'; false; }}\n"
            continue
        if text.encode() == data and text.endswith("\n") and not {*"\0\1\r\x7f"} & {*text}:
            yield f"doc_save {name} {here_document('FILE', text[:-1])}\n"
        else:
            encoded = here_document("FILE", base64.encodebytes(data).decode().strip())
            yield f"doc_save {name} < <(base64 -d {encoded}\n)\n"
        if os.access(root / path, os.X_OK):
            yield f"chmod +x ./{name}\n"


@cache
def _judge_program() -> str:
    """A bash function that prints the judge's modules as one program, less their mutual imports."""
    modules = "\n\n".join((_PACKAGE / name).read_text(encoding="utf-8") for name in _JUDGE)
    program = re.sub(r"(?m)^from \.\S* import (\([^)]*\)|.*)\n", "", modules).rstrip()
    return (
        "# The judge of figures that the page's own tests use. It only reads the reports.\n"
        f"doc_judge_program() {{\ncommand -p cat {here_document('PYTHON', program)}\n}}\n\n"
    )
