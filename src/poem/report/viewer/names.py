"""What the search finds in a file: its functions, and where each of them first has each name."""

import re
from bisect import bisect_right
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.tree import MASKED, Tree
from poem.report.viewer.sources import SourceFile

_LONGEST_SIGNATURE = 200


class Function(NamedTuple):
    name: str
    signature: str  # with its type and parameters, which tell overloads apart
    node: int
    line: int


def functions_in(file: SourceFile) -> list[Function]:
    if (walk := file.walk) is None:
        return []
    return [
        Function(body.name, _signature(walk.tree, body), int(file.nodes[body.node]), int(file.graph.lines[body.node]))
        for body in sorted(walk.bodies, key=lambda body: body.node)
        if body.name
    ]


def _signature(tree: Tree, body: Body) -> str:
    name, last = body.name or "", tree.children[body.node][-1:] or [body.node]
    head = " ".join(tree.text[tree.starts[body.node] : tree.starts[last[0]]].decode(errors="replace").split())
    call = re.search(rf"(?<![\w@])(?:\w+::)*{re.escape(name)}\W? ?[(<][^{{]*", head)
    return ".".join(filter(None, (body.owner, call[0].strip() if call else name)))[:_LONGEST_SIGNATURE]


def names_in(file: SourceFile) -> dict[str, list[int]]:
    """For each name, a node and its line, then the next node and its line, and so on."""
    if file.walk is None:
        return {}
    tree, starts = file.walk.tree, sorted(body.node for body in file.walk.bodies)
    first: dict[tuple[str, int], int] = {}
    for token in tree.find({kind for kind in set(tree.kinds) if kind.endswith("identifier") or kind == MASKED}):
        if not tree.children[token] and tree.labels[token].isidentifier():
            first.setdefault((tree.labels[token], bisect_right(starts, token)), token)
    places: dict[str, list[int]] = {}
    for (name, _), token in first.items():
        places.setdefault(name, []).extend((int(file.nodes[token]), int(file.graph.lines[token])))
    return places
