"""Edges between places in the text, to edges between AST nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poem.graph.program import FLOW_RELATIONS, ProgramGraph
from poem.graph.union import union

if TYPE_CHECKING:
    from poem.analysis.edges import Edges

Longs = NDArray[np.int64]
# (edges, 5): the place in FLOW_RELATIONS, and the start and end of the source and of the target. A position is a
# byte's offset plus that of its file, as if the files lay far apart in one text.
SpanEdges: TypeAlias = Longs
_FILE_STEP = 1 << 32
_RELATION_NUMBERS = {name: number for number, name in enumerate(FLOW_RELATIONS)}
_BRANCHES = [_RELATION_NUMBERS["TrueBranch"], _RELATION_NUMBERS["FalseBranch"]]
_STATEMENT_ENDINGS = ("_statement", "declaration")
_BLOCKS = ("statements", "source_file")  # Swift's statements have no kinds of their own


def span_edges(edges: "Edges", file_numbers: Mapping[str, int]) -> SpanEdges:
    """Those whose ends are both in these files."""
    from poem.analysis.edges import RELATIONS  # the paper's graphs do not wait for it

    relations = np.array([_RELATION_NUMBERS[name] for name in RELATIONS])
    parts = [np.empty((0, 5), np.int64)]
    for path, number in file_numbers.items():
        relation, file, _, start, end, _, _, target_start, target_end = edges.rows(path).T
        numbers = np.empty(len(edges.paths), np.int64)
        files = np.flatnonzero(np.bincount(file)).tolist()
        numbers[files] = [file_numbers.get(edges.paths[one], -1) for one in files]
        source = numbers[file] * _FILE_STEP
        target = number * _FILE_STEP
        columns = relations[relation], source + start, source + end, target + target_start, target + target_end
        parts.append(np.stack(columns, 1)[source >= 0])
    return np.concatenate(parts)


def each_with_flow(graphs: Sequence[ProgramGraph], edges: SpanEdges) -> list[ProgramGraph]:
    """The graphs of one file. Each gets the edges between its own nodes."""
    if not graphs or not len(edges):
        return list(graphs)
    syntax = _Syntax(graphs, [0] * len(graphs))
    found = syntax.node_edges(edges)
    owners = syntax.firsts.searchsorted(found[:, 1:], "right") - 1
    is_inside = owners[:, 0] == owners[:, 1]
    found, owner = found[is_inside], owners[is_inside, 0]
    pairs = (found[:, 1:] - syntax.firsts[owner, None]).astype(np.int32)
    groups = found[:, 0] * len(graphs) + owner  # sorted, as the edges are
    bounds = groups.searchsorted(np.arange(len(FLOW_RELATIONS) * len(graphs) + 1)).tolist()
    parts = [pairs[first:last] for first, last in pairwise(bounds)]
    return [
        replace(graph, edges={**graph.edges, **dict(zip(FLOW_RELATIONS, parts[number :: len(graphs)], strict=True))})
        for number, graph in enumerate(graphs)
    ]


def union_with_flow(graphs: Sequence[ProgramGraph], file_numbers: Sequence[int], edges: SpanEdges) -> ProgramGraph:
    found, whole = _Syntax(graphs, file_numbers).node_edges(edges), union(graphs)
    flow = {name: found[found[:, 0] == number, 1:].astype(np.int32) for name, number in _RELATION_NUMBERS.items()}
    return replace(whole, edges={**whole.edges, **flow})


class _Syntax:
    """The AST nodes of several graphs, numbered one graph after another. -1 is no node."""

    def __init__(self, graphs: Sequence[ProgramGraph], file_numbers: Sequence[int]) -> None:
        sizes = np.array([graph.ast_size for graph in graphs])
        self.firsts: Longs = sizes.cumsum() - sizes
        spans = np.concatenate([graph.spans[: graph.ast_size] for graph in graphs])
        self._starts, self._ends = spans.T + np.repeat(np.array(file_numbers, np.int64) * _FILE_STEP, sizes)
        tree = [graph.edges["ASTChild"] for graph in graphs]
        parents, children = np.concatenate(tree).T + self.firsts.repeat(list(map(len, tree)))
        self._parents = np.full(len(spans), -1)
        self._parents[children] = parents
        self._is_token = np.ones(len(spans), bool)
        self._is_token[parents] = False
        words = [word for graph in graphs for word in graph.words]
        counts = np.array([len(graph.words) for graph in graphs])
        word_ids = np.concatenate([graph.word_ids[: graph.ast_size] for graph in graphs])
        word_ids = word_ids + np.repeat(counts.cumsum() - counts, sizes)
        self._is_statement = np.array([word.endswith(_STATEMENT_ENDINGS) for word in words])[word_ids] & ~self._is_token
        self._is_statement[children] |= np.array([word in _BLOCKS for word in words])[word_ids[parents]]
        self._in_text_order = np.lexsort((-self._ends, self._starts))

    def node_edges(self, edges: SpanEdges) -> Longs:
        """(edges, 3): the relation, source and target, sorted and without repeats."""
        found = np.stack([edges[:, 0], self._nodes_at(*edges.T[1:3]), self._nodes_at(*edges.T[3:])], 1)
        found = found[(found >= 0).all(1)]
        is_branch = np.isin(found[:, 0], _BRANCHES)
        found[is_branch, 2] = self._statements_of(found[is_branch, 2], found[is_branch, 1])
        found = found[~is_branch | (found[:, 1] != found[:, 2])]  # both sides may lie in one macro
        shape = len(FLOW_RELATIONS), len(self._parents), len(self._parents)
        return np.stack(np.unravel_index(np.unique(np.ravel_multi_index(tuple(found.T), shape)), shape), 1)

    def _nodes_at(self, starts: Longs, ends: Longs) -> Longs:
        """The innermost node that holds each span."""
        places = self._starts[self._in_text_order].searchsorted(starts, "right") - 1
        nodes = np.where(places < 0, -1, self._in_text_order[places])
        rising = np.arange(len(nodes))
        while len(rising := rising[(nodes[rising] >= 0) & (self._ends[nodes[rising]] < ends[rising])]):
            nodes[rising] = self._parents[nodes[rising]]
        # A span in the midst of a node, and in none of its children, is text that the tree leaves out.
        is_there = self._is_token[nodes] | (self._starts[nodes] == starts) | (self._ends[nodes] == ends)
        return np.where(is_there, nodes, -1)

    def _statements_of(self, nodes: Longs, conditions: Longs) -> Longs:
        """The statement around each node, or in `a && b` and `a ? b : c` the operand, which excludes the condition."""
        rising = np.arange(len(nodes))
        while len(rising):
            parents, own = self._parents[nodes[rising]], conditions[rising]
            holds_condition = (self._starts[parents] <= self._starts[own]) & (self._ends[own] <= self._ends[parents])
            rising = rising[(parents >= 0) & ~holds_condition & ~self._is_statement[nodes[rising]]]
            nodes[rising] = self._parents[nodes[rising]]
        return nodes
