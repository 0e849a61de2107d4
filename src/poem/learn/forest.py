"""Extra trees on the auxiliary inputs and on how often each label occurs in a graph, kept as plain arrays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from poem.learn.amounts import signed_logs
from poem.learn.samples import Floats, Samples

MOST_CELLS = 50_000  # rows times classes, which the trees' size grows with
_MOST_WORDS = 1000
_WEIGHTED_LEAF = 3  # rows; in a leaf of one row, its weight would not matter


@dataclass(frozen=True, eq=False)
class Forest:
    """The first `count` nodes are the roots. A leaf is its own child, and any other child follows its parent."""

    words: Sequence[str]
    count: int
    columns: NDArray[np.int32]  # (nodes,)
    thresholds: Floats  # (nodes,)
    children: NDArray[np.int32]  # (nodes, 2) for at most the threshold, and for above it
    chances: NDArray[np.float32]  # (nodes, classes)

    ARRAYS = ("columns", "thresholds", "children", "chances")

    def check(self, aux_count: int, class_count: int) -> None:
        """Raises ValueError if a walk could leave the arrays or go round in circles."""
        size = len(self.columns)
        shapes = [getattr(self, name).shape for name in self.ARRAYS]
        if not (
            shapes == [(size,), (size,), (size, 2), (size, class_count)]
            and 0 < self.count <= size
            and np.isin(self.columns, range(aux_count + len(self.words))).all()
            and ((self.children >= np.arange(size)[:, None]) & (self.children < size)).all()
        ):
            raise ValueError("not a forest")

    def probabilities(self, samples: Samples) -> Floats:
        inputs, rows = _inputs(samples, self.words), np.arange(len(samples))[:, None]
        nodes = np.tile(np.arange(self.count), (len(samples), 1))
        while True:
            is_above = inputs[rows, self.columns[nodes]] > self.thresholds[nodes]
            previous, nodes = nodes, self.children[nodes, is_above.astype(int)]
            if np.array_equal(previous, nodes):
                sums = self.chances[nodes].sum(1, np.float64)
                means: Floats = sums / sums.sum(1, keepdims=True)
                return means


def fit_forest(samples: Samples, count: int, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesClassifier

    graphs = samples.graphs().values()
    graphs_with = Counter(word for graph in graphs for word in graph.words)
    words = [word for word, found in graphs_with.most_common(_MOST_WORDS) if found >= len(graphs) // 20]
    # A split draws its candidates at random, so the few auxiliary inputs are repeated to a third of all columns.
    aux_count = len(samples.aux_names)
    columns = np.array([*range(aux_count)] * (len(words) // (2 * aux_count or 1)) + [*range(aux_count + len(words))])
    leaf = _WEIGHTED_LEAF if samples.is_weighted else 1
    fitted = ExtraTreesClassifier(count, min_samples_leaf=leaf, random_state=seed)
    fitted.fit(_inputs(samples, words)[:, columns], samples.labels, samples.row_weights())
    trees = [estimator.tree_ for estimator in fitted.estimators_]

    starts = np.cumsum([0, *(tree.node_count for tree in trees)])
    pairs = np.concatenate([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
    children = np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs + starts[:-1].repeat(np.diff(starts))[:, None])
    roots_first = np.argsort(~np.isin(np.arange(len(pairs)), starts), kind="stable")
    return Forest(
        words,
        count,
        columns[np.concatenate([tree.feature for tree in trees]).clip(min=0)][roots_first].astype(np.int32),
        np.concatenate([tree.threshold for tree in trees])[roots_first],
        np.argsort(roots_first)[children[roots_first]].astype(np.int32),
        np.concatenate([tree.value[:, 0] for tree in trees])[roots_first].astype(np.float32),
    )


def _inputs(samples: Samples, words: Sequence[str]) -> NDArray[np.float32]:
    counts = {}
    for key, graph in samples.graphs().items():
        found = dict(zip(graph.words, np.bincount(graph.word_ids, minlength=len(graph.words)).tolist(), strict=True))
        counts[key] = [found.get(word, 0) for word in words]
    values = np.hstack([samples.aux, [counts[row.key] for row in samples.rows]])
    return signed_logs(values).astype(np.float32)
