"""Running the paper's case studies."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from poem.catalogue import entries
from poem.experiment.methods.catalogue import EVERY
from poem.experiment.page import write_report
from poem.experiment.run import Run
from poem.experiment.scores import ScoreLine
from poem.experiment.study import Setup, Study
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
) -> list[ScoreLine]:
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
    settings, runs = settings_of(preset, epochs, seed), []
    paths = {
        name: Path(data) if data and task != EVERY else study.included_data or Path(data or "data", name)
        for name, study in studies.items()
    }
    for name in list(studies)[1:]:  # missing data must not come to light hours into the run
        studies[name].check_data(paths[name])
    for name, study in studies.items():
        setup = Setup(paths[name], [EVERY] if task == EVERY else names, chosen, folds, settings, epochs, steps)
        own_split = split if split in study.splits else study.splits[0]
        runs.append(run := Run(name, own_split, seed, device, jobs, Path(out, f"{name}-{own_split}.json")))
        study.reproduce(setup, run)
        run.finish()
    reviews = [run.review for run in runs]
    write_report(Path(out, f"{task}-{split}.html"), [(review, studies[review.task].layout) for review in reviews])
    for run in runs:
        run.store.clear()
    return [line | {"task": review.task} if task == EVERY else line for review in reviews for line in review.lines]


def study_tables(task: str, lines: Sequence[Line]) -> str:
    by_study = groupby(lines, lambda line: line.get("task", task))
    return "\n".join(entries("studies")[name]().layout.text(list(own)) for name, own in by_study)
