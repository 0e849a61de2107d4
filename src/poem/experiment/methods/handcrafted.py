"""The two rivals that learn from hand-made features."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from poem.experiment.methods.method import Predictor, feature_columns, fit_estimator
from poem.experiment.splits import stratified_folds
from poem.learn.samples import Floats, Samples


@dataclass(frozen=True)
class Grewe:
    """The decision tree of Grewe et al. (2013), on four ratios of static counts."""

    COLUMNS = ("comp", "mem", "localmem", "coalesced", "transfer", "wgsize")

    def fit(self, train: Samples, seed: int) -> Predictor:
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=5, min_samples_leaf=5, random_state=seed)
        return fit_estimator(tree, _ratios, train)


def _ratios(samples: Samples) -> Floats:
    compute, memory, local, coalesced, transfer, group_size = feature_columns(samples, Grewe.COLUMNS).T
    memory = np.maximum(memory, 1)
    ratios = (transfer / (compute + memory), coalesced / memory, local / memory * group_size, compute / memory)
    return np.column_stack(ratios)


@dataclass(frozen=True)
class Magni:
    """The network of Magni et al. (2014): one hidden layer over the principal components of the auxiliary inputs.

    Inner folds choose the layer's width and the weight decay.
    """

    components: int = 7

    def fit(self, train: Samples, seed: int) -> Predictor:
        reduction = make_pipeline(StandardScaler(), PCA(min(self.components, *train.aux.shape))).fit(train.aux)
        folds = [(fold.train, fold.test) for fold in stratified_folds(train.labels, train.units(), 3, seed)]
        network = MLPClassifier(activation="tanh", solver="lbfgs", max_iter=100, random_state=seed)
        search = GridSearchCV(network, {"hidden_layer_sizes": [(4,), (16,)], "alpha": [0.1, 3]}, cv=folds)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return fit_estimator(search, lambda samples: reduction.transform(samples.aux), train)
