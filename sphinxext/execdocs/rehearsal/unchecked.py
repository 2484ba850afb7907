"""What a rehearsal went past without checking it. Any such item keeps it from passing."""

from typing import NamedTuple

# For each kind: what happened, and what to do about it.
_KINDS = {
    "tool": ("`{}` has no stand-in, so it was not run", "add a `command` stand-in"),
    "download": ("{} has no stand-in, so it gave an empty file", "add a `download` stand-in"),
    "repository": (
        "{} has no checkout or stand-in, so its clone was empty",
        "name a checkout in `execdocs_repositories`, or add a `repository` stand-in",
    ),
    "image": (
        "{} is given options and has no stand-in, so nothing ran in it",
        "add an `image` stand-in with its `entrypoint`",
    ),
    "host-file": ("{} is not on the pretend host", "add it to a `host` stand-in"),
    "module": (
        "the Python module `{}` is not installed",
        "install it beside execdocs, give the block `:requires: live`, or add a `python3 -m NAME` "
        "stand-in",
    ),
    "draft": (
        "the stand-in for {} is a draft",
        "compare it with the real thing, then delete its `draft: true`",
    ),
    "words": (
        "`{}` has words that its stand-in does not know",
        "add them in a stand-in that `extends` the packaged one",
    ),
    "revision": (
        "`{}` failed in a shallow checkout, which may just lack that revision",
        "fetch the checkout's whole history",
    ),
    "privilege": (
        "`{}` failed, perhaps only because this rehearsal cannot act as root",
        "rehearse where bubblewrap can start one sandbox within another",
    ),
}


class UncheckedItem(NamedTuple):
    """One thing that was not checked: its kind, and its name, URL, path or command line."""

    kind: str
    name: str

    def __str__(self) -> str:
        return _KINDS[self.kind][0].format(self.name)

    @property
    def remedy(self) -> str:
        """What the user can do to have it checked."""
        return _KINDS[self.kind][1]


def read_unchecked(notes: str) -> list[UncheckedItem]:
    """The items in the stand-ins' notes, in order and with repeats."""
    pairs = (line.partition("\t") for line in notes.split("\n"))
    return [UncheckedItem(kind, name) for kind, _, name in pairs if kind in _KINDS]
