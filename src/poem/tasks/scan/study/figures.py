"""The case study's figures, with bootstrap intervals over groups."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from poem.experiment.scores import Scores, balanced_interval, mean_interval
from poem.learn.samples import Floats
from poem.tasks.scan.data.examples import LabelledFunction

Flags = NDArray[np.bool_]


class DetectionScores(Scores, total=False):
    balanced_accuracy: float | None
    balanced_accuracy_interval: list[float]
    fpr: float | None
    fnr: float | None
    pairs: int
    both_right: float | None
    both_right_interval: list[float] | None
    pair_order: float | None
    per_cwe: dict[str, "DetectionScores"]
    train_rows: int
    copies_of_training: int


def detection_scores(functions: Sequence[LabelledFunction], scores: Floats, threshold: float) -> DetectionScores:
    flawed, flagged = np.array([row.flawed for row in functions]), scores >= threshold
    groups, cwes = [row.group for row in functions], np.array([row.cwe or "" for row in functions])
    right = (flawed == flagged).astype(float)
    named = sorted(set(cwes.tolist()) - {""}, key=lambda cwe: int(cwe.removeprefix("CWE-")))
    return {
        **_rates(flawed, flagged),
        "accuracy_interval": mean_interval(right, groups),
        "balanced_accuracy_interval": balanced_interval(right, flawed, groups),
        **_pair_scores(functions, scores, flagged),
        "per_cwe": {cwe: _rates(flawed[cwes == cwe], flagged[cwes == cwe]) for cwe in named},
    }


def _rates(flawed: Flags, flagged: Flags) -> DetectionScores:
    fpr, fnr = _mean(flagged[~flawed]), _mean(~flagged[flawed])
    balanced = None if fpr is None or fnr is None else 1 - (fpr + fnr) / 2
    return {
        "accuracy": _mean(flawed == flagged),
        "balanced_accuracy": balanced,
        "fpr": fpr,
        "fnr": fnr,
        "rows": len(flawed),
    }


def _mean(values: Flags) -> float | None:
    return float(values.mean()) if len(values) else None


def _pair_scores(functions: Sequence[LabelledFunction], scores: Floats, flagged: Flags) -> DetectionScores:
    """A flawed function of Juliet has several safe twins, and makes a pair with each."""
    flawed = {row.pair: index for index, row in enumerate(functions) if row.flawed and row.pair}
    pairs = [(flawed[row.pair], index) for index, row in enumerate(functions) if not row.flawed and row.pair in flawed]
    if not pairs:
        return {"pairs": 0, "both_right": None, "both_right_interval": None, "pair_order": None}
    before, after = np.array(pairs).T
    both = flagged[before] & ~flagged[after]
    return {
        "pairs": len(pairs),
        "both_right": float(both.mean()),
        "both_right_interval": mean_interval(both.astype(float), [functions[index].group for index in before]),
        "pair_order": float((1 + np.sign(scores[before] - scores[after]).mean()) / 2),
    }
