"""One call of a library, with the values that a model's positions name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from poem.program.places import Operand
from poem.program.statements import Location
from poem.program.types import Type
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.graph import Path
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.library.entries import Entry
from poem.tasks.scan.library.lookup import simple_name, split_name
from poem.tasks.scan.library.positions import ANY_ELEMENT, NEW_ELEMENT, Position

_Kind = TypeVar("_Kind", bound=Entry)


class Argument(NamedTuple):
    """Its value is the one from before the call."""

    operand: Operand | None
    value: Value
    type: Type | None
    location: Location | None = None


class Invocation:
    """Attributes:
    result: for a constructor, the new object.
    """

    def __init__(self, frame: Frame, symbol: str, given: Sequence[Argument], has_receiver: bool, result: Argument):
        name = split_name(symbol)
        self._frame = frame
        self.member = name.member
        self.is_constructor = name.member in ("<init>", "init")
        self.shown = simple_name(name.owner) if self.is_constructor else name.member
        self.receiver = given[0] if has_receiver and given else None
        self.arguments = given[1:] if has_receiver else given
        self.result = self.receiver if self.is_constructor and self.receiver else result
        self._labels = (name.labels or "").split(":")

    def applying(self, entries: Iterable[_Kind]) -> list[_Kind]:
        return [
            entry
            for entry in entries
            if entry.arguments in (None, len(self.arguments))
            and all(pattern.search(self.text(position)) for position, pattern in entry.when.items())
            and not any(pattern.search(self.text(position)) for position, pattern in entry.unless.items())
        ]

    def at(self, position: Position) -> list[Argument]:
        base = position.base
        if isinstance(base, int):
            return list(self.arguments[base : None if position.onwards else base + 1])
        if base == "last":
            return list(self.arguments[-1:])
        if base in ("receiver", "result"):
            return [self.result] if base == "result" else [self.receiver] if self.receiver else []
        return [one for one, label in zip(self.arguments, self._labels, strict=False) if f"{label}:" == base]

    def text(self, position: Position) -> str:
        return " ".join(self._frame.describe(one.operand, one.value) for one in self.at(position))

    def path(self, position: Position, argument: Argument) -> Path:
        steps = []
        for part in position.parts:
            if isinstance(part, int):
                key = self.arguments[part].operand if part < len(self.arguments) else None
                steps.append(self._frame.element(key))
            elif part == NEW_ELEMENT:
                length = None if steps else self._frame.heap.length(argument.value)
                steps.append(ANY_ELEMENT if length is None else f"[{length}]")
            else:
                steps.append(part)
        return tuple(steps)

    def read(self, positions: Iterable[Position]) -> list[Argument]:
        """The parts that these positions name."""
        return [
            Argument(None, self._frame.part(one.value, self.path(position, one)), None, one.location)
            if position.parts
            else one
            for position in positions
            for one in self.at(position)
        ]


def joined(arguments: Iterable[Argument]) -> Value:
    return NOTHING.union(*(argument.value for argument in arguments))
