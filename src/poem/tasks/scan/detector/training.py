"""Fitting a detector."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from poem.learn.checkpoint import Checkpoint, Tensors
from poem.learn.trainer import Objective, Optimization, Trainer, seeded
from poem.nn.lines import lines_in_batch
from poem.nn.muon import square_matrices
from poem.nn.vocabulary import learn_vocabulary
from poem.support.errors import PoemError
from poem.tasks.scan.data.examples import GENERATED, JULIET, PLANTED, REAL, SNIPPET, UNTOUCHED, Example
from poem.tasks.scan.detector.contrasts import Contrast, Contrasts
from poem.tasks.scan.detector.network import Detector, DetectorShape

UNKNOWN_WEAKNESS = "CWE-20"  # the broadest of the top 25, for data that names none
_WARM_UP, _DECAY_SHARE = 30, 0.6
_EPOCH_STEPS = 100  # a checkpoint follows each epoch
_OTHER_WEIGHT_DECAY = 0.01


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
    usable = [one for one in examples if len(one.graph) <= settings.most_nodes]
    if len({one.flawed for one in usable}) < 2:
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
    trainer.train(_HardestContrasts(detector, usable, settings), math.ceil(settings.steps / _EPOCH_STEPS))
    return detector.cpu().eval()


def _facts(one: Example) -> tuple[object, ...]:
    return one.key, one.flawed, one.cwe, one.group, one.pair, one.origin, one.lines


def _starting_detector(examples: Sequence[Example], settings: DetectorSettings) -> Detector:
    distinct = {one.key: one for one in examples}.values()
    graphs, groups = [one.graph for one in distinct], [one.group for one in distinct]
    vocabulary, vectors = learn_vocabulary(graphs, settings.shape.width, settings.seed, groups)
    weaknesses = sorted({one.cwe for one in examples if one.flawed and one.cwe}) or [UNKNOWN_WEAKNESS]
    with seeded(settings.seed):
        detector = Detector(settings.shape, vocabulary, weaknesses)
    detector.vectors.data = torch.from_numpy(vectors) / 2
    return detector


class _HardestContrasts(Objective[list[int]]):
    def __init__(self, detector: Detector, examples: Sequence[Example], settings: DetectorSettings) -> None:
        self._detector, self._settings = detector, settings
        self._contrasts = Contrasts(examples, settings.shares, np.random.default_rng(settings.seed))

    def batches(self, epoch: int, random: np.random.Generator) -> Iterator[list[int]]:
        for _ in range(min(_EPOCH_STEPS, self._settings.steps - epoch * _EPOCH_STEPS)):
            yield self._contrasts.draw(self._settings.contrasts, random)

    def loss(self, batch: list[int]) -> Tensor:
        labels, details = _losses(self._detector, [self._contrasts.all[index] for index in batch], self._settings)
        self._contrasts.record(batch, labels.detach().nan_to_num().cpu().numpy())
        return labels.mean() + details

    def sampling_state(self) -> Tensors:
        return {"difficulty": torch.from_numpy(self._contrasts.difficulty)}


def _losses(detector: Detector, contrasts: Sequence[Contrast], settings: DetectorSettings) -> tuple[Tensor, Tensor]:
    """(contrasts,) for the two labels; and one figure for the twins' order, the flaw's lines and its CWE."""
    examples = [one for contrast in contrasts for one in contrast]
    graphs, device = [one.graph for one in examples], detector.vectors.device
    detection = detector.detect(detector.plan(graphs))
    flawed = torch.tensor([one.flawed for one in examples], device=device)
    labels = softplus(torch.where(flawed, -detection.log_odds, detection.log_odds)).view(-1, 2).mean(1)
    order = softplus(detection.log_odds[1::2] - detection.log_odds[::2])[flawed[::2]].sum()

    places = [line * len(examples) + index for index, one in enumerate(examples) if one.flawed for line in one.lines]
    on_flaw = np.isin(lines_in_batch(graphs) * len(examples) + detection.graph_ids.cpu().numpy(), places)
    on_flaw_shares = detection.shares * torch.from_numpy(on_flaw).to(device)
    found = torch.zeros_like(detection.log_odds).index_add(0, detection.graph_ids, on_flaw_shares)
    place = -(found[found > 0] + 1e-6).log().sum()

    known = [index for index, one in enumerate(examples) if one.flawed and one.cwe]
    names = torch.tensor([detector.weaknesses.index(str(examples[index].cwe)) for index in known], device=device)
    weakness = cross_entropy(detector.weakness(detection.features[known]), names.long(), reduction="sum")
    return labels, (settings.order_weight * order + settings.place_weight * place + 0.2 * weakness) / len(contrasts)
