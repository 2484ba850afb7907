"""Spelling of the text that readers see."""
