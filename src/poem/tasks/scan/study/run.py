"""The case study: for each data set, train on four fifths of its groups and test on the rest."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from poem.experiment.cross_validation import Outcome
from poem.experiment.layout import ChartOf, Layout
from poem.experiment.methods.catalogue import baseline, choose_names
from poem.experiment.methods.controls import Length, TokenGrams
from poem.experiment.methods.method import Method
from poem.experiment.resuming import key_of
from poem.experiment.review import Review
from poem.experiment.run import Run
from poem.experiment.setup import Setup
from poem.experiment.study import Study
from poem.experiment.tables.table import is_table
from poem.learn.samples import Floats
from poem.support.errors import PoemError, check_choice
from poem.tasks.scan.data.examples import (
    JULIET,
    Example,
    LabelledFunction,
    as_samples,
    read_functions,
    split_for_test,
    with_graphs,
)
from poem.tasks.scan.detector.training import DetectorSettings, fit_detector
from poem.tasks.scan.detector.verdicts import verdicts
from poem.tasks.scan.generate.swift.twins import swift_twins
from poem.tasks.scan.study.figures import detection_scores
from poem.tasks.scan.study.tables import detection_cells, detection_table

_CONTROLS: dict[str, Method] = {"tokens": TokenGrams(), "length": Length()}
_RIVALS = ("lin", "muvuldeepecker")
_SWIFT, _SWIFT_PAIRS = "generated-swift", 10_000
_STEPS = {"juliet-c": 3000, "juliet-java": 3000, "real-c": 1000, "real-java": 1000}
_SWIFT_STEPS = 1500


def reproduce(setup: Setup) -> Review:
    names, run = choose_names(setup.methods, ("poem", *_CONTROLS), _RIVALS), Run(setup)
    found = find_datasets(setup.data)
    for name in setup.datasets:
        check_choice("data set", name, (*found, _SWIFT))
    for dataset in setup.datasets or (*found, _SWIFT):
        failures: list[PoemError] = []
        build = partial(with_graphs, workers=setup.jobs, on_error=failures.append)
        train, test, copies = _divide(dataset, found, build)
        counts: dict[str, Any] = {"train_rows": len(train), "copies_of_training": copies, "skipped_rows": len(failures)}
        counts |= {"routes": {"source": len(train) + len(test)}}
        settings = DetectorSettings(steps=setup.steps or _STEPS.get(dataset, _SWIFT_STEPS), seed=setup.seed)
        outcomes = {}
        for name in names:
            method = run.methods[f"{name} on {dataset}"] = _method(name, dataset, settings, len(train))
            scores, seconds = _scores(method, train, test, setup)
            line = {"method": name, "dataset": dataset, "split": setup.split, **detection_scores(test, scores, 0.5)}
            run.review.lines.append(line | counts | {"seconds": seconds})
            outcomes[name] = Outcome(list(range(len(test))), np.column_stack([1 - scores, scores]), seconds)
        if len({one.flawed for one in test}) > 1:
            run.review.add_outcomes(dataset, as_samples(test), outcomes)
        chances = {name: outcome.probabilities[:, 1].round(4).tolist() for name, outcome in outcomes.items()}
        run.datasets[dataset] = {"rows": [{"id": one.id} for one in test], "vulnerable": chances}
    return run.finish()


def _method(name: str, dataset: str, settings: DetectorSettings, row_count: int) -> Method | DetectorSettings:
    """A rival may learn from as many functions as POEM does, rounded up to whole epochs."""
    if name in _RIVALS:
        epochs = math.ceil(2 * settings.contrasts * settings.steps / row_count)
        rate = 0.004 if dataset.startswith(JULIET) else 0.001  # on near twins, the higher ends in one answer for all
        return baseline(name, epochs=epochs, learning_rate=rate, mixed_batches=64, balance_classes=True)
    return _CONTROLS.get(name, settings)


def find_datasets(data: Path) -> dict[str, list[LabelledFunction]]:
    tables = sorted(filter(is_table, data.iterdir())) if data.is_dir() else []
    if not tables:
        raise PoemError(f"{data}: no table here; `poem import` and `poem mine` write them")
    found: dict[str, list[LabelledFunction]] = {}
    for function in read_functions(tables):
        found.setdefault(f"{JULIET if function.origin == JULIET else 'real'}-{function.language}", []).append(function)
    return dict(sorted(found.items()))


def generated_swift() -> list[LabelledFunction]:
    return read_functions([list(swift_twins(_SWIFT_PAIRS, seed=0))])


def _divide(
    dataset: str, found: dict[str, list[LabelledFunction]], build: Callable[[Sequence[LabelledFunction]], list[Example]]
) -> tuple[list[Example], list[Example], int]:
    """Mined Swift fixes are too few to learn from, so all of them test a model of the generated twins."""
    if dataset == "real-swift":
        return split_for_test(build(generated_swift()))[0], build(found[dataset]), 0
    train, test, copies = split_for_test(build(generated_swift() if dataset == _SWIFT else found[dataset]))
    if any(len({one.flawed for one in rows}) < 2 for rows in (train, test)):
        raise PoemError(f"{dataset} has too few groups to give both labels to training and to the test")
    return train, test, copies


def _scores(
    method: Method | DetectorSettings, train: Sequence[Example], test: Sequence[Example], setup: Setup
) -> tuple[Floats, float]:
    known, unknown = as_samples(train), as_samples(test)

    def run() -> dict[str, Any]:
        start = time.perf_counter()
        if isinstance(method, DetectorSettings):
            detector = fit_detector(train, method, setup.device)
            scores = [verdict.score for verdict in verdicts(detector, [one.graph for one in test])]
        else:
            scores = method.fit(known, setup.seed)(unknown)[:, 1].tolist()
        return {"scores": scores, "seconds": round(time.perf_counter() - start, 1)}

    result = setup.store.result(key_of(method, setup.seed, known.digest(), unknown.digest()), run)
    return np.array(result["scores"]), result["seconds"]


_LAYOUT = Layout(
    "Vulnerability detection",
    partial(map, detection_cells),
    detection_table,
    [ChartOf("balanced_accuracy", "Balanced accuracy")],
    "Table IV",
)
STUDY = Study(reproduce, ("grouped",), ("methods", "datasets", "steps"), check_data=find_datasets, layout=_LAYOUT)
