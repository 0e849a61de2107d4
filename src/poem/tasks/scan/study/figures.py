"""The case study's figures, with bootstrap intervals over groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.experiment.scores import balanced_interval, mean_interval
from poem.tasks.scan.data.examples import LabelledFunction

Flags = NDArray[np.bool_]


def detection_scores(
    functions: Sequence[LabelledFunction], scores: NDArray[np.float64], threshold: float
) -> dict[str, Any]:
    flawed, flagged = np.array([one.flawed for one in functions]), scores >= threshold
    groups, cwes = [one.group for one in functions], np.array([one.cwe or "" for one in functions])
    right = (flawed == flagged).astype(float)
    named = sorted(set(cwes.tolist()) - {""}, key=lambda cwe: int(cwe.removeprefix("CWE-")))
    return {
        **_rates(flawed, flagged),
        "accuracy_interval": mean_interval(right, groups),
        "balanced_accuracy_interval": balanced_interval(right, flawed, groups),
        **_pair_scores(functions, scores, flagged),
        "per_cwe": {cwe: _rates(flawed[cwes == cwe], flagged[cwes == cwe]) for cwe in named},
    }


def _rates(flawed: Flags, flagged: Flags) -> dict[str, Any]:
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


def _pair_scores(functions: Sequence[LabelledFunction], scores: NDArray[np.float64], flagged: Flags) -> dict[str, Any]:
    """A flawed function of Juliet has several safe twins, and makes a pair with each."""
    flawed = {one.pair: index for index, one in enumerate(functions) if one.flawed and one.pair}
    pairs = [(flawed[one.pair], index) for index, one in enumerate(functions) if not one.flawed and one.pair in flawed]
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
