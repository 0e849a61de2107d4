"""POEM, its control and its rivals, each of which predicts (rows, settings) log speedups."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from poem.experiment.methods.method import Predictor
from poem.experiment.methods.neural import Rival
from poem.experiment.tables.inputs import table_samples
from poem.experiment.tables.loading import Columns
from poem.frontend.job import Job
from poem.learn.samples import Floats, Samples
from poem.learn.settings import choose_device
from poem.tasks.vectorize.measure.loop_file import Conditions
from poem.tasks.vectorize.model.network import FIRST_INPUTS, expected_gains
from poem.tasks.vectorize.model.training import ERRATIC, LoopSettings, fit_model
from poem.tasks.vectorize.vectorizer import SETTINGS

RIVALS = ("deeptune", "gnn-ast", "gnn-cdfg", "neurovectorizer")


@dataclass(frozen=True)
class LoopPoem:
    settings: LoopSettings
    conditions: Conditions
    device: str

    def fit(self, train: Samples, seed: int) -> Predictor:
        model = fit_model(train, [self.conditions], self.settings, choose_device(self.device))
        return lambda test: expected_gains(model, [test.rows])[0][:, : len(SETTINGS)]


@dataclass(frozen=True)
class NoCode:
    def fit(self, train: Samples, seed: int) -> Predictor:
        trees = ExtraTreesRegressor(100, min_samples_leaf=5, random_state=seed)
        trees.fit(_trip_features(train), np.nan_to_num(train.measured[:, 1:]))
        return lambda test: trees.predict(_trip_features(test))


@dataclass(frozen=True)
class LoopRival:
    """It reads the loop's whole function, and gets the control's inputs too."""

    rival: Rival
    functions: Samples  # with the loops' ids

    def fit(self, train: Samples, seed: int) -> Predictor:
        gains = np.where(ERRATIC[: len(SETTINGS)], np.nan, train.measured[:, 1:])
        choices = np.pad(gains, ((0, 0), (0, 1)))  # the last leaves the loop alone
        predict = self.rival.fit_gains(self._as_functions(train), choices, seed)

        def expect(test: Samples) -> Floats:
            outputs = predict(self._as_functions(test))
            return outputs[:, :-1] - outputs[:, -1:]

        return expect

    def _as_functions(self, loops: Samples) -> Samples:
        features, by_id = _trip_features(loops), dict(zip(self.functions.ids, self.functions.rows, strict=True))
        rows = (replace(by_id[name], aux=tuple(aux)) for name, aux in zip(loops.ids, features, strict=True))
        return Samples(tuple(rows), tuple(map(str, range(features.shape[1]))))


def whole_functions(loops: Samples, jobs: int) -> Samples:
    codes = {row.origin["id"]: row.job.code for row in loops.rows if row.job}
    table = [{"id": name, "code": code} for name, code in codes.items()]
    return table_samples(table, Job("c"), Columns(label=None), jobs)


def _trip_features(loops: Samples) -> Floats:
    """The auxiliary inputs, and the share of the iterations that each usual vector length leaves over."""
    aux = loops.aux
    inputs = aux.shape[1] if aux[:, -1].any() else FIRST_INPUTS  # the others are the same for all generated loops
    return np.hstack([np.log2(aux[:, :3]), aux[:, 3:inputs], aux[:, :1] % (4, 8, 16, 32, 64) / aux[:, :1]])
