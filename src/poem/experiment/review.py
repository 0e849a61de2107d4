"""What a run has to show besides its figures. It holds code, so it is kept out of result files."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from poem.experiment.cross_validation import Outcome
from poem.experiment.scores import ScoreLine
from poem.learn.samples import Floats, Sample, SampleOrigin, Samples
from poem.report.charts import Point
from poem.support.errors import PoemError

_MOST_LOSSES = 50  # where no answer is simply right or wrong
_MOST_CLASSES = 20  # in a confusion matrix
_MOST_PAIRS = 20  # in its place


class Mistake(NamedTuple):
    origin: SampleOrigin
    what: str
    code: str


class Mistakes(NamedTuple):
    title: str  # says which are listed, and of how many
    listed: Sequence[Mistake]


class Confusion(NamedTuple):
    classes: Sequence[str]
    counts: Sequence[Sequence[int]]  # by true class, and then by prediction


class ConfusedPair(NamedTuple):
    label: str
    prediction: str
    rows: int
    rows_of_label: int


class ConfusedPairs(NamedTuple):
    commonest: Sequence[ConfusedPair]
    total: int


class Sizes(NamedTuple):
    rows: int
    classes: int  # 0 for amounts
    folds: int


@dataclass
class Review:
    """The keys are a data set's name and a method's."""

    task: str
    lines: list[ScoreLine] = field(default_factory=list)
    sizes: dict[str, Sizes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # each row that gave no graph, and why
    confusions: dict[tuple[str, str], Confusion] = field(default_factory=dict)
    confused_pairs: dict[tuple[str, str], ConfusedPairs] = field(default_factory=dict)
    mistakes: dict[tuple[str, str], Mistakes] = field(default_factory=dict)
    maps: dict[tuple[str, str], Sequence[Point]] = field(default_factory=dict)

    def add_sizes(self, dataset: str, samples: Samples, folds: int) -> None:
        self.sizes[dataset] = Sizes(len(samples), 0 if samples.is_regression else len(samples.classes()), folds)

    def add_outcomes(
        self, dataset: str, samples: Samples, outcomes: Mapping[str, Outcome], stakes: Floats | None = None
    ) -> None:
        """The mistakes are POEM's, or else the first method's. Those with most at stake lead, or else the surest."""
        classes = samples.classes()
        for name, outcome in outcomes.items():
            if outcome.map:
                self.maps[dataset, name] = outcome.map
            if not samples.is_regression:
                self._add_confusions((dataset, name), classes, samples.subset(outcome.rows).labels, outcome)
        name = "poem" if "poem" in outcomes else next(iter(outcomes))
        outcome = outcomes[name]
        tested, answers = samples.subset(outcome.rows), outcome.predictions.max(1)
        if samples.is_regression:
            said = list(map("is {:.4g}, taken for {:.4g}".format, tested.amounts, answers))
            self.add_losses(dataset, name, tested.rows, np.abs(answers - tested.amounts), said.__getitem__)
            return
        taken = np.take(classes, outcome.predictions.argmax(1))
        said = list(map("is {}, taken for {} with probability {:.2f}".format, tested.labels, taken, answers))
        costs = answers * tested.row_weights() if stakes is None else stakes[outcome.rows]
        order = np.argsort(-costs, kind="stable")
        wrong = order[(taken != tested.labels)[order]].tolist()
        title = f"Every wrong row: {len(wrong):,} of {len(tested):,}"
        self.mistakes[dataset, name] = Mistakes(title, _listed(tested.rows, wrong, said.__getitem__))

    def add_losses(
        self, dataset: str, method: str, rows: Sequence[Sample], costs: Floats, what: Callable[[int], str]
    ) -> None:
        """The rows that cost most, and of those with the same code only the worst."""
        worst: dict[str, int] = {}
        for index in np.argsort(-costs, kind="stable")[: np.count_nonzero(costs > 0)].tolist():
            worst.setdefault(rows[index].key, index)
        listed = _listed(rows, [*worst.values()][:_MOST_LOSSES], what)
        self.mistakes[dataset, method] = Mistakes(f"The worst rows: {len(listed)} of {len(rows):,}", listed)

    def _add_confusions(self, key: tuple[str, str], classes: list[str], labels: list[str], outcome: Outcome) -> None:
        counts = Counter(zip(labels, (classes[index] for index in outcome.predictions.argmax(1)), strict=True))
        if len(classes) <= _MOST_CLASSES:
            self.confusions[key] = Confusion(classes, [[counts[row, column] for column in classes] for row in classes])
        else:
            sizes = Counter(labels)
            pairs = [ConfusedPair(*pair, n, sizes[pair[0]]) for pair, n in counts.most_common() if pair[0] != pair[1]]
            self.confused_pairs[key] = ConfusedPairs(pairs[:_MOST_PAIRS], len(pairs))


def _listed(rows: Sequence[Sample], indexes: Iterable[int], what: Callable[[int], str]) -> list[Mistake]:
    return [Mistake(rows[index].origin, what(index), _code(rows[index])) for index in indexes]


def _code(row: Sample) -> str:
    try:
        return row.job.read().decode(errors="replace") if row.job else ""
    except (OSError, PoemError):  # the file has gone since, which must not cost the run its report
        return ""
