"""Several graphs as one, with each view's edges sorted into the network's channels.

A channel is a relation in one direction. DataFlow has one each for operands 0, 1 and later.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from poem.graph.program import AST_RELATIONS, IR_RELATIONS, VIEWS_OF, ProgramGraph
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
    words = {
        word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(graph.words for graph in graphs)))
    }
    word_ids = [np.fromiter(map(words.__getitem__, graph.words), np.int64)[graph.word_ids] for graph in graphs]
    return [_view(graphs, list(words), word_ids, vocabulary, self_loops, relations) for relations in views]


def nodes_of_view(graph: ProgramGraph, relations: Sequence[str]) -> Indexes:
    has_ast, has_ir = _reaches(relations)
    return np.arange(0 if has_ast else graph.ast_size, len(graph) if has_ir else graph.ast_size)


def _reaches(relations: Sequence[str]) -> list[bool]:
    return [any(view in VIEWS_OF[name] for name in relations) for view in ("ast", "ir")]


def _view(
    graphs: Sequence[ProgramGraph],
    words: Sequence[str],
    word_ids: Sequence[Indexes],
    vocabulary: Vocabulary,
    self_loops: bool,
    relations: Sequence[str],
) -> ViewBatch:
    has_ast, has_ir = _reaches(relations)
    firsts = [0 if has_ast else graph.ast_size for graph in graphs]
    lasts = [len(graph) if has_ir else graph.ast_size for graph in graphs]
    ids = np.concatenate([own[first:last] for own, first, last in zip(word_ids, firsts, lasts, strict=True)])
    sizes, is_used = np.subtract(lasts, firsts), np.bincount(ids, minlength=len(words)) > 0
    channels = []
    for sources, targets in _typed_edges(graphs, relations, np.cumsum(sizes) - lasts):
        channels += [(sources, targets), (targets, sources)]
    if self_loops:
        channels.append((np.arange(len(ids)), np.arange(len(ids))))
    lookup, graph_ids = vocabulary.lookup(list(compress(words, is_used))), np.repeat(np.arange(len(graphs)), sizes)
    return ViewBatch(lookup, (np.cumsum(is_used) - 1)[ids], graph_ids, len(graphs), channels)


def _typed_edges(graphs: Sequence[ProgramGraph], relations: Sequence[str], shifts: Indexes) -> Iterator[Indexes]:
    """(2, edges) for each kind, with each graph's node numbers shifted."""
    for name in relations:
        parts = [graph.edges[name] for graph in graphs]
        ends = np.add(np.concatenate(parts).T, shifts.repeat(list(map(len, parts))), order="C")
        if name == "DataFlow":
            positions = np.concatenate([graph.operand_positions for graph in graphs]).clip(max=_OPERAND_CHANNELS - 1)
            yield from (ends.compress(positions == position, 1) for position in range(_OPERAND_CHANNELS))
        else:
            yield ends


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
