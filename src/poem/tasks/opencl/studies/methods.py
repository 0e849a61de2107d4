"""The methods of the coarsening study. Each gives (kernels, GPUs, factors) figures, of which the highest is chosen."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from poem.experiment.methods.magni import Magni
from poem.experiment.methods.method import Method, Predictor
from poem.experiment.methods.neural import Rival
from poem.learn.model import Model, embeddings
from poem.learn.model_file import save_model
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings, choose_device
from poem.learn.training import fit
from poem.tasks.opencl.coarsening import FACTORS
from poem.tasks.opencl.studies.gains import untrained, with_linear_head
from poem.tasks.opencl.studies.probe import fit_probe
from poem.tasks.opencl.studies.published import COMPONENTS, GPUS, with_caps


@dataclass(frozen=True)
class Probe:
    kernels: Samples
    embed: Callable[[Samples], Floats]  # from the training rows, a vector for each of `kernels`

    def fit(self, train: Samples, seed: int) -> Predictor:
        vectors = dict(zip(self.kernels.ids, self.embed(train), strict=True))
        weights, biases = fit_probe(np.array([vectors[name] for name in train.ids]), with_caps(train.measured))
        return lambda test: np.array([(vectors[name] @ weights + biases).reshape(len(GPUS), -1) for name in test.ids])


@dataclass(frozen=True)
class RivalTransfer:
    rival: Rival
    mapping: Samples

    def pretrain(self, samples: Samples, seed: int) -> Method:
        vectors = self.rival.fit(self.mapping, seed).embed(samples)
        return Probe(samples, lambda train: vectors)


@dataclass(frozen=True)
class PoemTransfer:
    settings: Settings
    mapping: Samples | None  # without device-mapping rows, the network keeps its random weights
    device: str
    folder: Path | None  # for models from all kernels, which no fold uses: they are for `poem coarsen --model`

    def pretrain(self, samples: Samples, seed: int) -> Method:
        device = choose_device(self.device)
        model = fit(self.mapping, self.settings, device) if self.mapping else None
        if self.folder:
            self._save(model or untrained(samples, self.settings), samples, self.folder)
        return Probe(samples, lambda train: embeddings(model or untrained(train, self.settings), samples, device))

    def _save(self, model: Model, samples: Samples, folder: Path) -> None:
        weights, biases = fit_probe(embeddings(model, samples, choose_device(self.device)), with_caps(samples.measured))
        for gpu, own in zip(GPUS, np.split(np.arange(len(biases)), len(GPUS)), strict=True):
            classifier = with_linear_head(model, samples, list(map(str, FACTORS)), weights[:, own], biases[own])
            save_model(classifier, folder / f"coarsening-{gpu}.poem")


@dataclass(frozen=True)
class Cascade:
    """Magni's way: double the factor while the features of the kernel, coarsened so far, say that more is better."""

    components: Mapping[str, Floats]  # (factors, components) for each kernel

    def fit(self, train: Samples, seed: int) -> Predictor:
        doubles = [Magni().fit(self._versions(train, best), seed) for best in np.nanargmax(train.measured, 2).T]

        def choice(kernel: Samples, predict: Predictor) -> int:
            goes_on = predict(self._versions(kernel, [0])).argmax(1)
            return self._factors(kernel.ids[0])[int(np.cumprod(goes_on[:-1]).sum())]

        return lambda test: np.eye(len(FACTORS))[
            np.array([[choice(test.subset([index]), predict) for predict in doubles] for index in range(len(test))])
        ]

    def _factors(self, kernel: str) -> list[int]:
        return [place for place, values in enumerate(self.components[kernel]) if np.isfinite(values).all()]

    def _versions(self, kernels: Samples, best_factors: Iterable[int]) -> Samples:
        rows = (
            replace(row, aux=tuple(self.components[name][factor]), label=str(factor < best), group=name)
            for row, name, best in zip(kernels.rows, kernels.ids, best_factors, strict=True)
            for factor in self._factors(name)
        )
        return Samples(tuple(rows), COMPONENTS)
