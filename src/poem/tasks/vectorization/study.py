"""The case study: choosing pragmas for families of loops that training never saw."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor

from poem.data.samples import Floats, Sample
from poem.errors import PoemError, check_choice
from poem.experiment.results import write_results
from poem.experiment.scores import mean_interval
from poem.files import prepare_output
from poem.learn.loops import ERRATIC, LoopSettings
from poem.measure.loop_file import Conditions, read_measurements
from poem.tasks.vectorization.dataset import LoopRows, loop_rows
from poem.tasks.vectorization.model import LEAST_GAIN, USUAL_TRIP_COUNTS, expected_gains, fit_model
from poem.toolchain.vectorizer import SETTINGS

SPLIT = "family"
INCLUDED = Path(__file__).parents[2] / "models" / "vectorize.loops.jsonl.gz"
METHODS = ("poem", "no-code", "constant", "oracle")
_TESTED_EVERY = 4
_SLOW = np.log(1 / 1.1)
_ALONE = len(SETTINGS)  # the choice after the last setting


def reproduce(
    data: Path | None, out: Path, names: Sequence[str], settings: LoopSettings, device: torch.device, jobs: int
) -> list[dict[str, Any]]:
    for name in names:
        check_choice("method", name, METHODS)
    start, measurements = time.perf_counter(), read_measurements(data or INCLUDED)
    result_file = prepare_output(out / f"vectorization-{SPLIT}.json")
    train, test = hold_out_families(loop_rows(measurements, None, jobs))
    lines, records = [], dict[str, Any]()
    for name in names or METHODS:
        for is_told, scores in _scores(name, train, test, measurements.conditions, settings, device).items():
            for mode in ("strict", "reassociation"):
                dataset = mode if is_told else f"{mode}-no-trip-count"
                choices = choose(name, scores, test, mode == "strict")
                line = score(choices, test, mode == "strict", is_told)
                lines.append({"method": name, "dataset": dataset, "split": SPLIT, **line})
                record = records.setdefault(dataset, {"rows": [dict(row.origin) for row in test.samples.rows]})
                record[name] = [SETTINGS[index] if index != _ALONE else None for index in choices]
    lines.sort(key=lambda line: list(records).index(line["dataset"]))
    run = {
        "seed": settings.seed,
        "measured_on": str(measurements.conditions),
        "seconds": round(time.perf_counter() - start),
    }
    write_results(result_file, lines, records, {"poem": settings}, **run)
    return lines


def hold_out_families(rows: LoopRows) -> tuple[LoopRows, LoopRows]:
    families = [str(row.group) for row in rows.samples.rows]
    tested = sorted(set(families))[1::_TESTED_EVERY]
    if not tested:
        raise PoemError("it takes at least two families of loops to hold one out")
    return rows.subset(~np.isin(families, tested)), rows.subset(np.isin(families, tested))


def _scores(
    name: str, train: LoopRows, test: LoopRows, conditions: Conditions, settings: LoopSettings, device: torch.device
) -> dict[bool, Floats]:
    """(rows, settings) expected gains, when the trip count is told and when it is not."""
    if name in ("constant", "oracle"):  # these look at the first run, and are scored on the second
        return {True: test.gains[0], False: _by_loop(test.gains[0], test)}
    rows = test.samples.rows
    if name == "poem":
        model = fit_model(train, conditions, settings, device)
        gains = expected_gains(model, [[row] for row in rows] + [_untold(row) for row in rows])
        return dict(zip((True, False), np.split(np.array([one.mean(0) for one in gains]), 2), strict=True))
    trees = ExtraTreesRegressor(100, min_samples_leaf=5, random_state=settings.seed)
    trees.fit(_trip_features(train.samples.rows), np.nan_to_num(train.gains.mean(0)))
    untold = [_untold(row) for row in rows]
    gains = np.split(
        trees.predict(_trip_features([r for one in untold for r in one])), np.cumsum(list(map(len, untold)))[:-1]
    )
    return {True: trees.predict(_trip_features(rows)), False: np.array([one.mean(0) for one in gains])}


def _untold(row: Sample) -> list[Sample]:
    is_constant = row.aux[-1]
    return [row] if is_constant else [replace(row, aux=(trips, *row.aux[1:])) for trips in USUAL_TRIP_COUNTS]


def _trip_features(rows: Sequence[Sample]) -> Floats:
    aux = np.array([row.aux for row in rows], np.float64)
    return np.hstack([np.log2(aux[:, :3]), aux[:, 3:], aux[:, :1] % (4, 8, 16, 32, 64) / aux[:, :1]])


def _by_loop(values: Floats, rows: LoopRows) -> Floats:
    """Each row gets the mean of its loop's rows."""
    loops = np.unique([row.origin["id"] for row in rows.samples.rows], return_inverse=True)[1]
    sums = np.zeros((loops.max() + 1, values.shape[1]))
    np.add.at(sums, loops, values)
    means: Floats = (sums / np.bincount(loops)[:, None])[loops]
    return means


def choose(name: str, scores: Floats, rows: LoopRows, strict: bool) -> NDArray[np.int64]:
    """As `poem vectorize` does, every method passes over a setting that Clang declines or that the mode forbids."""
    allowed = np.isfinite(rows.gains[0]) & ~(rows.reassociates & strict)
    if name == "constant":
        best = np.where(allowed, rows.gains[0], 0).mean(0).argmax()
        return np.where(allowed[:, best], best, _ALONE)
    if name != "oracle":  # the no-code control gains from this too
        allowed &= ~np.array(ERRATIC)
    alone = np.full((len(scores), 1), 0 if name == "oracle" else LEAST_GAIN)
    choices: NDArray[np.int64] = np.hstack([np.where(allowed, scores, -np.inf), alone]).argmax(1)
    return choices


def score(choices: NDArray[np.int64], rows: LoopRows, strict: bool, is_told: bool) -> dict[str, Any]:
    """An oracle that is not told the trip count picks one setting for each loop."""
    fresh = np.pad(rows.gains[1], ((0, 0), (0, 1)))
    best = choose("oracle", rows.gains[0] if is_told else _by_loop(rows.gains[0], rows), rows, strict)
    logs, oracle = (fresh[np.arange(len(fresh)), chosen] for chosen in (choices, best))
    families = [str(row.group) for row in rows.samples.rows]
    return {
        "speedup": float(np.exp(logs.mean())),
        "speedup_interval": np.exp(mean_interval(logs, families)).tolist(),
        "oracle_speedup": float(np.exp(oracle.mean())),
        "share_of_oracle": float(np.expm1(logs.mean()) / np.expm1(oracle.mean())) if oracle.mean() > 0 else None,
        "slowed": float(np.mean(logs < _SLOW)),
        "rows": len(logs),
        "loops": len({row.origin["id"] for row in rows.samples.rows}),
        "families": len(set(families)),
        "skipped_loops": rows.samples.skipped,
    }
