"""A loop model: making one from measurements, and what it expects of each setting."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import torch

from poem.learn.model import Model, outputs
from poem.learn.samples import Floats, Sample, Samples
from poem.nn.header import TrainingRecord
from poem.tasks.vectorize.loops.analysis import LOOP_FRONT_END_VERSION
from poem.tasks.vectorize.measure.loop_file import Conditions
from poem.tasks.vectorize.model.network import AUX_NAMES
from poem.tasks.vectorize.model.training import LoopSettings, fit_loops
from poem.tasks.vectorize.vectorizer import SETTINGS
from poem.version import __version__

# A loop whose trip count is not known gets the setting that does best over all of these.
USUAL_TRIP_COUNTS = (8, 15, 16, 32, 45, 64, 100, 160, 256, 437, 640, 1000, 1500, 2048, 3001)
LEAST_GAIN = 0.01  # below this, a pragma is not worth its line


def fit_model(samples: Samples, conditions: Conditions, settings: LoopSettings, device: torch.device) -> Model:
    record: TrainingRecord = {
        "poem": __version__,
        "loops": len(set(samples.ids)),
        "skipped_loops": samples.skipped,
        "rows": len(samples),
        "measured_on": {**asdict(conditions), "flags": list(conditions.flags)},
        "settings": {name: value for name, value in asdict(settings).items() if name != "architecture"},
    }
    return Model(
        fit_loops(samples, settings, device),
        classes=tuple(f"{vf}x{interleave}" for vf, interleave in SETTINGS),
        aux_names=AUX_NAMES,
        languages=("c",),
        ir="compiler",
        routes=("llvm",),
        front_end=LOOP_FRONT_END_VERSION,
        training=record,
    )


def expected_gains(model: Model, loops: Sequence[Sequence[Sample]]) -> list[Floats]:
    """For each loop, given as a row for each trip count that it may have: (those rows, settings) log speedups."""
    if not loops:
        return []
    times = outputs(model, Samples(tuple(row for rows in loops for row in rows), AUX_NAMES), torch.device("cpu"))
    gains = times[..., :1] - times[..., 1:]  # (rows, members, settings)
    # The readers err on loops unlike those they know, so the member that sees no code must agree to any gain.
    agreed = np.minimum(gains[:, :-1].mean(1), gains[:, -1])
    return np.split(agreed, np.cumsum([len(rows) for rows in loops[:-1]], dtype=int))
