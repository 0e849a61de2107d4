"""A whole program. Its units stay packed until they are asked for, so that a large one fits in memory."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from poem.program.call_graph import CallGraph
from poem.program.index import UnitIndex, index_unit
from poem.program.linking import Links, link
from poem.program.statements import Procedure, Unit
from poem.program.storage import pack, unpack


@dataclass(frozen=True, slots=True)
class PackedUnit:
    index: UnitIndex
    content: bytes
    digest: str  # of all that it was made from


class LinkedUnit(NamedTuple):
    """It is cheap to keep, and to send to another process."""

    path: str
    content: bytes
    links: Sequence[Links]
    digest: str  # changes with the unit, its headers, and what its calls resolve to; not with a callee's body

    def load(self) -> Unit:
        """A new copy each time."""
        return _linked(unpack(self.content), self.links)


class Program:
    """To stream through a large one, load each of `linked_units` in turn: `units` and `procedures` keep what they load.

    Attributes:
        indexes: each unit's path, language and notes, among other things.
        unit_numbers: where each procedure's unit stands in `units`, by symbol.
    """

    def __init__(self, packed: Sequence[PackedUnit]) -> None:
        self._packed = packed
        self._loaded: dict[int, Unit] = {}
        self.indexes = [unit.index for unit in packed]
        self.call_graph = CallGraph(self.indexes)
        self.unit_numbers = {symbol: n for n, symbols in enumerate(self.call_graph.symbols) for symbol in symbols}
        self.procedures: Mapping[str, Procedure] = _Procedures(self)

    @classmethod
    def of(cls, units: Iterable[Unit]) -> "Program":
        """The units are linked in place."""
        given = list(units)
        program = cls([_packed(unit) for unit in given])
        for number, unit in enumerate(given):
            program._loaded[number] = _linked(unit, program.linked_units[number].links)
        return program

    @cached_property
    def linked_units(self) -> Sequence[LinkedUnit]:
        units = []
        for packed, symbols in zip(self._packed, self.call_graph.symbols, strict=True):
            links = [self.call_graph.links(symbol) for symbol in symbols]
            digest = hashlib.sha256(ascii((packed.digest, links)).encode()).hexdigest()
            units.append(LinkedUnit(packed.index.path, packed.content, links, digest))
        return units

    @property
    def units(self) -> Sequence[Unit]:
        """All of them, loaded."""
        return [self.unit(number) for number in range(len(self._packed))]

    def unit(self, number: int) -> Unit:
        if number not in self._loaded:
            self._loaded[number] = self.linked_units[number].load()
        return self._loaded[number]


class _Procedures(Mapping[str, Procedure]):
    def __init__(self, program: Program) -> None:
        self._program = program
        self._loaded: dict[str, Procedure] = {}

    def __getitem__(self, symbol: str) -> Procedure:
        if symbol not in self._loaded:
            unit = self._program.unit(self._program.unit_numbers[symbol])
            self._loaded.update((procedure.symbol, procedure) for procedure in unit.procedures)
        return self._loaded[symbol]

    def __contains__(self, symbol: object) -> bool:
        return symbol in self._program.unit_numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self._program.unit_numbers)

    def __len__(self) -> int:
        return len(self._program.unit_numbers)


def _packed(unit: Unit) -> PackedUnit:
    content = pack(unit)
    return PackedUnit(index_unit(unit), content, hashlib.sha256(content).hexdigest())


def _linked(unit: Unit, links: Sequence[Links]) -> Unit:
    for procedure, own in zip(unit.procedures, links, strict=True):
        link(procedure, own)
    return unit
