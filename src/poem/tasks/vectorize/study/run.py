"""The case study: choosing pragmas for families of loops that training never saw."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from poem.experiment.methods.catalogue import choose_names, neural_rival
from poem.experiment.methods.method import Method
from poem.experiment.review import Review
from poem.experiment.run import Methods, Run
from poem.experiment.scores import Scores, speedup_scores
from poem.experiment.splits import train_and_test
from poem.experiment.study import ChartOf, Layout, Setup, Study
from poem.frontend.pool import core_count
from poem.learn.samples import Floats, Samples
from poem.report.tables import Line, aligned
from poem.support.errors import PoemError
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.model.dataset import LoopRows, loop_rows
from poem.tasks.vectorize.model.network import FIRST_INPUTS, LEAST_GAIN, USUAL_TRIP_COUNTS
from poem.tasks.vectorize.model.training import ERRATIC, LoopSettings
from poem.tasks.vectorize.study.methods import RIVALS, LoopPoem, LoopRival, NoCode, whole_functions
from poem.tasks.vectorize.vectorizer import SETTINGS

INCLUDED = Path(__file__).parents[1] / "models" / "vectorize.loops.jsonl.gz"
_USUAL = ("poem", "no-code", "constant", "oracle")
_TESTED_EVERY = 4
_SLOW = np.log(1 / 1.1)
_NO_PRAGMA = len(SETTINGS)  # the choice to leave a loop alone, which follows the last setting


class LoopScores(Scores):
    share_of_oracle: float | None
    slowed: float
    loops: int
    families: int
    skipped_loops: int


def reproduce(setup: Setup, run: Run) -> None:
    names, epochs = choose_names(setup.methods, _USUAL, RIVALS), setup.epochs or LoopSettings.epochs
    measurements, jobs = read_measurements(setup.data), run.jobs or core_count()
    rows = loop_rows(measurements, None, jobs)
    is_tested = _is_in_test_family(rows.samples)
    train, test = rows.subset(~is_tested), rows.subset(is_tested)
    settings = run.methods["poem"] = LoopSettings(epochs=epochs, seed=run.seed)
    run.facts["measured_on"] = str(measurements.conditions)
    methods: dict[str, Method] = {"poem": LoopPoem(settings, measurements.conditions, run.device), "no-code": NoCode()}
    for name in (name for name in RIVALS if name in names):
        rival = run.methods[name] = neural_rival(name, epochs=epochs, head_width=128)
        methods[name] = LoopRival(rival, whole_functions(rows.samples, jobs))
    methods = {name: methods[name] for name in names if name in methods}
    expected = _expected_gains(run, train.samples, test.samples, methods)
    for is_told, mode in product((True, False), ("strict", "reassociation")):
        dataset = mode if is_told else f"{mode}-no-trip-count"
        run.datasets[dataset] = {"rows": [row.origin for row in test.samples.rows]}
        for name in names:
            gains = expected[name, is_told] if name in methods else _first_run(test, is_told)
            choices = choose(name, gains, test, mode == "strict")
            run.add_scores(name, dataset, score(choices, test, mode == "strict", is_told))
            run.datasets[dataset][name] = [SETTINGS[index][:2] if index != _NO_PRAGMA else None for index in choices]
            if name == names[0] and is_told:
                _add_slowdowns(run.review, dataset, name, choices, test)


def _is_in_test_family(samples: Samples) -> NDArray[np.bool_]:
    families = [str(row.group) for row in samples.rows]
    if len(set(families)) < 2:
        raise PoemError("it takes at least two families of loops to hold one out")
    return np.isin(families, sorted(set(families))[1::_TESTED_EVERY])


def _expected_gains(run: Run, train: Samples, test: Samples, methods: Methods) -> dict[tuple[str, bool], Floats]:
    """By method, and by whether it is told the trip count. If it is not, it tries all that the loop may have."""
    untold = [
        [row] if row.aux[FIRST_INPUTS - 1] else [replace(row, aux=(trips, *row.aux[1:])) for trips in USUAL_TRIP_COUNTS]
        for row in test.rows
    ]
    samples, folds = train_and_test(train, replace(test, rows=(*test.rows, *chain(*untold))))
    gains: dict[tuple[str, bool], Floats] = {}
    for name, outcome in run.cross_validate(samples, folds, methods, here=True).items():
        told, *tried = np.split(outcome.predictions, np.cumsum([len(test), *map(len, untold[:-1])]))
        gains |= {(name, True): told, (name, False): np.array([of_row.mean(0) for of_row in tried])}
    return gains


def _add_slowdowns(review: Review, dataset: str, method: str, choices: NDArray[np.int64], rows: LoopRows) -> None:
    logs = _fresh_gains(choices, rows)

    def what(index: int) -> str:
        setting = SETTINGS[choices[index]]
        return f"width {setting.vf}, interleave {setting.interleave} ran at {np.exp(logs[index]):.2f} of its speed"

    review.add_losses(dataset, method, rows.samples.rows, -logs, what)


def _fresh_gains(choices: NDArray[np.int64], rows: LoopRows) -> Floats:
    """In the second run, which no choice has seen. Leaving a loop alone gains 0."""
    gains: Floats = np.pad(rows.gains[1], ((0, 0), (0, 1)))[np.arange(len(choices)), choices]
    return gains


def _first_run(rows: LoopRows, is_told: bool) -> Floats:
    """What the oracle and the constant look at. Without the trip count, each row gets the mean of its loop's rows."""
    loops = np.unique(rows.samples.ids, return_inverse=True)[1]
    sums = np.zeros((loops.max() + 1, len(SETTINGS)))
    np.add.at(sums, loops, rows.gains[0])
    gains: Floats = rows.gains[0] if is_told else (sums / np.bincount(loops)[:, None])[loops]
    return gains


