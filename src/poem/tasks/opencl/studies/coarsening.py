"""The case study: a coarsening factor for a kernel that training never saw, on four GPUs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from poem.experiment.layout import ChartOf, Layout
from poem.experiment.methods.catalogue import choose_names, neural_rival
from poem.experiment.methods.magni import Magni
from poem.experiment.methods.neural import Rival
from poem.experiment.resuming import key_of, run_resumably
from poem.experiment.review import Review
from poem.experiment.run import Run
from poem.experiment.scores import speedup_scores
from poem.experiment.setup import Setup
from poem.experiment.study import Study
from poem.learn.model import embeddings
from poem.learn.model_file import save_model
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings
from poem.learn.training import fit
from poem.tasks.opencl.coarsening import FACTORS
from poem.tasks.opencl.studies import devmap
from poem.tasks.opencl.studies.gains import untrained, with_linear_head
from poem.tasks.opencl.studies.magni import cascade
from poem.tasks.opencl.studies.probe import fit_probe
from poem.tasks.opencl.studies.published import (
    GPUS,
    Choices,
    Timed,
    capped,
    load,
    load_components,
    with_caps,
    without_lookalikes,
)
from poem.tasks.opencl.studies.tables import coarsening_cells, coarsening_table

SEEDS = 5  # for POEM; a rival gets one
_NETWORKS, _CONTROLS = ("poem", "no-transfer"), ("constant", "always-2", "oracle")
_RIVALS = ("magni", "deeptune", "inst2vec", "gnn-ast", "gnn-cdfg")
_Fits = dict[str, Callable[[], list[list[int]]]]  # a seed's, by its key, gives (kernels, GPUs) places in FACTORS


def reproduce(setup: Setup) -> Review:
    return _Comparison(setup).review()


class _Comparison:
    def __init__(self, setup: Setup) -> None:
        self._run, self._setup, self._timed = Run(setup), setup, load(setup.data, setup.jobs)
        self._settings = [replace(setup.settings, trees=0, seed=(setup.seed + n) % 2**32) for n in range(SEEDS)]

    def review(self) -> Review:
        run, timed = self._run, self._timed
        choices = self._choices(choose_names(self._setup.methods, (*_NETWORKS, *_CONTROLS), _RIVALS))
        run.review.lines = [
            {"method": name, "dataset": gpu, "split": self._setup.split, **_score(chosen, timed, places)}
            for gpu, places in (*((gpu, [number]) for number, gpu in enumerate(GPUS)), ("all", range(len(GPUS))))
            for name, chosen in choices.items()
        ]
        for number, gpu in enumerate(GPUS):
            factors = {name: np.take(FACTORS, chosen[:, :, number]).tolist() for name, chosen in choices.items()}
            run.datasets[gpu] = {"rows": timed.names} | factors
        run.facts["seeds"] = [one.seed for one in self._settings]
        first = next(iter(choices))
        lost = (np.nanmax(timed.gains, 2) - _chosen_gains(choices[first], timed)).mean((0, 2))
        said = [f"ran at {share:.2f} of its best speed" for share in np.exp(-lost)]
        run.review.add_mistakes("all", first, timed.samples.rows, lost, said.__getitem__)
        return run.finish()

    def _choices(self, names: Sequence[str]) -> dict[str, Choices]:
        saved = next((name for name in _NETWORKS if name in names), None)
        fits = {name: self._fits(name, saves_models=name == saved) for name in names if name not in _CONTROLS}
        work = {key: call for one in fits.values() for key, call in one.items()}
        results = run_resumably("seeds", work, self._setup.store, self._setup.processes, here=True)
        learned = {name: np.array([results[key] for key in one]) for name, one in fits.items()}
        timed = self._timed
        return {name: capped(learned[name] if name in fits else _control(name, timed), timed.gains) for name in names}

    def _fits(self, name: str, *, saves_models: bool) -> _Fits:
        timed, seed, methods = self._timed, self._setup.seed, self._run.methods
        if name == "magni":
            methods[name], components = Magni(), load_components(self._setup.data)
            return {key_of(timed.digest(), components.tobytes(), seed): partial(cascade, timed, components, seed)}
        mapping = None if name == "no-transfer" else self._mapping
        data = timed.digest(), mapping and mapping.digest()
        if name in _RIVALS:
            rival = methods[name] = neural_rival(name, epochs=self._setup.epochs)
            return {key_of(data, rival, seed): partial(_by_rival, rival, self._mapping, timed, seed)}
        methods[name] = self._settings[0]
        folders = [self._setup.out if saves_models else None, *[None] * (SEEDS - 1)]  # those of the first seed
        return {
            key_of(data, settings, folder): partial(_by_network, settings, mapping, timed, self._setup.device, folder)
            for settings, folder in zip(self._settings, folders, strict=True)
        }

    @cached_property
    def _mapping(self) -> Samples:
        """The device-mapping rows, less those that look like a tested kernel."""
        every = devmap.load(self._setup.data.resolve().with_name("devmap"), "amd", self._setup.jobs)[0]
        samples = without_lookalikes(every, self._timed.samples)
        self._run.facts["pretraining_rows"] = {"used": len(samples), "left_out": len(every) - len(samples)}
        return samples


def _control(name: str, timed: Timed) -> Choices:
    if name == "oracle":
        return np.array([np.nanargmax(timed.gains, 2)])
    if name == "always-2":
        return np.full((1, *timed.gains.shape[:2]), FACTORS.index(2))
    gains = with_caps(timed.gains)  # the best single factor for each GPU, on the other kernels
    return np.array((gains.sum(0) - gains).argmax(2)[None])


def _by_rival(rival: Rival, mapping: Samples, timed: Timed, seed: int) -> list[list[int]]:
    vectors = rival.fit(mapping, seed).embed(timed.samples)
    return [_probed(vectors, timed, index) for index in range(len(vectors))]


def _by_network(
    settings: Settings, mapping: Samples | None, timed: Timed, device: torch.device, folder: Path | None
) -> list[list[int]]:
    """To `folder` go models from all kernels, for `poem coarsen --model`."""
    model, count = fit(mapping, settings, device) if mapping else None, len(timed.samples)
    if folder:
        whole = model or untrained(timed.samples, settings)
        weights, biases = fit_probe(embeddings(whole, timed.samples, device), with_caps(timed.gains))
        for gpu, own in zip(GPUS, np.split(np.arange(len(biases)), len(GPUS)), strict=True):
            classifier = with_linear_head(whole, timed.samples, list(map(str, FACTORS)), weights[:, own], biases[own])
            save_model(classifier, folder / f"coarsening-{gpu}.poem")
    models = (model or untrained(timed.samples.subset(np.delete(range(count), n)), settings) for n in range(count))
    return [_probed(embeddings(one, timed.samples, device), timed, index) for index, one in enumerate(models)]


def _probed(vectors: Floats, timed: Timed, left_out: int) -> list[int]:
    """For each GPU, what a probe of the other kernels chooses for one."""
    weights, biases = fit_probe(np.delete(vectors, left_out, 0), np.delete(with_caps(timed.gains), left_out, 0))
    return [int(gains.argmax()) for gains in (vectors[left_out] @ weights + biases).reshape(len(GPUS), -1)]


def _chosen_gains(choices: Choices, timed: Timed) -> Floats:
    """(seeds, kernels, GPUs)"""
    return np.take_along_axis(timed.gains[None], choices[..., None], -1)[..., 0]


def _score(choices: Choices, timed: Timed, gpus: Sequence[int]) -> dict[str, Any]:
    logs = _chosen_gains(choices, timed)[:, :, list(gpus)]
    best = np.nanmax(timed.gains, 2)[:, list(gpus)]
    return {
        **speedup_scores(logs.mean((0, 2)), timed.names),
        "speedup_by_seed": np.exp(logs.mean((1, 2))).tolist(),
        "oracle_speedup": float(np.exp(best.mean())),
        "accuracy": float(np.mean(logs == best)),
        "rows": len(timed.samples),
        "routes": dict(Counter(row.graph.ir_route for row in timed.samples.rows)),
    }


_LAYOUT = Layout(
    "Thread coarsening", coarsening_cells, coarsening_table, [ChartOf("speedup", "Speedup over factor 1", "Figure 6")]
)
STUDY = Study(reproduce, ("kernel",), ("methods", "preset", "epochs"), check_data=load_components, layout=_LAYOUT)
