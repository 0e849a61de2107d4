"""Several graphs as one, with each view's edges sorted into the network's channels.

A channel is a relation in one direction. DataFlow has one each for operands 0, 1 and later.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from poem.graph.program import AST_RELATIONS, IR_RELATIONS, ProgramGraph
from poem.graph.shards import unpacked
from poem.nn.sparse import Sparse
from poem.nn.vocabulary import Vocabulary

Indexes = NDArray[np.int64]
Views = Sequence[Sequence[str]]  # the relations of each
TWO_VIEWS = (AST_RELATIONS, IR_RELATIONS)
_OPERAND_CHANNELS = 3


def channel_counts(self_loops: bool, views: Views = TWO_VIEWS) -> list[int]:
    return [2 * (len(names) + ("DataFlow" in names) * (_OPERAND_CHANNELS - 1)) + self_loops for names in views]


@dataclass(frozen=True)
class ViewBatch:
    lookup: Sparse  # (words, vocabulary)
    word_ids: Indexes  # (nodes,)
    graph_ids: Indexes  # (nodes,)
    graph_count: int
    channels: Sequence[tuple[Indexes, Indexes]]  # each channel's senders and receivers

    def shares(self) -> list[NDArray[np.float32]]:
        """For each channel's edges, the weights that make a receiver's sum a mean."""
        return [(1 / np.bincount(receivers)[receivers]).astype(np.float32) for _, receivers in self.channels]


def make_batch(
    graphs: Sequence[ProgramGraph], vocabulary: Vocabulary, self_loops: bool, views: Views = TWO_VIEWS
) -> list[ViewBatch]:
    graphs = list(map(unpacked, graphs))
    return [_view(graphs, vocabulary, self_loops, relations) for relations in views]


def _view(
    graphs: Sequence[ProgramGraph], vocabulary: Vocabulary, self_loops: bool, relations: Sequence[str]
) -> ViewBatch:
    has_ast, has_ir = (any(name in view for name in relations) for view in TWO_VIEWS)
    words: dict[str, int] = {}
    word_ids, edges, size = [], [], 0
    for graph in graphs:
        first, last = 0 if has_ast else graph.ast_size, len(graph) if has_ir else graph.ast_size
        used, local_ids = np.unique(graph.word_ids[first:last], return_inverse=True)
        shared_ids = [words.setdefault(graph.words[index], len(words)) for index in used.tolist()]
        word_ids.append(np.array(shared_ids, np.int64)[local_ids])
        edges.append([pairs.astype(np.int64) + (size - first) for pairs in _typed_edges(graph, relations)])
        size += last - first
    channels = []
    for parts in zip(*edges, strict=True):
        sources, targets = np.ascontiguousarray(np.concatenate(parts).T)
        channels += [(sources, targets), (targets, sources)]
    if self_loops:
        channels.append((np.arange(size), np.arange(size)))
    graph_ids = np.repeat(np.arange(len(graphs)), [len(ids) for ids in word_ids])
    return ViewBatch(vocabulary.lookup(list(words)), np.concatenate(word_ids), graph_ids, len(graphs), channels)


def _typed_edges(graph: ProgramGraph, relations: Sequence[str]) -> Iterator[NDArray[np.int32]]:
    for name in relations:
        if name == "DataFlow":
            positions = np.minimum(graph.operand_positions, _OPERAND_CHANNELS - 1)
            yield from (graph.edges[name][positions == position] for position in range(_OPERAND_CHANNELS))
        else:
            yield graph.edges[name]


def pack(sizes: Sequence[int], most_nodes: int, most_graphs: int) -> list[list[int]]:
    """Cut a series of graphs, given by their node counts, into batches. A graph over the limit is alone."""
    batches: list[list[int]] = []
    nodes = 0
    for index, size in enumerate(sizes):
        if not batches or nodes + size > most_nodes or len(batches[-1]) == most_graphs:
            batches.append([])
            nodes = 0
        batches[-1].append(index)
        nodes += size
    return batches
