"""The decision tree of Grewe et al. (2013), on four ratios of static counts."""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from poem.experiment.methods.method import Predictor, feature_columns, fit_estimator
from poem.learn.samples import Floats, Samples


@dataclass(frozen=True)
class Grewe:
    COLUMNS = ("comp", "mem", "localmem", "coalesced", "transfer", "wgsize")

    def fit(self, train: Samples, seed: int) -> Predictor:
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=5, min_samples_leaf=5, random_state=seed)
        return fit_estimator(tree, _ratios, train)


def _ratios(samples: Samples) -> Floats:
    compute, memory, local, coalesced, transfer, group_size = feature_columns(samples, Grewe.COLUMNS).T
    memory = np.maximum(memory, 1)
    ratios = (transfer / (compute + memory), coalesced / memory, local / memory * group_size, compute / memory)
    return np.column_stack(ratios)
