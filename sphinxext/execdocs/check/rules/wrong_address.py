"""An address has a broken scheme, or is the web page about a file on GitHub or Hugging Face.
`--strict` adds an RPM for another release than its folder names.
"""

import re

from ..findings import Findings
from ..scenario.invocation import Invocation
from ..script import TAKE_TEXT

EXAMPLE = "wget https://github.com/acme/app/blob/main/a.json"

_BROKEN_SCHEME = re.compile(
    r"(https?//|https?:/(?!/)|https?:///|https?://https?://|(htp|htttp|htt)s?://)[\w$]"
)
_WEB_PAGE = re.compile(r"https://(github\.com|huggingface\.co)/[^?]+?/(blob|tree)/[^?]+")
# A folder for one release of a distribution, and a package that is built for one.
_RPM = re.compile(r"\w+://\S*/(?:rh)?el/?(\d+)(?:\.\d+)?/\S*\.el(\d+)[._]\S*rpm")


def check_command(call: Invocation) -> Findings:
    name, words = call.command.name, call.command.words
    for index, word in enumerate([] if name in TAKE_TEXT else words):
        clones = name == "git" and "clone" in words
        fetches = clones or name in {"wget", "curl", "kubectl"} or "config" in words[index - 1]
        if _BROKEN_SCHEME.match(word):
            yield call.finding(index, f"`{word}` has a broken scheme; write `https://HOST/...`")
        elif fetches and (page := _WEB_PAGE.fullmatch(word)):
            raw = "raw" if page[1] == "github.com" else "resolve"
            is_file = page[2] == "blob" and not clones
            remedy = f"write `/{raw}/` for `/blob/`" if is_file else "clone the repository itself"
            yield call.finding(index, f"`{word}` is a web page; {remedy}")
        elif (rpm := _RPM.fullmatch(word)) and rpm[1] != rpm[2]:
            message = f"the folder is for release {rpm[1]}, and the package for `el{rpm[2]}`"
            yield call.finding(index, message, sure=False)
