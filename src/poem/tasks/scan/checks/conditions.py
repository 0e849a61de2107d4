"""What the branches that a path has taken tell about its values."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from poem.tasks.scan.checks.values import Definition, operands

NULL = "null"
_DEEPEST = 6  # operators between a condition and the values that decide it


class Unequal(NamedTuple):
    constant: float | str


Known: TypeAlias = float | str | Unequal  # the only text is NULL
Facts: TypeAlias = Mapping[int, Known]


class Conditions:
    def __init__(self, values: Sequence[Definition], language: str) -> None:
        self._values = values
        self.not_null = Unequal(0 if language == "c" else NULL)

    def known(self, value: int, facts: Facts, depth: int = _DEEPEST) -> Known | None:
        if value in facts:
            return facts[value]
        definition = self._values[value]
        kind = definition[0]
        if kind == "literal":
            return NULL if definition[1] is None else self.not_null if isinstance(definition[1], str) else definition[1]
        if kind in ("new", "variable", "address"):
            return self.not_null
        if kind in ("==", "<", "&", "|") and depth and len(definition) == 3:
            return _folded(
                kind, self.known(definition[1], facts, depth - 1), self.known(definition[2], facts, depth - 1)
            )
        return None

    def assume(self, condition: int, holds: bool, facts: dict[int, Known]) -> None:
        facts[condition] = int(holds)
        definition = self._values[condition]
        if (
            definition[0] != "=="
            or (constant := self.known(definition[2], {})) is None
            or isinstance(constant, Unequal)
        ):
            return
        tested = definition[1]
        if constant == 0 and self._values[tested][0] in ("==", "<"):
            self.assume(tested, not holds, facts)
        elif holds:
            facts[tested] = constant
        else:
            facts.setdefault(tested, Unequal(constant))

    def plain(self, condition: int) -> int:
        """Without the negations around it."""
        definition = self._values[condition]
        return (
            self.plain(definition[1])
            if definition[0] == "==" and self._values[definition[2]] == ("literal", 0)
            else condition
        )

    def depends(self, value: int, on: Container[int], depth: int = _DEEPEST) -> bool:
        return value in on or (
            depth > 0 and any(self.depends(one, on, depth - 1) for one in operands(self._values[value]))
        )

    def deciders(self, value: int, depth: int = _DEEPEST) -> list[int]:
        """The values whose facts `known` may look at."""
        definition = self._values[value]
        if definition[0] not in ("==", "<", "&", "|") or not depth:
            return [value]
        return [value, *(found for one in definition[1:] for found in self.deciders(one, depth - 1))]


def _folded(operator: str, left: Known | None, right: Known | None) -> int | None:
    if operator == "&" and 0 in (left, right):
        return 0
    if left is None or right is None:
        return None
    if isinstance(left, Unequal) or isinstance(right, Unequal):
        return 0 if operator == "==" and (left == (right,) or right == (left,)) else None
    if operator == "==":
        return int(left == right)
    if isinstance(left, str) or isinstance(right, str):
        return None
    if operator == "<":
        return int(left < right)
    return int(left) & int(right) if operator == "&" else int(left) | int(right)
