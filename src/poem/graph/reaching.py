"""Which events on a variable can be the latest one before another, in time close to linear.

Variables are put in SSA form, so that each costs only at the joins where its history differs.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from poem.graph.dominance import Successors, frontiers, immediate_dominators, postorder, reverse

NOTHING = -1  # stands for a path on which the variable has no earlier event
NEAREST = 4
_WIDEST_JOIN = 8

# The variable, the event's id, whether it asks for the events before it, whether it becomes the latest.
Event = tuple[Hashable, int, bool, bool]


class Reaching:
    """Block 0 is the entry. Blocks that it cannot reach are analysed, but lead nowhere that it can."""

    def __init__(self, successors: Successors) -> None:
        self._successors = _rooted(successors)
        self._root = len(successors)
        _narrow_joins(self._successors)
        dominator = immediate_dominators(self._successors, self._root)
        self._frontier = frontiers(reverse(self._successors), dominator)
        self._dominated: list[list[int]] = [[] for _ in dominator]
        for block, parent in enumerate(dominator):
            if block != parent:
                self._dominated[parent].append(block)

    def latest(self, events: Sequence[Sequence[Event]]) -> list[tuple[int, Sequence[int]]]:
        """For each asking event, its id and the ids of the NEAREST setting events that reach it."""
        merges_at, merge_count = self._place_merges(events)
        # A value is an event's id, NOTHING, or merge number m written as -2 - m.
        merged: list[set[int]] = [set() for _ in range(merge_count)]
        answers = []
        current: dict[Hashable, int] = {}
        stack: list[int | list[tuple[Hashable, int]]] = [self._root]
        while stack:
            block = stack.pop()
            if isinstance(block, list):
                current.update(reversed(block))
                continue
            undo = []
            for variable, merge in merges_at.get(block, ()):
                undo.append((variable, current.get(variable, NOTHING)))
                current[variable] = -2 - merge
            for variable, event, asks, sets in events[block] if block < len(events) else ():
                before = current.get(variable, NOTHING)
                if asks:
                    answers.append((event, before))
                if sets:
                    undo.append((variable, before))
                    current[variable] = event
            for successor in self._successors[block]:
                for variable, merge in merges_at.get(successor, ()):
                    merged[merge].add(current.get(variable, NOTHING))
            stack.append(undo)
            stack += self._dominated[block]
        resolved = _resolve(merged)
        return [(event, (value,) if value >= NOTHING else resolved[-2 - value]) for event, value in answers]

    def _place_merges(self, events: Sequence[Sequence[Event]]) -> tuple[dict[int, list[tuple[Hashable, int]]], int]:
        set_in: dict[Hashable, list[int]] = defaultdict(list)
        crosses_blocks = {}
        for block, sequence in enumerate(events):
            set_here = set()
            for variable, _, asks, sets in sequence:
                if variable not in set_here:
                    if asks:
                        crosses_blocks[variable] = True
                    if sets:
                        set_here.add(variable)
                        set_in[variable].append(block)
        merges_at = defaultdict(list)
        count = 0
        for variable in crosses_blocks:
            placed = set()
            pending = set_in[variable]
            while pending:
                for join in self._frontier[pending.pop()]:
                    if join not in placed:
                        placed.add(join)
                        pending.append(join)
                        merges_at[join].append((variable, count))
                        count += 1
        return merges_at, count


def _resolve(merged: Sequence[set[int]]) -> list[list[int]]:
    """Spread events through the merges, a step at a time, until each merge has its nearest."""
    found = [sorted((value for value in values if value >= NOTHING), reverse=True)[:NEAREST] for values in merged]
    feeds: list[list[int]] = [[] for _ in merged]
    for merge, values in enumerate(merged):
        for value in values:
            if value < NOTHING:
                feeds[-2 - value].append(merge)
    queue = [(merge, event) for merge, events in enumerate(found) if feeds[merge] for event in events]
    for merge, event in queue:
        for later in feeds[merge]:
            if len(found[later]) < NEAREST and event not in found[later]:
                found[later].append(event)
                queue.append((later, event))
    return found


def _rooted(successors: Successors) -> list[list[int]]:
    """Add a root, as the last block, that leads to the entry and to each piece of dead code."""
    seen = [False] * len(successors)
    postorder(successors, 0, seen)
    live = seen.copy()
    starts = [0]
    for block in range(len(successors)):
        if not seen[block]:
            starts.append(block)
            postorder(successors, block, seen)
    kept = [[t for t in targets if live[block] or not live[t]] for block, targets in enumerate(successors)]
    return [*kept, starts]


def _narrow_joins(successors: list[list[int]]) -> None:
    """Turn wide joins into trees, or n cases with a variable each would cost n * n."""
    for join, sources in enumerate(reverse(successors)):
        while len(sources) > _WIDEST_JOIN:
            groups = [sources[start : start + _WIDEST_JOIN] for start in range(0, len(sources), _WIDEST_JOIN)]
            sources = []
            for group in groups:
                sources.append(len(successors))
                for block in group:
                    successors[block][successors[block].index(join)] = len(successors)
                successors.append([join])
