"""Whether the images that a scenario pulls, runs and has in its catalog agree."""

import re
from collections.abc import Iterator, Sequence

from ...plan import Image, Step, display_path
from ...syntax.docker import launch_of
from ...syntax.images import ImageName, parse_image
from ...typos import typo_of
from ..faults import Fault
from ..shell import Script
from ..shell.tools import images_made, images_named
from .call import Invocation, PlacedFault

_PLATFORM = re.compile(
    r"(?:linux[-_])?(?:x86[-_]64|amd64|arm64|aarch64|ppc64le|s390x)|\b(cpu|gpu|cuda|rocm)(?=-|$)"
)
_NOT_A_VARIANT = re.compile(r"\d+|(rc|dev|alpha|beta|post)\d*")


def image_mismatches(calls: Sequence[Invocation]) -> Iterator[PlacedFault]:
    """Images that are run, where the scenario has pulled or built a slightly different one."""
    named = {image for call in calls for _, _, image in _images(call, ("run", "create", "push"))}
    brought: dict[ImageName, tuple[str, str]] = {}  # as typed, and how it came
    present: set[ImageName] = set()
    for call in calls:
        verb = launch_of(call.command)[0]
        if verb in {"tag", "commit", "image", "buildx"} or (
            not verb and "-t" in call.command.words
        ):
            words = (word.removeprefix("--tag=") for word in call.command.arguments)
            present.update(filter(None, map(parse_image, words)))
        for _, name, image in _images(call, ("pull",)):
            brought[image] = name, "pulled"
        for given in images_made(call.command):
            if made := parse_image(given.value):
                brought[made] = given.value, "built"
        for index, name, image in _images(call, ("run", "create")):
            if image in brought or image in present:
                continue
            for other, (typed, how) in reversed(brought.items()):
                if _is_slip(image, other, how, named & brought.keys(), named):
                    message = (
                        f"this runs `{name}`, but `{typed}` was {how}; use the same tag in both"
                    )
                    yield call.fault(index, "tag-mismatch", message)
                    break


def _images(call: Invocation, verbs: Sequence[str]) -> Iterator[tuple[int, str, ImageName]]:
    for given in images_named(call.command):
        image = parse_image(given.value)
        if image and not image.digest and {*verbs} & {*call.command.words[: given.index]}:
            yield given.index, given.value, image


def _is_slip(
    run: ImageName, other: ImageName, how: str, used: set[ImageName], named: set[ImageName]
) -> bool:
    """Whether `run` stands where `other` was meant.

    `named` are all the images that the scenario uses, and `used` those of them that it brought.
    """
    if run.repository != other.repository:
        one, two = sorted([run.path, other.path], key=len)
        is_alike = (
            two.startswith((f"{one}-", f"{one}_"))
            or typo_of(one, [two])
            or (run.tag == other.tag != "latest" and one.split("/")[-1] == two.split("/")[-1])
        )
        return bool(is_alike) and all(each.repository != other.repository for each in named)
    if how == "built":
        return other not in named and "/" not in run.short  # No registry will make up for it.
    if any(each.repository == run.repository for each in used):
        # The page uses what it pulled, so only another release of that is suspect.
        return re.sub(r"[\d.]+", "", run.tag) == re.sub(r"[\d.]+", "", other.tag)
    return not _are_variants(run.tag, other.tag)


def _are_variants(one: str, other: str) -> bool:
    """Whether two tags are one release for two platforms, as `1.0` and `1.0-arm64` are."""
    fewer, more = sorted(
        ({*_PLATFORM.sub("", tag).split("-")} - {""} for tag in (one, other)), key=len
    )
    return fewer <= more and not any(map(_NOT_A_VARIANT.fullmatch, more - fewer))


def typed_tags(step: Step, script: Script, catalog: Sequence[Image]) -> Iterator[Fault]:
    """Images that the catalog has, and that the page spells out all the same."""
    known = {parsed.repository: image for image in catalog if (parsed := parse_image(image.tag))}
    if not known:
        return
    named = [
        (command.starts[given.index], given.value)
        for command in script.commands
        for given in images_named(command)
    ]
    for node in script.nodes:
        value = node.child_by_field_name("value") if node.type == "variable_assignment" else None
        if value and ":" in script.text(value):
            named.append((value.start_byte, script.value(value)))
    for position, name in named:
        parsed = parse_image(name)
        typed = re.search(rf"{re.escape(name)}(?![\w.:@{{-])", _as_typed(step, script, position))
        if parsed and typed and (image := known.get(parsed.repository)):
            place = f"{display_path(image.source)}:{image.line}"
            message = f"`{name}` is typed by hand and will go stale; fill it in from {place}"
            yield script.fault(position, "typed-tag", message)


def _as_typed(step: Step, script: Script, position: int) -> str:
    """The line before values were filled in, or the whole block if a value moved its lines."""
    typed = step.template or step.code
    if typed.count("\n") != step.code.count("\n"):
        return typed
    return typed.split("\n")[script.offset + script.row(position)]
