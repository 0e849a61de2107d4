"""One value graph, with the tables that searches need. Each is made when it is first used."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from poem.program.statements import ENTRY, Location
from poem.tasks.scan.checks.conditions import Conditions, Known
from poem.tasks.scan.checks.values import GLOBAL, Cell, Definition, Event, ValueGraph, cell_name, operands
from poem.tasks.scan.findings import Step

Point = tuple[int, int]  # a block, and the number of an event in it


class Function:
    def __init__(self, symbol: str, graph: ValueGraph) -> None:
        self.symbol, self.graph, self.values, self.blocks = symbol, graph, graph.values, graph.blocks
        self.conditions = Conditions(graph.values, graph.language)

    def step(self, location: Location, note: str) -> Step:
        return Step(self.graph.path, location.line, self.graph.function, note, location.start, location.end)

    def events(self, kind: str) -> list[tuple[Point, Event]]:
        return self._by_kind.get(kind, [])

    @cached_property
    def _by_kind(self) -> Mapping[str, list[tuple[Point, Event]]]:
        found = defaultdict(list)
        for rank, block in self.blocks.items():
            for number, event in enumerate(block.events):
                found[event.kind].append(((rank, number), event))
        return found

    def dominates(self, first: int, second: int) -> bool:
        while second > first:
            second = self.blocks[second].dominator
        return first == second

    def is_in_catch(self, rank: int, handler: int) -> bool:
        dispatch = self.blocks[handler]
        return not dispatch.events and dispatch.condition is None and self.dominates(handler, rank)

    def reaches(self, first: int, second: int) -> bool:
        """Without going round a loop."""
        return bool(self._reached[first] >> second & 1)

    def leads_back(self, rank: int, head: int) -> bool:
        return any(
            head in block.successors and last >= head and self.reaches(rank, last)
            for last, block in self.blocks.items()
        )

    def can_return(self, rank: int) -> bool:
        return any(self.reaches(rank, point[0]) for point, _ in self.events("return"))

    @cached_property
    def _reached(self) -> Mapping[int, int]:
        reached: dict[int, int] = {}
        for rank, block in reversed(list(self.blocks.items())):
            reached[rank] = 1 << rank
            for successor in (*block.successors, block.handler):
                if successor is not None and successor > rank:
                    reached[rank] |= reached[successor]
        return reached

    @cached_property
    def sources(self) -> Mapping[int, list[int]]:
        """The blocks that lead to each, other than round a loop."""
        found = defaultdict(list)
        for rank, block in self.blocks.items():
            for successor in (*block.successors, block.handler):
                if successor is not None and successor > rank:
                    found[successor].append(rank)
        return found

    def guards(self, rank: int) -> Iterator[tuple[int, bool]]:
        """The conditions that every path to the block has passed, each with its outcome."""
        while rank != ENTRY:
            above = self.blocks[self.blocks[rank].dominator]
            if above.condition is not None and len(self.sources[rank]) == 1:
                yield above.condition, above.successors[0] == rank
            rank = self.blocks[rank].dominator

    def facts_at(self, rank: int) -> dict[int, Known]:
        facts: dict[int, Known] = {}
        for condition, holds in self.guards(rank):
            self.conditions.assume(condition, holds, facts)
        return facts

    @cached_property
    def phis(self) -> Mapping[int, list[tuple[int, int]]]:
        """For each value, the phis that it goes into, each with the block that it comes from."""
        found = defaultdict(list)
        for rank, block in self.blocks.items():
            for moves in block.moves.values():
                for phi, value in moves:
                    found[value].append((phi, rank))
        return found

    def copies(self, values: Collection[int]) -> set[int]:
        """They, and the phis that they may become."""
        found, pending = set(values), list(values)
        while pending:
            new = {phi for phi, _ in self.phis.get(pending.pop(), ())} - found
            found |= new
            pending += new
        return found

    @cached_property
    def last_tests(self) -> Mapping[int, int]:
        """The last block in which a fact about each value can decide something."""
        last: dict[int, int] = {}
        for rank, block in reversed(list(self.blocks.items())):
            for value in self.conditions.deciders(block.condition) if block.condition is not None else ():
                last.setdefault(value, rank)
            for successor, moves in block.moves.items():
                for phi, value in moves:
                    if phi in last or successor <= rank:
                        for decider in self.conditions.deciders(value):
                            last.setdefault(decider, rank)
            for event in block.events:
                for argument in event.call.arguments if event.call and event.call.is_own else ():
                    last.setdefault(argument, rank)
        return last

    @cached_property
    def mentions(self) -> Mapping[int, list[tuple[int, Event]]]:
        """The events of each value, with their blocks. A call counts for its arguments."""
        found = defaultdict(list)
        for rank, block in self.blocks.items():
            for event in block.events:
                for value in event.call.arguments if event.call else (event.value,):
                    found[value].append((rank, event))
        return found

    @cached_property
    def operands(self) -> set[int]:
        """The values from which others are computed."""
        return {value for definition in self.values for value in operands(definition)}

    @cached_property
    def numbers(self) -> Mapping[Definition, int]:
        kinds = ("content", "variable", "literal")
        return {one: number for number, one in reversed(list(enumerate(self.values))) if one[0] in kinds}

    @cached_property
    def inputs(self) -> Mapping[int, Definition]:
        """The parameters, the addresses of globals, and what can be read from them on entry. Each follows its base."""
        found: dict[int, Definition] = {}
        for number, one in enumerate(self.values):
            is_global = one[0] == "variable" and one[2] == GLOBAL
            if one[0] == "parameter" or is_global or (one[0] == "content" and one[1][0] in found):
                found[number] = one
        return found

    def holders(self, values: Collection[int], memory: Mapping[Cell, int]) -> list[Cell]:
        """The cells that hold one of the values, and those through which these are reached."""
        cells = [cell for cell, value in memory.items() if value in values]
        cells += [self.values[value][1] for value in values if self.values[value][0] == "content"]
        for base, _ in cells:
            if self.values[base][0] == "content":
                cells.append(self.values[base][1])
        return cells

    def cell_name(self, cell: Cell) -> str:
        return cell_name(self.values, cell)
