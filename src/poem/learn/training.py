"""Fitting a model to samples."""

import copy
import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, smooth_l1_loss

from poem.data.amounts import Scale
from poem.data.samples import Samples
from poem.data.splits import hold_out, marked_for_validation
from poem.errors import PoemError
from poem.learn.batches import Batch, Batches
from poem.learn.checkpoint import RunState
from poem.learn.forest import MOST_CELLS, fit_forest
from poem.learn.model import Model, refuse_loop_model
from poem.learn.ranks import ALONE, Ranks
from poem.learn.settings import Settings
from poem.nn.network import Network
from poem.nn.vocabulary import learn_vocabulary
from poem.progress import progress
from poem.version import __version__

_FEWEST_BATCHES = 8  # a small table would otherwise get one step an epoch
_MOST_CALIBRATING_BATCHES = 256
MOST_PLANNED_NODES = 6_000_000  # beyond them, each epoch plans its batches anew
_OWN_TO_A_TASK = ("head.", "aux_scaler.")


class Diverged(PoemError):
    pass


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


def fit(
    samples: Samples,
    settings: Settings,
    device: torch.device,
    *,
    init: Model | None = None,
    checkpoint: Path | None = None,
    ranks: Ranks = ALONE,
    on_epoch: Callable[[int, float], None] = lambda epoch, validation_loss: None,
) -> Model:
    outputs = Outputs.of(samples)
    if init:
        settings = replace(settings, architecture=classifier_of(init).shape)
    train, held = (samples.subset(rows) for rows in hold_out(samples, settings.validation_share, settings.seed))
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(settings.seed)
        ranks.check_same((samples.digest(), settings), "data or options")
        network = starting_network(train, outputs.classes, settings, init)
        network.load_state_dict(ranks.of_first(network.state_dict()))
        run = _identify(samples, settings, network.to(device))
        training = plan_training(train, outputs, network, settings, ranks)
        held_batches = Batches(held, network, kept_nodes=MOST_PLANNED_NODES // 8, ranks=ranks)
        validation = _labelled(held, outputs, held_batches, settings, device) if len(held) else training
        state = start_run(network, training, settings)
        if checkpoint:
            state.resume(checkpoint, run)
        ranks.check_same((state.history, state.final_epochs), "checkpoint; the output must be in a shared folder")
        save = partial(state.save, checkpoint, run) if checkpoint and ranks.is_first else lambda: None
        _train_until_no_gain(state, training, validation, settings, save, on_epoch)
        if len(held) and settings.final_epochs and not marked_for_validation(samples):
            del training, validation, held_batches  # their plans are most of the memory
            _train_on_every_row(state, plan_training(samples, outputs, network, settings, ranks), settings, save)
    network.load_state_dict(state.best)
    return _model(network.cpu().eval(), samples, settings, state, len(held))


def _train_until_no_gain(
    state: RunState,
    training: Labelled,
    validation: Labelled,
    settings: Settings,
    save: Callable[[], None],
    on_epoch: Callable[[int, float], None],
) -> None:
    with progress("training", settings.epochs - len(state.history)) as advance:
        while not state.final_epochs and not _finished(state.history, settings):
            train_epoch(state, training, settings)
            figures = training.batches.ranks.of_first(_score(state.averaged, validation))
            if not math.isfinite(figures["loss"]):
                raise Diverged("training diverged: the loss is no longer a number")
            state.history.append(figures)
            if _best_epoch(state.history) == len(state.history):
                state.best = copy.deepcopy(state.averaged.state_dict())
            save()
            on_epoch(len(state.history), figures["loss"])
            advance("validation " + ", ".join(f"{name} {value:.3f}" for name, value in figures.items()))


def _train_on_every_row(state: RunState, rows: Labelled, settings: Settings, save: Callable[[], None]) -> None:
    """Once they have chosen the epoch, the validation rows are too valuable to leave unlearned."""
    if not state.final_epochs:
        for network in (state.network, state.averaged):
            network.load_state_dict(state.best)
    total = min(settings.final_epochs, math.ceil(_best_epoch(state.history) / 2))
    with progress("training on every row", total - state.final_epochs) as advance:
        while state.final_epochs < total:
            train_epoch(state, rows, settings)
            state.final_epochs += 1
            state.best = copy.deepcopy(state.averaged.state_dict())
            save()
            advance("")


def classifier_of(model: Model) -> Network:
    refuse_loop_model(model)
    if not isinstance(model.network, Network):
        raise PoemError("a scanner has another network than `train` makes, so it cannot be the starting model")
    return model.network


def starting_network(train: Samples, classes: Sequence[str], settings: Settings, init: Model | None) -> Network:
    """From `init` it takes the vocabulary and the graph network, and the head too if the task is the same."""
    if init and init.classes == tuple(classes) and init.aux_names == train.aux_names:
        return copy.deepcopy(classifier_of(init))
    if init:
        vocabulary = init.network.vocabulary
        weights = {k: v for k, v in init.network.state_dict().items() if not k.startswith(_OWN_TO_A_TASK)}
    else:
        graphs = list({row.key: row.graph for row in train.rows}.values())
        vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.vector_size, settings.seed)
        weights = {"vectors": torch.from_numpy(vectors)}
    network = Network(settings.architecture, vocabulary, len(train.aux_names), len(classes))
    network.load_state_dict(weights, strict=False)
    network.aux_scaler.fit(torch.from_numpy(train.aux))
    return network


