"""Read a block once, and apply the rules that need only its text.

Each such rule repairs what it finds. The next one sees the code that the writer meant, so one
mistake makes one finding.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from ..plan import Language
from ..plan.languages import has_prompts, is_python, is_shell
from ..syntax.console import parse_console
from ..syntax.programs import guess_language, is_program
from .block import Block, PythonCode
from .findings import BlockFinding
from .rules import apply_hook, rules_with
from .script import Script

# The start of a command: an assignment, a variable, a test, or a program's name or path.
_COMMAND = re.compile(
    r"[\s({!|&]*(?:[#})]|\w+\+?=|\"?\$[{(\w]|\[\[? |$"
    r"|(?!(?:import|from|def|class) )[a-z./~][\w./~+${}-]*(?<!/)(?:\s+(?![\s=:(])|\s*$|;|\(\)))"
)


@cache  # The variants of a page share most of their blocks.
def read_block(code: str, language: Language) -> Block:
    """The block, with the findings in its text."""
    block = Block(code, language)
    block.findings += apply_hook("check_block", block)
    repairs = [repair for finding in block.findings for repair in finding.repairs]
    if is_shell(language):
        whole = block.whole.repaired(repairs)
        for script in _exchanges(whole.code) if has_prompts(language) or repairs else [whole]:
            block.scripts.append(_check_text(script, block.findings))
    elif is_python(language):
        is_session = has_prompts(language) or block.findings
        block.python += _examples(code) if is_session else [PythonCode(code)]
        for python in block.python:
            block.findings += apply_hook("check_python", python)
    return block


def _exchanges(text: str) -> Iterator[Script]:
    """The commands of a transcript."""
    exchanges = parse_console(text)
    above = "\n".join(text.split("\n")[: exchanges[0].offset]) if exchanges else text
    if guess_language(above) == "shell":
        yield Script(above)
    for exchange in exchanges:
        lines, output = [exchange.code], exchange.expected[:]
        # A space after a backslash makes the rest of a command look like its output.
        while output and output[0].strip() and lines[-1].rstrip().endswith(" \\"):
            lines.append(output.pop(0))
        yield Script("\n".join(lines), exchange.offset, output)


def _examples(text: str) -> list[PythonCode]:
    """The examples of a Python session, less those that are there to show an error."""
    import doctest  # It is slow to import.

    try:
        examples = doctest.DocTestParser().get_examples(text)
    except ValueError as error:
        line = str(error).split()[1]
        unread = PythonCode("", int(line) - 1 if line.isdigit() else 0)
        unread.error = SyntaxError("put a space after each prompt, and align the lines")
        return [unread]
    sound = (each for each in examples if "Error" not in (each.exc_msg or ""))
    return [PythonCode(each.source, each.lineno) for each in sound]


def _check_text(typed: Script, findings: list[BlockFinding]) -> Script:
    """Add the script's findings to the list, and return it repaired."""
    script, found = typed, []
    for rule in rules_with("check_text"):
        new = list(rule.apply("check_text", script))
        script = script.repaired(repair for finding in new for repair in finding.repairs)
        found += _one_for_each_statement(script, new)
        if any(finding.garbles for finding in new):
            script.is_garbled = True
            break
    if found:
        doubts = (each.offset for each in found if each.garbles and not each.sure)
        end = min([script.offset + _end_of_commands(typed, script), *doubts])
        findings += (each._replace(sure=each.sure and each.offset < end) for each in found)
    return script


def _one_for_each_statement(script: Script, findings: list[BlockFinding]) -> list[BlockFinding]:
    joined: dict[tuple[int, bool], BlockFinding] = {}
    for finding in findings:
        key = bisect_right(script.first_rows, finding.offset - script.offset), finding.sure
        first = joined.setdefault(key, finding._replace(edits=()))
        joined[key] = first._replace(edits=first.edits + finding.edits)
    return list(joined.values())


def _end_of_commands(typed: Script, repaired: Script) -> int:
    """The first line that is not shell, but output, settings or prose."""
    starts = set(repaired.first_rows)
    for row, (before, line) in enumerate(zip(typed.lines, repaired.lines, strict=False)):
        if before.strip() and not line:  # It was output.
            return row
        if row in starts:
            words = line.split()
            is_sentence = len(words) > 4 and "".join(words[:5]).isalpha()
            is_other = words[0] in {"for", "if", "while"} and words[-1][-1] in ":["
            if is_other or not _COMMAND.match(line) or (is_sentence and not is_program(words[0])):
                return row
    return len(typed.lines) + len(typed.output or ())
