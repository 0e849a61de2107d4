"""Fitting a detector."""

import hashlib
import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from poem.data.examples import GENERATED, JULIET, PLANTED, REAL, SNIPPET, UNTOUCHED, Example
from poem.errors import PoemError, PoemWarning
from poem.learn.checkpoint import load_parts, save_parts
from poem.learn.flaws.contrasts import Contrast, Contrasts
from poem.learn.lines import lines_in_batch
from poem.nn.detector import Detector, DetectorShape
from poem.nn.muon import Muon, is_square
from poem.nn.vocabulary import learn_vocabulary
from poem.progress import progress
from poem.version import __version__

UNKNOWN_WEAKNESS = "CWE-20"  # the broadest of the top 25, for data that names none
_WARM_UP, _DECAY_SHARE = 30, 0.6
_STEPS_BETWEEN_SAVES = 100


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
    contrasts = Contrasts(usable, settings.shares, np.random.default_rng(settings.seed))
    run = _Run(_starting_detector(usable, settings).to(device), contrasts, settings)
    name = hashlib.sha256(repr((__version__, settings, [_facts(one) for one in usable])).encode()).hexdigest()
    if checkpoint:
        run.resume(checkpoint, name)
    with progress("training", settings.steps - run.steps) as advance:
        while run.steps < settings.steps:
            advance(f"loss {run.step():.3f}")
            if checkpoint and run.steps % _STEPS_BETWEEN_SAVES == 0:
                run.save(checkpoint, name)
    return run.detector.cpu().eval()


def _facts(one: Example) -> tuple[object, ...]:
    return one.key, one.flawed, one.cwe, one.group, one.pair, one.origin, one.lines


def _starting_detector(examples: Sequence[Example], settings: DetectorSettings) -> Detector:
    distinct = {one.key: one for one in examples}.values()
    graphs, groups = [one.graph for one in distinct], [one.group for one in distinct]
    vocabulary, vectors = learn_vocabulary(graphs, settings.shape.width, settings.seed, groups)
    weaknesses = sorted({one.cwe for one in examples if one.flawed and one.cwe}) or [UNKNOWN_WEAKNESS]
    with torch.random.fork_rng([]):
        torch.manual_seed(settings.seed)
        detector = Detector(settings.shape, vocabulary, weaknesses)
    detector.vectors.data = torch.from_numpy(vectors) / 2
    return detector


class _Run:
    def __init__(self, detector: Detector, contrasts: Contrasts, settings: DetectorSettings) -> None:
        self.detector, self.contrasts, self.settings, self.steps = detector, contrasts, settings, 0
        matrices = [one for one in detector.views.parameters() if is_square(one)]
        others = [one for one in detector.parameters() if not any(one is matrix for matrix in matrices)]
        self.muon = Muon(matrices, settings.weight_decay)
        self.adam = torch.optim.AdamW(others, fused=True)

    def step(self) -> float:
        settings = self.settings
        # Each step has its own seed, so that a resumed run repeats an unbroken one.
        drawn = self.contrasts.draw(settings.contrasts, np.random.default_rng([settings.seed, self.steps]))
        verdicts, details = _losses(self.detector, [self.contrasts.all[index] for index in drawn], settings)
        loss = verdicts.mean() + details
        if not math.isfinite(loss.item()):
            raise PoemError("training diverged: the loss is no longer a number")
        self.detector.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.detector.parameters(), 1.0, foreach=True)
        pace = min(1, (self.steps + 1) / _WARM_UP, (1 - self.steps / settings.steps) / _DECAY_SHARE)
        self.adam.param_groups[0]["lr"] = pace * settings.other_rate
        self.adam.step()
        self.muon.step(pace * settings.matrix_rate)
        self.contrasts.record(drawn, verdicts.detach().cpu().numpy())
        self.steps += 1
        return loss.item()

    def save(self, path: Path, name: str) -> None:
        own = {"momentum": self.muon.momentum, "difficulty": torch.from_numpy(self.contrasts.difficulty)}
        save_parts(path, name, {"detector": self.detector.state_dict(), "own": own}, self.adam, {"steps": self.steps})

    def resume(self, path: Path, name: str) -> None:
        if found := load_parts(path, name, self.adam):
            parts, header = found
            self.detector.load_state_dict(parts["detector"])
            self.muon.momentum.copy_(parts["own"]["momentum"])
            self.contrasts.difficulty, self.steps = parts["own"]["difficulty"].numpy(), header["steps"]
            warnings.warn(f"resuming after step {self.steps} from {path}", PoemWarning, stacklevel=1)


def _losses(detector: Detector, contrasts: Sequence[Contrast], settings: DetectorSettings) -> tuple[Tensor, Tensor]:
    """(contrasts,) for the two labels; and one figure for the twins' order, the flaw's lines and its CWE."""
    examples = [one for contrast in contrasts for one in contrast]
    graphs, device = [one.graph for one in examples], detector.vectors.device
    reading = detector.read(detector.plan(graphs))
    flawed = torch.tensor([one.flawed for one in examples], device=device)
    labels = softplus(torch.where(flawed, -reading.log_odds, reading.log_odds)).view(-1, 2).mean(1)
    order = softplus(reading.log_odds[1::2] - reading.log_odds[::2])[flawed[::2]].sum()

    places = [line * len(examples) + index for index, one in enumerate(examples) if one.flawed for line in one.lines]
    on_flaw = np.isin(lines_in_batch(graphs) * len(examples) + reading.graph_ids.cpu().numpy(), places)
    on_flaw_shares = reading.shares * torch.from_numpy(on_flaw).to(device)
    found = torch.zeros_like(reading.log_odds).index_add(0, reading.graph_ids, on_flaw_shares)
    place = -(found[found > 0] + 1e-6).log().sum()

    known = [index for index, one in enumerate(examples) if one.flawed and one.cwe]
    names = torch.tensor([detector.weaknesses.index(str(examples[index].cwe)) for index in known], device=device)
    weakness = cross_entropy(detector.weakness(reading.features[known]), names.long(), reduction="sum")
    return labels, (settings.order_weight * order + settings.place_weight * place + 0.2 * weakness) / len(contrasts)
