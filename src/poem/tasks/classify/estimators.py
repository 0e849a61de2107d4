"""`Classifier` and `Regressor`: `train` and `predict` as scikit-learn estimators."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from poem.experiment.tables.inputs import names_in
from poem.learn.model import Model
from poem.learn.samples import Floats
from poem.support.errors import PoemError, raise_error
from poem.support.files import StrPath
from poem.tasks.classify.prediction import Prediction, predict
from poem.tasks.classify.training import train

_OF_PREDICTION = ("code", "line", "language", "flags", "device", "jobs")
_LABEL, _WEIGHT, _GROUP = "poem label", "poem weight", "poem group"  # no column of the user's is likely to have these


class _Estimator(BaseEstimator):  # type: ignore[misc]  # scikit-learn has no types
    def __init__(
        self,
        *,
        code: str | None = None,
        aux: str | Sequence[str] = (),
        line: str | None = None,
        language: str | None = None,
        ir: str = "auto",
        relations: str | None = None,
        flags: Sequence[str] = (),
        init: Model | StrPath | None = None,
        preset: StrPath = "default",
        epochs: int | None = None,
        seed: int = 0,
        device: str = "auto",
        jobs: int | None = None,
    ) -> None:
        self.code, self.aux, self.line, self.language, self.ir = code, aux, line, language, ir
        self.relations, self.flags, self.init, self.preset = relations, flags, init, preset
        self.epochs, self.seed, self.device, self.jobs = epochs, seed, device, jobs

    def _train(
        self, X: Any, labels: NDArray[Any], weights: ArrayLike | None, groups: ArrayLike | None, *, regression: bool
    ) -> None:
        rows, given = self._rows(X), {_LABEL: labels, _WEIGHT: weights, _GROUP: groups}
        check_consistent_length(rows, *given.values())
        columns = {name: np.asarray(values).tolist() for name, values in given.items() if values is not None}
        self.model_ = train(
            [row | {name: values[index] for name, values in columns.items()} for index, row in enumerate(rows)],
            label=_LABEL,
            weight=None if weights is None else _WEIGHT,
            group=None if groups is None else _GROUP,
            regression=regression,
            on_error=raise_error,
            **self.get_params(deep=False),
        )

    def _predictions(self, X: Any) -> list[Prediction]:
        check_is_fitted(self)
        options = {name: getattr(self, name) for name in _OF_PREDICTION}
        return predict(self.model_, self._rows(X), on_error=raise_error, **options)

    def _rows(self, X: Any) -> list[dict[str, Any]]:
        if isinstance(X, str | bytes | os.PathLike) or not isinstance(X, Iterable):
            raise PoemError(f"X must hold one piece of code for each row, and not be a {type(X).__name__}")
        if hasattr(X, "columns"):
            frame: Any = X
            return list(frame.to_dict("records"))
        names = (self.code or "code", *names_in(self.aux), *([self.line] if self.line else ()))
        rows = []
        for item in X:
            values = list(item) if isinstance(item, list | tuple | np.ndarray) else [item]
            if not isinstance(item, dict) and len(values) != len(names):
                raise PoemError(f"a row of X has {len(values)} values, but must have {', '.join(names)}")
            rows.append(item if isinstance(item, dict) else dict(zip(names, values, strict=True)))
        return rows


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]  # scikit-learn has no types
    """Learns classes from code. The parameters are those of `train`, and after `fit` the model is `model_`.

    `X` holds source texts, paths or graphs. With `aux` or `line` it is a DataFrame or a list of dicts, or each row
    is the code, the auxiliary inputs and the line, in that order. A row that gives no graph raises `PoemError`.
    """

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Rows of one group are held out together for validation."""
        check_classification_targets(labels := column_or_1d(y))
        # By number, since `train` would join labels such as `a` and `A`.
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        self._train(X, numbers, sample_weight, groups, regression=False)
        return self

    def predict_proba(self, X: Any) -> Floats:
        lines = self._predictions(X)
        return np.array([[line["probabilities"][str(n)] for n in range(len(self.classes_))] for line in lines])

    def predict(self, X: Any) -> NDArray[Any]:
        chances = self.predict_proba(X)
        return np.asarray(self.classes_[chances.argmax(1)])


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]  # scikit-learn has no types
    """Learns an amount from code. All else is as for `Classifier`."""

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        self._train(X, column_or_1d(y), sample_weight, groups, regression=True)
        return self

    def predict(self, X: Any) -> Floats:
        return np.array([line["prediction"] for line in self._predictions(X)], np.float64)
