"""Cross-validating on the user's table, and on the paper's."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from poem.api.inputs import Inputs, labelled_samples, names_in
from poem.api.models import settings_of
from poem.baselines.catalogue import choose_methods, on_request
from poem.baselines.controls import Majority, TokenGrams, Trees
from poem.baselines.method import Method
from poem.baselines.network import Poem
from poem.data.loading import Columns
from poem.data.splits import SPLITS, make_folds, warn_of_duplicates, warn_of_split_groups
from poem.errors import PoemError, check_choice
from poem.experiment.cross_validation import FoldStore, cross_validate
from poem.experiment.results import dataset_record, score_line, write_results
from poem.extract.pool import core_count
from poem.extract.project import OnError, warn
from poem.files import StrPath, prepare_output
from poem.learn.loops import LoopSettings
from poem.learn.settings import check_run, choose_device
from poem.tasks import devmap
from poem.tasks.opencl import study as coarsening
from poem.tasks.vectorization import study as loop_study
from poem.tasks.vulnerability import study


def evaluate(
    tables: Inputs,
    *,
    code: str | None = None,
    label: str = "label",
    regression: bool = False,
    aux: str | Sequence[str] = (),
    group: str | None = None,
    id: str | None = None,
    split: str | None = None,
    split_column: str | None = None,
    folds: int = 10,
    methods: str | Sequence[str] = (),
    language: str | None = None,
    ir: str = "auto",
    flags: Sequence[str] = (),
    preset: StrPath = "default",
    epochs: int | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[dict[str, Any]]:
    """Cross-validate POEM beside its controls. Gives each method's accuracy, F1, MCC and PR-AUC. See also `train`.

    Args:
        regression: the label is an amount. The figures are then its errors, R² and rank correlation.
        split: `random`, `grouped` (by `group`, or else by identical code) or `leave-one-group-out`.
            By default `grouped` if there is a `group`, and else `random`.
        split_column: a column of train, validation and test, or of fold names, in place of `split`.
        methods: some of `poem`, `majority`, `tokens` and, with `aux`, `no-code`, which are the default; or
            rivals and variants such as `deeptune` and `rgcn`. See docs/methods.md.
        out: a folder for `evaluate.json`. With it, an interrupted run resumes at its unfinished folds.
    """
    start, where = time.perf_counter(), choose_device(device)
    if split_column and split not in (None, "column"):
        raise PoemError("give a split or a split column, not both")
    split = "column" if split_column else split or ("grouped" if group else "random")
    check_choice("split", split, SPLITS if split_column else SPLITS[:-1])
    network = Poem(settings_of(preset, epochs, seed), where)
    usual: dict[str, Method] = {"poem": network, "majority": Majority(), "tokens": TokenGrams()}
    if names_in(aux):
        usual["no-code"] = Trees()
    chosen = choose_methods(names_in(methods), usual, on_request(network, epochs))
    result_file = None if out is None else prepare_output(Path(out) / "evaluate.json")

    columns = Columns(code, label, names_in(aux), group, split_column, id, regression=regression)
    samples = labelled_samples(tables, columns, language, ir, flags, jobs, on_error)
    divided = make_folds(samples, split, folds, seed)
    warn_of_split_groups(samples, divided)
    duplicates = warn_of_duplicates(samples, divided)
    store = FoldStore(result_file and result_file.parent / "unfinished")
    outcomes = cross_validate(samples, divided, chosen, seed, store, _processes(jobs, where))

    dataset = ", ".join(Path(name).name for name in samples.tables)
    groups = [row.group or row.key for row in samples.rows]
    lines = [
        score_line(name, dataset, split, samples, outcome, groups) | {"duplicates": duplicates}
        for name, outcome in outcomes.items()
    ]
    if result_file:
        run = {"seed": seed, "resumed_folds": store.resumed, "seconds": round(time.perf_counter() - start)}
        write_results(result_file, lines, {dataset: dataset_record(samples, divided, outcomes)}, chosen, **run)
    store.clear()
    return lines


def reproduce(
    task: str,
    *,
    data: StrPath | None = None,
    methods: str | Sequence[str] = (),
    split: str | None = None,
    datasets: str | Sequence[str] = (),
    preset: StrPath = "default",
    epochs: int | None = None,
    steps: int | None = None,
    seed: int = devmap.PUBLISHED_SEED,
    out: StrPath = "runs",
    device: str = "auto",
    jobs: int | None = None,
) -> list[dict[str, Any]]:
    """Run a case study of the paper beside its controls, and write a result file to `out`.

    Args:
        task: `devmap`, `coarsening`, `vectorization` or `vulnerability`.
        data: the folder of the published files. By default `data/TASK`, where `poem data` puts them.
            `coarsening` also reads the folder `devmap` beside it.
            For `vectorization`, a file from `poem measure loops`; by default the included one.
        split: for `devmap`, `random` (the default), `kernel` or `suite`. `vulnerability` has `grouped` alone.
        datasets: for `devmap`, `amd` or `nvidia`; for `vulnerability`, `juliet-c`, `real-java` and so on. By default all.
        epochs: for `coarsening`, the most of pre-training.
        steps: for `vulnerability`, in place of `epochs`.
    """
    check_choice("task", task, ("devmap", "coarsening", "vectorization", "vulnerability"))
    where, folder, names = choose_device(device), Path(data or Path("data", task)), names_in(methods)
    if task == "vulnerability":
        if epochs is not None or preset != "default":
            raise PoemError("vulnerability has one preset, and trains for a number of steps, not epochs")
        check_choice("split", split or study.SPLIT, (study.SPLIT,))
        check_run("steps", steps, seed)
        return study.reproduce(folder, Path(out), names, names_in(datasets), steps, seed, where, jobs)
    if steps is not None:
        raise PoemError("steps are chosen for vulnerability alone")
    if datasets and task != "devmap":
        raise PoemError("data sets are chosen for devmap and vulnerability alone")
    if task == "vectorization":
        check_choice("preset", preset, ("default",))
        check_choice("split", split or loop_study.SPLIT, (loop_study.SPLIT,))
        check_run("epochs", epochs, seed)
        settings = LoopSettings(epochs=epochs or LoopSettings.epochs, seed=seed)
        return loop_study.reproduce(
            Path(data) if data else None, Path(out), names, settings, where, jobs or core_count()
        )
    if task == "coarsening":
        check_choice("split", split or coarsening.SPLIT, (coarsening.SPLIT,))
        pretraining = settings_of(preset, epochs, seed)
        return coarsening.Study(folder, Path(out), pretraining, where, _processes(jobs, where)).run(names)
    network = Poem(settings_of(preset, epochs, seed), where)
    chosen = choose_methods(names, {"poem": network, **devmap.CONTROLS}, on_request(network, epochs))
    return devmap.reproduce(
        folder, Path(out), chosen, names_in(datasets), split or "random", seed, _processes(jobs, where)
    )


def _processes(jobs: int | None, device: torch.device) -> int:
    return max(1, jobs or (core_count() if device.type == "cpu" else 1))
