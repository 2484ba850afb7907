"""Words that are a typo away from how the other commands spell them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from ..typos import typo_of
from .findings import BlockFinding, Findings, shorten
from .scenario.journey import Journey

# Names that pages about GPUs use so much that they need no second page to confirm them.
_WELL_KNOWN = frozenset(
    """
    CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HSA_OVERRIDE_GFX_VERSION
    PYTORCH_ROCM_ARCH LD_LIBRARY_PATH PYTHONPATH OMP_NUM_THREADS NCCL_SOCKET_IFNAME
    requirements.txt transformers torchvision localhost
    """.split()
)
_WORD = re.compile(r"[\w./:-]{6,200}", re.ASCII)
_PART = re.compile("[A-Za-z]{4,}")
_Uses = Mapping[str, Mapping[tuple[object, int], BlockFinding]]  # by word, then by place


def misspellings(journeys: Sequence[Journey], *, of_options: bool) -> Findings:
    """Options, or other words, that nothing else spells so, where a like word is used more."""
    uses: dict[str, dict[tuple[object, int], BlockFinding]] = defaultdict(dict)
    variables = () if of_options else _variables(journeys)
    for word, use in chain(_arguments(journeys, of_options), variables):
        if use.step:
            uses[word][use.step.source, use.step.line + use.offset] = use
    code = "\n".join({step.code for journey in journeys for step in journey.blocks})
    home = journeys[0].checkouts.home
    for word, part, meant in _near_pairs(uses):
        # Two names that stand in one block are two things, and so is one that is used by itself.
        steps = [{use.step for use in uses.get(each, {}).values()} for each in (word, meant)]
        if word.isupper():
            is_known = any(mark + word in code for mark in ("$", "${", '"', "'"))
        else:
            is_known = len(re.findall(rf"(?<![A-Za-z]){part}(?![A-Za-z])", code)) > len(uses[word])
        name = word.lstrip("-") if of_options or word.isupper() else part
        if not (steps[0] & steps[1] or is_known or (home and home.mentions(name))):
            message = f"`{shorten(word)}` looks like a typo for `{shorten(meant)}`"
            yield from (use._replace(message=message, sure=False) for use in uses[word].values())


def _near_pairs(uses: _Uses) -> Iterator[tuple[str, str, str]]:
    """Each word that differs from a commoner one in a part: the word, that part, and the other."""
    by_rest: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for word in sorted({*uses, *_WELL_KNOWN}):
        for part in _PART.finditer(word):
            by_rest[word[: part.start()], part[0][0], word[part.end() :]][word] = part[0]
    for parts in by_rest.values():
        for word in (word for word in parts if len(parts) > 1 and word not in _WELL_KNOWN):
            for other, meant in parts.items():
                is_commoner = other in _WELL_KNOWN or len(uses[other]) > len(uses[word])
                own = parts[word]
                if is_commoner and not _may_be_two(own, meant) and typo_of(own, [meant]):
                    yield word, own, other
                    break


def _may_be_two(part: str, other: str) -> bool:
    """In a short word, or at the end of any, another letter makes another word: `test`, `text`."""
    is_inside = part[-1] == other[-1] or (other.isupper() and other == part + "S")
    is_telling = sorted(part) == sorted(other) or (len(other) > 5 and is_inside)
    return part.lower() == other.lower() or not is_telling


def _arguments(journeys: Sequence[Journey], options: bool) -> Iterator[tuple[str, BlockFinding]]:
    """The long options that no grammar judges, or the other long arguments."""
    for call in (call for journey in journeys for call in journey.calls):
        if call.command.name == "echo" or (options and (call.reading or call.own_reading)):
            continue
        for index, typed in enumerate(call.filled.words):
            for word in typed.split("=", 1):
                if word.startswith("-") == options and not word.isupper() and _WORD.fullmatch(word):
                    yield word, call.finding(index, "")


def _variables(journeys: Sequence[Journey]) -> Iterator[tuple[str, BlockFinding]]:
    """The long names of the variables that are set."""
    for step, block in {s: b for each in journeys for s, b in each.blocks.items()}.items():
        for script in block.scripts:
            for node in (node for node in script.nodes if node.type == "variable_assignment"):
                name = script.text(node.children[0])
                if name.isupper() and len(name) > 7:
                    yield name, script.finding(node.start_byte, "")._replace(step=step)
