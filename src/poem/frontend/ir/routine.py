"""One function's IR nodes, whichever route made them, and the linking of several into a view."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from poem.graph.program import IR_RELATIONS, View


@dataclass
class Routine:
    symbol: Hashable  # what calls know it by
    name: str | None = None  # None for a closure
    line: int = 0  # of some part of its definition
    entry: int = 0
    view: View = field(default_factory=lambda: View(edges={name: [] for name in IR_RELATIONS}))
    # A node that names a function, that function, the node's label if the graph holds it, and if it is a call.
    references: list[tuple[int, Hashable, str, bool]] = field(default_factory=list)
    _shared: dict[Hashable, int] = field(default_factory=dict)

    def add(self, label: str, line: int, span: tuple[int, int] = (-1, -1)) -> int:
        view = self.view
        view.labels.append(label)
        view.lines.append(line)
        view.starts.append(span[0])
        view.ends.append(span[1])
        return len(view.labels) - 1

    def shared(self, key: Hashable, label: str, line: int, span: tuple[int, int] = (-1, -1)) -> int:
        """A constant or global: one node in a routine, placed at its first use."""
        node = self._shared.get(key)
        if node is None:
            node = self._shared[key] = self.add(label, line, span)
        return node

    def data_flow(self, value: int, user: int, position: int) -> None:
        self.view.edges["DataFlow"] += (value, user)
        self.view.operand_positions.append(position)

    def connect(self, blocks: Sequence[Sequence[int]], successors: Sequence[Sequence[int]]) -> None:
        """Add the sequence and control edges between instructions. No successor may be empty."""
        sequence, control = self.view.edges["SequentialIR"], self.view.edges["ControlFlow"]
        for instructions, targets in zip(blocks, successors, strict=True):
            for pair in pairwise(instructions):
                sequence += pair
            for target in dict.fromkeys(targets):
                control += (instructions[-1], blocks[target][0])


def link(routines: Sequence[Routine]) -> View:
    if len(routines) == 1 and not routines[0].references:
        return routines[0].view
    view = View(edges={name: [] for name in IR_RELATIONS})
    offsets = list(accumulate((len(routine.view.labels) for routine in routines), initial=0))
    entries: dict[Hashable, int] = {}
    for routine, offset in zip(routines, offsets, strict=False):
        entries.setdefault(routine.symbol, offset + routine.entry)
    for routine, offset in zip(routines, offsets, strict=False):
        part = routine.view
        view.labels += part.labels
        view.lines += part.lines
        view.starts += part.starts
        view.ends += part.ends
        view.operand_positions += part.operand_positions
        for name, flat in part.edges.items():
            view.edges[name] += [node + offset for node in flat] if offset else flat
        for node, symbol, label, is_call in routine.references:
            if symbol in entries:
                view.labels[offset + node] = label
                if is_call:
                    view.edges["ControlFlow"] += (offset + node, entries[symbol])
    return view
