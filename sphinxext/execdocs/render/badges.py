"""Above a block: what it needs, its file name, and why it is not tested."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar

from docutils import nodes

from ..markup.nodes import (
    Cases,
    Slot,
    Start,
    StepBlock,
    Varying,
    add_note,
    note_of,
    outermost,
    shown_for,
    with_caption,
)
from ..plan.wording import phrases

H = TypeVar("H", bound=Hashable)


def add_badges(doctree: nodes.document) -> None:
    """Put a block's badges above it, and a scenario's above its first step's list or tab set."""
    above: dict[nodes.Node, list[nodes.Element]] = defaultdict(list)
    waiting: list[nodes.Element] = []
    for node in doctree.findall(nodes.Element):
        if start := note_of(node, Start):
            wanted = {variant: tuple(phrases(each)) for variant, each in start.needs.items()}
            waiting = per_variant(wanted, lambda each: _badges("These steps need", each, None))
        elif block := note_of(node, StepBlock):
            needs = {key: (tuple(phrases(s.needs)), s.skip) for key, s in block.steps.items()}
            files = {key: step.file for key, step in block.steps.items() if step.file}
            above[outermost(node)] += waiting
            above[with_caption(node)] += per_variant(needs, lambda each: _badges("Needs", *each))
            above[with_caption(node)] += _file(files)
            waiting = []
    for parent in {node.parent for node in above}:
        parent[:] = [each for child in parent.children for each in (*above.get(child, ()), child)]


def per_variant(cases: Cases[H], build: Callable[[H], nodes.Element | None]) -> list[nodes.Element]:
    """One node for each different case, shown for the variants that have it."""
    groups: dict[H, list[str | None]] = {}
    for variant, case in cases.items():
        groups.setdefault(case, []).append(variant)
    built = [(variants, node) for case, variants in groups.items() if (node := build(case))]
    return [shown_for(variants, node) if len(groups) > 1 else node for variants, node in built]


def _badges(lead: str, needs: tuple[str, ...], skip: str | None) -> nodes.Element | None:
    if not needs and not skip:
        return None
    line = nodes.paragraph("", f"{lead} " if needs else "", classes=["execdocs-needs"])
    for number, phrase in enumerate(needs, 1):
        # Formats with no style sheet need the punctuation.
        mark = nodes.inline("", "," if number < len(needs) else ".", classes=["execdocs-mark"])
        line += [nodes.inline("", phrase, classes=["execdocs-badge"]), mark, nodes.Text(" ")]
    if skip:
        line += nodes.inline("", f"Not tested: {skip}", classes=["execdocs-untested"])
    return line


def _file(names: Cases[str]) -> list[nodes.Element]:
    if not names:
        return []
    first = next(iter(names.values()))
    name = nodes.literal("", first)
    if len(set(names.values())) > 1:
        add_note(name, Varying((Slot(0, len(first), names),)))
    return [nodes.paragraph("", "Save as ", name, classes=["execdocs-file"])]
