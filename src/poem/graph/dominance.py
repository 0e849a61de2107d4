"""Dominators of a control-flow graph, and control dependence."""

from collections.abc import Sequence

Successors = Sequence[Sequence[int]]


def postorder(successors: Successors, root: int, seen: list[bool]) -> list[int]:
    """The blocks that `root` reaches without passing a `seen` one. Marks them seen."""
    order = []
    seen[root] = True
    stack = [(root, iter(successors[root]))]
    while stack:
        block, rest = stack[-1]
        for successor in rest:
            if not seen[successor]:
                seen[successor] = True
                stack.append((successor, iter(successors[successor])))
                break
        else:
            order.append(block)
            stack.pop()
    return order


def reverse(successors: Successors) -> list[list[int]]:
    predecessors: list[list[int]] = [[] for _ in successors]
    for block, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(block)
    return predecessors


def immediate_dominators(successors: Successors, predecessors: Successors, root: int) -> list[int]:
    """By the iteration of Cooper, Harvey and Kennedy. `root` must reach every block."""
    order = postorder(successors, root, [False] * len(successors))
    rank = [0] * len(successors)
    for position, block in enumerate(order):
        rank[block] = position
    dominator = [-1] * len(successors)
    dominator[root] = root
    changed, has_loop = True, False
    while changed:
        changed = False
        for block in order[-2::-1]:
            if len(predecessors[block]) == 1:
                dominator[block] = predecessors[block][0]
                continue
            common = -1
            passed = set()  # a wide join would otherwise climb one long chain once for each predecessor
            for other in predecessors[block]:
                if dominator[other] < 0:
                    has_loop = True
                    continue
                if common < 0:
                    common = other
                while other != common and other not in passed:
                    if rank[other] < rank[common]:
                        passed.add(other)
                        other = dominator[other]
                    else:
                        passed.add(common)
                        common = dominator[common]
            if dominator[block] != common:
                dominator[block] = common
                changed = True
        changed &= has_loop  # without one, the first round is exact
    return dominator


def frontiers(predecessors: Successors, dominator: Sequence[int], limit: int | None = None) -> list[list[int]]:
    """Each block's dominance frontier, or the `limit` members of it with the highest numbers."""
    frontier: list[list[int]] = [[] for _ in dominator]
    for join in reversed(range(len(dominator))):
        if len(predecessors[join]) > 1:
            for block in predecessors[join]:
                while block != dominator[join]:
                    members = frontier[block]
                    if members and (members[-1] == join or len(members) == limit):
                        break
                    members.append(join)
                    block = dominator[block]
    return frontier


def controlling_blocks(successors: Successors, limit: int) -> list[list[int]]:
    """For each block, up to `limit` branching blocks that decide whether it runs."""
    end = len(successors)
    forward = [list(targets) or [end] for targets in successors] + [[]]
    backward = reverse(forward)
    seen = [False] * len(forward)
    postorder(backward, end, seen)
    # An endless loop has no way out. Give it one at its head.
    for block in _loop_heads(forward) if not all(seen) else ():
        if not seen[block]:
            forward[block].append(end)
            backward[end].append(block)
            postorder(backward, block, seen)
    return frontiers(forward, immediate_dominators(backward, forward, end), limit)[:end]


def _loop_heads(successors: Successors) -> list[int]:
    """Targets of back edges, outer loops before inner ones."""
    seen = [False] * len(successors)
    order = [b for root in range(len(successors)) if not seen[root] for b in postorder(successors, root, seen)]
    rank = {block: position for position, block in enumerate(order)}
    heads = {target for block in order for target in successors[block] if rank[target] >= rank[block]}
    return sorted(heads, key=lambda head: -rank[head])
