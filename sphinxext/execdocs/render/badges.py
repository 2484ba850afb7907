"""Beside a block: what it needs, why it is not tested, and how its figures are judged."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from docutils import nodes

from ..extract.wording import phrases
from ..markup.nodes import Block, Cases, Start, shown_for
from ..plan import Metrics

H = TypeVar("H", bound=Hashable)


def for_block(block: Block) -> tuple[list[nodes.Element], list[nodes.Element]]:
    """What goes above it, and below."""
    needs = {key: (tuple(phrases(step.needs)), step.skip) for key, step in block.steps.items()}
    rules = {key: _rules(step.metrics) for key, step in block.steps.items()}
    return per_variant(needs, lambda each: _badges("Needs", *each)), per_variant(rules, _judging)


def for_scenario(start: Start) -> list[nodes.Element]:
    needs = {variant: tuple(phrases(each)) for variant, each in start.needs.items()}
    return per_variant(needs, lambda each: _badges("These steps need", each, None))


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


def _rules(metrics: Metrics | None) -> Metrics | None:
    """Less what the page does not show, which would tell variants apart for nothing."""
    if not metrics or not (metrics.higher or metrics.lower):
        return None
    return Metrics("", metrics.higher, metrics.lower, tolerance=metrics.tolerance)


def _judging(rules: Metrics | None) -> nodes.Element | None:
    if not rules:
        return None
    line = nodes.paragraph(classes=["execdocs-judging"])
    for direction, names in (("Higher", rules.higher), ("Lower", rules.lower)):
        for number, name in enumerate(names):
            line += nodes.Text(", " if number else f"{direction} is better for ")
            line += nodes.literal("", name)
        line += [nodes.Text(". ")] * bool(names)
    line += nodes.Text(f"Tolerance: {rules.tolerance * 100:g}%.")
    return line
