"""English, everyday computing words and a project's own word list."""

import unicodedata
from pathlib import Path

from spellchecker import SpellChecker

from ...plan.text import read_text

WORD_LIST = ".wordlist.txt"
_LONGEST_WORD = 40  # The cost of a suggestion grows with the square of the length.
_COMPUTING = """
    api app async backend bool boolean changelog checksum cli codebase config cpu csv dataset
    distro dropdown endpoint filename filesystem frontend gpu hostname html http https inline
    json localhost lookup metadata middleware namespace plugin prebuilt readme repo runtime
    stderr stdin stdout subcommand subdirectory subfolder subprocess symlink timeout timestamp
    toolchain traceback uninstall url username whitespace workflow workspace yaml
"""
# The stock dictionary has nearly every pair of letters, which would hide `th` and `nd`.
_TWO_LETTERS = """
    ad ah ai am an as at ax be by cm co de do eg em en ex gb go ha he hi hz id ie if in io ip is it
    kb kg km mb me mm ms my no ns of oh ok on or os ox pc pi pm re so tb to tv ui un up us vs we
"""


def find_word_list(path: Path) -> Path | None:
    """The nearest word list at or above the path."""
    path = path.resolve()
    lists = (folder / WORD_LIST for folder in (path, *path.parents))
    return next(filter(Path.is_file, lists), None)


class Dictionary:
    """The known words. Case, accents and the shape of an apostrophe do not matter."""

    def __init__(self, word_list: Path | None) -> None:
        lines = read_text(word_list).split("\n") if word_list else []
        entries = " ".join(line.partition("#")[0] for line in lines)
        self._listed = {_fold(word): word for word in f"{_COMPUTING} {entries}".split()}
        self._english = SpellChecker(distance=1)
        self._words = {_fold(word) for word in self._english if len(word) != 2}
        self._words.update(_TWO_LETTERS.split())

    def __contains__(self, word: str) -> bool:
        word = _fold(word).removesuffix("'s")
        return (
            word in self._words
            or word in self._listed
            or (word.endswith("s") and word[:-1] in self._listed)
        )

    def nearest(self, word: str) -> str | None:
        """The likeliest word one slip of the finger away. The project's own words come first."""
        if len(word) > _LONGEST_WORD:
            return None
        edits = self._english.edit_distance_1(_fold(word))
        if listed := [edit for edit in edits & self._listed.keys() if len(edit) > 4]:
            return self._listed[min(listed)]
        best = max(sorted(edits & self._words), key=self._english.__getitem__, default=None)
        return best.capitalize() if best and word.istitle() else best


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
