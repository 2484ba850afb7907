"""Words that are a typo away from how the other commands spell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..typos import typo_of
from .findings import BlockFinding, Findings
from .scenario.journey import Journey

# Names that pages about GPUs use so much that they need no second page to confirm them.
_WELL_KNOWN = """
    CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HSA_OVERRIDE_GFX_VERSION
    PYTORCH_ROCM_ARCH LD_LIBRARY_PATH PYTHONPATH OMP_NUM_THREADS NCCL_SOCKET_IFNAME
    requirements.txt transformers torchvision localhost
""".split()
_PART = re.compile("[A-Za-z]{6,}")  # In a shorter word, another letter makes another word.


def misspellings(uses: Iterable[tuple[str, BlockFinding]], journeys: Sequence[Journey]) -> Findings:
    """A finding at each use of a rare word that is a typo for a commoner one."""
    places: dict[str, set[BlockFinding]] = defaultdict(set)
    for word, use in uses:
        places[word].add(use)
    alike: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # by what is around the part
    for word in sorted({*places, *_WELL_KNOWN}):
        for match in _PART.finditer(word):
            alike[word[: match.start() + 1], word[match.end() :]][word] = match[0]
    code = "\n".join({step.code for journey in journeys for step in journey.blocks})
    home = journeys[0].checkouts.home
    for parts in alike.values():
        commonest = max(parts, key=lambda word: len(places[word]))
        known = [word for word in parts if word in _WELL_KNOWN]
        for word, part in parts.items():
            meant = next((each for each in known if _is_typo(part, parts[each])), commonest)
            is_rarer = meant in _WELL_KNOWN or len(places[meant]) > len(places[word])
            if not (is_rarer and _is_typo(part, parts[meant])):
                continue
            # Two names that stand in one block are two things, and so is one that code knows.
            is_beside = {use.step for use in places[word]} & {use.step for use in places[meant]}
            is_used = len(re.findall(rf"(?<![A-Za-z]){part}(?![A-Za-z])", code)) > len(places[word])
            in_code = home and home.mentions(word.lstrip("-"), ":!*.md*", ":!*.rst", ":!*.ipynb")
            if not (is_beside or in_code or (f"${word}" in code if word.isupper() else is_used)):
                message = f"`{word}` looks like a typo for `{meant}`"
                yield from (use._replace(message=message, sure=False) for use in places[word])


def _is_typo(part: str, meant: str) -> bool:
    """Whether they are a keystroke apart. Another last letter mostly makes another word."""
    is_inside = part[-1] == meant[-1] or meant == f"{part}S" or sorted(part) == sorted(meant)
    return is_inside and part.lower() != meant.lower() and bool(typo_of(part, [meant]))
