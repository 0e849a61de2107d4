"""Which part of an object each value in an initialiser list is for (C17 6.7.9)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from poem.frontend.syntax.tree import Tree
from poem.program.c.records import Records
from poem.program.places import Constant, Element, Field
from poem.program.types import Array, Named, Scalar, Type

STRINGS = ("string_literal", "concatenated_string")
_DEEPEST = 64  # a struct that holds itself has no innermost member


class Part(NamedTuple):
    path: tuple[Field | Element, ...]
    type: Type | None
    value: int  # a node


@dataclass
class _Level:
    """An aggregate, and which of its parts is next. That is a name if the record is unknown, and None for any."""

    type: Type | None
    position: int | str | None = 0


def listed_value(tree: Tree, item: int) -> int:
    return tree.parts[item][-1] if tree.kinds[item] == "initializer_pair" else item


@dataclass
class Initialisers:
    tree: Tree
    records: Records
    integer: Callable[[int | None], int | None]
    type_of: Callable[[int], Type | None]

    def parts(self, whole: Type | None, node: int) -> Iterator[Part]:
        """Of the list at `node`. A nested list that is empty counts as a value."""
        tree, levels = self.tree, [_Level(whole)]
        for item in tree.parts[node]:
            value = listed_value(tree, item)
            if value != item:
                levels = self._designated(whole, item)
            elif (whole is not None and not isinstance(whole, Array | Named)) or self._is_text_of(whole, value):
                yield Part((), whole, value)
                return
            is_list = tree.kinds[value] == "initializer_list"
            while not is_list and len(levels) < _DEEPEST and self._needs_braces(self._next(levels[-1])[1], value):
                levels.append(_Level(self._next(levels[-1])[1]))
            path, type_ = tuple(self._next(level)[0] for level in levels), self._next(levels[-1])[1]
            if is_list and tree.parts[value]:
                yield from (part._replace(path=path + part.path) for part in self.parts(type_, value))
            else:
                yield Part(path, type_, value)
            while not self._advance(levels[-1]) and len(levels) > 1:
                levels.pop()

    def length(self, array: Array, node: int) -> int | None:
        """Of an array that is declared without one."""
        if self.tree.kinds[node] != "initializer_list":
            text = self.type_of(node)
            return text.length if isinstance(text, Array) else None
        length = 0
        for part in self.parts(array, node):
            if not part.path:
                return self.length(array, part.value)
            index = part.path[0].index if isinstance(part.path[0], Element) else None
            if not isinstance(index, Constant) or not isinstance(index.value, int):
                return None
            length = max(length, index.value + 1)
        return length if is_read_whole(self.tree, node) else None

    def _designated(self, whole: Type | None, pair: int) -> list[_Level]:
        tree, levels, type_ = self.tree, [], whole
        for designator in tree.parts[pair][:-1]:
            positions: list[int | str | None]
            if tree.kinds[designator] in ("field_designator", "field_identifier"):
                name = tree.labels[tree.last_token(designator)]
                positions = [*self.records.positions(type_, name)] or [name]
            else:
                is_one = tree.kinds[designator] == "subscript_designator"
                positions = [self.integer(tree.first_part(designator)) if is_one else None]
            for position in positions:
                levels.append(_Level(type_, position))
                type_ = self._next(levels[-1])[1]
        return levels or [_Level(whole, None)]

    def _next(self, level: _Level) -> tuple[Field | Element, Type | None]:
        type_, position = level.type, level.position
        if isinstance(position, str):
            return Field(position), None
        if isinstance(type_, Array):
            return Element(None if position is None else Constant(position)), type_.element
        definition = self.records.definition(type_)
        if definition and position is not None and 0 <= position < len(definition.members):
            return definition.field(position), definition.members[position].type
        return Element(None), None

    def _advance(self, level: _Level) -> bool:
        """Whether the aggregate has another part."""
        if not isinstance(level.position, int):
            level.position = None
            return True
        level.position += 1
        if definition := self.records.definition(level.type):
            members = definition.members
            while level.position < len(members) and members[level.position].width is not None:
                if members[level.position].name[0] != "<":  # a bit-field without a name takes no value
                    break
                level.position += 1
            return level.position < len(members) and not definition.is_union
        return not isinstance(level.type, Array) or level.type.length is None or level.position < level.type.length

    def _needs_braces(self, type_: Type | None, value: int) -> bool:
        """Whether the value is for the first part of this type, with the braces left out."""
        if isinstance(type_, Array):
            return not self._is_text_of(type_, value)
        return self.records.definition(type_) is not None and self.type_of(value) not in (type_, None)

    def _is_text_of(self, type_: Type | None, value: int) -> bool:
        return isinstance(type_, Array) and isinstance(type_.element, Scalar) and self.tree.kinds[value] in STRINGS


def is_read_whole(tree: Tree, node: int) -> bool:
    """Without errors, hidden tokens or `#if`."""
    return {"ERROR", "masked", "#if", "#ifdef", "#ifndef"}.isdisjoint(tree.kinds[node : tree.last_token(node)])
