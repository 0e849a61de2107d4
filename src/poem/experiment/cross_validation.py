"""Running methods over the same folds, in parallel, with each finished fold safe from interruption."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from poem.baselines.method import Method
from poem.data.samples import Floats, Samples
from poem.data.splits import Fold, marked_for_validation
from poem.errors import PoemError
from poem.files import write_atomically
from poem.progress import progress
from poem.version import __version__


@dataclass(frozen=True)
class Outcome:
    """One method's predictions for every test row."""

    rows: list[int]
    probabilities: Floats  # (rows, classes), or for regression (rows, 1) amounts
    seconds: float


class FoldStore:
    """The finished folds of a run that has not ended. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._used: list[Path] = []
        self.resumed = 0

    def get(self, key: str) -> dict[str, Any] | None:
        if self._folder is None:
            return None
        self._used.append(path := self._folder / f"{key}.json")
        if not path.exists():
            return None
        self.resumed += 1
        result: dict[str, Any] = json.loads(path.read_bytes())
        return result

    def put(self, key: str, result: Mapping[str, Any]) -> None:
        if self._folder is not None:
            write_atomically(self._folder / f"{key}.json", json.dumps(result).encode())

    def clear(self) -> None:
        """Call when the run has ended, so that no later run can take its results for its own."""
        for path in self._used:
            path.unlink(missing_ok=True)
        if self._folder and self._folder.is_dir() and not any(self._folder.iterdir()):
            self._folder.rmdir()


def cross_validate(
    samples: Samples, folds: Sequence[Fold], methods: Mapping[str, Method], seed: int, store: FoldStore, jobs: int
) -> dict[str, Outcome]:
    classes, digest, validation = samples.classes(), samples.digest(), marked_for_validation(samples)
    for fold in folds:
        if len(left := {samples.rows[index].label for index in set(fold.train) - validation}) < min(2, len(classes)):
            raise PoemError(f"fold {fold.name} has only the label {left.pop()!r} to train on; choose another split")
    work = {
        (name, fold.name): (hashlib.sha256(repr((__version__, digest, fold, method, seed)).encode()).hexdigest(), fold)
        for name, method in methods.items()
        for fold in folds
    }
    results = {place: result for place, (key, _) in work.items() if (result := store.get(key))}
    calls = [
        delayed(_run_fold)(place, methods[place[0]], samples, fold, classes, seed)
        for place, (_, fold) in work.items()
        if place not in results
    ]
    with progress("folds", len(calls)) as advance:
        parallel = Parallel(min(jobs, len(folds)), return_as="generator_unordered", batch_size=1, max_nbytes=None)
        for place, result in parallel(calls):
            store.put(work[place][0], result)
            results[place] = result
            advance(f"{place[0]}, fold {place[1]}")
    rows = np.concatenate([fold.test for fold in folds])
    return {
        name: Outcome(
            sorted(rows.tolist()),
            np.concatenate([results[name, fold.name]["probabilities"] for fold in folds])[np.argsort(rows)],
            sum(results[name, fold.name]["seconds"] for fold in folds),
        )
        for name in methods
    }


def _run_fold(
    place: tuple[str, str], method: Method, samples: Samples, fold: Fold, classes: Sequence[str], seed: int
) -> tuple[tuple[str, str], dict[str, Any]]:
    start, train = time.perf_counter(), samples.subset(fold.train)
    probabilities = np.zeros((len(fold.test), len(classes)))  # 0 for a class that the training rows lack
    probabilities[:, np.searchsorted(classes, train.classes())] = method.fit(train, seed)(samples.subset(fold.test))
    return place, {"probabilities": probabilities.tolist(), "seconds": time.perf_counter() - start}
