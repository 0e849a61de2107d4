"""What a classifier learns from: batches of labelled samples, their loss and their score."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, smooth_l1_loss

from poem.learn.amounts import Scale
from poem.learn.batches import MOST_PLANNED_NODES, Batch, Batches
from poem.learn.ranks import ALONE, Ranks
from poem.learn.samples import Samples
from poem.learn.settings import Settings
from poem.learn.trainer import Metrics, Objective
from poem.nn.classifier import Classifier

_FEWEST_BATCHES = 8  # a small table would otherwise get one step an epoch
_MOST_CALIBRATING_BATCHES = 256


class Labelled:
    """Some `rows` of the `whole` table, which gives the classes, or the scale of the amounts."""

    def __init__(self, rows: Samples, whole: Samples, plans: Batches, network: Classifier, settings: Settings) -> None:
        self.planned, self._network, self._smoothing = plans, network, settings.label_smoothing
        if whole.is_regression:
            targets = torch.from_numpy(Scale.of(whole.amounts).standardised(rows.amounts)).float()
        else:
            targets = torch.from_numpy(np.searchsorted(whole.classes(), rows.labels))
        weights = torch.from_numpy(rows.row_weights(settings.balance_classes)).float()
        self._targets, self._weights = targets.to(network.vectors.device), weights.to(network.vectors.device)

    def objective(self) -> Objective[Batch]:
        # torch's idle threads spin, on the cores that the compiled loops or the planner need.
        return Objective(self.planned.shuffled, self._loss, torch_threads=1 if self._network.can_fuse else None)

    def _loss(self, batch: Batch) -> Tensor:
        return self._part_of_mean_loss(batch.logits(self._network), batch) * len(self.planned)

    @torch.no_grad()
    def score(self, network: Classifier) -> Metrics:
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
    train: Samples, whole: Samples, network: Classifier, settings: Settings, ranks: Ranks = ALONE
) -> Labelled:
    """Batches keep their members, so that their plans last. Each epoch takes them in another order."""
    graph_count = len(train.graphs())
    most_graphs = min(settings.graphs_in_a_batch(graph_count), math.ceil(graph_count / _FEWEST_BATCHES))
    random = np.random.default_rng(settings.seed)
    batches = Batches(
        train, network, settings.batch_nodes, most_graphs, shuffle=random, kept_nodes=MOST_PLANNED_NODES, ranks=ranks
    )
    return Labelled(train, whole, batches, network, settings)


def plan_validation(held: Samples, whole: Samples, network: Classifier, settings: Settings, ranks: Ranks) -> Labelled:
    batches = Batches(held, network, kept_nodes=MOST_PLANNED_NODES // 8, ranks=ranks)
    return Labelled(held, whole, batches, network, settings)


@torch.no_grad()
def calibrate(network: Classifier, batches: Batches) -> None:
    first = batches.in_order(range(min(len(batches), _MOST_CALIBRATING_BATCHES)))
    network.calibrate(torch.cat([batch.pooled(network) for batch in first]))
