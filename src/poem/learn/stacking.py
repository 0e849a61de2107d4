"""Adding the sparse path and the trees to a trained network, and fitting the blend of them all."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from poem.learn.amounts import Scale, amount_loss
from poem.learn.blend import Evidence, calibrated, tree_scores, with_network
from poem.learn.forest import MOST_CELLS, fit_forest
from poem.learn.model import Model
from poem.learn.samples import Floats, Samples
from poem.learn.settings import Settings
from poem.learn.sparse_path import SparseLearner
from poem.learn.validation import marked_for_validation

_FOLDS = 5
_ENOUGH_ROWS = 300  # to fit a few weights on


def with_trees(model: Model, samples: Samples, settings: Settings) -> Model:
    if settings.trees and samples.aux_names and not model.scale and len(samples) * len(model.classes) <= MOST_CELLS:
        learned = samples.subset(_learned_rows(samples))
        if set(learned.labels) == set(model.classes):
            return replace(model, forest=fit_forest(learned, settings.trees, settings.seed))
    return model


def stacked(model: Model, samples: Samples, settings: Settings, held: Sequence[int], outputs: Floats | None) -> Model:
    """`outputs` are the network's on the `held` rows, from before it learned them. Without them it has no say."""
    learned, classes = _learned_rows(samples), samples.classes()
    if samples.is_regression:
        targets, shares = Scale.of(samples.amounts).standardised(samples.amounts), tuple[float, ...]()
    else:
        targets = np.searchsorted(classes, samples.labels).astype(np.float64)
        totals = np.bincount(targets.astype(int), samples.row_weights()) + 0.5  # a class may have no weight
        shares = tuple((totals / totals.sum()).tolist())

    def unseen_scores(rows: Sequence[int]) -> dict[str, Floats]:
        others = sorted(set(learned) - set(rows))
        parts = {"sparse": learner.scores(learner.fit(others), rows)}
        if model.forest:
            known, chances = samples.subset(others), np.zeros((len(rows), len(classes)))
            forest = fit_forest(known, settings.trees, settings.seed)
            chances[:, np.searchsorted(classes, sorted(set(known.labels)))] = forest.probabilities(samples.subset(rows))
            parts["trees"] = tree_scores(chances)
        return parts

    def evidence_of(folds: Sequence[Sequence[int]], scores: Sequence[dict[str, Floats]]) -> Evidence | None:
        if not (rows := [row for fold in folds for row in fold]):
            return None
        parts = {name: np.concatenate([part[name] for part in scores]) for name in scores[0]}
        return Evidence(parts, targets[rows], samples.subset(rows).row_weights())

    folds = [*[held] * bool(held), *_further_folds(samples, held, settings.seed)]
    with closing(SparseLearner(samples, settings.seed)) as learner:
        scores, sparse = list(map(unseen_scores, folds)), learner.fit(learned)
    unseen = evidence_of(folds, scores)
    blend, record = calibrated(unseen, shares, has_trees=bool(model.forest)), model.training.copy()
    if outputs is not None:
        validation = evidence_of([held], [scores[0] | {"network": outputs}] if held else [])
        blend = with_network(blend, unseen, validation)
        if validation:
            record["validation"] = {"rows": len(held), **_figures(blend(validation.parts), validation, bool(shares))}
    return replace(model, sparse=sparse, blend=blend, training=record)


def _learned_rows(samples: Samples) -> list[int]:
    return sorted(set(range(len(samples))) - marked_for_validation(samples))


def _further_folds(samples: Samples, held: Sequence[int], seed: int) -> Iterator[list[int]]:
    """A small table's validation rows are too few to calibrate on, so its other units are left out in turn too."""
    members, is_held = dict[str, list[int]](), set(held)
    for index, unit in enumerate(samples.units()):
        if index not in is_held:
            members.setdefault(unit, []).append(index)
    units = list(members.values())
    units = [units[index] for index in np.random.default_rng(seed).permutation(len(units))]
    units.sort(key=lambda rows: samples.rows[rows[0]].label)  # dealt in this order, each fold gets its share of a class
    count, scored = min(_FOLDS, len(units)), len(held)
    for number in range(count if count > 1 else 0):
        if scored < _ENOUGH_ROWS:
            yield (fold := [row for rows in units[number::count] for row in rows])
            scored += len(fold)


def _figures(scores: Floats, validation: Evidence, has_classes: bool) -> dict[str, float]:
    if not has_classes:
        return {"loss": amount_loss(scores[:, 0] - validation.targets, validation.weights)}
    truth = validation.targets.astype(int)
    losses = -log_softmax(scores, 1)[np.arange(len(truth)), truth]
    return {"loss": float(np.mean(validation.weights * losses)), "accuracy": float(np.mean(scores.argmax(1) == truth))}
