"""Which definition a name means, as a linker would decide if it knew which files belong together."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from poem.program.index import UnitIndex
from poem.program.nearness import distance

_REPEAT = re.compile(r"#\d+\Z")


class _Definition(NamedTuple):
    symbol: str
    unit: int
    is_static: bool
    is_active: bool


class SymbolTable:
    """`symbols` has those of each unit's procedures. A name with several definitions becomes `path:name`, and a
    second one in the same file `path:name#2`.
    """

    def __init__(self, units: Sequence[UnitIndex]) -> None:
        self._units = units
        self._paths = [os.path.realpath(unit.path) for unit in units]
        self._includes = [frozenset(unit.includes) for unit in units]
        self._definitions: dict[str, list[_Definition]] = defaultdict(list)
        self._supertypes: Mapping[str, Sequence[str]] = {
            name: supertypes for unit in units for name, supertypes in unit.supertypes.items()
        }
        self._subtypes: dict[str, list[str]] = defaultdict(list)
        for name, supertypes in self._supertypes.items():
            for supertype in supertypes:
                self._subtypes[supertype].append(name)
        self.symbols = list(self._define())
        self.resolve = cache(self._resolve)
        self._overriders = cache(self._find_overriders)

    def _define(self) -> Iterator[list[str]]:
        files = Counter(symbol for unit in self._units for symbol in {one.symbol for one in unit.procedures})
        taken: Counter[str] = Counter()
        for number, unit in enumerate(self._units):
            symbols = []
            for procedure in unit.procedures:
                name = procedure.symbol.removeprefix(f"{unit.path}:")
                symbol = procedure.symbol if files[procedure.symbol] == 1 else f"{unit.path}:{name}"
                taken[symbol] += 1
                symbols.append(symbol if taken[symbol] == 1 else f"{symbol}#{taken[symbol]}")
                is_static = name != procedure.symbol
                name = name if procedure.is_active else _REPEAT.sub("", name)
                for alias in (name, *procedure.aliases):
                    self._definitions[alias].append(_Definition(symbols[-1], number, is_static, procedure.is_active))
            yield symbols

    def _resolve(self, unit: int, is_active: bool, name: str, is_virtual: bool = False) -> tuple[str, ...]:
        """The procedures that may run where code of `unit`, in an active branch or not, names `name`."""
        name = name.removeprefix(f"{self._units[unit].path}:")
        names = self._overriders(name) if is_virtual else [self._inherited(name)]
        nearest = (self._nearest(unit, is_active, one) for one in names)
        return tuple(dict.fromkeys(symbol for symbol in nearest if symbol is not None))

    def _nearest(self, unit: int, is_active: bool, name: str) -> str | None:
        def is_compiled_with(other: int) -> bool:
            return self._paths[other] in self._includes[unit] or self._paths[unit] in self._includes[other]

        def rank(definition: _Definition) -> tuple[int, ...]:
            return (
                is_active and not definition.is_active,
                definition.unit != unit,
                not is_compiled_with(definition.unit),
                definition.is_active != is_active if definition.unit == unit else not definition.is_active,
                *distance(self._paths[unit], self._paths[definition.unit]),
                len(self._units[definition.unit].missing_headers),  # a file for another platform misses more
            )

        visible = [
            definition
            for definition in self._definitions.get(name, ())
            if not definition.is_static or definition.unit == unit or is_compiled_with(definition.unit)
        ]
        if len(visible) > 1:
            return min(visible, key=rank).symbol
        return visible[0].symbol if visible else None

    def _inherited(self, method: str) -> str:
        """The method itself, or else that of the nearest supertype that defines it."""
        if method in self._definitions:
            return method
        owner, member = _split_method(method)
        candidates = (f"{record}.{member}" for record in _reachable(owner, self._supertypes))
        return next((candidate for candidate in candidates if candidate in self._definitions), method)

    def _find_overriders(self, method: str) -> list[str]:
        """Class hierarchy analysis: what the method is in its own type and in each subtype."""
        owner, member = _split_method(method)
        subtypes = _reachable(owner, self._subtypes)[1:]
        return list(dict.fromkeys(map(self._inherited, [method, *(f"{record}.{member}" for record in subtypes)])))


def _split_method(symbol: str) -> tuple[str, str]:
    owner = symbol.partition("(")[0].rpartition(".")[0]
    return owner, symbol.removeprefix(f"{owner}.")


def _reachable(start: str, edges: Mapping[str, Sequence[str]]) -> list[str]:
    """Breadth first."""
    order, seen = [start], {start}
    for node in order:
        for other in edges.get(node, ()):
            if other not in seen:
                seen.add(other)
                order.append(other)
    return order
