"""The members of structs and unions, and the sizes of types by the System V rules."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from poem.program.places import Field
from poem.program.statements import Record
from poem.program.types import Array, Named, Pointer, Scalar, Type

_POINTER_BYTES = 8


class Member(NamedTuple):
    name: str  # one without a name is `<2>` if it is the third
    type: Type | None
    width: int | None = None  # of a bit-field


class Definition(NamedTuple):
    members: Sequence[Member]
    is_union: bool
    has_plain_layout: bool  # not packed, aligned or read in part
    name: str = ""

    def field(self, position: int) -> Field:
        return Field(self.members[position].name, self.is_union, self.name)


class Layout(NamedTuple):
    size: int  # bytes
    alignment: int


class Records:
    """A definition is read when it is first needed."""

    def __init__(self) -> None:
        self.readers: dict[str, Callable[[], Definition]] = {}
        self._definitions: dict[str, Definition | None] = {}
        self._layouts: dict[str, Layout | None] = {}
        self._members: dict[tuple[str, str], tuple[tuple[Field, ...], Type | None]] = {}

    def definition(self, type_: Type | None) -> Definition | None:
        if not isinstance(type_, Named) or type_.name not in self.readers:
            return None
        if type_.name not in self._definitions:
            self._definitions[type_.name] = None  # in case it holds its own size
            self._definitions[type_.name] = self.readers[type_.name]()._replace(name=type_.name)
        return self._definitions[type_.name]

    def used(self) -> dict[str, Record]:
        return {
            name: Record({member.name: member.type for member in definition.members})
            for name, definition in self._definitions.items()
            if definition
        }

    def positions(self, type_: Type | None, name: str) -> list[int]:
        """The way to a member through those without a name. Empty if there is no such member."""
        definition = self.definition(type_)
        for position, member in enumerate(definition.members if definition else ()):
            if member.name == name:
                return [position]
            if member.name[0] == "<" and member.type != type_ and (inner := self.positions(member.type, name)):
                return [position, *inner]
        return []

    def member(self, owner: Type | None, name: str) -> tuple[tuple[Field, ...], Type | None]:
        """Its path and its type."""
        if not isinstance(owner, Named):
            return (Field(name),), None
        if found := self._members.get((owner.name, name)):
            return found
        path: list[Field] = []
        type_: Type | None = owner
        for position in self.positions(owner, name):
            if definition := self.definition(type_):
                path.append(definition.field(position))
                type_ = definition.members[position].type
        if not path:
            return (Field(name, owner.name.startswith("union ")),), None
        self._members[owner.name, name] = tuple(path), type_
        return tuple(path), type_

    def layout(self, type_: Type | None) -> Layout | None:
        if isinstance(type_, Scalar):
            return Layout(type_.bits // 8, type_.bits // 8) if type_.bits else None
        if isinstance(type_, Pointer):
            return Layout(_POINTER_BYTES, _POINTER_BYTES)
        if isinstance(type_, Array):
            element = self.layout(type_.element)
            return None if not element or type_.length is None else element._replace(size=element.size * type_.length)
        if not isinstance(type_, Named) or not (definition := self.definition(type_)):
            return None
        if type_.name not in self._layouts:
            self._layouts[type_.name] = None  # in case it holds itself
            self._layouts[type_.name] = self._record_layout(definition) if definition.has_plain_layout else None
        return self._layouts[type_.name]

    def _record_layout(self, definition: Definition) -> Layout | None:
        end, alignment = 0, 1  # the first in bits
        for member in definition.members:
            is_flexible = isinstance(member.type, Array) and member.type.length is None
            layout = self.layout(
                Array(member.type.element, 0) if isinstance(member.type, Array) and is_flexible else member.type
            )
            if layout is None:
                return None
            start, unit = 0 if definition.is_union else end, 8 * layout.alignment
            if not member.width or start % unit + member.width > unit:
                start = _rounded_up(start, unit)
            end = max(end, start + (8 * layout.size if member.width is None else member.width))
            if member.width is None or member.name[0] != "<":
                alignment = max(alignment, layout.alignment)
        return Layout(_rounded_up(end, 8 * alignment) // 8, alignment)


def _rounded_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit
