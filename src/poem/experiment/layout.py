"""How a run's figures are shown, in the terminal and on the page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from poem.experiment.score_tables import score_cells, score_table
from poem.report.tables import Line


class ChartOf(NamedTuple):
    score: str  # a key of the lines, which also have its `_interval`
    caption: str
    paper_figure: str = ""


@dataclass(frozen=True)
class Layout:
    title: str = "Evaluation"
    cells: Callable[[Sequence[Line]], Iterable[dict[str, str]]] = lambda lines: map(score_cells, lines)
    text: Callable[[Sequence[Line]], str] = score_table
    charts: Sequence[ChartOf] = ()  # none for the accuracy, or the mean error
    paper_table: str = ""
