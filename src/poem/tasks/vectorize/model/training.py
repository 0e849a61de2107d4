"""Fitting a loop network to measured times."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import huber_loss, pad, smooth_l1_loss

from poem.learn.batches import MOST_PLANNED_NODES, Batches
from poem.learn.model import Model
from poem.learn.samples import Samples
from poem.learn.trainer import Objective, Optimization, Trainer, seeded
from poem.nn.header import TrainingRecord
from poem.nn.muon import square_matrices
from poem.nn.vocabulary import Vocabulary, learn_vocabulary
from poem.tasks.vectorize.loops.analysis import LOOP_FRONT_END_VERSION, Target
from poem.tasks.vectorize.measure.loop_file import Conditions
from poem.tasks.vectorize.model.network import AUX_NAMES, LEAST_GAIN, LoopNetwork, LoopShape
from poem.tasks.vectorize.vectorizer import CHOICES
from poem.version import __version__

_WARM_UP, _DECAY_SHARE = 20, 0.7
_SURE_GAIN, _UNFAMILIAR = 0.12, 1.5
# Interleaved scalar code is fast if the SLP vectorizer happens to pack it, and several times slower if not.
ERRATIC = [setting.vf == 1 and setting.interleave > 1 for setting in CHOICES]


@dataclass(frozen=True)
class LoopSettings:
    architecture: LoopShape = field(default_factory=lambda: LoopShape(reads_target=True))
    epochs: int = 20
    batch_graphs: int = 32
    matrix_rate: float = 0.02
    other_rate: float = 0.007
    weight_decay: float = 0.05
    temperature: float = 0.05
    caution: float = 1.5  # how much more an overrated setting costs than an underrated one
    real_weight: float = 8  # of a real loop, beside one trip count of a generated one
    seed: int = 0


def settings_for(samples: Samples) -> LoopSettings:
    """Real loops are few and vary more, so a network soon learns them by heart, and must hope for less."""
    return LoopSettings(epochs=10, temperature=0.08, caution=10) if samples.aux[:, -1].any() else LoopSettings()


def fit_model(
    samples: Samples, conditions: Sequence[Conditions], settings: LoopSettings, device: torch.device
) -> Model:
    real = [row for row in samples.rows if row.aux[-1]]
    flags = [flag for flag in conditions[0].flags if flag.startswith(("-O", "-m", "-f"))]
    record: TrainingRecord = {
        "poem": __version__,
        "loops": len(set(samples.ids)),
        "real_loops": len({row.origin["id"] for row in real}),
        "programs": sorted({str(row.group) for row in real}),
        "skipped_loops": samples.skipped,
        "rows": len(samples),
        "measured_on": {
            **asdict(conditions[0]),
            "flags": flags,
            "target_cpus": sorted({it.target_cpu for it in conditions}),
        },
        "settings": {name: value for name, value in asdict(settings).items() if name != "architecture"},
    }
    return Model(
        fit_loops(samples, settings, device),
        classes=tuple(f"{vf}x{interleave}" + f"x{unroll}" * bool(unroll) for vf, interleave, unroll in CHOICES),
        aux_names=AUX_NAMES,
        languages=("c",),
        ir="compiler",
        routes=("llvm",),
        front_end=LOOP_FRONT_END_VERSION,
        training=record,
    )


def known_cpus(model: Model) -> list[str]:
    measured_on = model.training["measured_on"]
    return list(map(str, measured_on.get("target_cpus", [measured_on["target_cpu"]])))


def least_gain(model: Model, target: Target) -> float:
    """The log speedup that must be expected before a pragma is offered unmeasured."""
    least = _SURE_GAIN if model.training.get("real_loops") else LEAST_GAIN
    return least if target.cpu in known_cpus(model) else max(least, _SURE_GAIN) * _UNFAMILIAR


def fit_loops(samples: Samples, settings: LoopSettings, device: torch.device) -> LoopNetwork:
    """A row's `measured` is the log of the default's time, and each setting's log speedup, or NaN if it has none."""
    graphs = list(samples.graphs().values())
    vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.width, settings.seed)
    # Labels are read by their pieces alone, so that `add i16` shares with `add i32` and `mul i16`.
    vocabulary, vectors = Vocabulary((), vocabulary.pieces), vectors[len(vocabulary.words) :]
    with seeded(settings.seed):
        network = LoopNetwork(settings.architecture, vocabulary)
    network.vectors.data = torch.from_numpy(vectors)
    padded = [
        np.pad(it, (0, 1 + len(CHOICES) - len(it)), constant_values=np.nan)
        for row in samples.rows
        if (it := row.measured) is not None
    ]
    network, measured = network.to(device), torch.from_numpy(np.array(padded)).float().to(device)
    weights = torch.from_numpy(np.where(samples.aux[:, -1], settings.real_weight, 1)).float().to(device)
    weights /= weights.mean()
    random, most_graphs = np.random.default_rng(settings.seed), settings.batch_graphs
    batches = Batches(samples, network, most_graphs=most_graphs, shuffle=random, kept_nodes=MOST_PLANNED_NODES)
    objective = Objective(
        batches.shuffled,
        lambda batch: (weights[batch.rows] * _loss(batch.logits(network), measured[batch.rows], settings)).mean(),
    )
    optimization = Optimization(
        settings.other_rate,
        settings.weight_decay,
        matrix_rate=settings.matrix_rate,
        matrix_decay=settings.weight_decay,
        warm_up_steps=_WARM_UP,
        decay_share=_DECAY_SHARE,
        steps=settings.epochs * len(batches),
    )
    Trainer(network, optimization, settings.seed, matrices=square_matrices(network)).train(objective, settings.epochs)
    return network.cpu().eval()


def _loss(predicted: Tensor, measured: Tensor, settings: LoopSettings) -> Tensor:
    """For each row, the error of the members' gains, less what choosing by them gains. Leaving a loop gains 0."""
    measured = measured[:, None].expand_as(predicted)  # (rows, members, 1 + settings)
    time_error = smooth_l1_loss(predicted[..., 0], measured[..., 0], beta=0.1, reduction="none").mean(1)
    predicted, measured = predicted[..., :1] - predicted[..., 1:], measured[..., 1:]
    is_known, is_erratic = measured.isfinite(), torch.tensor(ERRATIC, device=measured.device)
    measured = measured.nan_to_num()
    # How slow a setting is matters little once both agree that it is slow, and too much hope costs most.
    weights = torch.maximum(predicted.detach(), measured).clamp(max=0).exp() * is_known
    weights = weights * torch.where(predicted > measured, settings.caution, 1) * torch.where(is_erratic, 0.1, 1)
    errors = weights * huber_loss(predicted, measured, reduction="none")
    scores = pad(predicted.masked_fill(~is_known | is_erratic, -math.inf), (1, 0))
    expected = ((scores / settings.temperature).softmax(-1) * pad(measured, (1, 0))).sum(-1)
    return 0.3 * time_error + 4 * errors.mean((1, 2)) - expected.mean(1)