def plan_training(
    train: Samples, outputs: Outputs, network: Network, settings: Settings, ranks: Ranks = ALONE
) -> Labelled:
    """Batches keep their members, so that their plans last. Each epoch takes them in another order."""
    graph_count = len({row.key for row in train.rows})
    most_graphs = min(settings.graphs_in_a_batch(graph_count), math.ceil(graph_count / _FEWEST_BATCHES))
    random = np.random.default_rng(settings.seed)
    batches = Batches(
        train, network, settings.batch_nodes, most_graphs, shuffle=random, kept_nodes=MOST_PLANNED_NODES, ranks=ranks
    )
    return _labelled(train, outputs, batches, settings, network.vectors.device)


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


def train_epoch(state: RunState, training: Labelled, settings: Settings) -> None:
    # Each epoch has its own seed, so that a resumed run repeats an unbroken one.
    random = np.random.default_rng([settings.seed, len(state.history) + state.final_epochs])
    torch.manual_seed(int(random.integers(2**63)))
    network = state.network.train()
    parameters, means = list(network.parameters()), list(state.averaged.parameters())
    for batch in training.batches.in_order(random.permutation(len(training.batches)).tolist()):
        state.optimizer.zero_grad()
        (training.loss(batch.logits(network), batch) * len(training.batches)).backward()
        training.batches.ranks.add_up_gradients(network)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        state.optimizer.step()
        with torch.no_grad():
            for mean, latest in zip(means, parameters, strict=True):
                mean.lerp_(latest, 1 - settings.averaging)
    state.averaged.embedding_scaler.load_state_dict(network.embedding_scaler.state_dict())


@torch.no_grad()
def _score(network: Network, data: Labelled) -> dict[str, float]:
    loss = right = 0.0
    for batch in data.batches:
        logits = batch.logits(network)
        loss += data.loss(logits, batch).item()
        right += (logits.argmax(1) == data.targets[batch.rows]).sum().item()
    return {"loss": loss} if data.targets.is_floating_point() else {"loss": loss, "accuracy": right / len(data.targets)}


def _best_epoch(history: Sequence[dict[str, float]]) -> int:
    return 1 + min(range(len(history)), key=lambda index: history[index]["loss"])


def _finished(history: Sequence[dict[str, float]], settings: Settings) -> bool:
    return bool(history) and (
        len(history) >= settings.epochs
        or len(history) - _best_epoch(history) >= settings.patience
        or (settings.good_enough is not None and history[-1].get("accuracy", 0) >= settings.good_enough)
    )


def _identify(samples: Samples, settings: Settings, start: Network) -> str:
    digest = hashlib.sha256(repr((samples.digest(), settings, __version__)).encode())
    for tensor in start.state_dict().values():
        digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()


def _model(network: Network, samples: Samples, settings: Settings, state: RunState, held_out: int) -> Model:
    history, best = state.history, _best_epoch(state.history)
    record = {
        "skipped_rows": samples.skipped,
        "routes_by_class": samples.routes_by_class(),
        "epochs": len(history),
        "best_epoch": best,
        "final_epochs": state.final_epochs,
        "validation": {"rows": held_out, **history[best - 1]} if held_out else None,
        "settings": {name: value for name, value in asdict(settings).items() if name != "architecture"},
    }
    model = Model.of(network, samples, record)
    if settings.trees and samples.aux_names and not model.scale and len(samples) * len(model.classes) <= MOST_CELLS:
        learned = samples.subset(sorted(set(range(len(samples))) - marked_for_validation(samples)))
        if set(learned.labels) == set(model.classes):
            return replace(model, forest=fit_forest(learned, settings.trees, settings.seed))
    return model
