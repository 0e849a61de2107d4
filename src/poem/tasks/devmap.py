"""Device mapping: does an OpenCL kernel run faster on the CPU or on the GPU?"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from poem.baselines.controls import Trees
from poem.baselines.grewe import Grewe
from poem.baselines.method import Method
from poem.data import cells
from poem.data.loading import Columns, Loader
from poem.data.samples import Floats, Samples
from poem.data.splits import Fold, make_folds
from poem.data.table import Table, read_table
from poem.errors import PoemError, check_choice, raise_error
from poem.experiment.cross_validation import FoldStore, Outcome, cross_validate
from poem.experiment.results import dataset_record, score_line, write_results
from poem.experiment.scores import mean_interval
from poem.extract.job import Job
from poem.extract.project import JobMaker
from poem.files import prepare_output

PLATFORMS = ("amd", "nvidia")
SPLITS = ("random", "kernel", "suite")
PUBLISHED_SEED = 204  # it fixes the folds, whatever seed the methods get
_FOLDS = 10
_STATIC_COUNTS = ("comp", "rational", "mem", "localmem", "coalesced", "atomic")
_COLUMNS = Columns(code="src", label="oracle", aux=("transfer", "wgsize"), features=_STATIC_COUNTS)
CONTROLS: dict[str, Method] = {"no-code": Trees(), "static-counts": Trees(_STATIC_COUNTS), "grewe": Grewe()}


def reproduce(
    data: Path, out: Path, methods: Mapping[str, Method], platforms: Sequence[str], split: str, seed: int, jobs: int
) -> list[dict[str, Any]]:
    start = time.perf_counter()
    check_choice("split", split, SPLITS)
    for platform in platforms:
        check_choice("data set", platform, PLATFORMS)
    loaded = {platform: load(data, platform) for platform in platforms or PLATFORMS}
    result_file, store = prepare_output(out / f"devmap-{split}.json"), FoldStore(out / "unfinished")
    lines, records = [], {}
    for platform, (samples, table) in loaded.items():
        samples, folds = _divide(samples, table, split)
        outcomes = cross_validate(samples, folds, methods, seed, store, jobs)
        # Rows of one kernel are not independent, whichever way they were split.
        kernels = [row.key for row in samples.rows]
        times = {device: np.array(cells.numbers(table, f"runtime_{device.lower()}")) for device in ("CPU", "GPU")}
        for name, outcome in outcomes.items():
            line = score_line(name, platform, split, samples, outcome, kernels)
            lines.append(line | _speedups(outcome, samples.classes(), times, kernels))
        records[platform] = dataset_record(samples, folds, outcomes)
    run = {"seed": seed, "fold_seed": PUBLISHED_SEED, "resumed_folds": store.resumed}
    write_results(result_file, lines, records, methods, **run, seconds=round(time.perf_counter() - start))
    store.clear()
    return lines


def load(data: Path, platform: str) -> tuple[Samples, Table]:
    path = data / f"cgo17-{platform}.csv"
    if not path.exists():
        raise PoemError(f"{path}: no such file; `poem data devmap` downloads it")

    loader = Loader(JobMaker(Job("opencl")), _COLUMNS, raise_error, "opencl")
    loader.add_table(path)
    samples = loader.load()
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


def _speedups(
    outcome: Outcome, classes: Sequence[str], times: dict[str, Floats], kernels: Sequence[str]
) -> dict[str, Any]:
    """Geometric means, over always using the GPU."""
    chose_cpu = np.array([name.upper() == "CPU" for name in classes])[outcome.probabilities.argmax(1)]
    logs = np.log(times["GPU"] / np.where(chose_cpu, times["CPU"], times["GPU"]))
    return {
        "speedup": float(np.exp(logs.mean())),
        "speedup_interval": np.exp(mean_interval(logs, kernels)).tolist(),
        "oracle_speedup": float(np.exp(np.log(times["GPU"] / np.minimum(times["CPU"], times["GPU"])).mean())),
    }
