"""The case study: a coarsening factor for a kernel that training never saw, on four GPUs."""

import hashlib
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joblib import Parallel, delayed
from numpy.typing import NDArray

from poem.data.samples import Floats, Samples
from poem.errors import check_choice
from poem.experiment.cross_validation import FoldStore
from poem.experiment.results import write_results
from poem.experiment.scores import mean_interval
from poem.files import prepare_output
from poem.learn.gains import GainSettings, classifier_for, fit_gains
from poem.learn.model import Model, outputs
from poem.learn.model_file import load_model, save_model
from poem.learn.settings import Settings
from poem.learn.training import fit
from poem.progress import progress
from poem.rewrite.coarsening import FACTORS
from poem.tasks import devmap
from poem.tasks.opencl.published import GPUS, Timed, load, without_lookalikes
from poem.version import __version__

SPLIT = "kernel"
METHODS = ("poem", "no-transfer", "constant", "always-2", "oracle")
SEEDS = 5
Choices = NDArray[np.int64]  # (seeds, kernels, GPUs) places in FACTORS


class Study:
    def __init__(self, data: Path, out: Path, pretraining: Settings, device: torch.device, jobs: int) -> None:
        self._data, self._out, self._pretraining, self._device, self._jobs = data, out, pretraining, device, jobs
        self._settings = GainSettings(pretraining.architecture)
        self._seeds = [(pretraining.seed + offset) % 2**32 for offset in range(SEEDS)]
        self._store = FoldStore(out / "unfinished")
        self._scratch: list[Path] = []
        self._facts: dict[str, Any] = {}

    def run(self, names: Sequence[str]) -> list[dict[str, Any]]:
        for name in names:
            check_choice("method", name, METHODS)
        start, timed = time.perf_counter(), load(self._data)
        result_file = prepare_output(self._out / f"coarsening-{SPLIT}.json")
        choices = {name: capped(self._choices(name, timed), timed.gains) for name in names or METHODS}
        lines = [
            {"method": name, "dataset": gpu, "split": SPLIT, **score(chosen, timed, places)}
            for gpu, places in (*((gpu, [number]) for number, gpu in enumerate(GPUS)), ("all", range(len(GPUS))))
            for name, chosen in choices.items()
        ]
        records = {
            gpu: {"rows": timed.names}
            | {name: np.take(FACTORS, one[:, :, number]).tolist() for name, one in choices.items()}
            for number, gpu in enumerate(GPUS)
        }
        run = {"seed": self._seeds[0], "seeds": self._seeds, "resumed_folds": self._store.resumed, **self._facts}
        methods = {"poem": self._settings, "pretraining": self._pretraining}
        write_results(result_file, lines, records, methods, **run, seconds=round(time.perf_counter() - start))
        for path in self._scratch:
            path.unlink()
        self._store.clear()
        return lines

    def _choices(self, name: str, timed: Timed) -> Choices:
        if name == "oracle":
            return np.array([np.nanargmax(timed.gains, 2)])
        if name == "always-2":
            return np.full((1, *timed.gains.shape[:2]), FACTORS.index(2))
        if name == "constant":  # the best single factor for each GPU, on the other kernels
            gains = with_caps(timed.gains)
            return np.array((gains.sum(0) - gains).argmax(2)[None])
        starts = self._pretrained(timed) if name == "poem" else [None] * SEEDS
        if name == "poem" or "models" not in self._facts:
            self._write_models(timed, starts[0])
        return self._left_out(timed, starts)

    def _pretrained(self, timed: Timed) -> Sequence[Path | None]:
        """A device-mapping model for each seed. None has seen any of the tested kernels."""
        every = devmap.load(self._data.resolve().with_name("devmap"), "amd")[0]
        samples = without_lookalikes(every, timed.samples)
        self._facts["pretraining_rows"] = {"used": len(samples), "left_out": len(every) - len(samples)}
        runs = [replace(self._pretraining, seed=seed) for seed in self._seeds]
        paths = [self._out / "unfinished" / f"{_key(samples.digest(), run)}.poem" for run in runs]
        pending = [(run, path) for run, path in zip(runs, paths, strict=True) if not path.exists()]
        calls = [delayed(_pretrain)(samples, run, self._device, path) for run, path in pending]
        with progress("pre-training", len(calls)) as advance:
            for _ in self._parallel(calls):
                advance("")
        self._scratch += paths
        return paths

    def _left_out(self, timed: Timed, starts: Sequence[Path | None]) -> Choices:
        data = timed.samples.digest(), timed.gains.tobytes()
        work = {
            _key(data, settings, start and start.name, index): (settings, start, index)
            for settings, start in zip(
                (replace(self._settings, seed=seed) for seed in self._seeds), starts, strict=True
            )
            for index in range(len(timed.samples))
        }
        results = {key: result for key in work if (result := self._store.get(key))}
        calls = [delayed(_fold)(key, timed, *fold, self._device) for key, fold in work.items() if key not in results]
        with progress("folds", len(calls)) as advance:
            for key, result in self._parallel(calls):
                self._store.put(key, result)
                results[key] = result
                advance("")
        return np.array([results[key]["choices"] for key in work]).reshape(SEEDS, -1, len(GPUS))

    def _write_models(self, timed: Timed, start: Path | None) -> None:
        """From all kernels, for `poem coarsen --model`."""
        settings = replace(self._settings, seed=self._seeds[0])
        model = _fit(timed.samples, timed.gains, settings, start, self._device)
        self._facts["models"] = [f"coarsening-{gpu}.poem" for gpu in GPUS]
        for number, name in enumerate(self._facts["models"]):
            save_model(classifier_for(model, number, list(map(str, FACTORS)), settings), self._out / name)

    def _parallel(self, calls: Sequence[Any]) -> Any:
        return Parallel(self._jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)(calls)


