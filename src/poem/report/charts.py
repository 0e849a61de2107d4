"""Figures as SVG."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from poem.report.tables import Line
from poem.support.terminal import printable

# A label between two dollar signs would otherwise be read as a formula.
_STYLE = {"svg.fonttype": "none", "text.parse_math": False, "font.size": 9, "svg.hashsalt": "poem"}
_OWN, _OTHER = "#c2410c", "#475569"
_IN_A_ROW = 3
_MAX_LABEL_LENGTH, _MAX_LEGEND_ENTRIES = 40, 10


class Point(NamedTuple):
    x: float
    y: float
    label: str  # the commonest among the rows with this code
    is_new: bool  # training never saw the code


@contextmanager
def _panels(titles: Sequence[str], height: float, svg: io.StringIO) -> Iterator[list[Axes]]:
    columns = 2 if len(titles) == 4 else min(len(titles), _IN_A_ROW)
    rows = math.ceil(len(titles) / columns)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((max(5, 3.6 * columns), height * rows), layout="constrained")
        panels = [figure.add_subplot(rows, columns, n, title=_short(title)) for n, title in enumerate(titles, 1)]
        for panel in panels:
            panel.spines[["top", "right"]].set_visible(False)
        yield panels
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))


def _short(text: str) -> str:
    return printable(text[:_MAX_LABEL_LENGTH] + "..." * (len(text) > _MAX_LABEL_LENGTH))


def _by_dataset(lines: Sequence[Line]) -> dict[str, list[Line]]:
    return {
        name: [line for line in lines if line["dataset"] == name]
        for name in dict.fromkeys(line["dataset"] for line in lines)
    }


def intervals(lines: Sequence[Line], figure: str) -> str:
    """A panel for each data set, with each method's figure and its interval."""
    datasets = _by_dataset(lines)
    with _panels(list(datasets), 0.8 + 0.24 * max(map(len, datasets.values())), svg := io.StringIO()) as panels:
        for panel, own in zip(panels, datasets.values(), strict=True):
            for place, line in enumerate(own):
                colour = _OWN if line["method"] == "poem" else _OTHER
                panel.plot(line[f"{figure}_interval"], [place, place], color=colour)
                panel.plot(line[figure], place, "o", color=colour)
            panel.set_yticks(range(len(own)), [line["method"] for line in own])
            panel.set_ylim(len(own) - 0.5, -0.5)
            panel.grid(axis="x", alpha=0.3)
            if figure == "speedup":
                panel.axvline(1, color="black", linewidth=0.7)
            elif "accuracy" in figure:
                panel.xaxis.set_major_formatter(PercentFormatter(1))
    return svg.getvalue()


def sweep(lines: Sequence[Line], figure: str) -> str:
    """Of the methods `rounds-N`."""
    datasets = _by_dataset(sorted(lines, key=lambda line: line["method"]))
    with _panels(list(datasets), 2.6, svg := io.StringIO()) as panels:
        for panel, own in zip(panels, datasets.values(), strict=True):
            rounds = [int(line["method"].removeprefix("rounds-")) for line in own]
            low, high = zip(*(line[f"{figure}_interval"] for line in own), strict=True)
            panel.fill_between(rounds, low, high, color=_OWN, alpha=0.12, linewidth=0)
            panel.plot(rounds, [line[figure] for line in own], "o-", color=_OWN)
            panel.set(xlabel="rounds", xticks=rounds)
            if "accuracy" in figure:
                panel.yaxis.set_major_formatter(PercentFormatter(1))
    return svg.getvalue()


def scatter(maps: Mapping[str, Sequence[Point]]) -> str:
    with _panels(list(maps), 3.2, svg := io.StringIO()) as panels:
        for panel, points in zip(panels, maps.values(), strict=True):
            labels, marks = sorted({point.label for point in points}), []
            for number, label in enumerate(labels):
                own, colour = [point for point in points if point.label == label], f"C{number}"
                fills = [colour if point.is_new else "none" for point in own]
                panel.scatter(
                    [point.x for point in own],
                    [point.y for point in own],
                    14,
                    facecolors=fills,
                    edgecolors=colour,
                    linewidths=0.7,
                )
                marks.append(panel.scatter([], [], 14, colour))
            panel.set(xticks=[], yticks=[])
            if len(labels) <= _MAX_LEGEND_ENTRIES:
                panel.legend(marks, list(map(_short, labels)), fontsize=8)
    return svg.getvalue()
