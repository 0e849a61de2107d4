"""Linear maps from a fixed embedding to the gains of each choice, for when a dozen programs are all there is."""

from itertools import product

import numpy as np

from poem.learn.samples import Floats

_PENALTIES = (0.1, 0.3, 1, 3, 10, 100)
_CLIPS = (0.25, 0.5, np.inf)  # one program that gains fourfold would otherwise decide for all
_POOLINGS = (0, 0.5, 1)  # how far each machine's gains are drawn to the mean of all
# A usual choice, and what is taken off a gain for each step away from it.
_PRIORS = ((0, 0), *product((0, 1, 2), (0.05, 0.2)))
_ENSEMBLE_SIZE = 38  # a tenth
_FREE_INTERCEPT = 100


def fit_probe(embeddings: Floats, gains: Floats) -> tuple[Floats, Floats]:
    """From (rows, features) and (rows, machines, choices) log speedups, weights and biases for the flattened gains.

    Ridge regressions of many settings are ranked by what their choices gain on rows left out, and the best averaged.
    """
    centre, spread = embeddings.mean(0), np.sqrt(embeddings.var(0).sum()) or 1
    features, count = (embeddings - centre) / spread, len(gains)
    fits = []
    for penalty, clip, pooling, (usual, caution) in product(_PENALTIES, _CLIPS, _POOLINGS, _PRIORS):
        clipped = gains.clip(-clip, clip)
        pooled = clipped + pooling * (clipped.mean(1, keepdims=True) - clipped)
        targets = (pooled - caution * np.abs(np.arange(gains.shape[2]) - usual)).reshape(count, -1)
        inverse = np.linalg.inv(features @ features.T + _FREE_INTERCEPT * penalty + penalty * np.eye(count))
        duals = inverse @ targets
        left_out = (targets - duals / inverse.diagonal()[:, None]).reshape(gains.shape)
        gained = np.take_along_axis(gains, left_out.argmax(2)[..., None], 2).mean()
        fits.append((gained, features.T @ duals / spread, _FREE_INTERCEPT * penalty * duals.sum(0)))
    _, weights, biases = zip(*sorted(fits, key=lambda fit: -fit[0])[:_ENSEMBLE_SIZE], strict=True)
    return np.mean(weights, 0), np.mean(biases, 0) - centre @ np.mean(weights, 0)
