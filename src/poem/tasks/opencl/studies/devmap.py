"""Device mapping: does an OpenCL kernel run faster on the CPU or on the GPU?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from poem.experiment.cross_validation import Outcome
from poem.experiment.methods.catalogue import Poem, choose_methods, neural_rival, variants_of
from poem.experiment.methods.controls import GraphCounts, Trees
from poem.experiment.methods.handcrafted import Grewe
from poem.experiment.methods.method import Method
from poem.experiment.run import Run
from poem.experiment.scores import Scores, speedup_scores
from poem.experiment.splits import Fold, make_folds
from poem.experiment.study import ChartOf, Layout, Setup, Study
from poem.experiment.tables import cells
from poem.experiment.tables.inputs import table_samples
from poem.experiment.tables.loading import Columns
from poem.experiment.tables.table import Table, read_table
from poem.frontend.job import Job
from poem.learn.samples import Floats, Samples
from poem.support.errors import PoemError, check_choice
from poem.tasks.opencl.downloads import published_file

PLATFORMS = ("amd", "nvidia")
SPLITS = ("random", "kernel", "suite")
PUBLISHED_SEED = 204  # it fixes the folds, whatever seed the methods get
_FOLDS = 10
_STATIC_COUNTS = ("comp", "rational", "mem", "localmem", "coalesced", "atomic")
_COLUMNS = Columns(code="src", label="oracle", aux=("transfer", "wgsize"), features=(*_STATIC_COUNTS, *Grewe.COLUMNS))
_CONTROLS: dict[str, Method] = {
    "no-code": Trees(),
    "static-counts": Trees(_STATIC_COUNTS),
    "graph-counts": GraphCounts(),
    "grewe": Grewe(),
}
_RIVALS = ("deeptune", "inst2vec", "gnn-ast", "gnn-cdfg")


def reproduce(setup: Setup, run: Run) -> None:
    poem = Poem(setup.settings, run.device)
    rivals = {name: neural_rival(name, epochs=setup.epochs) for name in _RIVALS}
    methods = choose_methods(setup.methods, {"poem": poem, **_CONTROLS}, **rivals, **variants_of(poem, setup.epochs))
    for platform in setup.datasets:
        check_choice("data set", platform, PLATFORMS)
    run.facts["fold_seed"] = PUBLISHED_SEED
    loaded = {platform: load(setup.data, platform, run.jobs) for platform in setup.datasets or PLATFORMS}
    for platform, (samples, table) in loaded.items():
        samples, folds = _divide(samples, table, run.split)
        # Rows of one kernel are not independent, whichever way they were split.
        kernels = [row.key for row in samples.rows]
        cpu, gpu = (np.array(cells.numbers(table, f"runtime_{device}")) for device in ("cpu", "gpu"))
        cpu_gains = np.log(gpu / cpu)
        speedups = partial(_speedups, cpu_gains, kernels)
        run.compare(platform, samples, folds[: setup.folds], methods, speedups, groups=kernels, stakes=abs(cpu_gains))


def load(data: Path, platform: str, jobs: int | None, ir: str = "auto") -> tuple[Samples, Table]:
    path = published_file(data / f"cgo17-{platform}.csv", "devmap")
    samples = table_samples(path, Job("opencl", ir=ir), _COLUMNS, jobs)
    if [label.upper() for label in samples.classes()] != ["CPU", "GPU"]:
        raise PoemError(f"{path}: oracle must be CPU or GPU, not {', '.join(samples.classes())}")
    return samples, read_table(path, _COLUMNS.expected())


def _divide(samples: Samples, table: Table, split: str) -> tuple[Samples, list[Fold]]:
    if split == "random":
        return samples, make_folds(samples, "random", _FOLDS, PUBLISHED_SEED)
    # Validation rows are held out by kernel too, so that stopping rewards what the test asks for.
    by_kernel = replace(samples, rows=tuple(replace(row, group=row.key) for row in samples.rows))
    if split == "kernel":
        return by_kernel, make_folds(by_kernel, "grouped", _FOLDS, PUBLISHED_SEED)
    suites = [name.partition("-")[0] for name in cells.names(table, "benchmark")]
    rows = tuple(replace(row, group=suite) for row, suite in zip(samples.rows, suites, strict=True))
    return by_kernel, make_folds(replace(samples, rows=rows), "leave-one-group-out", _FOLDS, PUBLISHED_SEED)


def _speedups(cpu_gains: Floats, kernels: Sequence[str], outcome: Outcome) -> Scores:
    """Geometric means, over always using the GPU."""
    chose_cpu, gains = outcome.predictions.argmax(1) == 0, cpu_gains[outcome.rows]
    return {
        **speedup_scores(gains * chose_cpu, [kernels[index] for index in outcome.rows]),
        "oracle_speedup": float(np.exp(gains.clip(min=0).mean())),
    }


_LAYOUT = Layout(
    "Device mapping",
    charts=[
        ChartOf("speedup", "Speedup over always using the GPU", "Figure 4"),
        ChartOf("accuracy", "Accuracy", "Figure 5"),
    ],
)
STUDY = Study(reproduce, SPLITS, ("methods", "datasets", "folds", "preset", "epochs"), layout=_LAYOUT)
