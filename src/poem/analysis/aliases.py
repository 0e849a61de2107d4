"""Which access paths may name the same memory.

A procedure is analysed once for all its callers, so any two objects that it did not make may be the same one. Their
parts are told apart by field, by type, and by whether the program ever takes their address.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Generic, Literal, TypeAlias, TypeVar

from poem.analysis.interning import Interned, interned
from poem.analysis.paths import AccessPath, Root, Steps, is_in_union, last_field, parts_overlap
from poem.analysis.shapes import UNION_MEMBER, Shape

Item = TypeVar("Item")
_Owner: TypeAlias = Literal["own", "global", "unnamed", "anywhere"]
_ANY_FIELD = ""
_REMEMBERED = 1 << 15


class _Access(Interned):
    """All that matters of a path, when it is compared with one into another object."""

    __slots__ = "field", "field_keys", "fields", "is_in_union", "owner", "shape"

    def fill(self, owner: _Owner, field: str | None, shape: Shape, is_in_union: bool) -> None:
        self.owner, self.field, self.shape, self.is_in_union = owner, field, shape, is_in_union
        self.fields = sorted({*shape.members.splitlines(), *([field] if field else [])})
        self.field_keys = [*map(field_key, self.fields)]


class AliasClass(Generic[Item]):
    """Paths that other objects cannot tell apart. `aliases` has the `members` of all its `related` classes."""

    __slots__ = "access", "aliases", "members", "related"

    def __init__(self, access: _Access) -> None:
        self.access = access
        self.members: list[Item] = []
        self.related: list[AliasClass[Item]] = []  # those that may alias it
        self.aliases: list[Item] = []

    def add(self, member: Item) -> None:
        self.members.append(member)
        for other in self.related:
            other.aliases.append(member)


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
        parts, first, found = self._parts[path.root], _first_field(path.steps), []
        for group in parts.values() if first == _ANY_FIELD else (parts.get(first, ()), parts.get(_ANY_FIELD, ())):
            for part, other in group:
                if parts_overlap(path, part):
                    found.append(other)
        parts.setdefault(first, []).append((path, item))
        return found

    def alias_class(self, path: AccessPath) -> AliasClass[Item] | None:
        """None if no pointer from elsewhere can lead there."""
        if not (owner := self._owner(path.root)) or path.shape.kind == "bytes":
            return None
        access = interned(_Access, owner, last_field(path.steps), path.shape, is_in_union(path.steps))
        if (new := self._classes.get(access)) is None:
            new = self._classes[access] = AliasClass(access)
            near: list[AliasClass[Item]] = []
            for key in self._keys(access):
                self._by_field[key].append(new)
                near += self._by_field[key]
            for other in dict.fromkeys(near):
                if _may_alias(access, other.access):
                    new.related.append(other)
                    new.aliases += other.members
                    if other is not new:
                        other.related.append(new)
        return new

    def _owner(self, root: Root) -> _Owner | None:
        if root.kind in ("pointee", "opaque"):
            return "unnamed"
        if root.kind == "global":
            return "global" if self._is_addressed(root.name) else None
        if root.kind == "anywhere":
            return "anywhere"
        return "own" if root.kind == "allocated" or (root.name, root.number) in self._addressed_locals else None

    def _keys(self, access: _Access) -> Sequence[str]:
        """Two classes can alias only if they share one. A plain `*p` may be any field whose address is taken."""
        is_plain = not access.fields or any(map(self._is_addressed, access.field_keys))
        return [*access.fields, _ANY_FIELD] if is_plain else access.fields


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
        related = alias_class.related if (alias_class := index.alias_class(path)) else []
        parts = (part for part in index.add_part(path, path) if part in written)
        yield path, chain(parts, (other for one in related for other in one.members if other.root != path.root))


@lru_cache(maxsize=_REMEMBERED)
def _first_field(steps: Steps) -> str:
    for step in steps:
        if isinstance(step, str):
            return _ANY_FIELD if step.startswith(UNION_MEMBER) else step
    return _ANY_FIELD


@lru_cache(maxsize=_REMEMBERED)
def _may_alias(one: _Access, other: _Access) -> bool:
    if one.fields and other.fields and set(one.fields).isdisjoint(other.fields):
        return False
    owners = {one.owner, other.owner}
    if "anywhere" not in owners and ("unnamed" not in owners or "own" in owners):
        return False
    if one.shape.members or other.shape.members:
        return (
            bool(one.fields and other.fields) or _may_hold(one.shape, other.shape) or _may_hold(other.shape, one.shape)
        )
    return (one.is_in_union and other.is_in_union and one.field == other.field) or _may_be(one.shape, other.shape)


def _may_hold(whole: Shape, part: Shape) -> bool:
    return bool(whole.members) and (not part.name or not {part.name, ""}.isdisjoint(whole.member_types.split("\n")))


def _may_be(one: Shape, other: Shape) -> bool:
    if one.name and other.name:
        return one.name == other.name
    return {one.kind, other.kind} != {"number", "pointer"}