def _key(*parts: object) -> str:
    return hashlib.sha256(repr((__version__, parts)).encode()).hexdigest()


def _pretrain(samples: Samples, settings: Settings, device: torch.device, path: Path) -> None:
    save_model(fit(samples, settings, device), path)


def _fit(samples: Samples, gains: Floats, settings: GainSettings, start: Path | None, device: torch.device) -> Model:
    return fit_gains(samples, with_caps(gains), settings, device, load_model(start) if start else None)


def _fold(
    key: str, timed: Timed, settings: GainSettings, start: Path | None, index: int, device: torch.device
) -> tuple[str, dict[str, Any]]:
    others = np.delete(np.arange(len(timed.samples)), index)
    model = _fit(timed.samples.subset(others), timed.gains[others], settings, start, device)
    gains = outputs(model, timed.samples.subset([index]), device).reshape(len(GPUS), -1)
    return key, {"choices": gains.argmax(1).tolist()}


def _nearest_measured(gains: Floats) -> NDArray[np.int64]:
    """For each factor, the place of the largest measured one that is no larger."""
    return np.maximum.accumulate(np.where(np.isfinite(gains), np.arange(len(FACTORS)), 0), -1)


def with_caps(gains: Floats) -> Floats:
    return np.take_along_axis(gains, _nearest_measured(gains), -1)


def capped(choices: Choices, gains: Floats) -> Choices:
    """As in published work, a factor that was not measured for a kernel gives way to the largest that was."""
    return np.take_along_axis(_nearest_measured(gains)[None], choices[..., None], -1)[..., 0]


def score(choices: Choices, timed: Timed, gpus: Sequence[int]) -> dict[str, Any]:
    logs = np.take_along_axis(timed.gains[None], choices[..., None], -1)[:, :, list(gpus), 0]  # (seeds, kernels, GPUs)
    best = np.nanmax(timed.gains, 2)[:, list(gpus)]
    return {
        "speedup": float(np.exp(logs.mean())),
        "speedup_interval": np.exp(mean_interval(logs.mean((0, 2)), timed.names)).tolist(),
        "speedup_by_seed": np.exp(logs.mean((1, 2))).tolist(),
        "oracle_speedup": float(np.exp(best.mean())),
        "accuracy": float(np.mean(logs == best)),
        "rows": len(timed.samples),
        "routes": dict(Counter(row.graph.ir_route for row in timed.samples.rows)),
    }
