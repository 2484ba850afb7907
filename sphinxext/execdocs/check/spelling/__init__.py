"""Spelling of the text that readers see."""

from .dictionary import Dictionary, find_word_list
from .prose import check_spelling

__all__ = ["Dictionary", "check_spelling", "find_word_list"]
