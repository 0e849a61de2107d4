"""What the neural rivals share: their dense head, and how they are trained."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from poem.baselines.method import Predictor
from poem.data.samples import Floats, Samples
from poem.data.splits import hold_out
from poem.errors import PoemError
from poem.graph.program import ProgramGraph

_PATIENCE = 20
_CODE_ALONE = 0.2  # the weight of a second loss, without the auxiliary inputs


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


@dataclass(frozen=True)
class _Batch:
    prepared: Any
    rows: list[int]
    graph_of_row: list[int]
    aux: Tensor


class _Classifier(nn.Module):
    def __init__(self, encoder: Encoder, train: Samples, class_count: int, width: int) -> None:
        super().__init__()
        self.encoder, self._aux_mean, self._aux_spread = encoder, train.aux.mean(0), train.aux.std(0) + 1e-9
        inputs = encoder.size + len(train.aux_names)
        self.head = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, class_count))
        self.code_alone = nn.Linear(encoder.size, class_count)

    def batches(self, samples: Samples, most_graphs: int) -> list[_Batch]:
        """Of graphs of like size, so that little is padding."""
        members: dict[str, list[int]] = {}
        for index, row in sorted(enumerate(samples.rows), key=lambda pair: len(pair[1].graph)):
            members.setdefault(row.key, []).append(index)
        groups, aux = list(members.values()), torch.from_numpy((samples.aux - self._aux_mean) / self._aux_spread)
        batches = []
        for start in range(0, len(groups), most_graphs):
            chosen = groups[start : start + most_graphs]
            rows, places = [row for one in chosen for row in one], [n for n, one in enumerate(chosen) for _ in one]
            prepared = self.encoder.prepare([samples.rows[one[0]].graph for one in chosen])
            batches.append(_Batch(prepared, rows, places, aux[rows].float()))
        return batches

    def forward(self, batch: _Batch) -> tuple[Tensor, Tensor]:
        code = self.encoder(batch.prepared)[batch.graph_of_row]
        return self.head(torch.cat([code, batch.aux], 1)), self.code_alone(code)


def fit_rival(
    make_encoder: Callable[[Sequence[ProgramGraph]], Encoder], samples: Samples, training: Training, seed: int
) -> Predictor:
    """A tenth of the rows chooses the epoch, as for POEM."""
    if samples.is_regression:
        raise PoemError("this method predicts classes, not amounts")
    classes, (train, held) = samples.classes(), (samples.subset(rows) for rows in hold_out(samples, 0.1, seed))
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        encoder = make_encoder(list({row.key: row.graph for row in train.rows}.values()))
        network = _Classifier(encoder, train, len(classes), training.head_width)
        _train(network, train, held if len(held) else train, classes, training)

    @torch.no_grad()
    def predict(test: Samples) -> Floats:
        chances = np.zeros((len(test), len(classes)))
        for batch in network.batches(test, training.batch_graphs):
            chances[batch.rows] = network(batch)[0].double().softmax(1).numpy()
        return chances

    return predict


def _train(network: _Classifier, train: Samples, held: Samples, classes: Sequence[str], training: Training) -> None:
    batches, held_batches = (network.batches(rows, training.batch_graphs) for rows in (train, held))
    targets, held_targets = (torch.from_numpy(np.searchsorted(classes, rows.labels)) for rows in (train, held))
    optimizer = torch.optim.Adam(network.parameters(), training.learning_rate, fused=True)
    lowest, best_epoch, best = math.inf, 0, network.state_dict()
    for epoch in range(training.epochs):
        for index in torch.randperm(len(batches)).tolist():
            optimizer.zero_grad()
            whole, alone = (
                cross_entropy(one, targets[batches[index].rows], reduction="sum") for one in network(batches[index])
            )
            ((whole + _CODE_ALONE * alone) * len(batches) / len(train)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
            optimizer.step()
        with torch.no_grad():
            loss = sum(
                cross_entropy(network(one)[0], held_targets[one.rows], reduction="sum").item() for one in held_batches
            )
        if loss < lowest:
            lowest, best_epoch, best = loss, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best)
