"""Fitting a loop network to measured times."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import huber_loss, pad

from poem.data.samples import Floats, Samples
from poem.learn.batches import Batch, make_batches
from poem.nn.loop_network import LoopNetwork, LoopShape
from poem.nn.muon import Muon
from poem.nn.vocabulary import Vocabulary, learn_vocabulary
from poem.progress import progress

_WARM_UP, _DECAY_SHARE = 20, 0.7


@dataclass(frozen=True)
class LoopSettings:
    architecture: LoopShape = field(default_factory=LoopShape)
    epochs: int = 60
    batch_graphs: int = 32
    matrix_rate: float = 0.02
    other_rate: float = 0.01
    weight_decay: float = 0.05
    temperature: float = 0.05
    regret_weight: float = 1.0
    reach: float = 0.5
    pieces: bool = False
    absolute: float = 0.3
    delta: float = 1.0
    caution: float = 1.0
    seed: int = 0


def fit_loops(samples: Samples, gains: Floats, settings: LoopSettings, device: torch.device) -> LoopNetwork:
    """`gains` is (rows, settings): log speedups, and NaN for a setting that could not be had."""
    graphs = list({row.key: row.graph for row in samples.rows}.values())
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(settings.seed)
        vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.width, settings.seed)
        if settings.pieces:
            vocabulary, vectors = Vocabulary((), vocabulary.pieces), vectors[len(vocabulary.words) :]
        network = LoopNetwork(settings.architecture, vocabulary)
        network.vectors.data = torch.from_numpy(vectors)
        network.to(device)
        random = np.random.default_rng(settings.seed)
        batches = list(make_batches(samples, network, most_graphs=settings.batch_graphs, shuffle=random))
        targets = torch.from_numpy(gains).float().to(device)
        _train(network, batches, targets, settings, random)
    return network.cpu().eval()


def _train(
    network: LoopNetwork, batches: Sequence[Batch], targets: Tensor, settings: LoopSettings, random: np.random.Generator
) -> None:
    squares: dict[int, list[Tensor]] = {}
    others = []
    for one in network.parameters():
        (squares.setdefault(len(one), []) if one.shape == (len(one), len(one)) else others).append(one)
    muons = [Muon(matrices, settings.weight_decay) for matrices in squares.values()]
    adam = torch.optim.AdamW(others, weight_decay=settings.weight_decay, fused=True)
    steps = settings.epochs * len(batches)
    paces = (min(1, (step + 1) / _WARM_UP, (1 - step / steps) / _DECAY_SHARE) for step in range(steps))
    with progress("training", settings.epochs) as advance:
        for _ in range(settings.epochs):
            for index, pace in zip(random.permutation(len(batches)), paces, strict=False):
                batch = batches[index]
                network.zero_grad()
                _loss(batch.logits(network), targets[batch.rows], settings).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                adam.param_groups[0]["lr"] = pace * settings.other_rate
                adam.step()
                for muon in muons:
                    muon.step(pace * settings.matrix_rate)
            advance("")


def _loss(predicted: Tensor, measured: Tensor, settings: LoopSettings) -> Tensor:
    """The error of every gain, plus the speed that choosing by them would lose. Leaving the loop alone gains 0."""
    whole = huber_loss(predicted[:, 0], measured[:, 0], delta=0.1) / 0.1
    predicted, measured = predicted[:, :1] - predicted[:, 1:], measured[:, 1:]
    is_known = measured.isfinite()
    measured = measured.nan_to_num()
    weights = torch.maximum(predicted.detach(), measured).clamp(max=0).div(settings.reach).exp()
    errors = weights * huber_loss(predicted, measured, reduction="none", delta=settings.delta) / min(settings.delta, 0.25)
    errors = errors * torch.where(predicted > measured, settings.caution, 1)
    scores = pad(predicted.masked_fill(~is_known, -math.inf), (1, 0))
    expected = ((scores / settings.temperature).softmax(1) * pad(measured, (1, 0))).sum(1)
    return settings.absolute * whole + (errors * is_known).mean() - settings.regret_weight * expected.mean()
