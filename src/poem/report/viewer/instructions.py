"""Which syntax and which instructions the page marks together."""

from collections import Counter
from copy import copy

import numpy as np

from poem.frontend.origins import origins
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.graph.program import Ints
from poem.report.viewer.sources import SourceFile


def syntax_of_instructions(file: SourceFile) -> Ints:
    """(pairs, 2) an instruction and its AST node. These are the `Origin` edges, also for a graph that has none."""
    graph = file.graph
    if "Origin" in graph.edges:
        pairs = graph.edges["Origin"].tolist()
    else:
        pairs = (
            list(origins(graph, _with_unnamed_functions(file.walk), graph.labels[graph.ast_size :]))
            if file.walk
            else []
        )
    labels, starts, users = graph.labels, graph.spans[:, 0].tolist(), set(graph.edges["DataFlow"][:, 1].tolist())
    sharing = Counter(starts[instruction] for instruction, _ in pairs)

    def only_ends_its_block(node: int) -> bool:
        """Such a branch is put at the statement before it, which it is no part of."""
        return labels[node] == "br" and node not in users and sharing[starts[node]] > 1

    kept = [pair for pair in pairs if not only_ends_its_block(pair[0])]
    return file.nodes[np.array(kept, np.int32).reshape(-1, 2)]


def _with_unnamed_functions(walk: Walk) -> Tree:
    """Bytecode is matched to syntax by name, and a graph names each call of its own methods `function`."""
    tree = copy(walk.tree)
    tree.labels = tree.labels.copy()
    for token, role in walk.roles.items():
        if role == "function" and tree.kinds[tree.parents[token]] == "method_invocation":
            tree.labels[token] = role
    return tree
