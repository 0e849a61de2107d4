"""The case study: for each data set, train on four fifths of its groups and test on the rest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from poem.experiment.methods.catalogue import choose_names, neural_rival
from poem.experiment.methods.controls import Length, TokenGrams
from poem.experiment.methods.method import Method, Predictor
from poem.experiment.run import Run
from poem.experiment.splits import train_and_test
from poem.experiment.study import ChartOf, Layout, Setup, Study
from poem.experiment.tables.table import is_table
from poem.learn.samples import Samples
from poem.learn.settings import choose_device
from poem.support.errors import PoemError, check_choice
from poem.tasks.scan.data.examples import (
    JULIET,
    Example,
    ExampleSample,
    LabelledFunction,
    as_samples,
    read_functions,
    split_for_test,
    with_graphs,
)
from poem.tasks.scan.detector.network import verdicts
from poem.tasks.scan.detector.training import DetectorSettings, fit_detector
from poem.tasks.scan.generate.swift.twins import swift_twins
from poem.tasks.scan.study.figures import detection_cells, detection_scores, detection_table

_CONTROLS: dict[str, Method] = {"tokens": TokenGrams(), "length": Length()}
_RIVALS = ("lin", "muvuldeepecker")
_SWIFT, _SWIFT_PAIRS = "generated-swift", 10_000
_STEPS = {"juliet-c": 3000, "juliet-java": 3000, "real-c": 1000, "real-java": 1000}
_SWIFT_STEPS = 1500


@dataclass(frozen=True)
class DetectorMethod:
    settings: DetectorSettings
    device: str

    def fit(self, train: Samples, seed: int) -> Predictor:
        examples = [row.example for row in train.rows if isinstance(row, ExampleSample)]
        judge = partial(verdicts, fit_detector(examples, self.settings, choose_device(self.device)))
        return lambda test: np.array([(1 - said.score, said.score) for said in judge([row.graph for row in test.rows])])


def reproduce(setup: Setup, run: Run) -> None:
    names, found = choose_names(setup.methods, ("poem", *_CONTROLS), _RIVALS), find_datasets(setup.data)
    for name in setup.datasets:
        check_choice("data set", name, (*found, _SWIFT))
    for dataset in setup.datasets or (*found, _SWIFT):
        failures: list[PoemError] = []
        build = partial(with_graphs, workers=run.jobs, on_error=failures.append)
        train, test, copies = _divide(dataset, found, build)
        samples, folds = train_and_test(as_samples(train), as_samples(test))
        settings = DetectorSettings(steps=setup.steps or _STEPS.get(dataset, _SWIFT_STEPS), seed=run.seed)
        methods = {name: _method(name, dataset, DetectorMethod(settings, run.device), len(train)) for name in names}
        outcomes = run.cross_validate(samples, folds, methods, here=True)
        for name, outcome in outcomes.items():
            run.methods[f"{name} on {dataset}"] = settings if name == "poem" else methods[name]
            scores = detection_scores(test, outcome.predictions[:, 1], 0.5)
            scores |= {"train_rows": len(train), "copies_of_training": copies, "skipped_rows": len(failures)}
            scores |= {"routes": samples.routes(), "seconds": round(outcome.seconds, 1)}
            run.add_scores(name, dataset, scores)
        if len({example.flawed for example in test}) > 1:
            run.review.add_outcomes(dataset, samples, outcomes)
        chances = {name: outcome.predictions[:, 1].round(4).tolist() for name, outcome in outcomes.items()}
        run.datasets[dataset] = {"rows": [{"id": example.id} for example in test], "vulnerable": chances}


def _method(name: str, dataset: str, poem: DetectorMethod, row_count: int) -> Method:
    """A rival may learn from as many functions as POEM does, rounded up to whole epochs."""
    if name in _RIVALS:
        epochs = math.ceil(2 * poem.settings.contrasts * poem.settings.steps / row_count)
        rate = 0.004 if dataset.startswith(JULIET) else 0.001  # on near twins, the higher ends in one answer for all
        return neural_rival(name, epochs=epochs, learning_rate=rate, mixed_batches=64, balance_classes=True)
    return _CONTROLS.get(name, poem)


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
    if any(len({example.flawed for example in rows}) < 2 for rows in (train, test)):
        raise PoemError(f"{dataset} has too few groups to give both labels to training and to the test")
    return train, test, copies


_LAYOUT = Layout(
    "Vulnerability detection",
    partial(map, detection_cells),
    detection_table,
    [ChartOf("balanced_accuracy", "Balanced accuracy")],
    "Table IV",
)
STUDY = Study(reproduce, ("grouped",), ("methods", "datasets", "steps"), check_data=find_datasets, layout=_LAYOUT)
