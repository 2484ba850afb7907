"""Words that are one keystroke from how the other commands spell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..plan import Step
from ..typos import typo_of
from .filetree import FileTree
from .scenario import Invocation, PlacedFault, judge_step
from .shell.script import reading_of, shorten

# Names that pages about GPUs use so much that they need no second page to vouch for them.
_WELL_KNOWN = frozenset(
    """
    CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HSA_OVERRIDE_GFX_VERSION
    PYTORCH_ROCM_ARCH LD_LIBRARY_PATH PYTHONPATH OMP_NUM_THREADS NCCL_SOCKET_IFNAME
    requirements.txt transformers torchvision localhost
    """.split()
)
_SETTING = re.compile(r"(?<![\w$-])([A-Z][A-Z\d_]{7,})=")
_WORD = re.compile(r"[\w./:-]{6,200}", re.ASCII)
_PART = re.compile("[A-Za-z]{4,}")
_Uses = Mapping[str, Mapping[tuple[str, int], PlacedFault]]  # by word, then by file and line


def misspellings(
    calls: Iterable[Invocation], steps: Iterable[Step], home: FileTree | None
) -> Iterator[PlacedFault]:
    """A word is a slip if a like one is used more, and nothing else has its spelling."""
    steps = list(steps)
    uses: dict[str, dict[tuple[str, int], PlacedFault]] = defaultdict(dict)
    for word, (step, fault) in [*_arguments(calls), *_variables(steps)]:
        uses[word][step.source, step.line + fault.offset] = step, fault
    code = "\n".join(step.code for step in steps)
    for word, part, meant in _near_pairs(uses):
        blocks = [{step for step, _ in uses.get(each, {}).values()} for each in (word, meant)]
        # Two names that stand in one block are two things, and so is one that is used by itself.
        is_known = len(re.findall(rf"(?<![A-Za-z]){part}(?![A-Za-z])", code)) > len(uses[word])
        name = word.lstrip("-") if word.startswith("-") or word.isupper() else part
        if word.isupper():
            is_known = bool(re.search(rf"""\$\{{?{word}\b|["']{word}["']""", code))
        if blocks[0] & blocks[1] or is_known or (home and home.mentions(name)):
            continue
        message = f"`{shorten(word)}` looks like a slip for `{shorten(meant)}`"
        yield from ((step, fault._replace(message=message)) for step, fault in uses[word].values())


def _near_pairs(uses: _Uses) -> Iterator[tuple[str, str, str]]:
    """Each word that differs from a commoner one in a part: the word, that part, and the other."""
    by_rest: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for word in sorted({*uses, *_WELL_KNOWN}):
        for part in _PART.finditer(word):
            by_rest[word[: part.start()], part[0][0], word[part.end() :]][word] = part[0]
    for parts in by_rest.values():
        for word in (word for word in parts if len(parts) > 1 and word not in _WELL_KNOWN):
            commoner = (w for w in parts if w in _WELL_KNOWN or len(uses[w]) > len(uses[word]))
            if meant := next((w for w in commoner if _is_slip(parts[word], parts[w])), None):
                yield word, parts[word], meant


def _is_slip(part: str, meant: str) -> bool:
    """In a short word, or at the end of any, another letter makes another word: `test`, `text`."""
    if abs(len(part) - len(meant)) > 1 or part.lower() == meant.lower():
        return False
    is_inside = part[-1] == meant[-1] or (meant.isupper() and meant == part + "S")
    is_telling = sorted(part) == sorted(meant) or (len(meant) > 5 and is_inside)
    return is_telling and bool(typo_of(part, [meant]))


def _arguments(calls: Iterable[Invocation]) -> Iterator[tuple[str, PlacedFault]]:
    for call in calls:
        if call.command.name in {"echo", "printf"}:
            continue
        has_grammar = reading_of(call.command) is not None
        for index, typed in enumerate(call.command.words):
            for word in filter(_WORD.fullmatch, typed.split("=", 1)):
                is_option = word.startswith("-")
                if not (is_option and has_grammar) and not word.isupper():
                    rule = "unknown-option" if is_option else "misspelt-word"
                    yield word, call.fault(index, rule, "")


def _variables(steps: Iterable[Step]) -> Iterator[tuple[str, PlacedFault]]:
    for step in steps:
        for script in judge_step(step).scripts:
            for match in _SETTING.finditer(script.code):
                if not script.zones[match.start()]:
                    yield match[1], (step, script.fault(match.start(), "misspelt-word", ""))
