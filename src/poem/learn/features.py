"""What a graph holds, as a set of 63-bit keys: its labels, their pieces, and the colours of colour refinement.

A node's colour after a round is a hash of its own colour and of its neighbours' (Weisfeiler and Leman, 1968).
Model files store these keys, so a change to any of them needs a new model format.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from poem.graph.program import ProgramGraph, relations_of
from poem.graph.shards import unpacked
from poem.nn.batch import Indexes
from poem.nn.sharing import splitmix64

Keys = NDArray[np.int64]
Columns = NDArray[np.int32]
Hashes = NDArray[np.uint64]
_PIECE = re.compile(r"""\\.|%[\d.]*l*[a-z]|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\s_"']""")
_LONGEST_LABEL = 200  # of a long string, only the start is cut into pieces
_HASH_BITS = 60


class Family(IntEnum):
    """The top bits of a key. Each family weighs the same, however many keys it has."""

    LABELS = 0  # a label occurs at least once, twice, four times...
    PIECES = 1
    STRING_PIECES = 2
    ONE_RELATION = 3  # colours after a round along one relation
    ONE_RELATION_TWICE = 4
    ALL_RELATIONS = 5


def family_of(keys: Keys) -> Keys:
    return keys >> _HASH_BITS


def keys_of(graph: ProgramGraph) -> Keys:
    """Distinct and sorted."""
    keys = np.sort(keys_by_node(graph)[1])
    return keys[np.diff(keys, prepend=-1) > 0]


def keys_by_node(graph: ProgramGraph) -> tuple[Indexes, Keys]:
    """Pairs of a node and a key that it has."""
    graph = unpacked(graph)
    labels = np.fromiter(map(_hash, graph.words), np.uint64, len(graph.words))[graph.word_ids]
    parts = [*_label_hashes(graph, labels), *_colours(graph, labels)]
    keys = [
        (hashes >> np.uint64(64 - _HASH_BITS)).view(np.int64) | int(kind) << _HASH_BITS for kind, _, hashes in parts
    ]
    return np.concatenate([nodes for _, nodes, _ in parts]), np.concatenate(keys)


def columns_of(keys: Keys, known: Keys) -> Columns:
    """The places of those keys that are known."""
    found = places_in(known, keys)
    return found[found >= 0].astype(np.int32)


def feature_matrix(rows: Sequence[Columns], known: Keys) -> csr_array:
    """(graphs, known keys). In a row, each family that occurs has the same length, and together they have length 1."""
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    values = np.empty(offsets[-1], np.float32)
    for columns, start in zip(rows, offsets, strict=False):
        families = family_of(known[columns])
        sizes = np.bincount(families)
        values[start : start + len(columns)] = (sizes[families] * np.count_nonzero(sizes)) ** -0.5
    return csr_array((values, np.concatenate(rows), offsets), shape=(len(rows), len(known)))


def places_in(known: Keys, keys: Keys) -> Indexes:
    """Each key's place among the sorted `known` ones, or -1."""
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[places] == keys, places, -1)


def _label_hashes(graph: ProgramGraph, labels: Hashes) -> Iterator[tuple[Family, Indexes, Hashes]]:
    counts = np.bincount(graph.word_ids, minlength=len(graph.words))
    nodes, powers = _spread(np.frexp(counts)[1][graph.word_ids])
    yield Family.LABELS, nodes, splitmix64(labels[nodes] + powers.astype(np.uint64))
    pieces = list(map(_piece_hashes, graph.words))
    sizes = np.array(list(map(len, pieces)))
    nodes, places = _spread(sizes[graph.word_ids])
    words = graph.word_ids[nodes]
    hashes = np.concatenate(pieces)[(np.cumsum(sizes) - sizes)[words] + places]
    yield Family.PIECES, nodes, hashes
    in_string = np.array([word.endswith(('"', "'")) for word in graph.words])[words]
    yield Family.STRING_PIECES, nodes[in_string], hashes[in_string]


def _colours(graph: ProgramGraph, labels: Hashes) -> Iterator[tuple[Family, Indexes, Hashes]]:
    """A slot is a node in one relation, so that all relations are refined at once and yet apart."""
    size, edges = len(graph), [graph.edges[name] for name in relations_of(graph)]
    relations = np.repeat(np.arange(len(edges)), list(map(len, edges)))
    channels = relations * 8
    channels[relations == relations_of(graph).index("DataFlow")] += graph.operand_positions.clip(0, 2) * 2
    salts = splitmix64(np.concatenate([channels, channels + 1]))
    slots, senders = np.unique((np.concatenate(edges).T + relations * size).ravel(), return_inverse=True)
    receivers, nodes = np.roll(senders, len(relations)), slots % size
    colours, joint = labels[nodes], labels.copy()
    for family in (Family.ONE_RELATION, Family.ONE_RELATION_TWICE):
        messages = splitmix64(colours[senders] + salts)
        if family == Family.ONE_RELATION:
            np.add.at(joint, nodes[receivers], messages)
        np.add.at(colours, receivers, messages)
        colours = splitmix64(colours)
        yield family, nodes, colours.copy()
    yield Family.ALL_RELATIONS, np.arange(size), splitmix64(joint)


def _spread(counts: NDArray[np.integer]) -> tuple[Indexes, Indexes]:
    """Each index as often as its count says, and 0, 1, ... beside each run."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


@lru_cache(maxsize=1 << 16)
def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), "little")


@lru_cache(maxsize=1 << 16)
def _piece_hashes(word: str) -> Hashes:
    return np.array([_hash(piece.lower()) for piece in _PIECE.findall(word[:_LONGEST_LABEL])], np.uint64)
