"""How alike graphs are: the cosine of their vectors."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array

from poem.graph.program import ProgramGraph
from poem.learn.features import Family, family_of, keys_of
from poem.learn.model import Model, embeddings
from poem.learn.samples import Samples

_SCORES_AT_ONCE = 10_000_000
_UNSEEN_GRAPHS = 100  # among two graphs, all that they share would otherwise count as commonplace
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


def embedding_vectors(model: Model, samples: Samples, device: torch.device) -> csr_array:
    vectors = embeddings(model, samples, device).astype(np.float32)
    return csr_array(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12))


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
