"""The `source` route: the IR view lowered from the syntax tree, with no compiler."""

from collections.abc import Hashable, Mapping
from itertools import count, filterfalse

from poem.frontend.ir.routine import Routine, link
from poem.frontend.syntax.body import ENTRY, EXIT, Body
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.graph.program import View
from poem.graph.reaching import NEAREST, NOTHING

_TERMINATORS = frozenset(("br", "switch", "ret", "throw", "unreachable"))


def lower(walk: Walk, ast: View) -> View:
    # With no types to go by, a call leads to each of the best matches by name, arity and owner.
    symbols: dict[Hashable, list[int]] = {}
    for index, body in enumerate(walk.bodies):
        for key in _best_to_worst(body.name, body.arity, body.owner):
            symbols.setdefault(key, []).append(index)
    return link([_routine(index, body, walk.tree, ast, symbols) for index, body in enumerate(walk.bodies)])


def _best_to_worst(name: str | None, arity: int, owner: str | None) -> list[Hashable]:
    return [(name, arity, owner), (name, owner), (name, arity), name]


def _routine(symbol: int, body: Body, tree: Tree, ast: View, symbols: Mapping[Hashable, list[int]]) -> Routine:
    routine = Routine(symbol)
    labels, nodes, lines, starts, ends = body.labels, body.nodes, ast.lines, tree.starts, tree.ends
    operands = body.reads.keys() | body.constants
    made = dict(zip(filterfalse(operands.__contains__, range(len(labels))), count()))
    view, own_nodes = routine.view, [nodes[step] for step in made]
    view.labels += [labels[step] for step in made]
    for column, values in ((view.lines, lines), (view.starts, starts), (view.ends, ends)):
        column += map(values.__getitem__, own_nodes)

    def shared(key: Hashable, step: int) -> int:
        node = nodes[step]
        return routine.shared(key, labels[step], lines[node], (starts[node], ends[node]))

    definitions = dict(body.reaching.latest(body.definitions)) if body.reads else {}
    flow, positions = view.edges["DataFlow"], view.operand_positions
    for step, user in made.items():
        for position, operand in enumerate(body.operands[step]):
            if operand in definitions:
                for source in definitions[operand]:
                    flow += shared((body.reads[operand],), operand) if source == NOTHING else made[source], user
                    positions.append(position)
            elif operand is not None:
                flow += made[operand] if operand in made else shared(labels[operand], operand), user
                positions.append(position)
    for step, callee in body.callees.items():
        matches = next((symbols[key] for key in _best_to_worst(*callee) if key in symbols), [])
        routine.references += [(made[step], match, labels[step], True) for match in matches[:NEAREST]]
    _connect(routine, body, [[*map(made.__getitem__, steps)] for steps in body.blocks], lines[body.node])
    return routine


def _connect(routine: Routine, body: Body, blocks: list[list[int]], first_line: int) -> None:
    view, successors = routine.view, body.all_successors
    forward = _skip_empty_blocks(blocks, successors)
    kept: list[list[int]] = []
    for block, instructions in enumerate(blocks):
        if forward[block] != block:
            kept.append([])
            continue
        targets = [forward[target] for target in successors[block] if forward[target] != EXIT]
        if not instructions:
            instructions += [routine.add("br", first_line)] if targets else []
        elif view.labels[last := instructions[-1]] not in _TERMINATORS and block not in body.raises:
            instructions.append(routine.add("br", view.lines[last], (view.starts[last], view.ends[last])))
        kept.append(targets)
    for targets in [*kept, [forward[ENTRY]]]:
        for target in targets:
            if not blocks[target]:  # a `goto` whose label is not in this fragment
                blocks[target].append(routine.add("unreachable", first_line))
    routine.entry = blocks[forward[ENTRY]][0]
    routine.connect(blocks, kept)


def _skip_empty_blocks(blocks: list[list[int]], successors: list[list[int]]) -> list[int]:
    """For each block, the first one on from it that does something, branches or closes a circle."""
    forward = [-1] * len(blocks)
    for start in range(len(blocks)):
        passed, block = [], start
        while forward[block] < 0:
            forward[block] = block
            if blocks[block] or len(successors[block]) != 1:
                break
            passed.append(block)
            block = successors[block][0]
        for empty in passed:
            forward[empty] = forward[block]
    return forward
