"""Fitting a loop network to measured times."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import huber_loss, pad, smooth_l1_loss

from poem.data.samples import Floats, Samples
from poem.learn.batches import Batch, Batches
from poem.nn.loop_network import LoopNetwork, LoopShape
from poem.nn.muon import Muon, is_square
from poem.nn.vocabulary import Vocabulary, learn_vocabulary
from poem.progress import progress
from poem.toolchain.vectorizer import SETTINGS

_WARM_UP, _DECAY_SHARE = 20, 0.7
# Interleaved scalar code is fast if the SLP vectorizer happens to pack it, and several times slower if not.
ERRATIC = [setting.vf == 1 and setting.interleave > 1 for setting in SETTINGS]


@dataclass(frozen=True)
class LoopSettings:
    architecture: LoopShape = field(default_factory=LoopShape)
    epochs: int = 20
    batch_graphs: int = 32
    matrix_rate: float = 0.02
    other_rate: float = 0.007
    weight_decay: float = 0.05
    temperature: float = 0.05
    caution: float = 1.5  # how much more an overrated setting costs than an underrated one
    seed: int = 0


def fit_loops(samples: Samples, measured: Floats, settings: LoopSettings, device: torch.device) -> LoopNetwork:
    """A row of `measured` is the log of the default's time, and each setting's log speedup, or NaN if it has none."""
    graphs = list(samples.graphs().values())
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(settings.seed)
        vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.width, settings.seed)
        # Labels are read by their pieces alone, so that `add i16` shares with `add i32` and `mul i16`.
        vocabulary, vectors = Vocabulary((), vocabulary.pieces), vectors[len(vocabulary.words) :]
        network = LoopNetwork(settings.architecture, vocabulary)
        network.vectors.data = torch.from_numpy(vectors)
        network.to(device)
        random = np.random.default_rng(settings.seed)
        batches = list(Batches(samples, network, most_graphs=settings.batch_graphs, shuffle=random))
        targets = torch.from_numpy(measured).float().to(device)
        _train(network, batches, targets, settings, random)
    return network.cpu().eval()


def _train(
    network: LoopNetwork, batches: Sequence[Batch], targets: Tensor, settings: LoopSettings, random: np.random.Generator
) -> None:
    squares: dict[int, list[Tensor]] = {}
    others: list[Tensor] = []
    for one in network.parameters():
        (squares.setdefault(one.shape[-1], []) if is_square(one) else others).append(one)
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
    """The error of each member's gains, less the gain that choosing by them would bring. Leaving a loop gains 0."""
    measured = measured[:, None].expand_as(predicted)  # (rows, members, 1 + settings)
    time_error = smooth_l1_loss(predicted[..., 0], measured[..., 0], beta=0.1)
    predicted, measured = predicted[..., :1] - predicted[..., 1:], measured[..., 1:]
    is_known, is_erratic = measured.isfinite(), torch.tensor(ERRATIC, device=measured.device)
    measured = measured.nan_to_num()
    # How slow a setting is matters little once both agree that it is slow, and too much hope costs most.
    weights = torch.maximum(predicted.detach(), measured).clamp(max=0).exp() * is_known
    weights = weights * torch.where(predicted > measured, settings.caution, 1) * torch.where(is_erratic, 0.1, 1)
    errors = weights * huber_loss(predicted, measured, reduction="none")
    scores = pad(predicted.masked_fill(~is_known | is_erratic, -math.inf), (1, 0))
    expected = ((scores / settings.temperature).softmax(-1) * pad(measured, (1, 0))).sum(-1)
    return 0.3 * time_error + 4 * errors.mean() - expected.mean()
