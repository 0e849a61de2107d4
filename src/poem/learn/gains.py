"""Fitting the network to the measured gains of a few choices, on several machines at once."""

import copy
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import torch
from torch import Tensor, nn

from poem.data.samples import Floats, Samples
from poem.extract.job import FRONT_END_VERSION
from poem.learn.batches import make_batches
from poem.learn.model import Model
from poem.learn.settings import Settings
from poem.learn.training import classifier_of, starting_network
from poem.nn.network import Architecture
from poem.version import __version__


@dataclass(frozen=True)
class GainSettings:
    """With a dozen rows none can be spared to choose when to stop, so the number of steps is fixed."""

    architecture: Architecture = field(default_factory=Architecture)
    steps: int = 60
    learning_rate: float = 0.002
    temperature: float = 0.1
    seed: int = 0


def fit_gains(
    samples: Samples, gains: Floats, settings: GainSettings, device: torch.device, init: Model | None
) -> Model:
    """`gains` is (rows, machines, choices) log speedups. The model has an output for each machine and choice."""
    classes = [f"{machine}:{choice}" for machine in range(gains.shape[1]) for choice in range(gains.shape[2])]
    shape = classifier_of(init).shape if init else settings.architecture
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(settings.seed)
        network = starting_network(samples, classes, Settings(shape, seed=settings.seed), init).to(device)
        batches, targets = list(make_batches(samples, network)), torch.from_numpy(gains).float().to(device)
        network.calibrate(batch.plans for batch in batches)
        optimizer = torch.optim.AdamW(network.train().parameters(), settings.learning_rate, fused=True)
        for step in range(settings.steps):
            optimizer.zero_grad()
            for batch in batches:
                measured = targets[batch.rows]
                gain_losses(batch.logits(network).view_as(measured), measured, settings.temperature).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * min(1, 2 - 2 * step / settings.steps)
            optimizer.step()
    chosen = {name: value for name, value in asdict(settings).items() if name != "architecture"}
    return Model(
        network.cpu().eval(),
        classes=tuple(classes),
        aux_names=samples.aux_names,
        languages=tuple(sorted({row.graph.language for row in samples.rows})),
        ir="auto",
        routes=tuple(sorted({row.graph.ir_route for row in samples.rows})),
        front_end=FRONT_END_VERSION,
        training={"poem": __version__, "rows": len(samples), "transfer": bool(init), "settings": chosen},
    )


def gain_losses(predicted: Tensor, measured: Tensor, temperature: float = GainSettings.temperature) -> Tensor:
    """(rows,) The error of every known gain, less the gain that choosing by them would bring."""
    is_known, measured = measured.isfinite(), measured.nan_to_num()
    expected = ((predicted / temperature).masked_fill(~is_known, -torch.inf).softmax(-1) * measured).sum(-1)
    errors = nn.functional.smooth_l1_loss(predicted, measured, beta=0.25, reduction="none") * is_known
    return (errors.mean(-1) - expected).mean(-1)


def classifier_for(model: Model, machine: int, choices: Sequence[str], settings: GainSettings) -> Model:
    """One machine's outputs as an ordinary classifier, which any command takes."""
    network, own = copy.deepcopy(classifier_of(model)), slice(machine * len(choices), (machine + 1) * len(choices))
    last = network.head[-1]
    assert isinstance(last, nn.Linear)
    last.weight, last.bias = (nn.Parameter(one[own] / settings.temperature) for one in (last.weight, last.bias))
    return replace(model, network=network, classes=tuple(choices))
