"""The scenario pulls or builds an image, and runs another tag of it, or one whose name is nearly
the same. A tag that only adds a platform or a flavor, such as `-arm64`, is left alone. Variables
with a literal value are followed.
"""

import re
from collections.abc import Set
from itertools import islice

from ...syntax.docker import ENGINES
from ...syntax.grammar import Given
from ...syntax.images import ImageName, parse_image
from ...typos import typo_of, without_versions
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.journey import Journey

EXAMPLE = "docker pull acme/app:1.2\ndocker run acme/app:1.1"
STRICT = True

_LATEST = 20  # An image is compared with so many of those brought before it.
_PLATFORM = re.compile(
    r"(?:linux[-_])?(?:x86[-_]64|amd64|arm64|aarch64|ppc64le|s390x)|\b(cpu|gpu|cuda|rocm)(?=-|$)"
)


def check_scenario(journey: Journey) -> Findings:
    calls = [
        call for call in journey.calls if call.command.name in ENGINES or "-t" in call.filled.words
    ]
    used = {image for call in calls for _, image in _images(call, "run", "create", "push")}
    brought: dict[ImageName, tuple[str, str]] = {}  # as typed, and how it came
    present: set[ImageName | None] = set()
    for call in calls:
        if call.command.name not in ENGINES or {"tag", "commit"} & {*call.filled.words[1:3]}:
            present.update(map(parse_image, call.filled.arguments))
        for verb, how in [("pull", "pulled"), ("build", "built")]:
            brought |= {image: (given.value, how) for given, image in _images(call, verb)}
        for given, image in _images(call, "run", "create"):
            for other, (typed, how) in islice(reversed(brought.items()), _LATEST):
                is_there = image in brought or image in present
                if not is_there and _stands_for(image, other, how, used, brought.keys()):
                    message = f"this runs `{given.value}`, but `{typed}` was {how}"
                    yield call.finding(given.index, f"{message}; use the same tag in both")
                    break


def _images(call: Invocation, *verbs: str) -> list[tuple[Given, ImageName]]:
    parsed = ((given, parse_image(given.value)) for given in call.images(*verbs))
    return [(given, image) for given, image in parsed if image and not image.digest]


def _stands_for(
    run: ImageName, other: ImageName, how: str, used: set[ImageName], brought: Set[ImageName]
) -> bool:
    """Whether `run` is run where `other`, which was pulled or built, was meant."""
    if run.repository != other.repository:
        one, two = sorted([run.path, other.path], key=len)
        is_alike = (
            two.startswith((f"{one}-", f"{one}_"))
            or typo_of(one, [two])
            or (run.tag == other.tag != "latest" and one.split("/")[-1] == two.split("/")[-1])
        )
        return bool(is_alike) and all(each.repository != other.repository for each in used)
    if how == "built":
        return other not in used and "/" not in run.short  # No registry will make up for it.
    if any(each.repository == run.repository for each in used & brought):
        # The page uses what it pulled, so only another release of that is suspect.
        return without_versions(run.tag) == without_versions(other.tag)
    parts = ({*_PLATFORM.sub("", each.tag).split("-")} - {""} for each in (run, other))
    fewer, more = sorted(parts, key=len)
    releases = {"", "rc", "dev", "alpha", "beta", "post"}
    return not fewer <= more or any(part.rstrip("0123456789") in releases for part in more - fewer)
