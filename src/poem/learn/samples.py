"""`Samples`: graphs with their auxiliary inputs and labels, which are only ever reordered together."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from poem.frontend.job import Job
from poem.graph.program import ProgramGraph
from poem.support.errors import PoemError

Floats = NDArray[np.float64]


class SampleOrigin(TypedDict, total=False):
    """Where a sample came from. It is carried through to the output."""

    path: str
    table: str
    row: int
    id: str | int
    function: str | None
    line: int
    trip_count: int


@dataclass(frozen=True)
class Sample:
    graph: ProgramGraph
    key: str  # the graph's fingerprint
    origin: SampleOrigin
    aux: tuple[float, ...] = ()
    label: str = ""
    group: str | None = None
    split: str | None = None
    features: Mapping[str, float] = field(default_factory=dict)  # for rival methods, never for the network
    amount: float | None = None  # for regression, where every row's label is the name of the column
    weight: float | None = None  # what a wrong answer costs
    job: Job | None = None  # where its code is
    measured: Floats | None = None  # for a task that learns from several figures of a row, in place of a label


@dataclass(frozen=True)
class Samples:
    rows: tuple[Sample, ...]
    aux_names: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()  # where the rows came from
    skipped: int = 0  # rows that gave no graph
    line: str | None = None  # if each graph is of a place, the column that named its line

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<{len(self)} samples {self.digest()}>"

    def subset(self, indexes: Iterable[int]) -> "Samples":
        return replace(self, rows=tuple(self.rows[index] for index in indexes))

    def graphs(self) -> dict[str, ProgramGraph]:
        """The distinct ones, by their keys."""
        return {row.key: row.graph for row in self.rows}

    def rows_by_graph(self, order: Iterable[int] | None = None) -> list[list[int]]:
        """The indexes of each distinct graph's rows."""
        members: dict[str, list[int]] = {}
        for index in range(len(self)) if order is None else order:
            members.setdefault(self.rows[index].key, []).append(index)
        return list(members.values())

    @property
    def ids(self) -> list[str]:
        return [str(row.origin["id"]) for row in self.rows]

    @property
    def measured(self) -> Floats:
        return np.array([row.measured for row in self.rows], np.float64)

    @property
    def aux(self) -> Floats:
        return np.array([row.aux for row in self.rows], np.float64).reshape(len(self), len(self.aux_names))

    @property
    def labels(self) -> list[str]:
        return [row.label for row in self.rows]

    @property
    def is_regression(self) -> bool:
        return bool(self.rows) and self.rows[0].amount is not None

    @property
    def amounts(self) -> Floats:
        return np.array([row.amount for row in self.rows], np.float64)

    def row_weights(self, balance_classes: bool = False) -> Floats:
        """With mean 1. The user's own come first, unless all are 0, as those of a few held-out rows may be."""
        weights, counts = np.array([row.weight or 0.0 for row in self.rows]), Counter(self.labels)
        if not weights.any():
            weights = np.array([1 / counts[label] if balance_classes else 1.0 for label in self.labels])
        scaled: Floats = weights / weights.mean()
        return scaled

    @property
    def is_weighted(self) -> bool:
        return any(row.weight for row in self.rows)

    def classes(self) -> list[str]:
        """The names of a model's outputs."""
        found = sorted(set(self.labels))
        if len(found) < 2 and not self.is_regression:
            raise PoemError(f"every row has the label {found[0]!r}; learning needs two classes or more")
        return found

    def units(self) -> list[str]:
        """What must stay on one side of a split: a group, or else the rows with the same inputs."""
        return [f"{row.key} {row.aux}" if row.group is None else row.group for row in self.rows]

    def routes(self) -> dict[str, int]:
        return dict(Counter(row.graph.ir_route for row in self.rows))

    def routes_by_class(self) -> dict[str, dict[str, int]]:
        counts = Counter((row.label, row.graph.ir_route) for row in self.rows)
        routes: dict[str, dict[str, int]] = {}
        for (label, route), count in sorted(counts.items()):
            routes.setdefault(label, {})[route] = count
        return routes

    def digest(self) -> str:
        content = [
            (row.key, row.aux, row.label, row.amount, row.weight, row.group, row.split, dict(row.features))
            for row in self.rows
        ]
        measured = b"".join(row.measured.tobytes() for row in self.rows if row.measured is not None)
        return hashlib.sha256(repr((self.aux_names, content)).encode() + measured).hexdigest()
