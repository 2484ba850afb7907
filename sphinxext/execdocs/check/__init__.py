"""Checks that run none of a page's commands: static rules, spelling and look-ups."""
