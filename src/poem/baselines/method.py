"""The one interface that POEM, its controls and its rivals share."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from poem.data.samples import Floats, Samples

# Test rows to (rows, classes) probabilities, with the training rows' classes in sorted order.
Predictor = Callable[[Samples], Floats]


class Method(Protocol):
    """A frozen dataclass, whose repr holds all its settings."""

    def fit(self, train: Samples, seed: int) -> Predictor: ...


def fit_estimator(estimator: Any, inputs: Callable[[Samples], Any], train: Samples) -> Predictor:
    """For a scikit-learn classifier."""
    estimator.fit(inputs(train), train.labels)
    return lambda test: estimator.predict_proba(inputs(test))


def feature_columns(samples: Samples, names: Sequence[str]) -> Floats:
    return np.array([[row.features[name] for name in names] for row in samples.rows]).reshape(len(samples), -1)
