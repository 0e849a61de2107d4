"""Fitting a model to samples: where it starts, when it stops, and what it records."""

import copy
import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch

from poem.data.samples import Samples
from poem.data.splits import hold_out, marked_for_validation
from poem.errors import PoemError
from poem.learn.checkpoint import RunState
from poem.learn.epochs import Labelled, Outputs, plan_training, plan_validation, score, start_run, train_epoch
from poem.learn.forest import MOST_CELLS, fit_forest
from poem.learn.model import Model, classifier_of
from poem.learn.ranks import ALONE, Ranks
from poem.learn.settings import Settings
from poem.nn.network import Network
from poem.nn.vocabulary import learn_vocabulary
from poem.progress import progress
from poem.version import __version__

_OWN_TO_A_TASK = ("head.", "aux_scaler.")


class Diverged(PoemError):
    pass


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
        validation = plan_validation(held, outputs, network, settings, ranks) if len(held) else training
        state = start_run(network, training, settings)
        if checkpoint:
            state.resume(checkpoint, run)
        ranks.check_same((state.history, state.final_epochs), "checkpoint; the output must be in a shared folder")
        save = partial(state.save, checkpoint, run) if checkpoint and ranks.is_first else lambda: None
        _train_until_no_gain(state, training, validation, settings, save, on_epoch)
        if len(held) and settings.final_epochs and not marked_for_validation(samples):
            del training, validation  # their plans are most of the memory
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
            figures = training.batches.ranks.of_first(score(state.averaged, validation))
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


def starting_network(train: Samples, classes: Sequence[str], settings: Settings, init: Model | None) -> Network:
    """From `init` it takes the vocabulary and the graph network, and the head too if the task is the same."""
    if init and init.classes == tuple(classes) and init.aux_names == train.aux_names:
        return copy.deepcopy(classifier_of(init))
    if init:
        vocabulary = init.network.vocabulary
        weights = {k: v for k, v in init.network.state_dict().items() if not k.startswith(_OWN_TO_A_TASK)}
    else:
        graphs = list(train.graphs().values())
        vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.vector_size, settings.seed)
        weights = {"vectors": torch.from_numpy(vectors)}
    network = Network(settings.architecture, vocabulary, len(train.aux_names), len(classes))
    network.load_state_dict(weights, strict=False)
    network.aux_scaler.fit(torch.from_numpy(train.aux))
    return network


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
