"""Running the paper's case studies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from poem.api.inputs import names_in
from poem.api.models import settings_of
from poem.baselines.catalogue import EVERY
from poem.errors import PoemError, check_choice
from poem.experiment.resuming import FoldStore
from poem.experiment.review import Review
from poem.experiment.setup import Setup
from poem.files import StrPath
from poem.learn.settings import check_run, choose_device
from poem.report.page import write_report
from poem.tasks import devmap
from poem.tasks.opencl import published
from poem.tasks.opencl import study as coarsening
from poem.tasks.vectorization import study as vectorization
from poem.tasks.vulnerability import study as vulnerability

# Each task's splits, and the options that it takes besides the common ones.
_TASKS = {
    "devmap": (devmap.SPLITS, ("methods", "datasets", "folds", "preset", "epochs")),
    "coarsening": ((coarsening.SPLIT,), ("methods", "preset", "epochs")),
    "vectorization": ((vectorization.SPLIT,), ("methods", "epochs")),
    "vulnerability": ((vulnerability.SPLIT,), ("methods", "datasets", "steps")),
    EVERY: (devmap.SPLITS, ("folds", "preset", "epochs", "steps")),
}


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
    seed: int = devmap.PUBLISHED_SEED,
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
    check_choice("task", task, _TASKS)
    names, chosen, (splits, taken) = names_in(methods), names_in(datasets), _TASKS[task]
    check_choice("split", split or splits[0], splits)
    for unit, count in (("epochs", epochs), ("steps", steps), ("folds", folds)):
        check_run(unit, count, seed)
    given = {"methods": names, "datasets": chosen, "folds": folds, "epochs": epochs, "steps": steps}
    for option, value in (given | {"preset": preset != "default"}).items():
        if value and option not in taken:
            raise PoemError(f"{task} takes no {option}; it takes {', '.join(taken)}")
    settings = settings_of(preset, epochs, seed)
    setup = Setup(Path(out), FoldStore(Path(out) / "unfinished"), seed, choose_device(device), jobs, epochs)

    def run(study: str, place: StrPath | None, names: Sequence[str]) -> Review:
        folder = Path(place or Path("data", study))
        if study == "devmap":
            return devmap.reproduce(folder, setup, settings, names, chosen, split or splits[0], folds)
        if study == "coarsening":
            return coarsening.Study(folder, setup, settings).run(names)
        if study == "vectorization":
            return vectorization.reproduce(Path(place) if place else None, setup, names)
        return vulnerability.reproduce(folder, setup, names, chosen, steps)

    if task == EVERY:
        root = Path(data or "data")
        # Missing data must not come to light hours into the run.
        published.load_components(root / "coarsening")
        vulnerability.find_datasets(root / "vulnerability")
        places = {study: None if study == "vectorization" else root / study for study in _TASKS if study != EVERY}
        reviews = [run(study, place, [EVERY]) for study, place in places.items()]
    else:
        reviews = [run(task, data, names)]
    write_report(setup.out / f"{task}-{split or splits[0]}.html", reviews)
    setup.store.clear()
    return [line | {"task": review.task} if task == EVERY else line for review in reviews for line in review.lines]
