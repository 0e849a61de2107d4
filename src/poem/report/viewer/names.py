"""What the search finds in a file: its functions, and where each of them first has each name."""

import re
from bisect import bisect_right
from typing import NamedTuple

from poem.frontend.syntax.tree import MASKED
from poem.frontend.syntax.walk import Walk
from poem.report.viewer.sources import SourceFile
from poem.support.terminal import printable

_LONGEST_SIGNATURE = 200


class Function(NamedTuple):
    name: str
    signature: str  # with its type and parameters, which tell overloads apart
    node: int
    line: int


def functions_in(file: SourceFile) -> list[Function]:
    """In the order of their nodes."""
    if (walk := file.walk) is None:
        return []
    return [
        Function(name, _signature(walk, node, name), int(file.nodes[node]), int(file.graph.lines[node]))
        for node, name in _function_nodes(file)
    ]


def _function_nodes(file: SourceFile) -> list[tuple[int, str]]:
    starts = file.graph.spans[: file.graph.ast_size, 0]
    nodes = 1 + starts[1:].searchsorted([function.start for function in file.functions])  # the root starts there too
    found = zip(nodes.tolist(), file.functions, strict=True)
    return sorted((node, one.name) for node, one in found if node < len(starts) and starts[node] < one.end)


def _signature(walk: Walk, node: int, name: str) -> str:
    tree = walk.tree
    last = tree.children[node][-1] if tree.children[node] else node
    head = " ".join(tree.text[tree.starts[node] : tree.starts[last]].decode(errors="replace").split())
    call = re.search(rf"(?<![\w@])(?:\w+::)*{re.escape(name)}\W? ?[(<][^{{]*", head)
    parts = walk.enclosing_type(node), call[0].strip() if call else name
    return printable(".".join(filter(None, parts))[:_LONGEST_SIGNATURE])


def names_in(file: SourceFile) -> dict[str, list[int]]:
    """For each name, a node and its line, then the next node and its line, and so on."""
    if file.walk is None:
        return {}
    tree, starts = file.walk.tree, [node for node, _ in _function_nodes(file)]
    first: dict[tuple[str, int], int] = {}
    for token in tree.find({kind for kind in set(tree.kinds) if kind.endswith("identifier") or kind == MASKED}):
        if not tree.children[token] and tree.labels[token].isidentifier():
            first.setdefault((tree.labels[token], bisect_right(starts, token)), token)
    places: dict[str, list[int]] = {}
    for (name, _), token in first.items():
        places.setdefault(name, []).extend((int(file.nodes[token]), int(file.graph.lines[token])))
    return places
