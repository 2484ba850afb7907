"""Ask registries and the Hugging Face Hub whether what the data names is still there."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from ...plan import Finding, Image, Repository
from .hub import ask_hub
from .registry import ask_registry
from .web import Answer, CouldNotAskError

_AT_ONCE = 4


def look_up(images: Iterable[Image], repositories: Iterable[Repository]) -> list[Finding]:
    """Ask about each name once, and report it wherever the data has it."""
    places: dict[tuple[str, str | None, bool], list[Image | Repository]] = {}
    for image in images:
        places.setdefault((image.tag, image.digest, True), []).append(image)
    for repository in repositories:
        places.setdefault((repository.name, None, False), []).append(repository)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        answers = list(pool.map(lambda question: _ask(*question), places))
    return [
        Finding(place.source, place.line, *answer)
        for group, answer in zip(places.values(), answers, strict=True)
        for place in group
        if answer
    ]


def _ask(name: str, digest: str | None, is_image: bool) -> Answer:
    try:
        return ask_registry(name, digest) if is_image else ask_hub(name)
    except CouldNotAskError as reason:
        return "could-not-ask", f"`{name}` was not checked: {reason}"
