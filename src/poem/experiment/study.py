"""What a case study fills in to be a task of `poem reproduce`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from poem.experiment.run import Run
from poem.experiment.score_tables import score_cells, score_table
from poem.learn.settings import Settings
from poem.report.tables import Line


class ChartOf(NamedTuple):
    score: str  # a key of the lines, which also have its `_interval`
    caption: str
    paper_figure: str = ""


@dataclass(frozen=True)
class Layout:
    """How the figures are shown, in the terminal and on the page."""

    title: str = "Evaluation"
    cells: Callable[[Sequence[Line]], Iterable[dict[str, str]]] = lambda lines: map(score_cells, lines)
    text: Callable[[Sequence[Line]], str] = score_table
    charts: Sequence[ChartOf] = ()  # none for the accuracy, or the mean error
    paper_table: str = ""


class Setup(NamedTuple):
    """The options of `reproduce` that are for studies alone. The `Run` has the others."""

    data: Path
    methods: Sequence[str]  # none for the usual ones
    datasets: Sequence[str]  # none for all
    folds: int | None  # how many to run; None for all
    settings: Settings  # POEM's
    epochs: int | None  # None for each method's own
    steps: int | None


@dataclass(frozen=True)
class Study:
    """Only `reproduce` is needed, if its figures come from `Run.compare`."""

    reproduce: Callable[[Setup, Run], None]
    splits: tuple[str, ...] = ("random",)  # the first is the default
    options: tuple[str, ...] = ("methods", "preset", "epochs")  # it may also take datasets, folds and steps
    check_data: Callable[[Path], object] = lambda data: None  # so that `all` fails before its first study starts
    included_data: Path | None = None  # the default, in place of `data/TASK`
    layout: Layout = field(default_factory=Layout)
