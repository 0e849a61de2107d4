"""What holds for the graph of any text, however broken."""

import numpy as np

from poem.graph.program import AST_RELATIONS


def assert_well_formed(graph, content):
    assert 0 < graph.ast_size < len(graph)
    assert sorted(graph.edges["ASTChild"][:, 1].tolist()) == list(range(1, graph.ast_size))
    for name, pairs in graph.edges.items():
        first, end = (0, graph.ast_size) if name in AST_RELATIONS else (graph.ast_size, len(graph))
        assert ((first <= pairs) & (pairs < end)).all(), name
    assert len(graph.operand_positions) == len(graph.edges["DataFlow"])
    starts, ends = graph.spans[(graph.spans != -1).any(axis=1)].T
    assert np.all((starts >= 0) & (starts <= ends) & (ends <= len(content)))
    assert 1 <= graph.lines.min() <= graph.lines.max() <= len(content.splitlines())
