"""Fitting a detector. It learns from two functions at a time, as alike as the data allows, drawn hardest first."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from poem.learn.checkpoint import Checkpoint
from poem.learn.samples import Floats
from poem.learn.trainer import Objective, Optimization, Trainer, seeded
from poem.nn.lines import lines_in_batch
from poem.nn.muon import square_matrices
from poem.nn.vocabulary import learn_vocabulary
from poem.support.errors import PoemError
from poem.tasks.scan.data.examples import GENERATED, JULIET, PLANTED, REAL, SNIPPET, UNTOUCHED, Example
from poem.tasks.scan.detector.network import Detector, DetectorShape

_MIN_WEIGHT, _MAX_WEIGHT = 0.03, 1.0  # the bounds of a loss as a weight
UNKNOWN_WEAKNESS = "CWE-20"  # the broadest of the top 25, for data that names none
_WARM_UP, _DECAY_SHARE = 30, 0.6
_EPOCH_STEPS = 100  # a checkpoint follows each epoch
_OTHER_WEIGHT_DECAY = 0.01


class Contrast(NamedTuple):
    first: Example  # flawed, unless neither is
    second: Example  # safe


class Contrasts:
    def __init__(self, examples: Sequence[Example], shares: Mapping[str, float], random: np.random.Generator) -> None:
        self.all = [pair for origin in shares for pair in _of([e for e in examples if e.origin == origin], random)]
        self.difficulty = np.full(len(self.all), _MAX_WEIGHT, np.float32)
        names, self._origins = np.unique([pair.first.origin for pair in self.all], return_inverse=True)
        self._shares = np.array([shares[name] for name in names])
        # Among fixes, the hardest are the wrongly labelled.
        self._trusted = np.array([pair.first.origin != REAL for pair in self.all])

    def draw(self, count: int, random: np.random.Generator) -> list[int]:
        chances = self.difficulty * (self._shares / np.bincount(self._origins, self.difficulty))[self._origins]
        drawn: list[int] = random.choice(len(chances), count, p=chances / chances.sum()).tolist()
        return drawn

    def record(self, drawn: Sequence[int], losses: Floats) -> None:
        latest = (self.difficulty[drawn] + np.clip(losses, _MIN_WEIGHT, _MAX_WEIGHT) * 3) / 4
        self.difficulty[drawn] = np.where(self._trusted[drawn], latest, _MAX_WEIGHT)


def _of(examples: Sequence[Example], random: np.random.Generator) -> list[Contrast]:
    """Each function beside its twin, or else one of its group, or else any with the other label."""
    pools: dict[tuple[bool, str | None, str | None], list[Example]] = {}
    for example in examples:
        for place in dict.fromkeys(_nearest_first(example)):
            pools.setdefault((example.flawed, *place), []).append(example)
    contrasts: dict[tuple[str, str], Contrast] = {}
    for example in examples:
        others = (pools.get((not example.flawed, *place)) for place in _nearest_first(example))
        pool = next(filter(None, others), None) or pools.get((False, None, None))
        if pool:
            other = pool[random.integers(len(pool))]
            pair = Contrast(other, example) if other.flawed else Contrast(example, other)
            if pair.first.key != pair.second.key:
                contrasts.setdefault((pair.first.key, pair.second.key), pair)
    chosen = list(contrasts.values())
    return chosen[::2] if examples and examples[0].origin == UNTOUCHED else chosen


def _nearest_first(example: Example) -> list[tuple[str | None, str | None]]:
    return [(example.group, example.pair), (example.group, None), (None, None)]


@dataclass(frozen=True)
class DetectorSettings:
    shape: DetectorShape = field(default_factory=DetectorShape)
    steps: int = 3000
    contrasts: int = 16  # in a step
    shares: Mapping[str, float] = field(
        default_factory=lambda: {JULIET: 3, PLANTED: 4, SNIPPET: 3, UNTOUCHED: 3.5, GENERATED: 7, REAL: 0.5}
    )
    most_nodes: int = 2000  # a longer function is not learned from
    matrix_rate: float = 0.01
    other_rate: float = 0.003
    weight_decay: float = 0.05
    order_weight: float = 0.5
    place_weight: float = 0.5
    seed: int = 0


def fit_detector(
    examples: Sequence[Example], settings: DetectorSettings, device: torch.device, checkpoint: Path | None = None
) -> Detector:
    usable = [row for row in examples if len(row.graph) <= settings.most_nodes]
    if len({row.flawed for row in usable}) < 2:
        raise PoemError(f"learning needs vulnerable and safe functions of at most {settings.most_nodes} nodes")
    detector = _starting_detector(usable, settings).to(device)
    optimization = Optimization(
        settings.other_rate,
        _OTHER_WEIGHT_DECAY,
        matrix_rate=settings.matrix_rate,
        matrix_decay=settings.weight_decay,
        warm_up_steps=_WARM_UP,
        decay_share=_DECAY_SHARE,
        steps=settings.steps,
    )
    saved = Checkpoint(checkpoint, detector, settings, list(map(_facts, usable))) if checkpoint else None
    matrices = square_matrices(detector.encoders, detector.describe)
    trainer = Trainer(detector, optimization, settings.seed, matrices=matrices, checkpoint=saved)
    trainer.train(_hardest_first(detector, usable, settings), math.ceil(settings.steps / _EPOCH_STEPS))
    return detector.cpu().eval()


def _facts(row: Example) -> tuple[object, ...]:
    return row.key, row.flawed, row.cwe, row.group, row.pair, row.origin, row.lines


def _starting_detector(examples: Sequence[Example], settings: DetectorSettings) -> Detector:
    distinct = {row.key: row for row in examples}.values()
    graphs, groups = [row.graph for row in distinct], [row.group for row in distinct]
    vocabulary, vectors = learn_vocabulary(graphs, settings.shape.width, settings.seed, groups)
    weaknesses = sorted({row.cwe for row in examples if row.flawed and row.cwe}) or [UNKNOWN_WEAKNESS]
    with seeded(settings.seed):
        detector = Detector(settings.shape, vocabulary, weaknesses)
    detector.vectors.data = torch.from_numpy(vectors) / 2
    return detector


def _hardest_first(detector: Detector, examples: Sequence[Example], settings: DetectorSettings) -> Objective[list[int]]:
    contrasts = Contrasts(examples, settings.shares, np.random.default_rng(settings.seed))

    def batches(epoch: int, random: np.random.Generator) -> Iterator[list[int]]:
        for _ in range(min(_EPOCH_STEPS, settings.steps - epoch * _EPOCH_STEPS)):
            yield contrasts.draw(settings.contrasts, random)

    def loss(batch: list[int]) -> Tensor:
        labels, details = _losses(detector, [contrasts.all[index] for index in batch], settings)
        contrasts.record(batch, labels.detach().nan_to_num().cpu().numpy())
        return labels.mean() + details

    return Objective(batches, loss, {"difficulty": torch.from_numpy(contrasts.difficulty)})


def _losses(detector: Detector, contrasts: Sequence[Contrast], settings: DetectorSettings) -> tuple[Tensor, Tensor]:
    """(contrasts,) for the two labels; and one figure for the twins' order, the flaw's lines and its CWE."""
    examples = [row for contrast in contrasts for row in contrast]
    graphs, device = [row.graph for row in examples], detector.vectors.device
    detection = detector.detect(detector.plan(graphs))
    flawed = torch.tensor([row.flawed for row in examples], device=device)
    labels = softplus(torch.where(flawed, -detection.log_odds, detection.log_odds)).view(-1, 2).mean(1)
    order = softplus(detection.log_odds[1::2] - detection.log_odds[::2])[flawed[::2]].sum()

    places = [line * len(examples) + index for index, row in enumerate(examples) if row.flawed for line in row.lines]
    on_flaw = np.isin(lines_in_batch(graphs) * len(examples) + detection.graph_ids.cpu().numpy(), places)
    on_flaw_shares = detection.shares * torch.from_numpy(on_flaw).to(device)
    found = torch.zeros_like(detection.log_odds).index_add(0, detection.graph_ids, on_flaw_shares)
    place = -(found[found > 0] + 1e-6).log().sum()

    known = [index for index, row in enumerate(examples) if row.flawed and row.cwe]
    names = torch.tensor([detector.weaknesses.index(str(examples[index].cwe)) for index in known], device=device)
    weakness = cross_entropy(detector.weakness(detection.features[known]), names.long(), reduction="sum")
    return labels, (settings.order_weight * order + settings.place_weight * place + 0.2 * weakness) / len(contrasts)
