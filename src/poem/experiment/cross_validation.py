"""Running methods over the same folds."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from poem.experiment.maps import map_of
from poem.experiment.methods.method import Embedder, Method
from poem.experiment.resuming import FoldStore, key_of, run_resumably
from poem.experiment.splits import Fold
from poem.learn.samples import Floats, Samples
from poem.learn.validation import marked_for_validation
from poem.report.charts import Point
from poem.support.errors import PoemError


@dataclass(frozen=True)
class Outcome:
    """One method's predictions for every test row."""

    rows: list[int]
    probabilities: Floats  # (rows, classes), or for regression (rows, 1) amounts
    seconds: float
    map: Sequence[Point] = ()  # from the first fold's model


def cross_validate(
    samples: Samples, folds: Sequence[Fold], methods: Mapping[str, Method], seed: int, store: FoldStore, jobs: int
) -> dict[str, Outcome]:
    classes, digest, validation = samples.classes(), samples.digest(), marked_for_validation(samples)
    for fold in folds:
        if len(left := {samples.rows[index].label for index in set(fold.train) - validation}) < min(2, len(classes)):
            raise PoemError(f"fold {fold.name} has only the label {left.pop()!r} to train on; choose another split")
    keys = {(name, fold.name): key_of(digest, fold, method, seed) for name, method in methods.items() for fold in folds}
    work = {
        keys[name, fold.name]: partial(
            _run_fold, method, samples, fold, classes, seed, store.has_folder and fold is folds[0]
        )
        for name, method in methods.items()
        for fold in folds
    }
    gpu_keys = {key for (name, _), key in keys.items() if getattr(methods[name], "device", "cpu") != "cpu"}
    by_key = run_resumably("folds", work, store, min(jobs, len(folds)), gpu_keys=gpu_keys)
    results = {place: by_key[key] for place, key in keys.items()}
    rows = np.concatenate([fold.test for fold in folds])
    return {
        name: Outcome(
            sorted(rows.tolist()),
            np.concatenate([results[name, fold.name]["probabilities"] for fold in folds])[np.argsort(rows)],
            sum(results[name, fold.name]["seconds"] for fold in folds),
            [Point(*point) for point in results[name, folds[0].name].get("map", ())],
        )
        for name in methods
    }


def _run_fold(
    method: Method, samples: Samples, fold: Fold, classes: Sequence[str], seed: int, mapped: bool
) -> dict[str, Any]:
    start, train = time.perf_counter(), samples.subset(fold.train)
    probabilities = np.zeros((len(fold.test), len(classes)))  # 0 for a class that the training rows lack
    predict = method.fit(train, seed)
    probabilities[:, np.searchsorted(classes, train.classes())] = predict(samples.subset(fold.test))
    result: dict[str, Any] = {"probabilities": probabilities.tolist(), "seconds": time.perf_counter() - start}
    if mapped and isinstance(predict, Embedder):
        result["map"] = map_of(predict.embed, samples, fold.train, seed)
    return result
