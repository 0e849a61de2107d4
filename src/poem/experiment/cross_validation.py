"""One method on some folds: the part of `Run.cross_validate` that other processes do."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import scale

from poem.experiment.methods.method import Embedder, Method, Pretraining
from poem.experiment.splits import Fold
from poem.learn.samples import Floats, Samples
from poem.report.charts import Point

_FEWEST_POINTS, _MOST_POINTS = 10, 1000


class Outcome(NamedTuple):
    """One method's predictions for every test row."""

    rows: list[int]
    predictions: Floats  # as a `Predictor` gives them, with a column for every class of the data
    seconds: float
    map: Sequence[Point]  # from the first fold's model


class FoldResult(TypedDict):
    predictions: list[object]
    seconds: float
    map: list[Point]  # plain lists, if it was stored


def run_folds(
    method: Method | Pretraining, samples: Samples, folds: Sequence[Fold], seed: int, mapped: bool
) -> FoldResult:
    start, predictions = time.perf_counter(), []
    if isinstance(method, Pretraining):
        method = method.pretrain(samples, seed)
    for fold in folds:
        predict = method.fit(train := samples.subset(fold.train), seed)
        outputs = predict(samples.subset(fold.test))
        if train.rows[0].measured is None:  # a class that the training rows lack gets 0
            outputs, known = np.zeros((len(outputs), len(samples.classes()))), outputs
            outputs[:, np.searchsorted(samples.classes(), train.classes())] = known
        predictions += outputs.tolist()
    seconds = time.perf_counter() - start
    points = _map_of(predict.embed, samples, fold.train, seed) if mapped and isinstance(predict, Embedder) else []
    return {"predictions": predictions, "seconds": seconds, "map": points}


def outcome_of(folds: Sequence[Fold], results: Sequence[FoldResult]) -> Outcome:
    rows = [row for fold in folds for row in fold.test]
    predictions = np.array([row for result in results for row in result["predictions"]])[np.argsort(rows)]
    points = [Point(*point) for point in results[0]["map"]]
    return Outcome(sorted(rows), predictions, sum(result["seconds"] for result in results), points)


def _map_of(embed: Callable[[Samples], Floats], samples: Samples, train: Sequence[int], seed: int) -> list[Point]:
    """A method's vectors of code on a plane, by t-SNE: a point for each distinct graph."""
    shown = samples.rows_by_graph(np.random.default_rng(seed).permutation(len(samples)).tolist())[:_MOST_POINTS]
    if len(shown) < _FEWEST_POINTS or samples.is_regression:
        return []
    vectors = embed(samples.subset(rows[0] for rows in shown))
    if not np.ptp(vectors, 0).any():
        return []
    places = TSNE(perplexity=min(30, len(shown) / 4), max_iter=500, random_state=seed).fit_transform(scale(vectors))
    seen = samples.subset(train).graphs()
    return [
        Point(x, y, Counter(samples.subset(rows).labels).most_common(1)[0][0], samples.rows[rows[0]].key not in seen)
        for rows, (x, y) in zip(shown, places.tolist(), strict=True)
    ]
