"""Check the spelling of the text that readers see, data values included and code excluded.

Words that the dictionary lacks go in the nearest .wordlist.txt at or above SRC, one to a line.
"""

import argparse
from pathlib import Path

from ..check.spelling.dictionary import Dictionary, find_word_list
from ..check.spelling.prose import check_spelling
from ..extract import load_plan
from ..plan import Finding, InputError
from . import CLEAN, FINDINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", type=Path, help="a Sphinx project, folder or page")


def run(arguments: argparse.Namespace) -> int:
    plan = load_plan(arguments.source)
    # Pages outside SRC are left out. Data files and includes have no page of their own, and stay.
    source = arguments.source.resolve()
    others = {file for _, file in plan.pages if not Path(file).resolve().is_relative_to(source)}
    prose = [passage for passage in plan.prose if passage.source not in others]
    read = {*(file for _, file in plan.pages), *(passage.source for passage in prose)}
    if not any(Path(file).resolve().is_relative_to(source) for file in read):
        message = "the project shows its readers no text from here, so nothing was checked"
        raise InputError(Finding(str(source), 0, "no-pages", message))
    findings = check_spelling(prose, Dictionary(find_word_list(source)))
    for finding in findings:
        print(finding)
    return FINDINGS if findings else CLEAN
