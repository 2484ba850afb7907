#!/usr/bin/env python3
"""Chart throughput per GPU against speed per user, from the reports of `vllm bench serve`.

Reports with the same --label, model and `--metadata gpus=N` make one curve.
Needs Python 3.8 and nothing else.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import sys
from html import escape
from itertools import cycle, groupby
from pathlib import Path
from typing import Any, NamedTuple

HEADINGS = [
    "curve",
    "users",
    "speed per user (tokens/s)",
    "throughput per GPU (tokens/s)",
    "median first token (ms)",
    "p99 first token (ms)",
]
# Okabe and Ito's colors, which stay apart for color-blind readers. The dashes do the same in print.
COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"]
DASHES = ["none", "8 4", "2 4", "10 4 2 4", "14 4"]
WIDTH, LEFT, RIGHT, TOP, BOTTOM = 760, 80, 730, 30, 410


class Run(NamedTuple):
    """One report: the columns of the table, then the mean tokens in and out of a request."""

    curve: str
    users: int
    speed: float
    throughput: float
    median_ttft: float
    p99_ttft: float
    tokens_in: float
    tokens_out: float


def read_run(path: Path, default_gpus: int | None) -> Run:
    """Read a report. Raises ValueError unless it is of a run in which every request succeeded."""
    report = json.loads(path.read_bytes())
    if not isinstance(report, dict) or "completed" not in report:
        raise ValueError("not a report of `vllm bench serve --save-result`")
    sent = positive(report, "num_prompts")
    if report["completed"] != sent or report.get("failed"):
        raise ValueError(f"only {report['completed']} of {sent:g} requests succeeded")
    name = f"{report.get('label') or report.get('backend')}: {report.get('model_id')}"
    if "gpus" in report:
        gpus = positive(report, "gpus")
        name += f" on {gpus:g} GPU{'s' if gpus > 1 else ''}"
    elif default_gpus:
        gpus = default_gpus
    else:
        raise ValueError("it does not say how many GPUs the server had; give --gpus")
    return Run(
        curve=name,
        users=int(positive(report, "max_concurrency")),
        speed=1000 / positive(report, "median_tpot_ms"),
        throughput=positive(report, "output_throughput") / gpus,
        median_ttft=positive(report, "median_ttft_ms"),
        p99_ttft=positive(report, "p99_ttft_ms"),
        tokens_in=positive(report, "total_input_tokens") / sent,
        tokens_out=positive(report, "total_output_tokens") / sent,
    )


def positive(report: dict[str, Any], key: str) -> float:
    """A figure of the report. Those from --metadata are text."""
    try:
        value = float(report[key])
    except (KeyError, TypeError, ValueError):
        value = math.nan
    if not 0 < value < math.inf:
        raise ValueError(f"`{key}` is {json.dumps(report.get(key))}, not a number above 0")
    return value


def read_runs(paths: list[Path], default_gpus: int | None) -> list[Run]:
    """Read every report, or exit with all that is wrong with them."""
    runs: dict[tuple[str, int], Run] = {}
    errors = []
    for path in dict.fromkeys(paths):
        try:
            run = read_run(path, default_gpus)
            if runs.setdefault((run.curve, run.users), run) is not run:
                raise ValueError(f"a second run with {run.users} users; give it another --label")
        except OSError as error:
            errors.append(f"{path}: {error.strerror}")
        except json.JSONDecodeError as error:
            errors.append(f"{path}:{error.lineno}: not one JSON report: {error.msg}")
        except ValueError as error:
            errors.append(f"{path}: {error}")
    if errors:
        sys.exit("\n".join(errors))
    return sorted(runs.values())


def curves(runs: list[Run]) -> dict[str, list[Run]]:
    """Sorted runs, by the name of their curve."""
    return {name: list(group) for name, group in groupby(runs, lambda run: run.curve)}


def cells(run: Run) -> list[str]:
    """A run's row of the table."""
    return [run.curve, str(run.users), *(f"{figure:.2f}" for figure in run[2:6])]


def advice(curve: list[Run], least_speed: float | None, most_ttft: float | None) -> list[str]:
    """Name the run with the most throughput within the limits, and what that leaves in doubt."""
    within = [
        run
        for run in curve
        if run.speed >= (least_speed or 0) and run.p99_ttft <= (most_ttft or math.inf)
    ]
    if not within:
        return ["Best within the limits: none"]
    best = max(within, key=lambda run: run.throughput)
    lines = [
        f"Best within the limits: concurrency {best.users}, {best.throughput:.2f} tokens/s per GPU"
    ]
    if best is curve[-1]:
        lines.append("That is the last run, so the true best may lie beyond it. Sweep further.")
    if most_ttft is None:
        lines.append(f"Its p99 TTFT is {best.p99_ttft:.0f} ms. Give --ttft to limit that.")
    return lines


