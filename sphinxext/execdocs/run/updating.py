"""`--update`: write the real output into pages, where that is certain to be right."""

import doctest
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..plan import Finding, Scenario, Step
from ..plan.text import encoding_of, replace_file
from ..syntax.console import parse_console
from .failure import LineEdit, cause_of
from .result import Result
from .revision import edited

Block = tuple[str, int]  # its file and first line
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARGIN = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)]) +)?")  # indentation, a quote, a list's marker
_READ_AS_MARKUP = re.compile(r"\{[{%]")
_READ_AS_MARKDOWN = re.compile(r"^\s*(```|~~~|:::)")


class UnsafeEditError(Exception):
    """A block cannot be rewritten safely. The message says why."""


def update_pages(
    results: Sequence[Result], scenarios: Iterable[Scenario]
) -> tuple[list[Block], list[Finding]]:
    """Rewrite the stale blocks. Returns those that were, and a finding for each that was left.

    `scenarios` are all that the projects have, since those that did not run may share a block.
    """
    stale = {(step.source, step.line): step for result in results for step in result.stale_steps}
    votes = _votes(results, scenarios, stale.keys())
    updated, refused = [], []
    # From the bottom of each file, so that the lines above stay where they are.
    for block, step in sorted(stale.items(), reverse=True):
        try:
            _rewrite(step, _agreed(votes[block]))
            updated.append(block)
        except (UnsafeEditError, OSError, UnicodeError) as reason:
            refused.append(Finding(*block, "not-updated", str(reason)))
    return updated[::-1], refused[::-1]


def _votes(
    results: Sequence[Result], scenarios: Iterable[Scenario], blocks: Iterable[Block]
) -> dict[Block, list[tuple[str, list[LineEdit] | None]]]:
    """For each block, each scenario that has it and the edits it wants; None if it cannot say."""
    ran, votes = {result.scenario: result for result in results}, defaultdict(list)
    for scenario in scenarios:
        result = ran.get(scenario)
        for index, step in enumerate(scenario.steps):
            if (block := (step.source, step.line)) in blocks and not step.skip:
                votes[block].append((scenario.id, _edits_for(result, index)))
    return votes


def _edits_for(result: Result | None, index: int) -> list[LineEdit] | None:
    """What a scenario wants of its step: no edits if it passed, and None if it cannot say."""
    if result is None or not result.record.steps:
        return None
    if result.record.steps[index].outcome == "passed":
        return []
    step = result.scenario.steps[index]
    if step.cleanup and len(result.stale_steps) < len(result.failures):
        return None  # it ran after a failure, so its output may be that of the failure
    causes = [cause_of(each) for each in result.failures if each.example.parsed is step]
    return next((cause.edits for cause in causes if cause.is_mismatch and cause.edits), None)


def _agreed(votes: list[tuple[str, list[LineEdit] | None]]) -> list[LineEdit]:
    """The edits that every scenario with the block wants. Raises UnsafeEditError if none."""
    first, wanted = next((vote for vote in votes if vote[1]), ("", None))
    if not wanted:
        raise UnsafeEditError("no safe edit makes this block match; edit it by hand")
    for scenario, edits in votes:
        if edits is None:
            raise UnsafeEditError(f"{scenario} also has this block, and did not run it to its end")
        if edits != wanted:
            raise UnsafeEditError(f"{first} and {scenario} disagree; write `...` for what differs")
    return wanted


def _rewrite(step: Step, edits: list[LineEdit]) -> None:
    path = Path(step.source).resolve()
    if path.suffix in {".ipynb", ".py"}:
        raise UnsafeEditError("a notebook or a docstring is not rewritten")
    if not os.access(path, os.W_OK) or path.stat().st_nlink > 1:
        raise UnsafeEditError("the file is read-only, or has a hard link")
    _check_edits(step, edits)
    data = path.read_bytes()
    encoding = encoding_of(data)
    lines, top = _LINE.findall(data.decode(encoding)), step.line - 1
    margin = _margin((step.template or step.code).split("\n"), lines[top:])
    ending = _ending(lines[top]) or _ending(lines[top - 1]) or "\n"
    lacks_last_ending = not _ending(lines[-1])
    if lacks_last_ending:
        lines[-1] += ending
    for start, end, new in reversed(edits):
        lines[top + start : top + end] = [(margin + line).rstrip(" \t") + ending for line in new]
    if lacks_last_ending:
        lines[-1] = lines[-1].rstrip("\r\n")
    replace_file(path, "".join(lines).encode(encoding))


def _check_edits(step: Step, edits: list[LineEdit]) -> None:
    """Raise UnsafeEditError unless the edits change expected output alone, which stays output."""
    old, typed = step.code.split("\n"), (step.template or step.code).split("\n")
    if len(old) != len(typed) or any(old[s:e] != typed[s:e] for s, e, _ in edits):
        raise UnsafeEditError("the stale output holds a value from a data file; change it there")
    for line in (line for edit in edits for line in edit.lines):
        is_markdown = not step.source.endswith(".rst") and _READ_AS_MARKDOWN.match(line)
        if is_markdown or _READ_AS_MARKUP.search(line) or (step.hidden and "-->" in line):
            raise UnsafeEditError(
                f"the page would read this line of output as markup: {line[:80]!r}"
            )
        if any(unicodedata.category(char) in {"Cc", "Zl", "Zp"} for char in line):
            raise UnsafeEditError("the output is not plain text")
    if [*_commands(step, edited(old, edits))] != [*_commands(step, old)]:
        raise UnsafeEditError("the page would read some of the output as a command")


def _commands(step: Step, lines: list[str]) -> Iterator[str]:
    """All that a block of these lines would run."""
    sessions: list[str | None] = ["\n".join(lines)]
    if step.language == "console":
        exchanges = parse_console("\n".join(lines))
        sessions = [exchange.doctest for exchange in exchanges]
        yield from (exchange.code for exchange in exchanges)
    for session in filter(None, sessions):
        try:
            yield from (each.source for each in doctest.DocTestParser().get_examples(session))
        except ValueError as error:
            yield str(error)


def _margin(block: list[str], lines: list[str]) -> str:
    """What stands before each line of the block. Raises UnsafeEditError if a line lacks it."""
    margins = []
    for text, line in zip(block, [*lines, *[""] * len(block)], strict=False):
        words = r"\s+".join(map(re.escape, text.split()))
        found = re.fullmatch(rf"\ufeff?(.*?){words}\s*", line)
        if not found or not _MARGIN.fullmatch(found[1]):
            raise UnsafeEditError(
                "the file does not hold this block as it ran: it is generated, or edited"
            )
        if words:
            margins.append(found[1].removesuffix(text[: len(text) - len(text.lstrip())]))
    return "".join(char if char in "\t>" else " " for char in margins[0])


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
