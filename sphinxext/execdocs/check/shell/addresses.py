"""Addresses that cannot give what the command wants."""

import re

from ...syntax.commands import Command
from ...typos import typo_of
from .script import Complaints, shorten

_BROKEN_SCHEME = re.compile(r"(https?//|https?:/(?!/)|https?:///|https?://https?://)[\w$]")
_WEB_PAGE = re.compile(r"https://(github\.com|huggingface\.co)/[^?]+?/(blob|tree)/[^?]+")
_DOWNLOADERS = {"wget", "curl", "kubectl", "git"}
# A folder for one release of a distribution, and a package that is built for one.
_RPM = re.compile(r"\w+://\S*/(?:rh)?el/?(\d+)(?:\.\d+)?/\S*\.el(\d+)[._]\S*rpm")


def wrong_addresses(command: Command) -> Complaints:
    """A broken scheme, the web page about a file, and a package for another release."""
    if command.name in {"echo", "printf", "sed", "grep"}:
        return
    for index, word in enumerate(command.arguments, 1):
        if "/" not in word:
            continue
        shown, scheme = shorten(word), re.match(r"([a-z]+)://", word)
        if _BROKEN_SCHEME.match(word) or (scheme and _is_slip_for_http(scheme[1])):
            yield index, f"`{shown}` does not start as an address does; write `https://HOST/...`"
        elif (page := _WEB_PAGE.fullmatch(word)) and (
            command.name in _DOWNLOADERS or "config" in command.words[index - 1]
        ):
            raw = "raw" if page[1] == "github.com" else "resolve"
            is_file = page[2] == "blob" and command.name != "git"
            remedy = f"write `/{raw}/` for `/blob/`" if is_file else "clone the repository itself"
            if command.name != "git" or "clone" in command.words:
                yield index, f"`{shown}` is a web page; {remedy}"
        elif (rpm := _RPM.fullmatch(word)) and rpm[1] != rpm[2]:
            yield index, f"the folder is for release {rpm[1]}, and the package for `el{rpm[2]}`"


def _is_slip_for_http(scheme: str) -> bool:
    return scheme not in {"http", "https", "httpx"} and bool(typo_of(scheme, ["http", "https"]))
