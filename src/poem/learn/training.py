"""Fitting a classifier to samples: where it starts, when it stops, and what it records."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from poem.learn.checkpoint import Checkpoint
from poem.learn.model import Model, network_of, outputs
from poem.learn.ranks import ALONE, Ranks
from poem.learn.samples import Samples
from poem.learn.settings import Settings
from poem.learn.stacking import stacked, with_trees
from poem.learn.supervised import calibrate, plan_training, plan_validation
from poem.learn.trainer import EarlyStopping, Optimization, Trainer, seeded
from poem.learn.validation import hold_out, marked_for_validation
from poem.nn.classifier import Classifier
from poem.nn.header import TrainingRecord
from poem.nn.vocabulary import learn_vocabulary

_OWN_TO_A_TASK = ("head.", "aux_scaler.")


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
    classes = samples.classes()
    if init:
        settings = replace(settings, architecture=network_of(init, Classifier).shape)
    train_rows, held_rows = hold_out(samples, settings.validation_share, settings.seed)
    train, held = samples.subset(train_rows), samples.subset(held_rows)
    ranks.check_same((samples.digest(), settings), "data or options")
    with seeded(settings.seed):
        network = starting_network(train, classes, settings, init)
    network.load_state_dict(ranks.of_first(network.state_dict()))
    saved = Checkpoint(checkpoint, network, samples.digest(), settings) if checkpoint else None
    network.to(device).vectors.requires_grad_(settings.tune_vectors)
    training = plan_training(train, samples, network, settings, ranks)
    validation = plan_validation(held, samples, network, settings, ranks) if len(held) else training
    calibrate(network, training.planned)
    trainer = Trainer(network, optimization_of(settings), settings.seed, checkpoint=saved, ranks=ranks)
    stopping = EarlyStopping(validation.score, settings.patience, settings.good_enough, on_epoch)
    trainer.train(training.objective(), settings.epochs, stopping)
    del training, validation, stopping  # their plans are most of the memory
    if len(held) and settings.final_epochs and not marked_for_validation(samples):
        # Once they have chosen the epoch, the validation rows are too valuable to leave unlearned.
        epochs = len(trainer.history) + min(settings.final_epochs, math.ceil(trainer.best_epoch / 2))
        every_row = plan_training(samples, samples, network, settings, ranks).objective()
        trainer.train(every_row, epochs, title="training on every row")
        del every_row
    model = Model.of(network.cpu().eval(), samples, _record(samples, settings, trainer, len(held)))
    model = with_trees(model, samples, settings)
    if not settings.sparse:
        return model
    unspoilt = copy.deepcopy(network)
    unspoilt.load_state_dict(trainer.best_weights)  # from before it learned the validation rows
    on_held = outputs(replace(model, network=unspoilt), held, device) if len(held) else np.empty((0, len(classes)))
    return stacked(model, samples, settings, held_rows, on_held)


def optimization_of(settings: Settings) -> Optimization:
    return Optimization(settings.learning_rate, settings.weight_decay, averaging=settings.averaging)


def starting_network(train: Samples, classes: Sequence[str], settings: Settings, init: Model | None) -> Classifier:
    """From `init` it takes the vocabulary and the graph network, and the head too if the task is the same."""
    if init and init.classes == tuple(classes) and init.aux_names == train.aux_names:
        return copy.deepcopy(network_of(init, Classifier))
    if init:
        vocabulary = init.network.vocabulary
        weights = {k: v for k, v in init.network.state_dict().items() if not k.startswith(_OWN_TO_A_TASK)}
    else:
        graphs = list(train.graphs().values())
        vocabulary, vectors = learn_vocabulary(graphs, settings.architecture.vector_size, settings.seed)
        weights = {"vectors": torch.from_numpy(vectors)}
    relations = train.rows[0].graph.relations
    network = Classifier(settings.architecture, vocabulary, len(train.aux_names), len(classes), relations)
    network.load_state_dict(weights, strict=False)
    network.aux_scaler.fit(torch.from_numpy(train.aux))
    return network


def _record(samples: Samples, settings: Settings, trainer: Trainer[Classifier], held_out: int) -> TrainingRecord:
    history, best = trainer.history, trainer.best_epoch
    return {
        "skipped_rows": samples.skipped,
        "routes_by_class": samples.routes_by_class(),
        "epochs": len(history),
        "best_epoch": best,
        "final_epochs": trainer.epoch - len(history),
        "validation": {"rows": held_out, **history[best - 1]} if held_out else None,
        "settings": {name: value for name, value in asdict(settings).items() if name != "architecture"},
    }
