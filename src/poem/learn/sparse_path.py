"""The sparse path: a linear model of which features a graph has. It keeps what a sum of node states loses."""

import math
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from poem.graph.program import ProgramGraph
from poem.learn.amounts import Scale
from poem.learn.features import Columns, Keys, columns_of, feature_matrix, keys_by_node, keys_of, places_in
from poem.learn.samples import Floats, Samples
from poem.support.files import naming

_MOST_KEYS, _FEWEST_KEYS, _MOST_WEIGHTS = 100_000, 15_000, 3_000_000
_MOST_COUNTED_GRAPHS = 10_000
_MOST_ENTRIES = 30_000_000  # of the matrix in one fit, which copies it twice
_MOST_BYTES_IN_MEMORY = 64 << 20
_GRAPHS_AT_ONCE = 2000
_PENALTY = 0.1


@dataclass(frozen=True, eq=False)
class SparsePath:
    keys: Keys  # (features,) sorted
    weights: NDArray[np.float16]  # (features, outputs)
    biases: Floats  # (outputs,)

    ARRAYS = ("keys", "weights", "biases")

    def check(self, output_count: int) -> None:
        """Raises ValueError if the arrays do not fit together."""
        size, arrays = len(self.keys), [getattr(self, name) for name in self.ARRAYS]
        if not (
            [(array.shape, array.dtype) for array in arrays]
            == [((size,), np.int64), ((size, output_count), np.float16), ((output_count,), np.float64)]
            and size > 0
            and self.keys[0] >= 0
            and (self.keys[1:] > self.keys[:-1]).all()
            and all(np.isfinite(array).all() for array in arrays)
        ):
            raise ValueError("not a sparse path")

    def scores(self, samples: Samples) -> Floats:
        """(rows, outputs)"""
        members, weights = samples.rows_by_graph(), self.weights.astype(np.float64)
        scores = np.empty((len(samples), len(self.biases)))
        for start in range(0, len(members), _GRAPHS_AT_ONCE):
            part = members[start : start + _GRAPHS_AT_ONCE]
            matrix = self._matrix(samples.rows[rows[0]].graph for rows in part)
            scores[np.concatenate(part)] = np.repeat(matrix @ weights + self.biases, list(map(len, part)), 0)
        return scores

    def node_effects(self, graph: ProgramGraph, output: int) -> Floats:
        """(nodes,) what each adds to the output's lead. A feature's part is divided among the nodes that have it."""
        row, (nodes, keys) = self._matrix([graph]), keys_by_node(graph)
        weights = self.weights[row.indices].astype(np.float64)
        leads = weights[:, output] - weights.mean(1) if len(self.biases) > 1 else weights[:, 0]
        places = np.searchsorted(row.indices, (columns := places_in(self.keys, keys))[columns >= 0])
        shares = (row.data * leads)[places] / np.bincount(places)[places]
        return np.bincount(nodes[columns >= 0], shares, len(graph)).astype(np.float64)

    def _matrix(self, graphs: Iterable[ProgramGraph]) -> csr_array:
        return feature_matrix([columns_of(keys_of(graph), self.keys) for graph in graphs], self.keys)


class SparseLearner:
    """Fits paths to some rows of a table, whose features it finds once. Those of a large table wait on disk."""

    def __init__(self, samples: Samples, seed: int) -> None:
        self._samples, self._seed, graphs = samples, seed, samples.graphs()
        self._classes, listed = samples.classes(), list(graphs.values())
        counted = np.random.default_rng(seed).permutation(len(listed))[:_MOST_COUNTED_GRAPHS].tolist()
        key_sets = {index: keys_of(listed[index]) for index in counted}
        self._keys = _commonest(
            key_sets.values(), np.clip(_MOST_WEIGHTS // len(self._classes), _FEWEST_KEYS, _MOST_KEYS)
        )
        every_set = (key_sets.pop(index) if index in key_sets else keys_of(graph) for index, graph in enumerate(listed))
        self._file = tempfile.SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        with naming(tempfile.gettempdir()):
            sizes = [self._file.write(columns_of(keys, self._keys).tobytes()) for keys in every_set]
            self._file.flush()
        places = {key: place for place, key in enumerate(graphs)}
        graph_of_row = [places[row.key] for row in samples.rows]
        self._starts, self._sizes = np.cumsum([0, *sizes])[graph_of_row], np.array(sizes)[graph_of_row]

    def close(self) -> None:
        self._file.close()

    def fit(self, rows: Sequence[int]) -> SparsePath:
        """Too many rows are dealt into parts with the same mix of classes, and their paths are averaged."""
        entries = self._sizes[rows].sum() // np.int32().itemsize
        count, ordered = max(1, math.ceil(entries / _MOST_ENTRIES)), sorted(rows, key=self._samples.labels.__getitem__)
        table = reduce(np.add, (self._fit(ordered[n::count]) for n in range(count))) / count
        return SparsePath(self._keys, table[:-1].astype(np.float16), table[-1].copy())

    def scores(self, path: SparsePath, rows: Sequence[int]) -> Floats:
        weights, starts = path.weights.astype(np.float64), range(0, len(rows), _GRAPHS_AT_ONCE)
        return np.concatenate([self._matrix(rows[at : at + _GRAPHS_AT_ONCE]) @ weights + path.biases for at in starts])

    def _matrix(self, rows: Iterable[int]) -> csr_array:
        return feature_matrix(list(map(self._columns, rows)), self._keys)

    def _columns(self, row: int) -> Columns:
        self._file.seek(self._starts[row])
        return np.frombuffer(self._file.read(self._sizes[row]), np.int32)

    def _fit(self, rows: Sequence[int]) -> Floats:
        """(features + 1, outputs): the weights, and then the biases."""
        from sklearn.linear_model import Ridge
        from sklearn.svm import LinearSVC

        part = self._samples.subset(rows)
        row_weights = part.row_weights(balance_classes=True)
        if part.is_regression:
            amounts = Scale.of(self._samples.amounts).standardised(part.amounts)
            ridge = Ridge(_PENALTY, solver="lsqr").fit(self._matrix(rows).astype(np.float64), amounts, row_weights)
            return np.append(ridge.coef_, ridge.intercept_)[:, None]
        table = np.zeros((len(self._keys) + 1, len(self._classes)))
        table[-1] = -1  # the margin of a class that these rows lack
        counts = row_weights > 0
        targets = np.searchsorted(self._classes, part.labels)[counts]
        if len(present := np.unique(targets)) == 1:
            table[-1, present] = 1
            return table
        machine = LinearSVC(C=1 / _PENALTY, dual=True, tol=0.1, max_iter=200, random_state=self._seed)
        with warnings.catch_warnings(action="ignore"):  # of many classes, or that the last digits have not settled
            machine.fit(self._matrix(np.array(rows)[counts]), targets, row_weights[counts])
        found = np.vstack([machine.coef_.T, machine.intercept_])
        table[:, present] = found if len(present) > 2 else found * [-1, 1]
        return table


def _commonest(key_sets: Iterable[Keys], most: int) -> Keys:
    """Sorted. A key of one graph alone would only let the path learn that graph by heart."""
    keys, counts = np.unique(np.concatenate(list(key_sets)), return_counts=True)
    shared = np.count_nonzero(counts > 1) or len(keys)
    return np.sort(keys[np.argsort(-counts, kind="stable")[: min(most, shared)]])