def summary(runs: list[Run], least_speed: float | None, most_ttft: float | None) -> str:
    """The table for a terminal, with the best run of each curve if there are limits."""
    row = "{:>11}{:>16}{:>20}{:>13}{:>10}".format
    lines = []
    for name, curve in curves(runs).items():
        lines += [
            name,
            row("concurrency", "speed per user", "throughput per GPU", "median TTFT", "p99 TTFT"),
            row("", "tokens/s", "tokens/s", "ms", "ms"),
            *(row(*cells(run)[1:]) for run in curve),
        ]
        if least_speed or most_ttft:
            lines += advice(curve, least_speed, most_ttft)
        lines.append("")
    lengths = [run.tokens_in for run in runs], [run.tokens_out for run in runs]
    if any(max(each) > 1.1 * min(each) for each in lengths):
        lines.append("Take care: the lengths of the runs' prompts or answers differ by over 10%.")
    return "\n".join(line.rstrip() for line in lines)


def ticks(largest: float) -> list[float]:
    """Round numbers from 0 to just past the largest value."""
    power = 10 ** math.floor(math.log10(largest / 5))
    step = next(size * power for size in (1, 2, 5, 10) if size * power * 6 > largest)
    return [step * index for index in range(math.floor(largest * 1.03 / step) + 2)]


def chart(runs: list[Run], least_speed: float | None) -> str:
    """The chart, as an SVG file."""
    across = ticks(max(least_speed or 0, *(run.speed for run in runs)))
    up = ticks(max(run.throughput for run in runs))

    def x(speed: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * speed / across[-1], 1)

    def y(throughput: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * throughput / up[-1], 1)

    def text(left: float, top: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" {more}>{escape(words)}</text>'

    parts = []
    for tick in across:
        parts.append(f'<path d="M{x(tick)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(text(x(tick), BOTTOM + 20, f"{tick:,g}"))
    for tick in up:
        parts.append(f'<path d="M{LEFT} {y(tick)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(tick) + 4, f"{tick:,g}", "end"))
    across_title = "Speed per user, tokens/s. Each point shows its concurrency."
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 44, across_title))
    up_title = "Throughput per GPU, output tokens/s"
    parts.append(text(-(TOP + BOTTOM) / 2, 20, up_title, more='transform="rotate(-90)"'))
    if least_speed:
        parts.append(f'<path d="M{x(least_speed)} {TOP}V{BOTTOM}" stroke="#555"/>')
        parts.append(text(x(least_speed), TOP - 8, "least speed"))

    legend = BOTTOM + 74
    for (name, curve), color, dash in zip(curves(runs).items(), cycle(COLORS), cycle(DASHES)):
        pen = f'fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dash}"'
        points = " ".join(f"{x(run.speed)},{y(run.throughput)}" for run in curve)
        parts.append(f'<polyline points="{points}" {pen}/>')
        for run in curve:
            left, top = x(run.speed), y(run.throughput)
            parts.append(f'<circle cx="{left}" cy="{top}" r="4" fill="{color}"/>')
            parts.append(text(left + 7, top - 7, str(run.users), "start"))
        parts.append(f'<path d="M{LEFT} {legend - 4}h36" {pen}/>')
        parts.append(text(LEFT + 44, legend, name, "start"))
        legend += 20
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {legend}" role="img"',
            ' font-family="sans-serif" font-size="13">',
            "<title>Throughput per GPU against speed per user</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main() -> None:
    """Read the reports, print the table, and write the two files."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT")
    parser.add_argument("--speed", type=float, help="the least tokens/s that a user will accept")
    parser.add_argument("--ttft", type=float, help="the longest p99 time to first token, in ms")
    parser.add_argument("--gpus", type=int, help="the server's GPUs, for reports that do not say")
    parser.add_argument("--output", default="frontier", help="write OUTPUT.svg and OUTPUT.csv")
    arguments = parser.parse_args()
    for name in ("speed", "ttft", "gpus"):
        value = getattr(arguments, name)
        if value is not None and not 0 < value < math.inf:
            parser.error(f"--{name} must be a number above 0")

    runs = read_runs(arguments.reports, arguments.gpus)
    print(summary(runs, arguments.speed, arguments.ttft))
    try:
        Path(f"{arguments.output}.svg").write_text(chart(runs, arguments.speed), encoding="utf-8")
        with Path(f"{arguments.output}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADINGS, *map(cells, runs)])
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    print(f"Wrote {arguments.output}.svg and {arguments.output}.csv")


if __name__ == "__main__":
    main()
