"""A scanner is a detector with a calibrated score and a threshold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from poem.frontend.job import FRONT_END_VERSION
from poem.learn.model import Model
from poem.nn.header import TrainingRecord
from poem.support.errors import PoemError
from poem.tasks.scan.data.examples import SAFE, UNTOUCHED, VULNERABLE, Example, bucket, split_for_test
from poem.tasks.scan.detector.network import Detector, verdicts
from poem.tasks.scan.detector.training import DetectorSettings, fit_detector
from poem.version import __version__

_FALSE_POSITIVE_RATE = 0.006  # on validation code; the aim is 0.01 on any project, and projects differ
_FEWEST_TO_CALIBRATE = 10


def fit_scanner(
    examples: Sequence[Example],
    validation: Sequence[Example],
    settings: DetectorSettings,
    device: torch.device,
    checkpoint: Path | None,
) -> Model:
    train, held = _divide(split_for_test(examples)[0], split_for_test(validation)[0])
    detector = fit_detector(train, settings, device, checkpoint)
    threshold = _calibrate(detector, held)
    record: TrainingRecord = {
        "poem": __version__,
        "threshold": threshold,
        "rows": dict(Counter(row.origin for row in train)),
        "validation_rows": dict(Counter(row.origin for row in held)),
        "settings": {name: value for name, value in asdict(settings).items() if name != "shape"},
    }
    languages = tuple(sorted({row.language for row in train}))
    return Model(detector, (SAFE, VULNERABLE), (), languages, "source", ("source",), FRONT_END_VERSION, record)


def _divide(train: Sequence[Example], held: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Where the validation tables have no flaw, a tenth of the training groups joins them."""
    if not any(row.flawed for row in held):
        held = [*held, *(row for row in train if row.origin != UNTOUCHED and bucket(row.group, 10) == 1)]
    groups = {row.group for row in held}
    train = [row for row in train if row.group not in groups]
    seen = {row.key for row in train if row.origin != UNTOUCHED}
    held = [row for row in held if row.key not in seen]
    if min(sum(row.flawed == label for row in held) for label in (False, True)) < _FEWEST_TO_CALIBRATE:
        need = f"{_FEWEST_TO_CALIBRATE} vulnerable and {_FEWEST_TO_CALIBRATE} safe functions"
        raise PoemError(f"calibration needs {need} from other groups than training has; give --validation")
    return train, held


def _calibrate(detector: Detector, held: Sequence[Example]) -> float:
    """Platt scaling, with both labels of equal weight. Gives the threshold."""
    log_odds = np.array([verdict.log_odds for verdict in verdicts(detector, [row.graph for row in held])])
    flawed = np.array([row.flawed for row in held])
    line = LogisticRegression(class_weight="balanced").fit(log_odds[:, None], flawed)
    slope, offset = line.coef_.item(), line.intercept_.item()
    if slope <= 0:
        raise PoemError("the model does not rank the validation flaws above safe code; give more data or steps")
    detector.calibration = torch.tensor([slope, offset])
    mature = np.array([row.origin == UNTOUCHED for row in held])
    least = np.quantile(log_odds[mature if mature.any() else ~flawed], 1 - _FALSE_POSITIVE_RATE)
    # On easy validation data the quantile would flag functions that are more likely safe than not.
    return max(0.5, float(np.ceil(expit(slope * least + offset) * 1e4) / 1e4))
