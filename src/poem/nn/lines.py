"""From a figure for each node of a batch to a figure for each source line."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from poem.graph.program import ProgramGraph
from poem.nn.batch import Indexes


def lines_in_batch(graphs: Sequence[ProgramGraph]) -> Indexes:
    """(nodes,) every graph's AST view, and then every graph's IR view."""
    views = [graph.lines[: graph.ast_size] for graph in graphs] + [graph.lines[graph.ast_size :] for graph in graphs]
    return np.concatenate(views).astype(np.int64)


def sums_by_line(graphs: Sequence[ProgramGraph], values: NDArray[np.floating]) -> Iterator[dict[int, float]]:
    """For each graph, the highest first. Nodes without a line are left out."""
    sizes = [graph.ast_size for graph in graphs] + [len(graph) - graph.ast_size for graph in graphs]
    parts = np.split(values, np.cumsum(sizes)[:-1])
    for graph, ast, ir in zip(graphs, parts, parts[len(graphs) :], strict=False):
        lines, places = np.unique(graph.lines, return_inverse=True)
        sums = np.bincount(places, np.concatenate([ast, ir]))
        yield {int(lines[index]): float(sums[index]) for index in np.argsort(-sums, kind="stable") if lines[index]}


def shares_by_line(graph: ProgramGraph, effects: NDArray[np.floating]) -> dict[int, float]:
    """Of the lines whose nodes' effects add up to more than 0, the highest first."""
    (by_line,) = sums_by_line([graph], effects)
    in_favour = {line: effect for line, effect in by_line.items() if effect > 0}
    total = sum(in_favour.values())
    return {line: effect / total for line, effect in in_favour.items()}
