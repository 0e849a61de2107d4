"""The run times of Magni et al. (2014): 17 kernels, by coarsening factor, on four GPUs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from poem.baselines.controls import tokens
from poem.data import cells
from poem.data.loading import Columns, Loader
from poem.data.samples import Floats, Sample, Samples
from poem.data.table import read_table
from poem.errors import PoemError, raise_error
from poem.extract.job import Job
from poem.extract.project import JobMaker
from poem.rewrite.coarsening import FACTORS

GPUS = {"hd5900": "Cypress", "tahiti": "Tahiti", "gtx480": "Fermi", "k20c": "Kepler"}
_ALIKE = 0.5  # of their token trigrams


@dataclass(frozen=True)
class Timed:
    samples: Samples  # a row for each kernel
    gains: Floats  # (kernels, GPUs, factors) log speedups over factor 1; NaN where it was not measured

    @property
    def names(self) -> list[str]:
        return [row.origin["id"] for row in self.samples.rows]


def load(data: Path) -> Timed:
    path = data / "pact-2014-runtimes.csv"
    if not path.exists():
        raise PoemError(f"{path}: no such file; `poem data coarsening` downloads it")
    table = read_table(path, ["kernel", "cf", "src"])
    names, factors = cells.names(table, "kernel"), cells.numbers(table, "cf")
    sources = dict(zip(names, cells.texts(table, "src"), strict=True))
    kernels = sorted(sources)
    times = np.full((len(kernels), len(GPUS), len(FACTORS)), np.nan)
    for number, gpu in enumerate(GPUS.values()):
        column = f"runtime_{gpu}"
        for index, seconds in enumerate(cells.optional_numbers(table, column)):
            if factors[index] not in FACTORS or (seconds is not None and seconds <= 0):
                raise table.error(index, f"cf must be one of {FACTORS}, and {column} above 0")
            times[kernels.index(names[index]), number, FACTORS.index(int(factors[index]))] = seconds
    if len(kernels) < 3 or np.isnan(times[:, :, 0]).any():
        raise PoemError(f"{path}: it takes 3 kernels or more, each with times for factor 1 on every GPU")
    loader = Loader(JobMaker(Job("opencl")), Columns(label=None), raise_error, "opencl")
    loader.add_table([{"id": name, "code": sources[name]} for name in kernels])
    return Timed(loader.load(), np.log(times[:, :, :1] / times))


def without_lookalikes(samples: Samples, tested: Samples) -> Samples:
    """Both data sets draw on the same benchmark suites, in versions that differ a little."""
    known = [_trigrams(row) for row in tested.rows]
    own = {row.key: _trigrams(row) for row in {row.key: row for row in samples.rows}.values()}
    alike = {key for key, grams in own.items() if any(len(grams & one) >= _ALIKE * len(grams | one) for one in known)}
    return replace(samples, rows=tuple(row for row in samples.rows if row.key not in alike))


def _trigrams(row: Sample) -> set[tuple[str, str, str]]:
    words = tokens(row.graph)
    return set(zip(words, words[1:], words[2:], strict=False))
