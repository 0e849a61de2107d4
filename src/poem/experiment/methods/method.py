"""The one interface that POEM, its controls and its rivals share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline

from poem.learn.amounts import Scale
from poem.learn.samples import Floats, Samples

# Test rows to (rows, classes) probabilities, with the training rows' classes in sorted order.
# For regression, to (rows, 1) amounts. For `measured` rows, to (rows, ...) whatever their study asks for.
Predictor = Callable[[Samples], Floats]


class Method(Protocol):
    """A frozen dataclass, whose repr holds all its settings. One that can use a GPU has a `device`, by name."""

    def fit(self, train: Samples, seed: int) -> Predictor: ...


@runtime_checkable
class Pretraining(Protocol):
    """Gives a method after work that all folds share. It may read the code of every row, but never the answers."""

    def pretrain(self, samples: Samples, seed: int) -> Method: ...


@dataclass(frozen=True)
class Embedder:
    """A predictor that also gives the vectors that it has learned for code."""

    predict: Predictor
    embed: Callable[[Samples], Floats]

    def __call__(self, test: Samples) -> Floats:
        return self.predict(test)


def fit_estimator(estimator: Any, inputs: Callable[[Samples], Any], train: Samples) -> Predictor:
    """For a scikit-learn classifier or regressor."""
    step = f"{estimator.steps[-1][0]}__" if isinstance(estimator, Pipeline) else ""
    weights = {f"{step}sample_weight": train.row_weights()} if train.is_weighted else {}
    if is_classifier(estimator):
        estimator.fit(inputs(train), train.labels, **weights)
        return lambda test: estimator.predict_proba(inputs(test))
    scale = Scale.of(train.amounts)
    estimator.fit(inputs(train), scale.standardised(train.amounts), **weights)
    return lambda test: scale.restored(estimator.predict(inputs(test))[:, None])


def feature_columns(samples: Samples, names: Sequence[str]) -> Floats:
    return np.array([[row.features[name] for name in names] for row in samples.rows]).reshape(len(samples), -1)
