"""Whether code parsed so badly that a score would mean nothing."""

import re

import numpy as np

from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.graph.program import ProgramGraph

_MOST_UNPARSED = 0.25  # macros leave a few errors in much real code
_BODY = re.compile(rb"\)[^;(){}]*\{")


def is_garbled(graph: ProgramGraph) -> bool:
    if "ERROR" not in graph.words:
        return False
    labels, parents = graph.labels[: graph.ast_size], np.full(graph.ast_size, -1)
    parents[graph.edges["ASTChild"][:, 1]] = graph.edges["ASTChild"][:, 0]
    return _is_garbled(labels, parents.tolist())


def is_garbled_file(source: Source, language: str, *, is_header: bool = False) -> bool:
    """For a file in which no function was found: it may have none, or be no code at all."""
    if is_header and not _BODY.search(source.text):  # a list of macro calls or numbers is no C until it is included
        return False
    grammar = grammar_of(language)
    outline = grammar.outline(source.text)
    tree = grammar.tree(outline.text, outline.parse())
    return _is_garbled(tree.kinds, tree.parents)


def _is_garbled(kinds: list[str], parents: list[int]) -> bool:
    inner, in_error = set(parents), [False] * len(kinds)
    for node in range(1, len(kinds)):  # parents come first
        in_error[node] = in_error[parents[node]] or (kinds[node] == "ERROR" and node in inner)
    return sum(in_error) > _MOST_UNPARSED * len(kinds)
