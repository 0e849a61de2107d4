"""Simple models that a network must beat before its figures mean anything."""

from dataclasses import dataclass

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

from poem.experiment.methods.method import Predictor, feature_columns, fit_estimator
from poem.experiment.methods.sequences import tokens
from poem.learn.amounts import signed_logs
from poem.learn.forest import fit_forest
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings


@dataclass(frozen=True)
class Majority:
    """The commonest class, or the median amount."""

    def fit(self, train: Samples, seed: int) -> Predictor:
        estimator = DummyRegressor(strategy="median") if train.is_regression else DummyClassifier()
        return fit_estimator(estimator, lambda samples: np.zeros(len(samples)), train)


@dataclass(frozen=True)
class Trees:
    """Extra trees on the logs of the auxiliary inputs and of any `features`. It never sees the code."""

    features: tuple[str, ...] = ()

    def fit(self, train: Samples, seed: int) -> Predictor:
        trees = ExtraTreesRegressor if train.is_regression else ExtraTreesClassifier
        return fit_estimator(trees(300, random_state=seed), self._inputs, train)

    def _inputs(self, samples: Samples) -> Floats:
        return signed_logs(np.hstack([samples.aux, feature_columns(samples, self.features)]))


@dataclass(frozen=True)
class GraphCounts:
    """POEM's trees, without its network."""

    trees: int = Settings.trees

    def fit(self, train: Samples, seed: int) -> Predictor:
        return fit_forest(train, self.trees, seed).probabilities


@dataclass(frozen=True)
class Length:
    """Logistic regression on the log of the number of tokens."""

    def fit(self, train: Samples, seed: int) -> Predictor:
        return fit_estimator(LogisticRegression(class_weight="balanced"), self._inputs, train)

    def _inputs(self, samples: Samples) -> Floats:
        return np.log1p([[len(tokens(row.graph))] for row in samples.rows])


@dataclass(frozen=True)
class TokenGrams:
    """A linear model of which runs of one to three tokens occur, with names normalised as in the graph."""

    def fit(self, train: Samples, seed: int) -> Predictor:
        counter = CountVectorizer(
            tokenizer=tokens, token_pattern=None, lowercase=False, ngram_range=(1, 3), binary=True
        )
        balance = None if train.is_weighted else "balanced"
        linear = Ridge() if train.is_regression else LogisticRegression(max_iter=1000, class_weight=balance)
        return fit_estimator(make_pipeline(counter, linear), lambda samples: [row.graph for row in samples.rows], train)
