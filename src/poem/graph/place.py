"""The part of a graph that bears on one source line."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from poem.graph.program import ProgramGraph
from poem.graph.shards import unpacked
from poem.support.errors import PoemError

Mask = NDArray[np.bool_]  # (nodes,)
# Stored models have learned these labels, so a change to anything here needs a new model format.
_MARKS = ("here: {}", "{}", "context: {}")
_OF_ORDER = ("ASTChild", "NextToken", "SequentialIR", "ControlFlow")  # they join neighbours, related or not
_STEPS = 2


def place_graph(graph: ProgramGraph, line: int) -> ProgramGraph:
    """The line, the rest of what starts on it, such as a loop's body, and its context. Labels tell the three apart.

    The context is the syntax that encloses the line, and the lines up to two steps away by data flow or guards.
    """
    graph = unpacked(graph)
    if graph.files:
        raise PoemError("a line names no single place in the graph of a whole program")
    here = graph.lines == line
    here[: min(1, graph.ast_size)] = False  # the root starts on a line, but stands for all of them
    if not here.any():
        raise PoemError(f"no code starts on line {line}")
    end = graph.spans[: graph.ast_size, 1][here[: graph.ast_size]].max(initial=-1)
    last = graph.lines[: graph.ast_size][graph.spans[: graph.ast_size, 0] < end].max(initial=line)
    inside = (graph.lines >= line) & (graph.lines <= last)
    inside[: min(1, graph.ast_size)] = False
    kept = _with_ancestors(graph, _with_related_lines(graph, inside))
    return _marked_part(graph, kept, np.select([here, inside], [0, 1], 2))


def _with_related_lines(graph: ProgramGraph, nodes: Mask) -> Mask:
    edges = np.concatenate([pairs for name, pairs in graph.edges.items() if name not in _OF_ORDER])
    has_line = graph.lines > 0
    for _ in range(_STEPS):  # a constant has no line, and its other users have nothing to do with this one
        nodes = nodes.copy()
        nodes[edges[(nodes & has_line)[edges].any(1)]] = True
        nodes |= np.isin(graph.lines, graph.lines[nodes & has_line])
    return nodes


def _with_ancestors(graph: ProgramGraph, nodes: Mask) -> Mask:
    parents, children = graph.edges["ASTChild"].T
    parent_of, found = np.arange(len(graph)), np.flatnonzero(nodes)
    parent_of[children] = parents
    while len(found := np.unique(parent_of[found][~nodes[parent_of[found]]])):
        nodes[found] = True
    return nodes


def _marked_part(graph: ProgramGraph, kept: Mask, marks: NDArray[np.integer]) -> ProgramGraph:
    ids: dict[str, int] = {}
    pairs = zip(graph.word_ids[kept].tolist(), marks[kept].tolist(), strict=True)
    word_ids = [ids.setdefault(_MARKS[mark].format(graph.words[word]), len(ids)) for word, mark in pairs]
    numbers, stays = np.cumsum(kept, dtype=np.int32) - 1, {name: kept[e].all(1) for name, e in graph.edges.items()}
    return replace(
        graph,
        words=tuple(ids),
        word_ids=np.array(word_ids, np.int32),
        ast_size=int(kept[: graph.ast_size].sum()),
        lines=graph.lines[kept],
        spans=graph.spans[kept],
        edges={name: numbers[edges[stays[name]]] for name, edges in graph.edges.items()},
        operand_positions=graph.operand_positions[stays["DataFlow"]],
    )
