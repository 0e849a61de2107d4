"""The case study's figures, with bootstrap intervals over groups, and their tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from poem.experiment.scores import Scores, balanced_interval, mean_interval
from poem.learn.samples import Floats
from poem.report.tables import Line, aligned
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


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def detection_cells(line: Line) -> dict[str, str]:
    def with_interval(name: str) -> str:
        low, high = line[f"{name}_interval"] or (0, 0)
        return "-" if line[name] is None else f"{line[name]:.1%} ({100 * low:.1f} to {100 * high:.1f})"

    return {
        "dataset": line["dataset"],
        "method": line["method"],
        "balanced accuracy": with_interval("balanced_accuracy"),
        "FPR": percent(line["fpr"]),
        "FNR": percent(line["fnr"]),
        "both right": with_interval("both_right"),
        "in order": percent(line["pair_order"]),
    }


def count_cells(line: Line) -> dict[str, str]:
    titles = {"train_rows": "training", "rows": "test", "pairs": "test pairs", "copies_of_training": "copies left out"}
    counts = {title: f"{line[name]:,}" for name, title in (titles | {"skipped_rows": "no graph"}).items()}
    return {"dataset": line["dataset"], **counts}


def cwe_cells(lines: Sequence[Line]) -> list[dict[str, str]]:
    """Balanced accuracy, and in brackets the number of test rows."""
    cwes = sorted({cwe for line in lines for cwe in line["per_cwe"]}, key=lambda cwe: int(cwe.removeprefix("CWE-")))

    def cell(rates: Line | None) -> str:
        return f"{percent(rates['balanced_accuracy'])} ({rates['rows']})" if rates else ""

    return [{"CWE": cwe} | {line["dataset"]: cell(line["per_cwe"].get(cwe)) for line in lines} for cwe in cwes]


def detection_table(lines: Sequence[Line]) -> str:
    first = [line for line in lines if line["method"] == lines[0]["method"]]
    tables = [aligned(list(map(detection_cells, lines))), aligned(list(map(count_cells, first)))]
    if by_cwe := cwe_cells(first):
        tables.append(f"Balanced accuracy of {first[0]['method']}, and test rows:\n{aligned(by_cwe)}")
    return "\n".join(tables)
