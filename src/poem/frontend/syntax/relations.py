"""The AST view: a walked tree's nodes and its seven relations."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, compress, count
from operator import not_

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.walk import Walk
from poem.graph.dominance import controlling_blocks
from poem.graph.program import View
from poem.graph.reaching import NOTHING

CONTROLLING_BRANCHES = 4
Edges = Iterable[tuple[int, int]]


def ast_view(walk: Walk, source: Source) -> View:
    tree = walk.tree
    labels = tree.labels.copy()
    for token, role in walk.roles.items():
        labels[token] = role
    tokens = list(compress(count(), map(not_, tree.children)))
    edges = {
        "ASTChild": _interleaved(tree.parents[1:], range(1, len(labels))),
        "NextToken": _interleaved(tokens[:-1], tokens[1:]),
        "ComputedFrom": _from_each(walk.computed_from),
        "GuardedBy": _from_each(walk.guards_of),
        "Jump": _in_order(map(_jumps, walk.bodies)),
        "LastUse": _in_order(map(last_uses, walk.bodies)),
        "LastLexicalUse": _last_lexical_uses(walk),
    }
    return View(labels, source.lines_at(tree.starts), tree.starts, tree.ends, edges)


def _interleaved(sources: list[int], targets: Iterable[int]) -> list[int]:
    flat = sources * 2
    flat[::2], flat[1::2] = sources, targets
    return flat


def _from_each(targets_of: Mapping[int, Iterable[int]]) -> list[int]:
    flat: list[int] = []
    for source, targets in targets_of.items():
        for target in targets:
            flat += source, target
    return flat


def _in_order(groups: Iterable[Edges]) -> list[int]:
    """And each once: a cleanup is walked twice."""
    return list(chain.from_iterable(dict.fromkeys(sorted(chain.from_iterable(groups)))))


def _jumps(body: Body) -> Edges:
    if any(body.conditions.values()):
        controlling = controlling_blocks(body.successors, CONTROLLING_BRANCHES)
        for statement, block in body.statements:
            for branch in controlling[block]:
                for token in body.conditions.get(branch, ()):
                    yield token, statement


def last_uses(body: Body) -> Edges:
    if any(body.accesses):
        latest = body.reaching.latest(body.accesses)
        return [(token, other) for token, earlier in latest for other in earlier if other != NOTHING]
    return ()


def _last_lexical_uses(walk: Walk) -> list[int]:
    flat: list[int] = []
    previous: dict[Hashable, int] = {}
    for token in sorted(walk.variable_of):
        variable = walk.variable_of[token]
        if variable in previous:
            flat += token, previous[variable]
        previous[variable] = token
    return flat
