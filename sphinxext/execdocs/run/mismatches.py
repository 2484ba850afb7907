"""Output that is not what the page shows: the failure, its diff, and the edits to mend it."""

import json
import re
from collections.abc import Callable
from itertools import takewhile

from ..syntax.console import Exchange
from .attempt import Attempt
from .failure import DIFF, StepFailed
from .matching import WILDCARD, Expectation, as_seen, matches
from .secrets import MASK
from .shell.prepare import Prepared
from .transcript import for_a_report

_SECRET = "\0"  # marks a secret, which becomes `***` in a report and `...` in a page
_LINES_AT_EACH_END = 2000  # of long output, only these are aligned with the page
_SCENARIO_FOLDER = r"/[\w./-]*execdocs-e[0-9a-f]{11}"  # new in each run


def check_exchange(attempt: Attempt, exchange: Exchange, expectation: Expectation) -> None:
    """Fail unless a command of a `console` block has printed what the page shows."""
    if expectation.is_met():
        return
    actual = as_seen(expectation.output).strip("\n")
    if exchange.shows_only_comments and not actual.startswith("#"):
        return
    # Comments beyond as many as the output ends in are the writer's, and an update keeps them.
    wanted = _closing_comments(actual)
    fitting = [each for each in exchange.readings if _closing_comments(each) >= wanted]
    expected = as_seen(fitting[-1] if fitting else exchange.readings[0])
    blank_lines = len(expected) - len(expected.lstrip("\n"))
    failure = _failure(attempt, exchange.offset, exchange.code)
    offset = exchange.output_offset + blank_lines
    _add_diff(attempt, failure, offset, expected.lstrip("\n"), actual, str)
    if not expectation.is_whole:
        failure.edits = []
    _note(attempt, failure)


def send_doctest(attempt: Attempt, prepared: Prepared, offset: int) -> None:
    """Run `>>>` lines, which start at the offset. The interpreter reports each wrong answer."""
    session = attempt.session
    if attempt.terminal.is_updating:
        attempt.call("doc_updating=1")
    session.mismatches.clear()
    try:
        attempt.send(prepared)
    except StepFailed:
        if attempt.terminal.is_updating or not session.mismatches:
            raise
    for line, source, first, want, got in map(json.loads, session.mismatches):
        failure = _failure(attempt, offset + line, source)
        want, got = want.removesuffix("\n"), got.removesuffix("\n")
        _add_diff(attempt, failure, offset + first, want, got, _for_doctest)
        _note(attempt, failure)


def combined(failures: list[StepFailed]) -> StepFailed:
    """The first of a step's mismatches, with the diffs of all, and their edits if each has some."""
    first, can_mend = failures[0], all(failure.edits for failure in failures)
    first.details[DIFF] = [line for failure in failures for line in failure.details.get(DIFF, ())]
    first.edits = [edit for failure in failures for edit in failure.edits] if can_mend else []
    return first


def _closing_comments(text: str) -> int:
    lines = reversed([line for line in text.split("\n") if line.strip()])
    return len([*takewhile(lambda line: line.startswith("#"), lines)])


def _for_doctest(line: str) -> str:
    """The line as a doctest must show it. A page keeps neither tabs nor trailing spaces."""
    return re.sub(r"\s+$|\t", WILDCARD, line) if line.strip() else "<BLANKLINE>"


def _failure(attempt: Attempt, offset: int, command: str) -> StepFailed:
    step, reason = attempt.step, "the output is not what the page shows"
    return StepFailed(step.source, step.line + offset, reason, command, is_mismatch=True)


def _note(attempt: Attempt, failure: StepFailed) -> None:
    """Raise it, or under `--update` keep it until the step has run to its end."""
    if not attempt.terminal.is_updating:
        raise failure
    attempt.mismatches.append(failure)


def _add_diff(
    attempt: Attempt,
    failure: StepFailed,
    offset: int,
    expected: str,
    output: str,
    spell: Callable[[str], str],
) -> None:
    """Give the failure its diff and edits. `spell` writes a line as the block must show it."""
    from .revision import diff, edits_between, revised

    secrets = attempt.session.transcript.secrets

    def hide(line: str) -> str:
        line = secrets.mask(line.replace(_SECRET, "\ufffd"), _SECRET)
        return re.sub(_SCENARIO_FOLDER, WILDCARD, line)

    old = expected.split("\n") if expected else []
    actual = [*map(spell, output.split("\n"))] if output else []
    ends = [*actual[:_LINES_AT_EACH_END], *actual[_LINES_AT_EACH_END:][-_LINES_AT_EACH_END:]]
    new = revised(old, ends, hide)
    failure.details[DIFF] = [
        for_a_report(secrets.mask(line.replace(_SECRET, MASK))) for line in diff(old, new)
    ]
    new = [line.replace(_SECRET, WILDCARD) for line in new]
    if matches("\n".join(new), "\n".join(actual)):
        failure.edits = edits_between(old, new, offset)
