"""The run times of Magni et al. (2014): 17 kernels, by coarsening factor, on four GPUs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from poem.experiment.methods.sequences import tokens
from poem.experiment.tables import cells
from poem.experiment.tables.inputs import table_samples
from poem.experiment.tables.loading import Columns
from poem.experiment.tables.table import Table, read_table
from poem.frontend.job import Job
from poem.graph.program import ProgramGraph
from poem.learn.samples import Floats, Samples
from poem.support.errors import PoemError
from poem.tasks.opencl.coarsening import FACTORS
from poem.tasks.opencl.downloads import published_file

GPUS = {"hd5900": "Cypress", "tahiti": "Tahiti", "gtx480": "Fermi", "k20c": "Kepler"}
COMPONENTS = tuple(f"PCA{number}" for number in range(1, 8))
Choices = NDArray[np.int64]  # (seeds, kernels, GPUs) places in FACTORS
_ALIKE = 0.5  # of their token trigrams


def load(data: Path, jobs: int | None, ir: str = "auto") -> Samples:
    """A kernel's `measured` is (GPUs, factors) log speedups over factor 1, with NaN where it has no time."""
    table = _table(data)
    times = _by_kernel_and_factor(table, [f"runtime_{gpu}" for gpu in GPUS.values()]).transpose(0, 2, 1)
    sources = dict(zip(cells.names(table, "kernel"), cells.texts(table, "src"), strict=True))
    kernels = sorted(sources)
    if len(kernels) < 3 or np.isnan(times[:, :, 0]).any() or (times <= 0).any():
        raise PoemError(f"{table.name}: it takes 3 kernels or more, with times above 0, for factor 1 on every GPU")
    rows = [{"id": name, "code": sources[name]} for name in kernels]
    samples = table_samples(rows, Job("opencl", ir=ir), Columns(label=None), jobs)
    gains = np.log(times[:, :, :1] / times)
    return Samples(tuple(replace(row, measured=own) for row, own in zip(samples.rows, gains, strict=True)))


def load_components(data: Path) -> Floats:
    """(kernels, factors, components) Magni's features of each coarsened kernel."""
    return _by_kernel_and_factor(_table(data), COMPONENTS)


def _table(data: Path) -> Table:
    return read_table(published_file(data / "pact-2014-runtimes.csv", "coarsening"), ["kernel", "cf", "src"])


def _by_kernel_and_factor(table: Table, columns: Sequence[str]) -> Floats:
    names = cells.names(table, "kernel")
    kernels, numbers = sorted(set(names)), np.array([cells.optional_numbers(table, name) for name in columns], float)
    values = np.full((len(kernels), len(FACTORS), len(columns)), np.nan)
    for index, factor in enumerate(cells.numbers(table, "cf")):
        if factor not in FACTORS:
            raise table.error(index, f"cf must be one of {FACTORS}")
        values[kernels.index(names[index]), FACTORS.index(int(factor))] = numbers[:, index]
    return values


def _nearest_measured(gains: Floats) -> NDArray[np.int64]:
    """For each factor, the place of the largest measured one that is no larger."""
    return np.maximum.accumulate(np.where(np.isfinite(gains), np.arange(len(FACTORS)), 0), -1)


def with_caps(gains: Floats) -> Floats:
    """Without NaN: each factor has the gain of the one that `capped` would run in its place."""
    return np.take_along_axis(gains, _nearest_measured(gains), -1)


def capped(choices: Choices, gains: Floats) -> Choices:
    """As in published work, a factor that was not measured for a kernel gives way to the largest that was."""
    return np.take_along_axis(_nearest_measured(gains)[None], choices[..., None], -1)[..., 0]


def without_lookalikes(samples: Samples, tested: Samples) -> Samples:
    """Both data sets draw on the same benchmark suites, in versions that differ a little."""
    known = [_trigrams(row.graph) for row in tested.rows]
    own = {key: _trigrams(graph) for key, graph in samples.graphs().items()}
    alike = {key for key in own for other in known if len(own[key] & other) >= _ALIKE * len(own[key] | other)}
    return replace(samples, rows=tuple(row for row in samples.rows if row.key not in alike))


def _trigrams(graph: ProgramGraph) -> set[tuple[str, str, str]]:
    words = tokens(graph)
    return set(zip(words, words[1:], words[2:], strict=False))
