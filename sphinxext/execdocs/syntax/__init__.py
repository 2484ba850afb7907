"""Parsers for the text of a block. They know nothing of pages and run nothing."""
