"""The case study: a coarsening factor for a kernel that training never saw, on four GPUs."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from poem.baselines.catalogue import choose_names, neural_rival
from poem.baselines.magni import Magni
from poem.data.samples import Floats, Samples
from poem.experiment.results import write_results
from poem.experiment.resuming import key_of, run_resumably
from poem.experiment.review import Review
from poem.experiment.scores import mean_interval
from poem.experiment.setup import Setup
from poem.files import prepare_output
from poem.learn.gains import GainSettings, classifier_for, fit_gains
from poem.learn.model import Model, outputs
from poem.learn.model_file import load_model, save_model
from poem.learn.settings import Settings
from poem.learn.training import fit
from poem.rewrite.coarsening import FACTORS
from poem.tasks import devmap
from poem.tasks.opencl import rivals
from poem.tasks.opencl.published import (
    GPUS,
    Choices,
    Timed,
    capped,
    load,
    load_components,
    with_caps,
    without_lookalikes,
)

SPLIT = "kernel"
METHODS = ("poem", "no-transfer", "constant", "always-2", "oracle")
SEEDS = 5


class Study:
    def __init__(self, data: Path, setup: Setup, pretraining: Settings) -> None:
        self._data, self._setup, self._pretraining = data, setup, pretraining
        self._store, self._device, self._timed = setup.store, setup.device, load(data)
        self._settings = GainSettings(pretraining.architecture)
        self._seeds = [(setup.seed + offset) % 2**32 for offset in range(SEEDS)]
        self._methods: dict[str, object] = {"poem": self._settings, "pretraining": pretraining}
        self._facts: dict[str, Any] = {}

    def run(self, names: Sequence[str]) -> Review:
        start, timed, names = time.perf_counter(), self._timed, choose_names(names, METHODS, (*rivals.NEURAL, "magni"))
        result_file = prepare_output(self._setup.out / f"coarsening-{SPLIT}.json")
        by_rivals = self._rivals([name for name in names if name not in METHODS])
        choices = {
            name: capped(self._choices(name, timed) if name in METHODS else by_rivals[name], timed.gains)
            for name in names
        }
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
        write_results(result_file, lines, records, self._methods, **run, seconds=round(time.perf_counter() - start))
        review, lost = (
            Review("coarsening", lines),
            (np.nanmax(timed.gains, 2) - _logs(choices[names[0]], timed)).mean((0, 2)),
        )
        review.add_mistakes(
            "all", names[0], timed.samples.rows, lost, lambda n: f"ran at {np.exp(-lost[n]):.2f} of its best speed"
        )
        return review

    def _choices(self, name: str, timed: Timed) -> Choices:
        if name == "oracle":
            return np.array([np.nanargmax(timed.gains, 2)])
        if name == "always-2":
            return np.full((1, *timed.gains.shape[:2]), FACTORS.index(2))
        if name == "constant":  # the best single factor for each GPU, on the other kernels
            gains = with_caps(timed.gains)
            return np.array((gains.sum(0) - gains).argmax(2)[None])
        starts = self._pretrained() if name == "poem" else [None] * SEEDS
        if name == "poem" or "models" not in self._facts:
            self._write_models(timed, starts[0])
        return self._left_out(timed, starts)

    @cached_property
    def _mapping(self) -> Samples:
        """The device-mapping rows, less those that look like a tested kernel."""
        every = devmap.load(self._data.resolve().with_name("devmap"), "amd")[0]
        samples = without_lookalikes(every, self._timed.samples)
        self._facts["pretraining_rows"] = {"used": len(samples), "left_out": len(every) - len(samples)}
        return samples

    def _rivals(self, names: Sequence[str]) -> dict[str, Choices]:
        """With one seed."""
        timed, seed, keys, work = self._timed, self._setup.seed, {}, {}
        for name in names:
            if name == "magni":
                self._methods[name], inputs = Magni(), (components := load_components(self._data)).tobytes()
                call = partial(rivals.cascade, timed, components, seed)
            else:
                rival = self._methods[name] = neural_rival(name, epochs=self._setup.epochs)
                inputs = self._mapping.digest().encode()
                call = partial(
                    rivals.transferred, rival, self._mapping, timed, self._setup.epochs or self._settings.steps, seed
                )
            keys[name] = key_of(timed.digest(), inputs, self._methods[name], seed)
            work[keys[name]] = call
        results = self._resumable("rivals", work)
        return {name: np.array([results[key]]) for name, key in keys.items()}

    def _pretrained(self) -> Sequence[Path | None]:
        """A device-mapping model for each seed."""
        runs = [replace(self._pretraining, seed=seed) for seed in self._seeds]
        paths = {run: self._store.path(f"{key_of(self._mapping.digest(), run)}.poem") for run in runs}
        work = {path.stem: partial(_pretrain, self._mapping, run, self._device, path) for run, path in paths.items()}
        self._resumable("pre-training", work)
        return list(paths.values())

    def _left_out(self, timed: Timed, starts: Sequence[Path | None]) -> Choices:
        runs = [replace(self._settings, seed=seed) for seed in self._seeds]
        work = {
            key_of(timed.digest(), run, start and start.name, index): partial(
                _fold, timed, run, start, index, self._device
            )
            for run, start in zip(runs, starts, strict=True)
            for index in range(len(timed.samples))
        }
        results = self._resumable("folds", work)
        return np.array([results[key] for key in work]).reshape(SEEDS, -1, len(GPUS))

    def _write_models(self, timed: Timed, start: Path | None) -> None:
        """From all kernels, for `poem coarsen --model`."""
        settings = replace(self._settings, seed=self._seeds[0])
        model = _fit(timed.samples, timed.gains, settings, start, self._device)
        self._facts["models"] = [f"coarsening-{gpu}.poem" for gpu in GPUS]
        for number, name in enumerate(self._facts["models"]):
            save_model(classifier_for(model, number, list(map(str, FACTORS)), settings), self._setup.out / name)

    def _resumable(self, title: str, work: Mapping[str, Callable[[], Any]]) -> dict[str, Any]:
        return run_resumably(title, work, self._store, self._setup.processes)


def _pretrain(samples: Samples, settings: Settings, device: torch.device, path: Path) -> None:
    save_model(fit(samples, settings, device), path)


def _fit(samples: Samples, gains: Floats, settings: GainSettings, start: Path | None, device: torch.device) -> Model:
    return fit_gains(samples, with_caps(gains), settings, device, load_model(start) if start else None)


def _fold(timed: Timed, settings: GainSettings, start: Path | None, index: int, device: torch.device) -> list[int]:
    others = np.delete(np.arange(len(timed.samples)), index)
    model = _fit(timed.samples.subset(others), timed.gains[others], settings, start, device)
    gains = outputs(model, timed.samples.subset([index]), device).reshape(len(GPUS), -1)
    return [int(choice) for choice in gains.argmax(1)]


def _logs(choices: Choices, timed: Timed) -> Floats:
    """(seeds, kernels, GPUs)"""
    return np.take_along_axis(timed.gains[None], choices[..., None], -1)[..., 0]


def score(choices: Choices, timed: Timed, gpus: Sequence[int]) -> dict[str, Any]:
    logs = _logs(choices, timed)[:, :, list(gpus)]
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
