"""A graph read as the sequence of its tokens."""

import numpy as np

from poem.graph.program import ProgramGraph


def tokens(graph: ProgramGraph) -> list[str]:
    """The leaves of the AST, or for IR alone, every node."""
    is_inner = np.zeros(len(graph), bool)
    is_inner[graph.edges["ASTChild"][:, 0]] = True
    size = graph.ast_size or len(graph)
    return [graph.words[index] for index in graph.word_ids[:size][~is_inner[:size]].tolist()]
