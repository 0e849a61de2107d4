"""The case study: choosing pragmas for families of loops that training never saw."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.experiment.layout import ChartOf, Layout
from poem.experiment.methods.catalogue import choose_names, neural_rival
from poem.experiment.resuming import key_of
from poem.experiment.review import Review
from poem.experiment.run import Run
from poem.experiment.scores import speedup_scores
from poem.experiment.setup import Setup
from poem.experiment.study import Study
from poem.frontend.pool import core_count
from poem.learn.samples import Floats, Sample
from poem.support.errors import PoemError
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.model.dataset import LoopRows, loop_rows
from poem.tasks.vectorize.model.gains import LEAST_GAIN, USUAL_TRIP_COUNTS
from poem.tasks.vectorize.model.training import ERRATIC, LoopSettings
from poem.tasks.vectorize.study.methods import RIVALS, Expect, fit_no_code, fit_poem, fit_rival, whole_functions
from poem.tasks.vectorize.study.tables import speedup_cells, speedup_table
from poem.tasks.vectorize.vectorizer import SETTINGS

INCLUDED = Path(__file__).parents[1] / "models" / "vectorize.loops.jsonl.gz"
_USUAL = ("poem", "no-code", "constant", "oracle")
_TESTED_EVERY = 4
_SLOW = np.log(1 / 1.1)
_ALONE = len(SETTINGS)  # the choice to leave a loop alone, which follows the last setting


def reproduce(setup: Setup) -> Review:
    names, run = choose_names(setup.methods, _USUAL, RIVALS), Run(setup)
    measurements, jobs = read_measurements(setup.data), setup.jobs or core_count()
    train, test = _hold_out_families(loop_rows(measurements, None, jobs))
    methods: dict[str, Any] = {"poem": LoopSettings(epochs=setup.epochs or LoopSettings.epochs, seed=setup.seed)}
    methods |= {
        name: neural_rival(name, epochs=setup.epochs or LoopSettings.epochs, head_width=128)
        for name in RIVALS
        if name in names
    }

    def fit(name: str) -> Expect:
        if name in RIVALS:
            functions = whole_functions(train.samples.rows + test.samples.rows, jobs)
            return fit_rival(methods[name], train, functions, setup.seed)
        if name == "poem":
            return fit_poem(train, measurements.conditions, methods[name], setup.device)
        return fit_no_code(train, setup.seed)

    run.methods |= methods
    run.facts["measured_on"] = str(measurements.conditions)
    review, digests = run.review, (train.samples.digest(), train.gains.tobytes(), test.samples.digest())
    for name in names:
        if name in ("constant", "oracle"):  # these look at the first run, and are scored on the second
            told, untold = test.gains[0], _by_loop(test.gains[0], test)
        else:
            key = key_of(name, methods.get(name), setup.seed, digests)
            result = setup.store.result(key, partial(_expectations, partial(fit, name), test.samples.rows))
            told, untold = np.array(result["told"]), np.array(result["untold"])
        for is_told, mode in product((True, False), ("strict", "reassociation")):
            dataset = mode if is_told else f"{mode}-no-trip-count"
            choices = choose(name, told if is_told else untold, test, mode == "strict")
            line = score(choices, test, mode == "strict", is_told)
            review.lines.append({"method": name, "dataset": dataset, "split": setup.split, **line})
            record = run.datasets.setdefault(dataset, {"rows": [dict(row.origin) for row in test.samples.rows]})
            record[name] = [SETTINGS[index] if index != _ALONE else None for index in choices]
            if name == names[0] and is_told:
                _add_slowdowns(review, dataset, name, choices, test)
    review.lines.sort(key=lambda line: list(run.datasets).index(line["dataset"]))
    return run.finish()


def _hold_out_families(rows: LoopRows) -> tuple[LoopRows, LoopRows]:
    families = [str(row.group) for row in rows.samples.rows]
    tested = sorted(set(families))[1::_TESTED_EVERY]
    if not tested:
        raise PoemError("it takes at least two families of loops to hold one out")
    return rows.subset(~np.isin(families, tested)), rows.subset(np.isin(families, tested))


def _expectations(fit: Callable[[], Expect], rows: Sequence[Sample]) -> dict[str, Any]:
    """(rows, settings) gains, when the trip count is told and when it is not."""
    expect, untold = fit(), list(map(_untold, rows))
    gains = np.split(expect([row for one in untold for row in one]), np.cumsum(list(map(len, untold)))[:-1])
    return {"told": expect(rows).tolist(), "untold": [one.mean(0).tolist() for one in gains]}


def _add_slowdowns(review: Review, dataset: str, method: str, choices: NDArray[np.int64], rows: LoopRows) -> None:
    logs = _fresh_gains(choices, rows)

    def what(index: int) -> str:
        setting = SETTINGS[choices[index]]
        return f"width {setting.vf}, interleave {setting.interleave} ran at {np.exp(logs[index]):.2f} of its speed"

    review.add_mistakes(dataset, method, rows.samples.rows, -logs, what)


def _fresh_gains(choices: NDArray[np.int64], rows: LoopRows) -> Floats:
    """In the second run, which no choice has seen. Leaving a loop alone gains 0."""
    gains: Floats = np.pad(rows.gains[1], ((0, 0), (0, 1)))[np.arange(len(choices)), choices]
    return gains


def _untold(row: Sample) -> list[Sample]:
    """The loop at each trip count that it may have, for all that a method knows."""
    is_constant = row.aux[-1]
    return [row] if is_constant else [replace(row, aux=(trips, *row.aux[1:])) for trips in USUAL_TRIP_COUNTS]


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
    best = choose("oracle", rows.gains[0] if is_told else _by_loop(rows.gains[0], rows), rows, strict)
    logs, oracle = _fresh_gains(choices, rows), _fresh_gains(best, rows)
    families = [str(row.group) for row in rows.samples.rows]
    return {
        **speedup_scores(logs, families),
        "oracle_speedup": float(np.exp(oracle.mean())),
        "share_of_oracle": float(np.expm1(logs.mean()) / np.expm1(oracle.mean())) if oracle.mean() > 0 else None,
        "slowed": float(np.mean(logs < _SLOW)),
        "rows": len(logs),
        "loops": len({row.origin["id"] for row in rows.samples.rows}),
        "families": len(set(families)),
        "skipped_loops": rows.samples.skipped,
    }


_LAYOUT = Layout(
    "Loop vectorization",
    partial(map, speedup_cells),
    speedup_table,
    [ChartOf("speedup", "Speedup over -O3, on held-out families of generated loops", "Figure 7")],
)
STUDY = Study(reproduce, ("family",), ("methods", "epochs"), included_data=INCLUDED, layout=_LAYOUT)
