"""POEM, its control and its rivals, as ways to expect the gain of each setting."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from sklearn.ensemble import ExtraTreesRegressor

from poem.experiment.methods.neural import Rival
from poem.experiment.tables.inputs import table_samples
from poem.experiment.tables.loading import Columns
from poem.frontend.job import Job
from poem.learn.samples import Floats, Sample, Samples
from poem.tasks.vectorize.measure.loop_file import Conditions
from poem.tasks.vectorize.model.dataset import LoopRows
from poem.tasks.vectorize.model.gains import expected_gains, fit_model
from poem.tasks.vectorize.model.training import ERRATIC, LoopSettings

RIVALS = ("deeptune", "gnn-ast", "gnn-cdfg", "neurovectorizer")
Expect = Callable[[Sequence[Sample]], Floats]  # (rows, settings)


def fit_poem(train: LoopRows, conditions: Conditions, settings: LoopSettings, device: torch.device) -> Expect:
    model = fit_model(train, conditions, settings, device)
    return lambda rows: expected_gains(model, [rows])[0]


def fit_no_code(train: LoopRows, seed: int) -> Expect:
    trees = ExtraTreesRegressor(100, min_samples_leaf=5, random_state=seed)
    trees.fit(_trip_features(train.samples.rows), np.nan_to_num(train.gains.mean(0)))
    return lambda rows: trees.predict(_trip_features(rows))


def fit_rival(rival: Rival, train: LoopRows, functions: Mapping[str, Sample], seed: int) -> Expect:
    """It reads the loop's whole function, and gets the control's inputs too."""

    def as_functions(rows: Sequence[Sample]) -> Samples:
        features = _trip_features(rows)
        read = (
            replace(functions[row.origin["id"]], aux=tuple(aux), group=row.group)
            for row, aux in zip(rows, features, strict=True)
        )
        return Samples(tuple(read), tuple(map(str, range(features.shape[1]))))

    gains = np.pad(np.where(ERRATIC, np.nan, train.gains.mean(0)), ((0, 0), (0, 1)))  # the last leaves the loop alone
    predict = rival.fit_gains(as_functions(train.samples.rows), gains, seed)

    def expect(rows: Sequence[Sample]) -> Floats:
        outputs = predict(as_functions(rows))
        return outputs[:, :-1] - outputs[:, -1:]

    return expect


def whole_functions(rows: Sequence[Sample], jobs: int) -> dict[str, Sample]:
    """By the loop's id."""
    codes = {row.origin["id"]: row.job.code for row in rows if row.job}
    table = [{"id": name, "code": code} for name, code in codes.items()]
    return {row.origin["id"]: row for row in table_samples(table, Job("c"), Columns(label=None), jobs).rows}


def _trip_features(rows: Sequence[Sample]) -> Floats:
    """The auxiliary inputs, and the share of the iterations that each usual vector length leaves over."""
    aux = np.array([row.aux for row in rows], np.float64)
    return np.hstack([np.log2(aux[:, :3]), aux[:, 3:], aux[:, :1] % (4, 8, 16, 32, 64) / aux[:, :1]])
