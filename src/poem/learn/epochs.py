"""One pass over labelled samples: its batches, its loss, its steps and its score."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, smooth_l1_loss

from poem.data.amounts import Scale
from poem.data.samples import Samples
from poem.learn.batches import Batch, Batches
from poem.learn.checkpoint import RunState
from poem.learn.ranks import ALONE, Ranks
from poem.learn.settings import Settings
from poem.nn.network import Network

_FEWEST_BATCHES = 8  # a small table would otherwise get one step an epoch
_MOST_CALIBRATING_BATCHES = 256
MOST_PLANNED_NODES = 6_000_000  # beyond them, each epoch plans its batches anew


@dataclass(frozen=True)
class Outputs:
    classes: Sequence[str]
    scale: Scale | None = None

    @classmethod
    def of(cls, samples: Samples) -> "Outputs":
        return cls(samples.classes(), Scale.of(samples.amounts) if samples.is_regression else None)


@dataclass(frozen=True)
class Labelled:
    batches: Batches
    targets: Tensor  # (rows,) class numbers, or standardised amounts
    weights: Tensor  # (rows,) with mean 1
    smoothing: float

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        """This batch's part of the mean loss over all rows."""
        targets = self.targets[batch.rows]
        if targets.is_floating_point():
            losses = smooth_l1_loss(logits[:, 0], targets, reduction="none", beta=0.5)
        else:
            losses = cross_entropy(logits, targets, reduction="none", label_smoothing=self.smoothing)
        return (losses * self.weights[batch.rows]).sum() / len(self.targets)


def plan_training(
    train: Samples, outputs: Outputs, network: Network, settings: Settings, ranks: Ranks = ALONE
) -> Labelled:
    """Batches keep their members, so that their plans last. Each epoch takes them in another order."""
    graph_count = len(train.graphs())
    most_graphs = min(settings.graphs_in_a_batch(graph_count), math.ceil(graph_count / _FEWEST_BATCHES))
    random = np.random.default_rng(settings.seed)
    batches = Batches(
        train, network, settings.batch_nodes, most_graphs, shuffle=random, kept_nodes=MOST_PLANNED_NODES, ranks=ranks
    )
    return _labelled(train, outputs, batches, settings, network.vectors.device)


def plan_validation(held: Samples, outputs: Outputs, network: Network, settings: Settings, ranks: Ranks) -> Labelled:
    batches = Batches(held, network, kept_nodes=MOST_PLANNED_NODES // 8, ranks=ranks)
    return _labelled(held, outputs, batches, settings, network.vectors.device)


def _labelled(
    samples: Samples, outputs: Outputs, batches: Batches, settings: Settings, device: torch.device
) -> Labelled:
    if outputs.scale:
        targets = torch.from_numpy(outputs.scale.standardised(samples.amounts)).float()
    else:
        targets = torch.from_numpy(np.searchsorted(outputs.classes, samples.labels))
    weights = torch.from_numpy(samples.row_weights(settings.balance_classes)).float()
    return Labelled(batches, targets.to(device), weights.to(device), settings.label_smoothing)


@torch.no_grad()
def calibrate(network: Network, batches: Batches) -> None:
    first = batches.in_order(range(min(len(batches), _MOST_CALIBRATING_BATCHES)))
    network.calibrate(torch.cat([batch.sums(network) for batch in first]))


def start_run(network: Network, training: Labelled, settings: Settings) -> RunState:
    network.vectors.requires_grad_(settings.tune_vectors)
    calibrate(network, training.batches)
    optimizer = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    return RunState(network, copy.deepcopy(network).eval(), optimizer)


@contextmanager
def _torch_on_one_thread() -> Iterator[None]:
    """Its idle threads spin, on the cores that the compiled loops or the planner need."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def train_epoch(state: RunState, training: Labelled, settings: Settings) -> None:
    # Each epoch has its own seed, so that a resumed run repeats an unbroken one.
    random = np.random.default_rng([settings.seed, len(state.history) + state.final_epochs])
    torch.manual_seed(int(random.integers(2**63)))
    network = state.network.train()
    parameters, means = list(network.parameters()), list(state.averaged.parameters())
    average = torch.optim.swa_utils.get_ema_multi_avg_fn(settings.averaging)
    with _torch_on_one_thread() if network.can_fuse else nullcontext():
        for batch in training.batches.in_order(random.permutation(len(training.batches)).tolist()):
            state.optimizer.zero_grad()
            (training.loss(batch.logits(network), batch) * len(training.batches)).backward()
            training.batches.ranks.add_up_gradients(network)
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            state.optimizer.step()
            average(means, parameters, None)
    state.averaged.embedding_scaler.load_state_dict(network.embedding_scaler.state_dict())


@torch.no_grad()
def score(network: Network, data: Labelled) -> dict[str, float]:
    loss = right = 0.0
    for batch in data.batches:
        logits = batch.logits(network)
        loss += data.loss(logits, batch).item()
        right += (logits.argmax(1) == data.targets[batch.rows]).sum().item()
    return {"loss": loss} if data.targets.is_floating_point() else {"loss": loss, "accuracy": right / len(data.targets)}
