"""The AST view: a walked tree's nodes and its seven relations."""

from collections.abc import Hashable, Iterable
from itertools import chain, pairwise

from poem.graph.dominance import controlling_blocks
from poem.graph.program import View
from poem.graph.reaching import NOTHING
from poem.syntax.body import Body
from poem.syntax.source import Source
from poem.syntax.walk import Walk

CONTROLLING_BRANCHES = 4
Edges = Iterable[tuple[int, int]]


def ast_view(walk: Walk, source: Source) -> View:
    tree = walk.tree
    labels = tree.labels.copy()
    for token, role in walk.roles.items():
        labels[token] = role
    tokens = [node for node in range(1, len(labels)) if not tree.children[node]]
    relations: dict[str, Edges] = {
        "ASTChild": zip(tree.parents[1:], range(1, len(labels)), strict=True),
        "NextToken": pairwise(tokens),
        "ComputedFrom": [(token, other) for token, inputs in walk.computed_from.items() for other in inputs],
        "GuardedBy": [(token, root) for token, roots in walk.guards_of.items() for root in roots],
        # A cleanup is walked twice, so these two can find an edge twice.
        "Jump": sorted({edge for body in walk.bodies for edge in _jumps(body)}),
        "LastUse": sorted({edge for body in walk.bodies for edge in last_uses(body)}),
        "LastLexicalUse": _last_lexical_uses(walk),
    }
    edges = {name: list(chain.from_iterable(pairs)) for name, pairs in relations.items()}
    return View(labels, source.lines_at(tree.starts), tree.starts, tree.ends, edges)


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


def _last_lexical_uses(walk: Walk) -> Edges:
    previous: dict[Hashable, int] = {}
    for token in sorted(walk.variable_of):
        variable = walk.variable_of[token]
        if variable in previous:
            yield token, previous[variable]
        previous[variable] = token
