"""The scenario pulls or builds an image, and runs another tag of it, or one whose name is nearly
the same. A tag that only adds a platform or a flavor, such as `-arm64`, is left alone.
"""

from ...syntax.images import ImageName, parse_image
from ...typos import typo_of, without_versions
from ..findings import Findings
from ..scenario.journey import Journey

EXAMPLE = "docker pull acme/app:1.2\ndocker run acme/app:1.1"
STRICT = True


def check_scenario(journey: Journey) -> Findings:
    uses = (each for call in journey.calls for each in call.images("run", "create", "push"))
    used = {parse_image(each.value) for each in uses}
    brought: dict[ImageName | None, str] = {}  # each image that is there, and how it came
    last: ImageName | None = None
    for call in journey.calls:
        if {"tag", "commit", "-t"} & {*call.filled.words} and not call.images("run", "create"):
            brought |= dict.fromkeys(map(parse_image, call.filled.arguments), "named")
        for verb, how in [("pull", "pulled"), ("build", "built")]:
            for given in call.images(verb):
                last = parse_image(given.value)
                brought[last] = f"`{given.value}` was {how}"
        for given in call.images("run", "create"):
            run = parse_image(given.value)
            if run and last and run not in brought and _is_slip_for(run, last, used):
                message = f"this runs `{given.value}`, but {brought[last]}; use one tag in both"
                yield call.finding(given.index, message)


def _is_slip_for(run: ImageName, other: ImageName, used: set[ImageName | None]) -> bool:
    """Whether `run` is run where `other` was meant."""
    if run.digest or other.digest:
        return False
    if run.repository != other.repository:
        one, two = sorted([run.path, other.path], key=len)
        is_used = any(each and each.repository == other.repository for each in used)
        return not is_used and (two.startswith(f"{one}-") or bool(typo_of(one, [two])))
    if other in used:  # Then only another release of it is suspect.
        return without_versions(run.tag) == without_versions(other.tag)
    fewer, more = sorted(({*each.tag.split("-")} for each in (run, other)), key=len)
    releases = {"", "rc", "dev", "alpha", "beta", "post"}
    return not fewer <= more or any(without_versions(part) in releases for part in more - fewer)
