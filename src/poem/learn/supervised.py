"""What a classifier learns from: batches of labelled samples, their loss and their score."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, smooth_l1_loss

from poem.learn.amounts import Scale
from poem.learn.batches import MOST_PLANNED_NODES, Batch, Batches
from poem.learn.ranks import ALONE, Ranks
from poem.learn.samples import Samples
from poem.learn.settings import Settings
from poem.learn.trainer import Figures, Objective
from poem.nn.classifier import Classifier

_FEWEST_BATCHES = 8  # a small table would otherwise get one step an epoch
_MOST_CALIBRATING_BATCHES = 256


@dataclass(frozen=True)
class Outputs:
    classes: Sequence[str]
    scale: Scale | None = None

    @classmethod
    def of(cls, samples: Samples) -> "Outputs":
        return cls(samples.classes(), Scale.of(samples.amounts) if samples.is_regression else None)


class Labelled(Objective[Batch]):
    def __init__(
        self, samples: Samples, outputs: Outputs, planned: Batches, network: Classifier, settings: Settings
    ) -> None:
        self.planned, self._network, self._smoothing = planned, network, settings.label_smoothing
        # torch's idle threads spin, on the cores that the compiled loops or the planner need.
        self.torch_threads = 1 if network.can_fuse else None
        if outputs.scale:
            targets = torch.from_numpy(outputs.scale.standardised(samples.amounts)).float()
        else:
            targets = torch.from_numpy(np.searchsorted(outputs.classes, samples.labels))
        weights = torch.from_numpy(samples.row_weights(settings.balance_classes)).float()
        self._targets, self._weights = targets.to(network.vectors.device), weights.to(network.vectors.device)

    def batches(self, epoch: int, random: np.random.Generator) -> Iterator[Batch]:
        return self.planned.shuffled(random)

    def loss(self, batch: Batch) -> Tensor:
        return self._part_of_mean_loss(batch.logits(self._network), batch) * len(self.planned)

    @torch.no_grad()
    def score(self, network: Classifier) -> Figures:
        loss = right = 0.0
        for batch in self.planned:
            logits = batch.logits(network)
            loss += self._part_of_mean_loss(logits, batch).item()
            right += (logits.argmax(1) == self._targets[batch.rows]).sum().item()
        accuracy = {} if self._targets.is_floating_point() else {"accuracy": right / len(self._targets)}
        return {"loss": loss, **accuracy}

    def _part_of_mean_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        targets = self._targets[batch.rows]
        if targets.is_floating_point():
            losses = smooth_l1_loss(logits[:, 0], targets, reduction="none", beta=0.5)
        else:
            losses = cross_entropy(logits, targets, reduction="none", label_smoothing=self._smoothing)
        return (losses * self._weights[batch.rows]).sum() / len(self._targets)


def plan_training(
    train: Samples, outputs: Outputs, network: Classifier, settings: Settings, ranks: Ranks = ALONE
) -> Labelled:
    """Batches keep their members, so that their plans last. Each epoch takes them in another order."""
    graph_count = len(train.graphs())
    most_graphs = min(settings.graphs_in_a_batch(graph_count), math.ceil(graph_count / _FEWEST_BATCHES))
    random = np.random.default_rng(settings.seed)
    batches = Batches(
        train, network, settings.batch_nodes, most_graphs, shuffle=random, kept_nodes=MOST_PLANNED_NODES, ranks=ranks
    )
    return Labelled(train, outputs, batches, network, settings)


def plan_validation(held: Samples, outputs: Outputs, network: Classifier, settings: Settings, ranks: Ranks) -> Labelled:
    batches = Batches(held, network, kept_nodes=MOST_PLANNED_NODES // 8, ranks=ranks)
    return Labelled(held, outputs, batches, network, settings)


@torch.no_grad()
def calibrate(network: Classifier, batches: Batches) -> None:
    first = batches.in_order(range(min(len(batches), _MOST_CALIBRATING_BATCHES)))
    network.calibrate(torch.cat([batch.pooled(network) for batch in first]))
