"""What the neural rivals share: their dense head, and how they are trained."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, smooth_l1_loss

from poem.experiment.methods.method import Embedder, Predictor
from poem.graph.program import ProgramGraph
from poem.learn.samples import Floats, Samples
from poem.learn.trainer import Objective, Optimization, Trainer, seeded
from poem.nn.scaling import AuxScaler

_TEMPERATURE = 0.1
_AUXILIARY_LOSS_WEIGHT = 0.2  # the weight of a second loss, without the auxiliary inputs
Losses = Callable[[Tensor, Tensor], Tensor]  # outputs and targets to (rows,)


class CodeEncoder(nn.Module):
    """Code to vectors. Its `forward` maps what `prepare` made of some graphs to a (graphs, size) tensor."""

    size: int

    def prepare(self, graphs: Sequence[ProgramGraph]) -> Any:
        """The work that needs no weights. It is done once for a batch, and reused in every epoch."""
        raise NotImplementedError


@dataclass(frozen=True)
class Training:
    epochs: int = 50
    learning_rate: float = 0.004
    batch_graphs: int = 16
    # Graphs of one size may all come from one template, so this many batches of neighbouring sizes mix theirs.
    mixed_batches: int = 1
    head_width: int = 32
    aux_bins: int = 64  # as for POEM, so that the methods differ in how they read code
    balance_classes: bool = False


class _RivalBatch(NamedTuple):
    prepared: Any
    rows: list[int]
    graph_of_row: list[int]
    aux: Tensor


def _shuffled_within(groups: list[list[int]], span: int) -> list[list[int]]:
    parts = (groups[start : start + span] for start in range(0, len(groups), span))
    return [part[index] for part in parts for index in np.random.default_rng(0).permutation(len(part))]


class _RivalNetwork(nn.Module):
    def __init__(self, encoder: CodeEncoder, train: Samples, output_count: int, training: Training) -> None:
        super().__init__()
        self.encoder, self._most_graphs, self._aux_names = encoder, training.batch_graphs, train.aux_names
        self._mixed_batches = training.mixed_batches
        self.aux_scaler = AuxScaler(len(train.aux_names), training.aux_bins)
        self.aux_scaler.fit(torch.from_numpy(train.aux))
        inputs, width = encoder.size + len(train.aux_names) * training.aux_bins, training.head_width
        self.head = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, output_count))
        self.code_alone = nn.Linear(encoder.size, output_count)

    def batches(self, samples: Samples) -> list[_RivalBatch]:
        """Of graphs of like size, so that little is padding."""
        groups = samples.rows_by_graph(sorted(range(len(samples)), key=lambda index: len(samples.rows[index].graph)))
        aux = 2 * self.aux_scaler(torch.from_numpy(samples.aux)) - 1
        if self._mixed_batches > 1:
            groups = _shuffled_within(groups, self._mixed_batches * self._most_graphs)
        batches = []
        for start in range(0, len(groups), self._most_graphs):
            chosen = groups[start : start + self._most_graphs]
            rows, places = list(chain(*chosen)), [place for place, group in enumerate(chosen) for _ in group]
            prepared = self.encoder.prepare([samples.rows[group[0]].graph for group in chosen])
            batches.append(_RivalBatch(prepared, rows, places, aux[rows].float()))
        return batches

    def forward(self, batch: _RivalBatch) -> tuple[Tensor, Tensor]:
        """The outputs, and those from the code alone."""
        code = self.encoder(batch.prepared)[batch.graph_of_row]
        return self.head(torch.cat([code, batch.aux], 1)), self.code_alone(code)

    def outputs(self, samples: Samples) -> Tensor:
        return self._each_row(samples, lambda batch: self(batch)[0])

    def vectors(self, samples: Samples) -> Floats:
        """The rows may be of another task, with other auxiliary inputs."""
        rows = Samples(tuple(replace(row, aux=(0,) * len(self._aux_names)) for row in samples.rows), self._aux_names)
        return self._each_row(rows, lambda batch: self.encoder(batch.prepared)[batch.graph_of_row]).numpy()

    @torch.no_grad()
    def _each_row(self, samples: Samples, compute: Callable[[_RivalBatch], Tensor]) -> Tensor:
        batches = self.batches(samples)
        order = np.argsort([row for batch in batches for row in batch.rows])
        return torch.cat(list(map(compute, batches)))[order].double()


@dataclass(frozen=True)
class Rival:
    """A subclass says how code becomes a vector."""

    training: Training = field(default_factory=Training)

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        """An untrained one. `graphs` are those of training, for its vocabulary."""
        raise NotImplementedError

    def class_losses(self, logits: Tensor, classes: Tensor) -> Tensor:
        return cross_entropy(logits, classes, reduction="none")

    def gain_losses(self, outputs: Tensor, gains: Tensor) -> Tensor:
        """The error of every known gain, less the gain that choosing by them would bring."""
        is_known, gains = gains.isfinite(), gains.nan_to_num()
        expected = ((outputs / _TEMPERATURE).masked_fill(~is_known, -torch.inf).softmax(-1) * gains).sum(-1)
        errors = smooth_l1_loss(outputs, gains, beta=0.25, reduction="none") * is_known
        return errors.mean(-1) - expected

    def fit(self, train: Samples, seed: int) -> Embedder:
        targets = torch.from_numpy(np.searchsorted(train.classes(), train.labels))
        network = self._fitted(train, targets, len(train.classes()), self.class_losses, seed)
        return Embedder(lambda test: network.outputs(test).softmax(1).numpy(), network.vectors)

    def fit_gains(self, train: Samples, gains: Floats, seed: int) -> Predictor:
        """`gains` and the predictions are (rows, choices) log speedups. NaN is a choice that a row lacks."""
        network = self._fitted(train, torch.from_numpy(gains).float(), gains.shape[1], self.gain_losses, seed)
        return lambda test: network.outputs(test).numpy()

    def _fitted(self, samples: Samples, targets: Tensor, output_count: int, losses: Losses, seed: int) -> _RivalNetwork:
        """The last epoch is kept: on a few hundred rows, stopping by a validation tenth cost 6 points or more."""
        weights = torch.from_numpy(samples.row_weights(self.training.balance_classes)).float()
        with seeded(seed):
            encoder = self.encoder(list(samples.graphs().values()), seed)
            network = _RivalNetwork(encoder, samples, output_count, self.training)
        batches, epochs = network.batches(samples), self.training.epochs

        def loss(batch: _RivalBatch) -> Tensor:
            whole, alone = (losses(outputs, targets[batch.rows]) @ weights[batch.rows] for outputs in network(batch))
            return (whole + _AUXILIARY_LOSS_WEIGHT * alone) * len(batches) / len(targets)

        objective = Objective(lambda _, random: [batches[index] for index in random.permutation(len(batches))], loss)
        rate, steps = self.training.learning_rate, epochs * len(batches)
        optimization = Optimization(rate, decay_share=1 / 3, steps=steps, max_gradient_norm=5.0)
        Trainer(network, optimization, seed).train(objective, epochs)
        return network
