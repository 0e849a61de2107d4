"""Which access paths may name the same memory.

A procedure is analysed once for all its callers, so any two objects that it did not make may be the same one. Their
parts are told apart by field, by type, and by whether the program ever takes their address.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, Literal, NamedTuple, TypeVar

from poem.analysis.paths import AccessPath, Root, is_in_union, last_field, parts_overlap
from poem.analysis.shapes import UNION_MEMBER, Shape

Item = TypeVar("Item")
_ANY_FIELD = ""


class _Access(NamedTuple):
    """All that matters of a path, when it is compared with one into another object."""

    owner: Literal["own", "global", "unnamed", "anywhere"]
    field: str | None
    shape: Shape
    is_in_union: bool


class AliasClass(Generic[Item]):
    """Paths that other objects cannot tell apart. `aliases` has the `members` of each class that may alias it."""

    def __init__(self, access: _Access) -> None:
        self.access = access
        self.fields = {*access.shape.members.splitlines(), *([access.field] if access.field else [])}
        self.members: list[Item] = []
        self.aliases: list[list[Item]] = []


def field_key(name: str) -> str:
    """Keeps a field apart from a global of the same name."""
    return f".{name}"


class AliasIndex(Generic[Item]):
    """`is_addressed` tells whether the program takes the address of a global, or of a field by its `field_key`."""

    def __init__(self, is_addressed: Callable[[str], bool], addressed_locals: set[tuple[str, int]]) -> None:
        self._is_addressed, self._addressed_locals = is_addressed, addressed_locals
        self._parts: dict[Root, dict[str, list[tuple[AccessPath, Item]]]] = defaultdict(dict)
        self._classes: dict[_Access, AliasClass[Item]] = {}
        self._by_field: dict[str, list[AliasClass[Item]]] = defaultdict(list)

    def add_part(self, path: AccessPath, item: Item) -> list[Item]:
        """Gives the parts of the same object that it overlaps."""
        if path.root.kind == "anywhere":
            return []
        parts, first = self._parts[path.root], _first_field(path)
        near = parts.values() if first == _ANY_FIELD else (parts.get(first, []), parts.get(_ANY_FIELD, []))
        found = [other for group in near for part, other in group if parts_overlap(path, part)]
        parts.setdefault(first, []).append((path, item))
        return found

    def alias_class(self, path: AccessPath) -> AliasClass[Item] | None:
        """None if no pointer from elsewhere can lead there."""
        if not (owner := self._owner(path.root)) or path.shape.kind == "bytes":
            return None
        access = _Access(owner, last_field(path.steps), path.shape, is_in_union(path.steps))
        if (new := self._classes.get(access)) is None:
            new = self._classes[access] = AliasClass(access)
            keys = self._keys(sorted(new.fields))
            for key in keys:
                self._by_field[key].append(new)
            for other in dict.fromkeys(other for key in keys for other in self._by_field[key]):
                if _may_alias(new, other):
                    new.aliases.append(other.members)
                    if other is not new:
                        other.aliases.append(new.members)
        return new

    def _owner(self, root: Root) -> Literal["own", "global", "unnamed", "anywhere"] | None:
        if root.kind in ("pointee", "opaque"):
            return "unnamed"
        if root.kind == "global":
            return "global" if self._is_addressed(root.name) else None
        if root.kind == "anywhere":
            return "anywhere"
        return "own" if root.kind == "allocated" or (root.name, root.number) in self._addressed_locals else None

    def _keys(self, fields: Sequence[str]) -> Sequence[str]:
        """Two classes can alias only if they share one. A plain `*p` may be any field whose address is taken."""
        is_plain = not fields or any(self._is_addressed(field_key(field)) for field in fields)
        return [*fields, _ANY_FIELD] if is_plain else fields


def sharing_paths(
    read: Iterable[AccessPath], written: Collection[AccessPath], is_addressed: Callable[[str], bool]
) -> Iterator[tuple[AccessPath, Iterator[AccessPath]]]:
    """For each path that is read, the written ones that may name the same memory."""
    index: AliasIndex[AccessPath] = AliasIndex(is_addressed, set())
    for path in written:
        index.add_part(path, path)
        if alias_class := index.alias_class(path):
            alias_class.members.append(path)
    for path in read:
        groups = alias_class.aliases if (alias_class := index.alias_class(path)) else []
        parts = (part for part in index.add_part(path, path) if part in written)
        yield path, chain(parts, (other for group in groups for other in group if other.root != path.root))


def _first_field(path: AccessPath) -> str:
    for step in path.steps:
        if isinstance(step, str):
            return _ANY_FIELD if step.startswith(UNION_MEMBER) else step
    return _ANY_FIELD


def _may_alias(first: AliasClass[Item], second: AliasClass[Item]) -> bool:
    if first.fields and second.fields and first.fields.isdisjoint(second.fields):
        return False
    one, other = first.access, second.access
    owners = {one.owner, other.owner}
    if "anywhere" not in owners and ("unnamed" not in owners or "own" in owners):
        return False
    if one.shape.members or other.shape.members:
        return (
            bool(first.fields and second.fields)
            or _may_hold(one.shape, other.shape)
            or _may_hold(other.shape, one.shape)
        )
    return (one.is_in_union and other.is_in_union and one.field == other.field) or _may_be(one.shape, other.shape)


def _may_hold(whole: Shape, part: Shape) -> bool:
    return bool(whole.members) and (not part.name or not {part.name, ""}.isdisjoint(whole.member_types.split("\n")))


def _may_be(one: Shape, other: Shape) -> bool:
    if one.name and other.name:
        return one.name == other.name
    return {one.kind, other.kind} != {"number", "pointer"}
