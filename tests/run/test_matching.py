import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.run.matching import Matcher
from sphinxext.execdocs.run.shell.frames import OUTPUT, FrameReader
from tests.strategies import in_pieces


def frame(key, kind, text):
    return b"\0" + key.encode() + kind + text.encode() + b"\0"


def matches(expected, *pieces):
    matcher = Matcher(expected)
    for piece in pieces:
        matcher.feed(piece)
    return matcher.is_met()


@pytest.mark.parametrize(
    ("expected", "output", "right"),
    [
        ("a", "a\n", True),
        ("a", "a\nb\n", False),
        ("a", "", False),
        ("a", "ab", False),
        ("...", "", True),
        ("a\n...\nb", "a\nb\n", True),
        ("a\n...\nb", "a\nx\ny\nb\n", True),
        ("a\n...\nb", "a\nxb\n", False),
        ("a...a", "a", False),
        ("v... ready", "v1.2 ready  \n\n", True),
        ("a\n\nb", "\na\n\nb", True),
        ("a\n\nb", "a\nb", False),
        ("a       b", "a\tb", True),
        ("[1]*", "[1]*", True),
        ("bash: cd: x: nope", "bash: line 9: cd: x: nope", True),
    ],
)
def test_cases(expected, output, right):
    assert matches(expected, output.encode()) is right


def test_a_line_longer_than_memory_allows():
    assert matches("a...b", b"a", *[b"x" * 65536] * 40, b"b")


LINES = st.lists(st.text("abé", max_size=3), max_size=6)
PATTERNS = st.lists(
    st.sampled_from(["a", "b", "é", "ab", "", "...", "a...", "...b", "a...b"]),
    min_size=1,
    max_size=5,
)


@given(PATTERNS, LINES, st.data())
def test_agrees_with_a_regular_expression_however_the_output_is_cut(pattern, lines, data):
    expected, output = "\n".join(pattern).strip("\n") or "a", "\n".join(lines)
    regex = "".join(
        r"(.*\n)?" if line == "..." else line.replace("...", ".*") + "\n"
        for line in expected.split("\n")
    )
    seen = output.strip("\n") + "\n" if output.strip("\n") else ""
    right = re.fullmatch(regex, seen, re.DOTALL) is not None
    assert matches(expected, *data.draw(in_pieces(output.encode()))) is right


@given(st.lists(st.lists(st.sampled_from([b"\0", b"ke", b"\0k", b"x"])).map(b"".join)), st.data())
def test_frames_are_found_in_any_output(outputs, data):
    stream = b"".join(output + frame("key", b"D", "done") for output in outputs)
    reader, found = FrameReader("key"), [b""]
    for piece in data.draw(in_pieces(stream)):
        for kind, content in reader.feed(piece):
            if kind == OUTPUT:
                found[-1] += content
            else:
                assert (kind, content) == (b"D", b"done")
                found.append(b"")
    assert found == [*outputs, b""]
