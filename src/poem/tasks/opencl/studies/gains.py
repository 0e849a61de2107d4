"""A device-mapping network with a new head, which picks the choice that should gain most."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import nn

from poem.learn.batches import Batches
from poem.learn.model import Model, network_of
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings
from poem.learn.supervised import calibrate
from poem.learn.trainer import seeded
from poem.learn.training import starting_network
from poem.nn.classifier import Classifier

_TEMPERATURE = 0.1  # of gains, which are logs, for them to read as probabilities
_RELU_OFFSET = 100.0  # keeps every gain above 0 on its way through the head's ReLUs


def untrained(samples: Samples, settings: Settings) -> Model:
    """word2vec and a network of random weights, scaled to these graphs."""
    with seeded(settings.seed):
        network = starting_network(samples, ("",), settings, None)
    calibrate(network, Batches(samples, network))
    return Model.of(network.eval(), samples, {})


@torch.no_grad()
def with_linear_head(model: Model, samples: Samples, choices: Sequence[str], weights: Floats, biases: Floats) -> Model:
    """An ordinary classifier, which any command takes. `weights` is (embedding size, choices)."""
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
