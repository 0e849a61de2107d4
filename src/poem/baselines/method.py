"""The one interface that POEM, its controls and its rivals share."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from sklearn.base import is_classifier

from poem.data.amounts import Scale
from poem.data.samples import Floats, Samples
from poem.errors import PoemError

# Test rows to (rows, classes) probabilities, with the training rows' classes in sorted order.
# For regression, to (rows, 1) amounts.
Predictor = Callable[[Samples], Floats]


class Method(Protocol):
    """A frozen dataclass, whose repr holds all its settings."""

    def fit(self, train: Samples, seed: int) -> Predictor: ...


def fit_estimator(estimator: Any, inputs: Callable[[Samples], Any], train: Samples) -> Predictor:
    """For a scikit-learn classifier or regressor."""
    if train.is_regression:
        if is_classifier(estimator):
            raise PoemError("this method predicts classes, not amounts")
        scale = Scale.of(train.amounts)
        estimator.fit(inputs(train), scale.standardised(train.amounts))
        return lambda test: scale.restored(estimator.predict(inputs(test))[:, None])
    estimator.fit(inputs(train), train.labels)
    return lambda test: estimator.predict_proba(inputs(test))


def feature_columns(samples: Samples, names: Sequence[str]) -> Floats:
    return np.array([[row.features[name] for name in names] for row in samples.rows]).reshape(len(samples), -1)
