"""Running the paper's case studies."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from poem.catalogue import entries
from poem.experiment.methods.catalogue import EVERY
from poem.experiment.page import write_report
from poem.experiment.resuming import FoldStore
from poem.experiment.setup import Setup
from poem.experiment.study import Study
from poem.experiment.tables.inputs import names_in
from poem.learn.presets import settings_of
from poem.learn.settings import check_run, choose_device
from poem.report.tables import Line
from poem.support.errors import PoemError, check_choice
from poem.support.files import StrPath

_OPTIONS_OF_EVERY = ("folds", "preset", "epochs", "steps")


def reproduce(
    task: str,
    *,
    data: StrPath | None = None,
    methods: str | Sequence[str] = (),
    split: str | None = None,
    datasets: str | Sequence[str] = (),
    folds: int | None = None,
    preset: StrPath = "default",
    epochs: int | None = None,
    steps: int | None = None,
    seed: int = 204,
    out: StrPath = "runs",
    device: str = "auto",
    jobs: int | None = None,
) -> list[dict[str, Any]]:
    """Run a case study of the paper beside its controls, and write a result file and a report to `out`.

    Args:
        task: `devmap`, `coarsening`, `vectorization`, `vulnerability`, or `all` for the four with every method.
        data: the folder of the published files. By default `data/TASK`, where `poem data` puts them.
            `coarsening` also reads the folder `devmap` beside it. For `all`, the folder that holds those folders.
            For `vectorization`, a file from `poem measure loops`; by default the included one.
        methods: by default POEM and its controls; `all` adds the rivals and variants. See docs/methods.md.
        split: for `devmap`, `random` (the default), `kernel` or `suite`. The other tasks have one each.
        datasets: for `devmap`, `amd` or `nvidia`; for `vulnerability`, `juliet-c`, `real-java` and so on.
        folds: for `devmap`, run only the first of its folds.
        epochs: for `coarsening`, the most of pre-training.
        steps: for `vulnerability`, in place of `epochs`.
    """
    check_choice("task", task, [*entries("studies"), EVERY])
    studies: dict[str, Study] = {name: load() for name, load in entries("studies").items() if task in (name, EVERY)}
    first = next(iter(studies.values()))
    split, taken = split or first.splits[0], _OPTIONS_OF_EVERY if task == EVERY else first.options
    check_choice("split", split, first.splits)
    names, chosen = names_in(methods), names_in(datasets)
    for unit, count in (("epochs", epochs), ("steps", steps), ("folds", folds)):
        check_run(unit, count, seed)
    given = {"methods": names, "datasets": chosen, "folds": folds, "epochs": epochs, "steps": steps}
    for option, value in (given | {"preset": preset != "default"}).items():
        if value and option not in taken:
            raise PoemError(f"{task} takes no {option}; it takes {', '.join(taken)}")
    choose_device(device)
    settings = settings_of(preset, epochs, seed)
    store = FoldStore(Path(out, "unfinished"))
    setups = [
        Setup(
            task=name,
            data=Path(data) if data and task != EVERY else study.included_data or Path(data or "data", name),
            split=split if split in study.splits else study.splits[0],
            methods=[EVERY] if task == EVERY else names,
            datasets=chosen,
            folds=folds,
            settings=settings,
            epochs=epochs,
            steps=steps,
            out=Path(out),
            store=store,
            seed=seed,
            device_name=device,
            jobs=jobs,
        )
        for name, study in studies.items()
    ]
    for setup in setups[1:]:  # missing data must not come to light hours into the run
        studies[setup.task].check_data(setup.data)
    reviews = [studies[setup.task].reproduce(setup) for setup in setups]
    write_report(Path(out, f"{task}-{split}.html"), [(review, studies[review.task].layout) for review in reviews])
    store.clear()
    return [line | {"task": review.task} if task == EVERY else line for review in reviews for line in review.lines]


def study_tables(task: str, lines: Sequence[Line]) -> str:
    by_study = groupby(lines, lambda line: line.get("task", task))
    return "\n".join(entries("studies")[name]().layout.text(list(own)) for name, own in by_study)
