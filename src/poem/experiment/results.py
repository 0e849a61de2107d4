"""The result file of a run. See docs/formats.md."""

import json
import platform
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from poem.experiment.cross_validation import Outcome
from poem.experiment.scores import classification_scores, positive_class, regression_scores
from poem.experiment.splits import Fold
from poem.frontend.job import FRONT_END_VERSION
from poem.frontend.pool import core_count
from poem.learn.samples import Samples
from poem.support.errors import PoemError
from poem.support.files import StrPath, write_atomically
from poem.support.machine import cpu_name
from poem.version import __version__

FORMAT_VERSION = 1
_LIBRARIES = ("torch", "numpy", "scikit-learn", "numba", "ziglang", "llvmlite")


def score_line(
    method: str, dataset: str, split: str, samples: Samples, outcome: Outcome, groups: Sequence[str]
) -> dict[str, Any]:
    tested, classes = samples.subset(outcome.rows), samples.classes()
    positive = positive_class(samples.labels, classes)
    tested_groups = [groups[index] for index in outcome.rows]
    if samples.is_regression:
        scores = regression_scores(tested.amounts, outcome.probabilities[:, 0], tested_groups)
    else:
        scores = classification_scores(tested.labels, classes, outcome.probabilities, tested_groups, positive)
    return {
        "method": method,
        "dataset": dataset,
        "split": split,
        **scores,
        "rows": len(tested),
        "skipped_rows": samples.skipped,
        "routes": dict(Counter(row.graph.ir_route for row in samples.rows)),
        "seconds": round(outcome.seconds, 1),
    }


def dataset_record(samples: Samples, folds: Sequence[Fold], outcomes: Mapping[str, Outcome]) -> dict[str, Any]:
    fold_of = {index: fold.name for fold in folds for index in fold.test}
    tested = sorted(fold_of)
    if samples.is_regression:
        predicted = {"predictions": {name: outcome.probabilities[:, 0].tolist() for name, outcome in outcomes.items()}}
    else:
        predicted = {"probabilities": {name: one.probabilities.round(4).tolist() for name, one in outcomes.items()}}
    return {
        "classes": samples.classes(),
        "routes_by_class": samples.routes_by_class(),
        "rows": [dict(samples.rows[index].origin) for index in tested],
        "folds": [fold_of[index] for index in tested],
        **predicted,
    }


def write_results(
    path: Path,
    lines: Sequence[Mapping[str, Any]],
    datasets: Mapping[str, Any],
    methods: Mapping[str, object],
    **run: Any,
) -> None:
    content = {
        "format": FORMAT_VERSION,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **run,
        "versions": {"poem": __version__, "front_end": FRONT_END_VERSION, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "cpu": cpu_name(),
        "cores": core_count(),
        "methods": {name: repr(method) for name, method in methods.items()},
        "scores": lines,
        "datasets": datasets,
    }
    write_atomically(path, json.dumps(content, separators=(",", ":")).encode() + b"\n")


def read_results(path: StrPath) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(Path(path).read_bytes())
        if content["format"] > FORMAT_VERSION:
            raise PoemError(f"{path}: result format {content['format']} is newer than this poem reads; upgrade poem")
        if not all(isinstance(line[key], str) for line in content["scores"] for key in ("method", "dataset")):
            raise TypeError("not scores")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise PoemError(f"{path}: not a poem result file") from error
    return content
