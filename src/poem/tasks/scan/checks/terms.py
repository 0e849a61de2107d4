"""The table of a procedure's values. Every comparison is spelt with `==` and `<`, so that opposites are seen."""

from collections.abc import Mapping
from typing import Any

from poem.tasks.scan.checks.values import Cell, Definition

COMPARISONS = frozenset(("==", "!=", "===", "!==", "<", ">", "<=", ">="))


class Terms:
    def __init__(self, language: str) -> None:
        self.values: list[Definition] = []
        self.contents: dict[Cell, int] = {}  # of the cells that were read before any store to them
        self._null = 0 if language == "c" else None
        self._numbers: dict[Definition, int] = {}

    def fresh(self, *definition: Any) -> int:
        self.values.append(definition)
        return len(self.values) - 1

    def term(self, *definition: Any) -> int:
        number = self._numbers.get(definition)
        if number is None:
            number = self._numbers[definition] = self.fresh(*definition)
        return number

    def literal(self, constant: float | str | None) -> int:
        return self.term("literal", self._null if constant is None else constant)

    def shared(self, value: int) -> int:
        """One value for all the literals of a constant."""
        definition = self.values[value]
        return self.term(*definition) if definition[0] == "literal" else value

    def is_number(self, value: int) -> bool:
        definition = self.values[value]
        return definition[0] == "literal" and isinstance(definition[1], int | float)

    def negated(self, value: int) -> int:
        return self.term("==", value, self.literal(0))

    def truth(self, value: int) -> int:
        return value if self.values[value][0] in ("==", "<") else self.negated(self.negated(value))

    def compared(self, operator: str, left: int, right: int) -> int:
        if operator in (">", "<=") or (operator[0] in "=!" and self._comes_second(left, right)):
            left, right = right, left
        plain = self.term(
            "==" if operator[0] in "=!" else "<", left, right if operator[0] in "<>" else self.shared(right)
        )
        return self.negated(plain) if operator in ("!=", "!==", "<=", ">=") else plain

    def _comes_second(self, left: int, right: int) -> bool:
        return (self.values[left][0] == "literal", left) > (self.values[right][0] == "literal", right)

    def inside(self, pointer: int, path: tuple[str | int, ...]) -> Cell:
        definition = self.values[pointer]
        return (definition[1][0], definition[1][1] + path) if definition[0] == "address" else (pointer, path)

    def address(self, cell: Cell) -> int:
        return self.term("address", cell) if cell[1] else cell[0]

    def read(self, memory: Mapping[Cell, int], cell: Cell) -> int:
        if cell in memory:
            return memory[cell]
        if cell not in self.contents:
            self.contents[cell] = self.fresh("content", cell)
        return self.contents[cell]

    def overwritten(self, memory: Mapping[Cell, int], cell: Cell) -> Mapping[Cell, int]:
        """With unknown values in the cell and in all its parts."""
        base, path = cell
        parts = [part for part in (*memory, *self.contents) if part[0] == base and part[1][: len(path)] == path]
        return {**memory, **{part: self.fresh("unknown") for part in (*parts, cell)}}
