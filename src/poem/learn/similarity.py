"""How alike graphs are: the cosine of their vectors."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from poem.graph.program import ProgramGraph
from poem.learn.features import Family, family_of, keys_of
from poem.learn.model import Model, embeddings
from poem.learn.samples import Floats, Samples

_SCORES_AT_ONCE = 10_000_000
_UNSEEN_GRAPHS = 100  # among two graphs, all that they share would otherwise count as commonplace
_LEARNED_SHARE, _FIRST_LEARNED_SHARE = 0.5, 0.28  # of a score, and of the one by which neighbours are found
_NEIGHBOURS = 20
_DENSE_SHARE, _MOST_DENSE_VALUES = 0.03, 50_000_000  # a feature of that many graphs is faster in a dense product


def feature_vectors(graphs: Sequence[ProgramGraph]) -> csr_array:
    """The sparse path's features, each weighted by how rare it is among these graphs. Families weigh the same."""
    key_sets = list(map(keys_of, graphs))
    sizes = np.array(list(map(len, key_sets)))
    keys, columns, counts = np.unique(np.concatenate(key_sets), return_inverse=True, return_counts=True)
    rows = np.arange(len(graphs)).repeat(sizes)
    values = np.log((len(graphs) + _UNSEEN_GRAPHS) / counts)[columns]
    for owners in (rows * len(Family) + family_of(keys)[columns], rows):
        values /= np.sqrt(np.bincount(owners, values**2))[owners]
    return csr_array((values.astype(np.float32), columns, np.append(0, sizes.cumsum())), (len(graphs), len(keys)))


def model_vectors(model: Model, samples: Samples, device: torch.device) -> csr_array:
    """The features, beside the sparse path's scores for the classes, averaged over the nearest graphs.

    A model without that path gives its embeddings.
    """
    if not model.sparse:
        return _unit_rows(embeddings(model, samples, device))
    scores = model.sparse.scores(samples)
    usual = (scores.sum(0) + _UNSEEN_GRAPHS * scores.mean()) / (len(scores) + _UNSEEN_GRAPHS)
    features = feature_vectors([row.graph for row in samples.rows])
    learned = _unit_rows(scores - usual)
    smoothed = _neighbours(_beside(features, learned, _FIRST_LEARNED_SHARE)) @ learned
    return _beside(features, _unit_rows(smoothed.toarray()), _LEARNED_SHARE)


def _beside(features: csr_array, learned: csr_array, share: float) -> csr_array:
    return hstack([(1 - share) ** 0.5 * features, share**0.5 * learned], format="csr")


def _neighbours(vectors: csr_array) -> csr_array:
    """The weights of each row's nearest rows, itself among them, as in query expansion (Radenović et al., 2018)."""
    size = vectors.shape[0]
    count = min(_NEIGHBOURS + 1, size)
    nearest, weights = np.empty((size, count), np.int32), np.empty((size, count), np.float32)
    for row, scores in enumerate(score_rows(vectors, vectors)):
        nearest[row] = np.argpartition(-scores, count - 1)[:count]
        weights[row] = scores[nearest[row]].clip(min=0) ** 2
    return csr_array((weights.ravel(), nearest.ravel(), np.arange(size + 1) * count), (size, size))


def _unit_rows(vectors: Floats) -> csr_array:
    return csr_array((vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)).astype(np.float32))


def score_rows(queries: csr_array, candidates: csr_array) -> Iterator[NDArray[np.float32]]:
    """For each query, its cosine with every candidate. All rows have length 1."""
    size, counts = candidates.shape[0], np.bincount(candidates.indices, minlength=candidates.shape[1])
    order = np.argsort(-counts, kind="stable")
    dense_count = min(np.count_nonzero(counts > _DENSE_SHARE * size), _MOST_DENSE_VALUES // size)
    common, rare = order[:dense_count], order[dense_count:]
    dense, sparse = candidates[:, common].toarray().T, candidates[:, rare].T.tocsr()
    step = max(1, _SCORES_AT_ONCE // max(size, dense_count))
    for start in range(0, queries.shape[0], step):
        part = queries[start : start + step]
        yield from part[:, common].toarray() @ dense + (part[:, rare] @ sparse).toarray()
