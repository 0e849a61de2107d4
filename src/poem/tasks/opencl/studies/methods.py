"""The methods of the coarsening study. Each gives (kernels, GPUs, factors) figures, of which the highest is chosen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from poem.experiment.methods.handcrafted import Magni
from poem.experiment.methods.method import Method, Predictor
from poem.experiment.methods.neural import Rival
from poem.learn.batches import Batches
from poem.learn.model import Model, embeddings, network_of
from poem.learn.model_file import load_model, save_model
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings, choose_device
from poem.learn.supervised import calibrate
from poem.learn.trainer import seeded
from poem.learn.training import fit, starting_network
from poem.nn.classifier import Classifier
from poem.tasks.opencl.coarsening import FACTORS
from poem.tasks.opencl.studies.probe import fit_probe
from poem.tasks.opencl.studies.published import COMPONENTS, GPUS, with_caps

_TEMPERATURE = 0.1  # of gains, which are logs, for them to read as probabilities
_RELU_OFFSET = 100.0  # keeps every gain above 0 on its way through the head's ReLUs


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
        network_alone = replace(self.settings, sparse=False, trees=0)  # the probe reads only its embedding
        model = fit(self.mapping, network_alone, device) if self.mapping else None
        if self.folder:
            self._save(model or untrained(samples, self.settings), samples, self.folder)
        return Probe(samples, lambda train: embeddings(model or untrained(train, self.settings), samples, device))

    def _save(self, model: Model, samples: Samples, folder: Path) -> None:
        weights, biases = fit_probe(embeddings(model, samples, choose_device(self.device)), with_caps(samples.measured))
        for gpu, own in zip(GPUS, np.split(np.arange(len(biases)), len(GPUS)), strict=True):
            classifier = with_linear_head(model, samples, list(map(str, FACTORS)), weights[:, own], biases[own])
            save_model(classifier, folder / f"coarsening-{gpu}.poem")


@dataclass(frozen=True)
class EncoderTransfer:
    """The network starts from the included encoder, so `mapping` and `kernels` take the `source` route."""

    settings: Settings
    mapping: Samples
    kernels: Samples
    device: str

    def pretrain(self, samples: Samples, seed: int) -> Method:
        device = choose_device(self.device)
        model = fit(self.mapping, replace(self.settings, sparse=False), device, init=load_model("code"))
        vectors = embeddings(model, self.kernels, device)
        return Probe(self.kernels, lambda train: vectors)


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


def untrained(samples: Samples, settings: Settings) -> Model:
    """word2vec and a network of random weights, scaled to these graphs."""
    with seeded(settings.seed):
        network = starting_network(samples, ("",), settings, None)
    calibrate(network, Batches(samples, network))
    return Model.of(network.eval(), samples, {})


@torch.no_grad()
def with_linear_head(model: Model, samples: Samples, choices: Sequence[str], weights: Floats, biases: Floats) -> Model:
    """An ordinary classifier that picks the choice that should gain most. `weights` is (embedding size, choices)."""
    network = starting_network(samples, choices, Settings(network_of(model, Classifier).shape), model)
    first, middle, last = (layer for layer in network.head if isinstance(layer, nn.Linear))
    low, high = network.embedding_scaler.low, network.embedding_scaler.high
    # The head gets each feature scaled from its range to -1..1.
    half_range, slopes = (high - low).clamp_min(1e-3) / 2, torch.from_numpy(weights).float()
    for layer in (first, middle, last):
        nn.init.eye_(layer.weight)
        nn.init.zeros_(layer.bias)
    first.weight[: len(choices)] = slopes.T * half_range
    first.bias[: len(choices)] = torch.from_numpy(biases).float() + (low + half_range) @ slopes + _RELU_OFFSET
    last.weight.div_(_TEMPERATURE)
    last.bias.fill_(-_RELU_OFFSET / _TEMPERATURE)
    made = Model.of(network.eval(), samples, {"transfer": "settings" in model.training})
    return replace(made, classes=tuple(choices))
