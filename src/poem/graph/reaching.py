"""Which events on a variable can be the latest one before another, in time close to linear.

Variables are put in SSA form, so that each costs only at the joins where its history differs.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import repeat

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
        predecessors = reverse(self._successors)
        if max(map(len, predecessors)) > _WIDEST_JOIN:
            _narrow_joins(self._successors)
            predecessors = reverse(self._successors)
        dominator = immediate_dominators(self._successors, predecessors, self._root)
        self._frontier = frontiers(predecessors, dominator)
        self._dominated: list[list[int]] = [[] for _ in dominator]
        for block, parent in enumerate(dominator):
            if block != parent:
                self._dominated[parent].append(block)

    def latest(self, events: Sequence[Sequence[Event]]) -> list[tuple[int, Sequence[int]]]:
        """For each asking event, its id and the ids of the NEAREST setting events that reach it."""
        merges_at, merge_count = self._place_merges(events)
        # A value is an event's id, NOTHING, or merge number m written as -2 - m.
        found: list[list[int]] = [[] for _ in range(merge_count)]  # the events that reach each merge
        feeds: list[list[int]] = [[] for _ in range(merge_count)]  # the merges that it leads to
        answers: list[tuple[int, Sequence[int]]] = []
        current: dict[Hashable, int] = defaultdict(repeat(NOTHING).__next__)
        stack: list[int | list[tuple[Hashable, int]]] = [self._root]
        while stack:
            block = stack.pop()
            if isinstance(block, list):
                current.update(reversed(block))
                continue
            undo = []
            for variable, merge in merges_at[block]:
                undo.append((variable, current[variable]))
                current[variable] = -2 - merge
            for variable, event, asks, sets in events[block] if block < len(events) else ():
                before = current[variable]
                if asks:
                    answers.append((event, (before,) if before >= NOTHING else found[-2 - before]))
                if sets:
                    undo.append((variable, before))
                    current[variable] = event
            for successor in self._successors[block]:
                for variable, merge in merges_at[successor]:
                    value = current[variable]
                    if value < NOTHING:
                        feeds[-2 - value].append(merge)
                    elif value not in found[merge]:
                        found[merge].append(value)
            if undo and stack:
                stack.append(undo)
            stack += self._dominated[block]
        _spread(found, feeds)
        return answers

    def _place_merges(self, events: Sequence[Sequence[Event]]) -> tuple[list[list[tuple[Hashable, int]]], int]:
        """For each block, the variables whose histories merge there, with each merge's number. Also their count."""
        frontier = self._frontier
        merges_at: list[list[tuple[Hashable, int]]] = [[] for _ in frontier]
        if not any(frontier):
            return merges_at, 0
        set_in: dict[Hashable, list[int]] = defaultdict(list)
        last_set_in: dict[Hashable, int] = {}
        crosses_blocks = set()
        for block, sequence in enumerate(events):
            for variable, _, asks, sets in sequence:
                if last_set_in.get(variable) != block:
                    if asks:
                        crosses_blocks.add(variable)
                    if sets:
                        last_set_in[variable] = block
                        set_in[variable].append(block)
        count = 0
        for variable, pending in set_in.items():
            placed = set()
            while pending and variable in crosses_blocks:
                for join in frontier[pending.pop()]:
                    if join not in placed:
                        placed.add(join)
                        pending.append(join)
                        merges_at[join].append((variable, count))
                        count += 1
        return merges_at, count


def _spread(found: Sequence[list[int]], feeds: Sequence[Sequence[int]]) -> None:
    """Pass events on through the merges, a step at a time, until each merge has its nearest."""
    for events in found:
        if len(events) > 1:
            events.sort(reverse=True)
            del events[NEAREST:]
    queue = [(fed, event) for fed, events in zip(feeds, found, strict=True) if fed for event in events]
    for fed, event in queue:
        for merge in fed:
            events = found[merge]
            if len(events) < NEAREST and event not in events:
                events.append(event)
                queue.append((feeds[merge], event))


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
    kept = [[*targets] if live[b] else [t for t in targets if not live[t]] for b, targets in enumerate(successors)]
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
