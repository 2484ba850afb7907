"""Compare output with what a page shows, in one pass and in bounded memory."""

import codecs
import re
from collections.abc import Sequence
from functools import cached_property

WILDCARD = "..."
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")
# A reader's bash puts no line number in its messages, but one that reads a pipe does.
_BASH_LINE = re.compile(r"bash: (?:eval: )?line \d+: ")
_Decoder = codecs.getincrementaldecoder("utf-8")
_LONGEST_LINE = _MOST_TO_KEEP = 1024**2


def as_seen(text: str) -> str:
    """Text as a terminal leaves it: no colour, no overwritten progress bar, no trailing space."""
    if "bash: " in text:
        text = _BASH_LINE.sub("bash: ", text)
    text = _ESCAPES.sub("", text).expandtabs()
    if "\r" in text or " \n" in text:
        return "\n".join(line.rstrip("\r ").rpartition("\r")[2] for line in text.split("\n"))
    return text.rstrip(" ")


def matches(expected: str, output: str) -> bool:
    """Whether the output is what the page shows."""
    matcher = Matcher(expected)
    matcher.feed(output.encode(errors="replace"))
    return matcher.is_met()


class Expectation:
    """Collects one command's output, which must match one of the `readings` of the page."""

    def __init__(self, readings: Sequence[str]) -> None:
        self._readings = readings
        self._head, self._tail = bytearray(), bytearray()
        self.is_whole = True  # whether `output` has all of it

    def feed(self, data: bytes) -> None:
        if len(self._head) < _MOST_TO_KEEP:
            self._head += data
            return
        for matcher in self._matchers:
            matcher.feed(data)
        self._tail += data
        self.is_whole &= len(self._tail) <= _MOST_TO_KEEP
        del self._tail[:-_MOST_TO_KEEP]

    def is_met(self) -> bool:
        """Whether the output matches. Call this once it has ended."""
        is_exact = not self._tail and self.output == f"{self._readings[0]}\n"
        return is_exact or any(matcher.is_met() for matcher in self._matchers)

    @cached_property
    def _matchers(self) -> list["Matcher"]:
        """A matcher for each reading. Most output is just what the page shows, and needs none."""
        matchers = [Matcher(reading) for reading in self._readings]
        for matcher in matchers:
            matcher.feed(bytes(self._head))
        return matchers

    @property
    def output(self) -> str:
        """The output, or just its first and last lines if it was too long to keep."""
        if self.is_whole:
            return (self._head + self._tail).decode(errors="replace")
        ends = self._head.rpartition(b"\n")[0], self._tail.partition(b"\n")[2]
        return b"\n".join(ends).decode(errors="replace")


class Matcher:
    """Matches output, fed in pieces, against one expected text.

    `...` stands for any text; alone on a line, for any number of whole lines.

    The text between wildcards is found from left to right. Taking the first place for each piece
    is always right, so nothing is tried twice. Both sides start and end with a newline.
    """

    def __init__(self, expected: str) -> None:
        lines = as_seen(expected).strip("\n")
        self._pieces = _pieces(f"\n{lines}\n" if lines else "\n")
        self._found = 0
        self._window = "\n"
        self._mismatched = False
        self._decoder = _Decoder("replace")
        self._open_line = ""
        self._blank_lines: int | None = None  # held back; None until the first text

    def feed(self, data: bytes) -> None:
        if self._mismatched:
            return
        lines, newline, self._open_line = (self._open_line + self._decoder.decode(data)).rpartition(
            "\n"
        )
        if newline:
            self._take_lines(lines)
        if len(self._open_line) > _LONGEST_LINE:
            self._advance(_ESCAPES.sub("", self._open_line[:-1024]))
            self._open_line, self._blank_lines = self._open_line[-1024:], 0

    def is_met(self) -> bool:
        """Whether the output matches. Call this once it has ended."""
        if rest := self._open_line + self._decoder.decode(b"", final=True):
            self._take_lines(rest)
        self._advance("")
        piece = self._pieces[self._found][0]
        if len(self._pieces) == 1:
            return self._window == piece
        return self._found == len(self._pieces) - 1 and self._window.endswith(piece)

    def _take_lines(self, lines: str) -> None:
        """Match whole lines. Blank ones at either end of the output do not count."""
        text = as_seen(lines)
        if self._blank_lines is None:
            text = text.lstrip("\n")
        body = text.rstrip("\n")
        if body:
            self._advance("\n" * min(self._blank_lines or 0, _LONGEST_LINE) + body + "\n")
            self._blank_lines = len(text) - len(body)
        elif self._blank_lines is not None:
            self._blank_lines += len(text) + 1

    def _advance(self, text: str) -> None:
        self._window += text
        while not self._mismatched:
            piece, keeps_newline = self._pieces[self._found]
            is_last = self._found == len(self._pieces) - 1
            start = -1 if is_last else self._window.find(piece)
            if self._found == 0 and start != 0:
                self._mismatched = not piece.startswith(self._window)
                return
            if start < 0:
                self._window = self._window[-len(piece) :]
                return
            self._window = self._window[start + len(piece) - keeps_newline :]
            self._found += 1


def _pieces(pattern: str) -> list[tuple[str, bool]]:
    """The text between wildcards, and whether the next piece may reuse its final newline."""
    if WILDCARD not in pattern:
        return [(pattern, False)]
    texts = pattern.split(WILDCARD)
    following = [*texts[1:], ""]
    return [
        (text, text.endswith("\n") and after.startswith("\n"))
        for text, after in zip(texts, following, strict=True)
    ]
