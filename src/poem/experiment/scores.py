"""Figures from out-of-fold predictions, with bootstrap intervals over groups."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score, matthews_corrcoef, r2_score

from poem.learn.samples import Floats, Samples

_RESAMPLES = 2000
_POSITIVE = ("1", "true", "yes", "positive", "vulnerable")


class Scores(TypedDict, total=False):
    """One method's figures on one data set. A study's own figures are a subclass."""

    accuracy: float | None
    accuracy_interval: list[float]
    f1: float | None
    mcc: float
    pr_auc: float | None
    positive: str | None
    mean_error: float
    mean_error_interval: list[float]
    error_factor: float | None
    r2: float | None
    spearman: float | None
    speedup: float
    speedup_interval: list[float]
    oracle_speedup: float
    rows: int
    skipped_rows: int
    duplicates: int
    routes: dict[str, int]
    seconds: float
    task: str  # from `reproduce all`


class ScoreLine(Scores):
    method: str
    dataset: str
    split: str


def label_scores(samples: Samples, rows: Sequence[int], predictions: Floats, groups: Sequence[str]) -> Scores:
    """For the classes or amounts of some rows. `groups` are those of all rows."""
    tested, classes, groups = samples.subset(rows), samples.classes(), [groups[index] for index in rows]
    if samples.is_regression:
        scores = regression_scores(tested.amounts, predictions[:, 0], groups)
    else:
        scores = classification_scores(tested.labels, classes, predictions, groups, _positive_class(samples))
    return {**scores, "rows": len(tested), "skipped_rows": samples.skipped, "routes": samples.routes()}


def classification_scores(
    labels: Sequence[str], classes: Sequence[str], probabilities: Floats, groups: Sequence[str], positive: str | None
) -> Scores:
    """With two classes, F1 and PR-AUC are the positive class's. With more, they are means over classes."""
    truth, predicted = np.searchsorted(classes, labels), probabilities.argmax(1)
    scored = np.unique(truth) if positive is None else np.array([classes.index(positive)])
    present = [index for index in scored if index in truth]
    areas = [average_precision_score(truth == index, probabilities[:, index]) for index in present]
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "accuracy_interval": mean_interval((truth == predicted).astype(float), groups),
        "f1": float(f1_score(truth, predicted, labels=scored, average="macro", zero_division=0)) if present else None,
        "mcc": float(matthews_corrcoef(truth, predicted)) if len({*truth, *predicted}) > 1 else 0.0,
        "pr_auc": float(np.mean(areas)) if areas else None,
        "positive": positive,
    }


def regression_scores(truth: Floats, predicted: Floats, groups: Sequence[str]) -> Scores:
    """Where all amounts are positive, the typical error is also given as a factor, and R² is of their logs."""
    errors, is_positive = np.abs(predicted - truth), bool((truth > 0).all() and (predicted > 0).all())
    varies = np.ptp(truth) > 0
    if is_positive:
        truth, predicted = np.log(truth), np.log(predicted)
    return {
        "mean_error": float(errors.mean()),
        "mean_error_interval": mean_interval(errors, groups),
        "error_factor": float(np.exp(np.abs(predicted - truth).mean())) if is_positive else None,
        "r2": float(r2_score(truth, predicted)) if varies else None,
        "spearman": float(spearmanr(truth, predicted).statistic) if varies and np.ptp(predicted) > 0 else None,
    }


def _positive_class(samples: Samples) -> str | None:
    """Of two classes, the one that is named so, or else the rarer."""
    if len(classes := samples.classes()) != 2:
        return None
    return min(reversed(classes), key=lambda name: (name.casefold() not in _POSITIVE, samples.labels.count(name)))


def speedup_scores(logs: Floats, groups: Sequence[str]) -> Scores:
    """The geometric mean of some speedups, which are given as their logs."""
    return {"speedup": float(np.exp(logs.mean())), "speedup_interval": np.exp(mean_interval(logs, groups)).tolist()}


def mean_interval(values: Floats, groups: Sequence[str]) -> list[float]:
    """The 95% interval of the mean, when whole groups are drawn with replacement."""
    return balanced_interval(values, np.zeros(len(values), bool), groups)


def balanced_interval(values: Floats, labels: NDArray[np.bool_], groups: Sequence[str]) -> list[float]:
    """The same for the mean of each label's mean."""
    members = np.unique(groups, return_inverse=True)[1]
    parts = [labels == label for label in np.unique(labels)]
    sums, sizes = (np.array([np.bincount(members, part * weights) for part in parts]) for weights in (values, 1))
    random, count = np.random.default_rng(0), members.max() + 1
    draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
    means = [np.mean(sums[:, drawn].sum(1) / total) for drawn in draws if (total := sizes[:, drawn].sum(1)).all()]
    return [float(bound) for bound in np.quantile(means, [0.025, 0.975])]
