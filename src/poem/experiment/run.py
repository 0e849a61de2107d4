"""One run of `evaluate` or of a case study, from its start to its result file."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from poem.experiment.cross_validation import Outcome, outcome_of, run_folds
from poem.experiment.methods.method import Method, Pretraining
from poem.experiment.results import write_results
from poem.experiment.resuming import FoldStore, key_of
from poem.experiment.review import Review
from poem.experiment.scores import Scores, label_scores
from poem.experiment.splits import Fold, check_training_labels
from poem.frontend.pool import core_count
from poem.learn.samples import Floats, Samples
from poem.learn.settings import choose_device
from poem.support.files import prepare_output

Methods = Mapping[str, Method | Pretraining]


class Run:
    """Its attributes fill as it goes. See docs/formats.md for what the result `file` makes of them."""

    def __init__(self, task: str, split: str, seed: int, device: str, jobs: int | None, file: Path | None) -> None:
        self.split, self.seed, self.device, self.jobs = split, seed, device, jobs
        self._start, self._is_on_cpu = time.perf_counter(), choose_device(device).type == "cpu"
        self.file, self.store = file and prepare_output(file), FoldStore(file and file.parent / "unfinished")
        self.review = Review(task)
        self.methods: dict[str, object] = {}  # each one's repr is recorded
        self.datasets: dict[str, dict[str, object]] = {}  # each one's rows and predictions
        self.facts: dict[str, object] = {"seed": seed}

    def cross_validate(
        self, samples: Samples, folds: Sequence[Fold], methods: Methods, *, mapped: bool = False, here: bool = False
    ) -> dict[str, Outcome]:
        """Each fold is run and stored apart, unless the folds share a pre-training. `here` keeps it off any cluster."""
        digest, work, keys = samples.digest(), {}, {name: list[str]() for name in methods}
        for name, method in methods.items():
            for together in [folds] if isinstance(method, Pretraining) else [[fold] for fold in folds]:
                keys[name].append(key := key_of(digest, together, method, self.seed))
                work[key] = partial(run_folds, method, samples, together, self.seed, mapped and together[0] is folds[0])
        gpu_keys = {key for name in methods if getattr(methods[name], "device", "cpu") != "cpu" for key in keys[name]}
        processes = min(self.jobs or (core_count() if self._is_on_cpu else 1), len(folds))
        results = self.store.run(work, processes, here=here, gpu_keys=gpu_keys)
        return {name: outcome_of(folds, [results[key] for key in keys[name]]) for name in methods}

    def add_scores(self, method: str, dataset: str, scores: Scores) -> None:
        self.review.lines.append({"method": method, "dataset": dataset, "split": self.split, **scores})

    def compare(
        self,
        dataset: str,
        samples: Samples,
        folds: Sequence[Fold],
        methods: Methods,
        more_scores: Callable[[Outcome], Scores] = lambda outcome: {},
        groups: Sequence[str] = (),
        stakes: Floats | None = None,
        with_labels: bool = False,
    ) -> None:
        """Cross-validate on classes or amounts, and record it all. Intervals resample whole `groups` of rows.

        A case study leaves the labels out, so that its result file can be shared whatever the terms of its data.
        """
        check_training_labels(samples, folds)
        outcomes = self.cross_validate(samples, folds, methods, mapped=bool(self.file))
        groups = groups or [row.group or row.key for row in samples.rows]
        for name, outcome in outcomes.items():
            scores = label_scores(samples, outcome.rows, outcome.predictions, groups)
            self.add_scores(name, dataset, {**scores, "seconds": round(outcome.seconds, 1), **more_scores(outcome)})
        if self.file:
            self.methods |= methods
            self.datasets[dataset] = _record(samples, folds, outcomes, with_labels)
            self.review.add_sizes(dataset, samples, len(folds))
            self.review.add_outcomes(dataset, samples, outcomes, stakes)

    def finish(self) -> None:
        self.facts |= {"resumed_folds": self.store.resumed, "seconds": round(time.perf_counter() - self._start)}
        if self.file:
            methods = {name: repr(method) for name, method in self.methods.items()}
            write_results(self.file, self.facts, methods=methods, scores=self.review.lines, datasets=self.datasets)


def _record(
    samples: Samples, folds: Sequence[Fold], outcomes: dict[str, Outcome], with_labels: bool
) -> dict[str, object]:
    fold_of = {index: fold.name for fold in folds for index in fold.test}
    tested = samples.subset(sorted(fold_of))
    labels = {"labels": tested.amounts.tolist() if samples.is_regression else tested.labels} if with_labels else {}
    return {
        "classes": samples.classes(),
        "routes_by_class": samples.routes_by_class(),
        "rows": [row.origin for row in tested.rows],
        **labels,
        "folds": [fold_of[index] for index in sorted(fold_of)],
        "predictions" if samples.is_regression else "probabilities": {
            name: (outcome.predictions[:, 0] if samples.is_regression else outcome.predictions.round(4)).tolist()
            for name, outcome in outcomes.items()
        },
    }
