"""Tell words from names, paths and numbers, and look the words up."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from ...plan import Finding, Prose
from .dictionary import WORD_LIST, Dictionary

_CHUNK = re.compile(r"(?:(?!\.\.\.|(?<=\w)--)[^\s–—…,;()\[\]\"“”])+")
_PUNCTUATION = ".:!?'‘’*«»"
# An address, a path, a file name, a flag, a variable or an identifier.
_NOT_PROSE = re.compile(r"[_@=$\\<>{}]|\w[.:]\w|:/|^[-/~]|/.*/|/$")
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_LATIN = re.compile(r"[A-Za-zÀ-ɏ'’]{2,}")
_PREFIXES = frozenset("auto bi inter intra multi non pre pseudo semi sub tri".split())
_SHORTEST_NAME = 6  # Below this, one name is too often one letter from another.
_DOUBLED = re.compile(r"(?<!\S)(?!that|had)([A-Za-z][a-z]*)[ \n](?=\1(?:[\s,.]\s|\s|\.?$))")


def check_spelling(prose: Iterable[Prose], dictionary: Dictionary) -> list[Finding]:
    """A finding for each unknown word, and each that stands twice in a row."""

    @cache
    def messages_for(chunk: str) -> list[str]:
        return list(_messages(chunk, dictionary))

    findings = set()
    for passage in prose:
        text = unicodedata.normalize("NFC", passage.text).replace("\N{SOFT HYPHEN}", "")
        for line, words in enumerate(text.split("\n"), passage.line):
            for chunk in _CHUNK.findall(words):
                for message in messages_for(chunk):
                    findings.add(Finding(passage.source, line, "spelling", message))
        for match in _DOUBLED.finditer(text):
            line = passage.line + text.count("\n", 0, match.end())
            message = f"`{match[1]}` stands twice in a row; delete one"
            findings.add(Finding(passage.source, line, "doubled-word", message))
    return sorted(findings)


def _messages(chunk: str, dictionary: Dictionary) -> Iterator[str]:
    bare = chunk.strip(_PUNCTUATION)
    if _NOT_PROSE.search(bare) or (chunk[0] == "." and chunk[1:2].isalnum()) or bare in dictionary:
        return
    for word in _WORD.findall(bare):
        if not _LATIN.fullmatch(word) or word in dictionary:
            continue
        if word.lower() in _PREFIXES and f"{word}-" in bare:
            continue
        stem = word.removesuffix("'s").removesuffix("’s")
        nearest = dictionary.nearest(stem)
        # An acronym or a name such as `PyTorch` counts only when it nearly is a known word.
        if stem[1:] != stem[1:].lower() and not (nearest and len(stem) >= _SHORTEST_NAME):
            continue
        hint = f"did you mean `{nearest}`?" if nearest else f"if it is right, add it to {WORD_LIST}"
        yield f"`{stem}` is not a known word; {hint}"
