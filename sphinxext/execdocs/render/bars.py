"""A bar chart as inline SVG. Bars are sized in percent and text is not, so it fits any width."""

from collections.abc import Iterator, Sequence
from html import escape
from textwrap import wrap
from typing import NamedTuple

_LINE = 20  # pixels
_BAR_SPAN = 76  # percent of the width; the numbers stand in the rest
_COLORS = 6  # in results.css
# Characters that fit a phone's screen.
_LABEL_WIDTH, _SERIES_WIDTH = 38, 30


class Bar(NamedTuple):
    """One bar. Those of one label stand together, and those of one series share a color."""

    label: str
    series: str
    value: float
    shown: str


def svg(title: str, bars: Sequence[Bar]) -> str:
    """The chart, as markup for an HTML page."""
    groups: dict[str, list[Bar]] = {}
    for bar in bars:
        groups.setdefault(bar.label, []).append(bar)
    series = list(dict.fromkeys(bar.series for bar in bars))
    headed = any(series)  # with no series to name, a bar carries its own label
    # A color means nothing unless it comes back in another group.
    colors = _COLORS if len(series) < len(bars) else 1
    low, high = min(0, *(bar.value for bar in bars)), max(0, *(bar.value for bar in bars))
    scale = _BAR_SPAN / ((high - low) or 1)
    shapes: list[str] = []
    y = 0
    for label, group in groups.items():
        heading = wrap(label, _LABEL_WIDTH) if headed else []
        shapes += _text(heading, y, 'class="execdocs-label"')
        y += _LINE * len(heading) + 2
        for bar in group:
            name = wrap(bar.series if headed else label, _SERIES_WIDTH) or [""]
            shapes.append(
                f'<rect class="execdocs-series-{series.index(bar.series) % colors}" '
                f'x="{(min(bar.value, 0) - low) * scale:.2f}%" y="{y}" '
                f'width="{abs(bar.value) * scale:.2f}%" height="{_LINE * len(name)}"/>'
            )
            shapes += _text(name, y, 'x="6"')
            shapes += _text([bar.shown], y, 'x="100%" text-anchor="end"')
            y += _LINE * len(name) + 4
        if headed:
            y += 8
    ends = min(bars, key=lambda bar: bar.value), max(bars, key=lambda bar: bar.value)
    summary = f"Bar chart, from {ends[0].shown} to {ends[1].shown}. The numbers follow in a table."
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="100%" height="{y}">'
        # Sphinx cannot mark a search term in text that is not drawn.
        f'<title class="nohighlight">{escape(title)}</title>'
        f'<desc class="nohighlight">{escape(summary)}</desc>{"".join(shapes)}</svg>'
    )


def _text(lines: Sequence[str], top: int, attributes: str) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield f'<text {attributes} y="{top + _LINE * number + 15}">{escape(line)}</text>'
