"""What a run has to show besides its figures. It holds code and labels, so it is kept out of result files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from poem.experiment.cross_validation import Outcome
from poem.experiment.scores import ScoreLine
from poem.learn.samples import Floats, Sample, SampleOrigin, Samples
from poem.report.charts import Point
from poem.support.errors import PoemError

_MOST_MISTAKES = 8
_MOST_CLASSES = 20  # in a confusion matrix


class Mistake(NamedTuple):
    origin: SampleOrigin
    what: str
    code: str


class Confusion(NamedTuple):
    classes: Sequence[str]
    counts: Sequence[Sequence[int]]  # by true class, and then by prediction


@dataclass
class Review:
    """The keys are a data set's name and a method's."""

    task: str
    lines: list[ScoreLine] = field(default_factory=list)
    confusions: dict[tuple[str, str], Confusion] = field(default_factory=dict)
    mistakes: dict[tuple[str, str], list[Mistake]] = field(default_factory=dict)
    maps: dict[tuple[str, str], Sequence[Point]] = field(default_factory=dict)

    def add_outcomes(
        self, dataset: str, samples: Samples, outcomes: Mapping[str, Outcome], stakes: Floats | None = None
    ) -> None:
        """The mistakes are the first method's: those with most at stake, or else the surest."""
        classes = samples.classes()
        for name, outcome in outcomes.items():
            if outcome.map:
                self.maps[dataset, name] = outcome.map
            if 1 < len(classes) <= _MOST_CLASSES:
                truth, counts = samples.subset(outcome.rows).labels, np.zeros((len(classes), len(classes)), int)
                np.add.at(counts, (np.searchsorted(classes, truth), outcome.predictions.argmax(1)), 1)
                self.confusions[dataset, name] = Confusion(classes, counts.tolist())
        name, outcome = next(iter(outcomes.items()))
        tested, answers = samples.subset(outcome.rows), outcome.predictions.max(1)
        if samples.is_regression:
            costs = np.abs(answers - tested.amounts)
            said = list(map("is {:.4g}, taken for {:.4g}".format, tested.amounts, answers))
        else:
            taken = np.take(classes, outcome.predictions.argmax(1))
            weights = answers * tested.row_weights() if stakes is None else stakes[outcome.rows]
            costs = (taken != tested.labels) * weights
            said = list(map("is {}, taken for {} with probability {:.2f}".format, tested.labels, taken, answers))
        self.add_mistakes(dataset, name, tested.rows, costs, said.__getitem__)

    def add_mistakes(
        self, dataset: str, method: str, rows: Sequence[Sample], costs: Floats, what: Callable[[int], str]
    ) -> None:
        worst: dict[str, int] = {}
        for index in np.argsort(-costs, kind="stable")[: np.count_nonzero(costs > 0)].tolist():
            worst.setdefault(rows[index].key, index)
        self.mistakes[dataset, method] = [
            Mistake(rows[index].origin, what(index), _code(rows[index])) for index in [*worst.values()][:_MOST_MISTAKES]
        ]


def _code(row: Sample) -> str:
    try:
        return row.job.read().decode(errors="replace") if row.job else ""
    except (OSError, PoemError):  # the file has gone since, which must not cost the run its report
        return ""
