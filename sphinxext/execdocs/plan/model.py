"""Steps, scenarios and the plan that holds them. Every `source` is an absolute path."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from .findings import Finding
from .languages import Language
from .needs import Needs

DEFAULT_TIMEOUT = 600.0
DEFAULT_TOLERANCE = 0.1
_NO_NEEDS = Needs()
# The fields of a step that go into the fingerprint as they are.
_CLAIMS = "language code optional exit creates background ready cleanup file".split()


@dataclass(frozen=True)
class Metrics:
    """A report that a step writes, and how its figures are judged."""

    file: str
    higher: tuple[str, ...] = ()  # figures for which more is better
    lower: tuple[str, ...] = ()
    references: tuple[tuple[str, float], ...] = ()
    tolerance: float = DEFAULT_TOLERANCE  # a fraction
    equals: tuple[tuple[str, float], ...] = ()  # figures that must be exactly so
    rows: int | None = None  # how many the report must have


@dataclass(frozen=True)
class Step:
    """One block, filled in for one variant. `line` is where its first line of code stands."""

    source: str
    line: int
    language: Language
    code: str
    template: str | None = None  # the block as typed, if values were filled in
    needs: Needs = _NO_NEEDS
    optional: bool = False
    skip: str | None = None
    hidden: bool = False
    timeout: float = DEFAULT_TIMEOUT
    retries: int = 0
    exit: int = 0
    creates: str | None = None
    background: bool = False
    ready: str | None = None
    cleanup: bool = False
    metrics: Metrics | None = None
    ignore: tuple[str, ...] = ()  # static rules silenced here
    file: str | None = None  # the name under which the reader saves the block
    headings: tuple[str, ...] = ()  # of the sections that hold it, from the page's title down
    anchor: str = ""  # the id of the innermost of those sections

    def claims(self) -> dict[str, Any]:
        """What a pass vouches for. Defaults are left out, so a new option makes nothing due."""
        claims = {name: getattr(self, name) for name in _CLAIMS}
        claims["needs"] = {name: value for name, value in vars(self.needs).items() if value}
        if self.metrics:
            defaults = vars(Metrics(file=""))
            claims["metrics"] = {
                name: sorted(value) if isinstance(value, tuple) else value
                for name, value in vars(self.metrics).items()
                if value != defaults[name]
            }
        return {name: value for name, value in claims.items() if value}


class Image(NamedTuple):
    """A container image named in a data file."""

    tag: str
    digest: str | None
    source: str
    line: int


class Repository(NamedTuple):
    """A model repository named in a data file."""

    name: str
    source: str
    line: int


@dataclass(frozen=True)
class Scenario:
    """One reader's path through a page."""

    page: str
    steps: tuple[Step, ...]
    name: str | None = None
    variant: str | None = None
    tabs: tuple[str, ...] = ()
    catalog_images: tuple[Image, ...] = ()  # all that the page's catalogs hold
    downloads: tuple[tuple[str, str], ...] = ()  # files on offer: path from the root, and digest

    @cached_property
    def id(self) -> str:
        """`PAGE#NAME[VARIANT,TAB]`, less the parts that do not apply."""
        choices = ",".join(filter(None, (self.variant, *self.tabs)))
        return self.page + (f"#{self.name}" if self.name else "") + (choices and f"[{choices}]")

    @cached_property
    def needs(self) -> Needs:
        """What the steps that must run need."""
        needed = {step.needs for step in self.steps if not step.skip and not step.optional}
        return reduce(or_, needed, _NO_NEEDS)

    @property
    def runs_nothing(self) -> bool:
        """Whether every step is marked to skip."""
        return all(step.skip for step in self.steps)

    @cached_property
    def images(self) -> tuple[Image, ...]:
        """The catalog images that the commands name."""
        code = "\n".join(step.code for step in self.steps if not step.skip)
        return tuple(image for image in self.catalog_images if _has_whole_tag(code, image.tag))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the steps' claims, and of the images and files that they use.

        Stored records are matched by it, so a change here makes every scenario due again.
        """
        claims = [step.claims() for step in self.steps if not step.skip]
        digests = {(image.tag, image.digest) for image in self.images if image.digest}
        text = json.dumps([claims, sorted({*digests, *self.downloads})], sort_keys=True)
        return f"1:{hashlib.sha256(text.encode()).hexdigest()[:32]}"


class Prose(NamedTuple):
    """Text that readers see. Its newlines are those of the source, from `line` on."""

    source: str
    line: int
    text: str


@dataclass(frozen=True)
class Plan:
    """A project's scenarios, with the settings and text that the checks need."""

    root: str  # the folder of conf.py
    scenarios: tuple[Scenario, ...] = ()
    pages: tuple[tuple[str, str], ...] = ()  # docname and source file of every page
    prose: tuple[Prose, ...] = ()
    images: tuple[Image, ...] = ()
    repositories: tuple[Repository, ...] = ()
    standins: str | None = None  # execdocs_standins, absolute
    results: str | None = None  # execdocs_results, absolute
    ignore: tuple[str, ...] = ()  # execdocs_ignore: static rules silenced everywhere
    checkouts: tuple[tuple[str, str], ...] = ()  # execdocs_repositories: URL, absolute folder
    findings: tuple[tuple[str, Finding], ...] = ()  # those that spoil one page, with its docname
    held_back: tuple[Scenario, ...] = ()  # those of the spoiled pages, as far as they were read


def _has_whole_tag(code: str, tag: str) -> bool:
    """Whether the tag stands whole in the code: `app:1.2` does not name `app:1`."""
    rests = code.split(tag)[1:]
    return any(not (rest[:1].isalnum() or rest[:1] in {".", "_", "-"}) for rest in rests)
