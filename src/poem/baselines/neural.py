"""What the neural rivals share: their dense head, and how they are trained."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from poem.baselines.method import Embedder, Predictor
from poem.data.samples import Floats, Samples
from poem.data.splits import hold_out
from poem.graph.program import ProgramGraph
from poem.learn.gains import gain_losses

_PATIENCE = 20
_CODE_ALONE = 0.2  # the weight of a second loss, without the auxiliary inputs
Losses = Callable[[Tensor, Tensor], Tensor]  # outputs and targets to (rows,)


class Encoder(nn.Module):
    """Its forward takes what `prepare` gives to (graphs, size)."""

    size: int

    def prepare(self, graphs: Sequence[ProgramGraph]) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Training:
    epochs: int = 50  # at most
    learning_rate: float = 0.001
    batch_graphs: int = 16
    head_width: int = 32
    validation_share: float = 0.1  # with 0, the last epoch's weights are kept
    balance_classes: bool = False


@dataclass(frozen=True)
class _Batch:
    prepared: Any
    rows: list[int]
    graph_of_row: list[int]
    aux: Tensor


class _Network(nn.Module):
    def __init__(self, encoder: Encoder, train: Samples, output_count: int, training: Training) -> None:
        super().__init__()
        self.encoder, self._most_graphs = encoder, training.batch_graphs
        self._aux_mean, self._aux_spread = train.aux.mean(0), np.where(np.ptp(train.aux, 0), train.aux.std(0), 1)
        inputs, width = encoder.size + len(train.aux_names), training.head_width
        self.head = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, output_count))
        self.code_alone = nn.Linear(encoder.size, output_count)

    def batches(self, samples: Samples) -> list[_Batch]:
        """Of graphs of like size, so that little is padding."""
        members: dict[str, list[int]] = {}
        for index, row in sorted(enumerate(samples.rows), key=lambda pair: len(pair[1].graph)):
            members.setdefault(row.key, []).append(index)
        groups, aux = list(members.values()), torch.from_numpy((samples.aux - self._aux_mean) / self._aux_spread)
        batches = []
        for start in range(0, len(groups), self._most_graphs):
            chosen = groups[start : start + self._most_graphs]
            rows, places = [row for one in chosen for row in one], [n for n, one in enumerate(chosen) for _ in one]
            prepared = self.encoder.prepare([samples.rows[one[0]].graph for one in chosen])
            batches.append(_Batch(prepared, rows, places, aux[rows].float()))
        return batches

    def forward(self, batch: _Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs, those from the code alone, and the code's vectors."""
        code = self.encoder(batch.prepared)[batch.graph_of_row]
        return self.head(torch.cat([code, batch.aux], 1)), self.code_alone(code), code

    @torch.no_grad()
    def each_row(self, samples: Samples, part: int) -> Tensor:
        batches = self.batches(samples)
        order = np.argsort([row for batch in batches for row in batch.rows])
        return torch.cat([self(batch)[part] for batch in batches])[order].double()


@dataclass(frozen=True)
class Rival:
    """A subclass says how code becomes a vector."""

    training: Training = field(default_factory=Training)

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> Encoder:
        raise NotImplementedError

    def class_losses(self, logits: Tensor, classes: Tensor) -> Tensor:
        return cross_entropy(logits, classes, reduction="none")

    def gain_losses(self, outputs: Tensor, gains: Tensor) -> Tensor:
        return gain_losses(outputs.view_as(gains), gains)

    def fit(self, train: Samples, seed: int) -> Predictor:
        network = self._classifier(train, seed)
        return Embedder(
            lambda test: network.each_row(test, 0).softmax(1).numpy(), lambda rows: network.each_row(rows, 2).numpy()
        )

    def pretrained(self, train: Samples, seed: int) -> Encoder:
        return self._classifier(train, seed).encoder

    def fit_gains(self, train: Samples, gains: Floats, seed: int, start: Encoder | None = None) -> Predictor:
        """`gains` and the predictions are (rows, machines, choices) log speedups. NaN is a choice that a row lacks."""
        network = self._fitted(train, torch.from_numpy(gains).float(), gains[0].size, self.gain_losses, seed, start)
        return lambda test: network.each_row(test, 0).numpy().reshape(-1, *gains.shape[1:])

    def _classifier(self, train: Samples, seed: int) -> _Network:
        targets = torch.from_numpy(np.searchsorted(train.classes(), train.labels))
        return self._fitted(train, targets, len(train.classes()), self.class_losses, seed, None)

    def _fitted(
        self, samples: Samples, targets: Tensor, output_count: int, losses: Losses, seed: int, start: Encoder | None
    ) -> _Network:
        share = self.training.validation_share
        train, held = hold_out(samples, share, seed) if share else (list(range(len(samples))), [])
        weights = torch.from_numpy(samples.row_weights(self.training.balance_classes)).float()
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            graphs = list({samples.rows[index].key: samples.rows[index].graph for index in train}.values())
            encoder = copy.deepcopy(start) or self.encoder(graphs, seed)
            network = _Network(encoder, samples.subset(train), output_count, self.training)
            parts = [_Rows(network.batches(samples.subset(r)), targets[r], weights[r], losses) for r in (train, held)]
            _train(network, parts[0], parts[1], self.training)
        return network


@dataclass(frozen=True)
class _Rows:
    batches: Sequence[_Batch]
    targets: Tensor
    weights: Tensor
    losses: Losses

    def loss(self, outputs: Tensor, batch: _Batch) -> Tensor:
        """This batch's part of the mean over all rows."""
        return self.losses(outputs, self.targets[batch.rows]) @ self.weights[batch.rows] / len(self.targets)


def _train(network: _Network, train: _Rows, held: _Rows, training: Training) -> None:
    optimizer = torch.optim.Adam(network.parameters(), training.learning_rate, fused=True)
    lowest, best_epoch, best = math.inf, 0, network.state_dict()
    for epoch in range(training.epochs):
        for index in torch.randperm(len(train.batches)).tolist():
            optimizer.zero_grad()
            whole, alone, _ = network(batch := train.batches[index])
            ((train.loss(whole, batch) + _CODE_ALONE * train.loss(alone, batch)) * len(train.batches)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
            optimizer.step()
        with torch.no_grad():
            loss = sum(held.loss(network(batch)[0], batch).item() for batch in held.batches)
        if loss <= lowest:
            lowest, best_epoch, best = loss, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best)
