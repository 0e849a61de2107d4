"""The graphs of a program's files, as one graph and apart again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from poem.graph.program import VIEWS_OF, FileNodes, Ints, ProgramGraph, file_numbers, relations_of


def union(graphs: Sequence[ProgramGraph]) -> ProgramGraph:
    """All AST nodes come first, in the order of the graphs, and then all IR nodes. No edge is added."""
    files = tuple(FileNodes(graph.path or "", graph.ast_size, len(graph) - graph.ast_size) for graph in graphs)
    ast_sizes, ir_sizes = np.array([(file.ast, file.ir) for file in files]).T
    ast_ends = ast_sizes.cumsum()
    shifts = {"ast": ast_ends - ast_sizes, "ir": ast_ends[-1] + ir_sizes.cumsum() - ir_sizes - ast_sizes}

    def by_view(columns: Iterable[Ints]) -> Ints:
        ast, ir = zip(*(np.split(own, [file.ast]) for own, file in zip(columns, files, strict=True)), strict=True)
        return np.concatenate(ast + ir)

    def edges(relation: str) -> Ints:
        both_ends = np.stack([shifts[view] for view in VIEWS_OF[relation]], 1).astype(np.int32)
        return np.concatenate([graph.edges[relation] + shift for graph, shift in zip(graphs, both_ends, strict=True)])

    ids: dict[str, int] = defaultdict(count().__next__)
    word_ids = by_view(np.fromiter(map(ids.__getitem__, graph.words), np.int32)[graph.word_ids] for graph in graphs)
    noted = sorted((graph for graph in graphs if graph.ir_note), key=lambda graph: graph.ir_route != "source")
    return ProgramGraph(
        words=tuple(ids),
        word_ids=word_ids,
        ast_size=int(ast_ends[-1]),
        lines=by_view(graph.lines for graph in graphs),
        spans=by_view(graph.spans for graph in graphs),
        edges={relation: edges(relation) for relation in relations_of(graphs[0])},
        operand_positions=np.concatenate([graph.operand_positions for graph in graphs]),
        language="+".join(sorted({graph.language for graph in graphs})),
        ir_route="+".join(sorted({graph.ir_route for graph in graphs})),
        ir_note=f"{noted[0].path}: {noted[0].ir_note}" if noted else None,
        function=graphs[0].function,
        relations=graphs[0].relations,
        files=files,
    )


def parts_of(whole: ProgramGraph) -> Iterator[tuple[ProgramGraph, Ints]]:
    """Each file's graph, without the edges that leave it, and the numbers that its nodes have in the whole."""
    if not whole.files:
        yield whole, np.arange(len(whole), dtype=np.int32)
        return
    owners, numbers = file_numbers(whole), np.empty(len(whole), np.int32)
    edge_owners = {
        name: np.where(np.equal(*owners[pairs].T), owners[pairs[:, 0]], -1) for name, pairs in whole.edges.items()
    }
    for index, file in enumerate(whole.files):
        nodes = np.flatnonzero(owners == index).astype(np.int32)
        numbers[nodes] = np.arange(len(nodes))
        part = replace(
            whole,
            word_ids=whole.word_ids[nodes],
            ast_size=file.ast,
            lines=whole.lines[nodes],
            spans=whole.spans[nodes],
            edges={name: numbers[pairs[edge_owners[name] == index]] for name, pairs in whole.edges.items()},
            operand_positions=whole.operand_positions[edge_owners["DataFlow"] == index],
            path=file.path,
            files=(),
        )
        yield part, nodes