def choose(name: str, scores: Floats, rows: LoopRows, strict: bool) -> NDArray[np.int64]:
    """As `poem vectorize` does, every method passes over a setting that Clang declines or that the mode forbids."""
    allowed = np.isfinite(rows.gains[0]) & ~(rows.reassociates & strict)
    if name == "constant":
        best = np.where(allowed, rows.gains[0], 0).mean(0).argmax()
        return np.where(allowed[:, best], best, _NO_PRAGMA)
    if name != "oracle":  # the no-code control gains from this too
        allowed &= ~np.array(ERRATIC[: len(SETTINGS)])
    alone = np.full((len(scores), 1), 0 if name == "oracle" else LEAST_GAIN)
    choices: NDArray[np.int64] = np.hstack([np.where(allowed, scores, -np.inf), alone]).argmax(1)
    return choices


def score(choices: NDArray[np.int64], rows: LoopRows, strict: bool, is_told: bool) -> LoopScores:
    """An oracle that is not told the trip count picks one setting for each loop."""
    best = choose("oracle", _first_run(rows, is_told), rows, strict)
    logs, oracle = _fresh_gains(choices, rows), _fresh_gains(best, rows)
    families = [str(row.group) for row in rows.samples.rows]
    return {
        **speedup_scores(logs, families),
        "oracle_speedup": float(np.exp(oracle.mean())),
        "share_of_oracle": float(np.expm1(logs.mean()) / np.expm1(oracle.mean())) if oracle.mean() > 0 else None,
        "slowed": float(np.mean(logs < _SLOW)),
        "rows": len(logs),
        "loops": len(set(rows.samples.ids)),
        "families": len(set(families)),
        "skipped_loops": rows.samples.skipped,
    }


def speedup_cells(line: Line) -> dict[str, str]:
    low, high = line["speedup_interval"]
    return {
        "dataset": line["dataset"],
        "method": line["method"],
        "speedup": f"{line['speedup']:.3f}",
        "95% interval": f"{low:.3f} to {high:.3f}",
        "of the oracle's gain": "-" if line["share_of_oracle"] is None else f"{line['share_of_oracle']:.0%}",
        "slowed by over 10%": f"{line['slowed']:.1%}",
    }


def speedup_table(lines: Sequence[Line]) -> str:
    first = lines[0]
    tested = f"{first['loops']} loops of {first['families']} held-out families, at {first['rows']} trip counts in all"
    skipped = f"; {first['skipped_loops']} loops of all families failed or were optimised away" * bool(
        first["skipped_loops"]
    )
    return f"{aligned([speedup_cells(line) for line in lines])}\nover -O3, on {tested}{skipped}\n"


_LAYOUT = Layout(
    "Loop vectorization",
    partial(map, speedup_cells),
    speedup_table,
    [ChartOf("speedup", "Speedup over -O3, on held-out families of generated loops", "Figure 7")],
)
STUDY = Study(reproduce, ("family",), ("methods", "epochs"), included_data=INCLUDED, layout=_LAYOUT)
