"""Node labels to rows of a table of vectors. A label that is not in it is the mean of its pieces."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from poem.graph.program import ProgramGraph
from poem.nn.sparse import Sparse

_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\s_]")
_LONGEST_LABEL = 200  # of a long string, only the start is looked at
_MOST_WORDS, _MOST_PIECES = 8000, 2000
_MOST_TRAINING_NODES = 2_000_000
_SENTENCE = 1000


def pieces_of(word: str) -> list[str]:
    return [piece.lower() for piece in _PIECE.findall(word[:_LONGEST_LABEL])]


class Vocabulary:
    """Rows are the words, and then the pieces. Single characters are pieces too, and the last resort."""

    def __init__(self, words: Sequence[str], pieces: Sequence[str]) -> None:
        self.words = tuple(words)
        self.pieces = tuple(pieces)

    def __len__(self) -> int:
        return len(self.words) + len(self.pieces)

    def rows_of(self, word: str) -> list[int]:
        word_rows, piece_rows = self._rows
        if word in word_rows:
            return [word_rows[word]]
        parts = (part for piece in pieces_of(word) for part in ([piece] if piece in piece_rows else piece))
        return [piece_rows[part] for part in parts if part in piece_rows]

    def lookup(self, words: Sequence[str]) -> Sparse:
        """(words, rows): times the table of vectors, it gives each word's vector."""
        rows = [self.rows_of(word) for word in words]
        sizes = np.array([len(found) for found in rows], np.int64)
        columns = np.array([row for found in rows for row in found], np.int64)
        owners = np.repeat(np.arange(len(words)), sizes)
        return Sparse.of(owners, columns, (len(words), len(self)), 1 / sizes[owners])

    @cached_property
    def _rows(self) -> tuple[dict[str, int], dict[str, int]]:
        pieces = {piece: row for row, piece in enumerate(self.pieces, len(self.words))}
        return {word: row for row, word in enumerate(self.words)}, pieces


def learn_vocabulary(
    graphs: Sequence[ProgramGraph], size: int, seed: int, groups: Sequence[str] | None = None
) -> tuple[Vocabulary, NDArray[np.float32]]:
    """The vocabulary and its word2vec vectors. A piece's vector is the mean of the words that hold it.

    With the `groups` of the graphs, all those of one group count as one in choosing the words.
    """
    from poem.nn.word2vec import word2vec  # predicting should not wait for Numba

    chosen = draw_up_to(graphs, _MOST_TRAINING_NODES, seed)
    sentences = [sentence for index in chosen for sentence in _sentences(graphs[index])]
    seen, vectors = word2vec(sentences, size, epochs=3, seed=seed)
    vectors = _standardised(vectors - vectors.mean(0))

    # A word of one graph alone is left to its pieces, so that training also exercises those.
    found_in = ((groups[index] if groups else index, word) for index in chosen for word in graphs[index].words)
    graphs_with = Counter(word for _, word in dict.fromkeys(found_in))
    words = [word for word, count in graphs_with.most_common(_MOST_WORDS) if count > 1]
    parts = [dict.fromkeys(part for piece in pieces_of(word) for part in (piece, *piece)) for word in seen]
    words_with = Counter(part for found in parts for part in found)
    pieces = [part for part, count in words_with.most_common(_MOST_PIECES) if count > 1 or len(part) == 1]
    place = {piece: row for row, piece in enumerate(pieces)}
    pairs = np.array([(place[part], i) for i, found in enumerate(parts) for part in found if part in place])
    holds = csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(pieces), len(seen)))
    table = np.concatenate([vectors[[seen[word] for word in words]], _standardised(holds @ vectors)])
    return Vocabulary(words, pieces), table.astype(np.float32)


def draw_up_to(texts: Sequence[Sized], total: int, seed: int) -> NDArray[np.int64]:
    """The indexes of random texts, until their lengths add up to `total`."""
    order = np.random.default_rng(seed).permutation(len(texts))
    return order[: np.searchsorted(np.cumsum([len(texts[index]) for index in order]), total) + 1]


def _sentences(graph: ProgramGraph) -> Iterator[list[str]]:
    labels = graph.labels
    for view in (labels[: graph.ast_size], labels[graph.ast_size :]):
        for start in range(0, len(view), _SENTENCE):
            yield view[start : start + _SENTENCE]


def _standardised(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = vectors / np.sqrt(np.square(vectors).mean(1, keepdims=True) + 1e-12)
    return scaled
