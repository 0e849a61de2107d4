"""Which access paths may name the same memory.

A procedure is analysed once for all its callers, so any two objects that it did not make may be the same one. Their
parts are told apart by field, by type, and by whether the program ever takes their address.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from poem.analysis.paths import AccessPath, Root, last_field, parts_overlap
from poem.analysis.shapes import UNION_MEMBER

Item = TypeVar("Item")
_UNNAMED = ("pointee", "opaque", "anywhere")
_ANY_FIELD = ""


class _Access(NamedTuple):
    path: AccessPath
    fields: set[str]  # none for a plain `*p`, `p[i]` or variable


def field_key(name: str) -> str:
    """Keeps a field apart from a global of the same name."""
    return f".{name}"


class AliasIndex(Generic[Item]):
    """`is_addressed` tells whether the program takes the address of a global, or of a field by its `field_key`."""

    def __init__(self, is_addressed: Callable[[str], bool], addressed_locals: set[tuple[str, int]]) -> None:
        self._is_addressed, self._addressed_locals = is_addressed, addressed_locals
        self._by_root: dict[Root, dict[str, list[tuple[AccessPath, Item]]]] = defaultdict(dict)
        self._by_field: dict[str, list[tuple[_Access, Item]]] = defaultdict(list)

    def add(self, path: AccessPath, item: Item) -> None:
        if path.root.kind != "anywhere":
            self._by_root[path.root].setdefault(_first_field(path), []).append((path, item))
        access = _access(path)
        for key in self._keys(access):
            self._by_field[key].append((access, item))

    def overlapping(self, path: AccessPath) -> list[Item]:
        parts, first = self._by_root[path.root], _first_field(path)
        near = parts.values() if first == _ANY_FIELD else (parts.get(first, []), parts.get(_ANY_FIELD, []))
        found = [item for group in near for other, item in group if parts_overlap(path, other)]
        access = _access(path)
        for key in self._keys(access):
            found += [item for other, item in self._by_field[key] if _may_alias(access, other)]
        return list(dict.fromkeys(found))

    def _keys(self, access: _Access) -> list[str]:
        """Paths into two objects can alias only if they share a key."""
        root = access.path.root
        if access.path.shape.kind == "bytes":
            return []
        if root.kind == "global" and not self._is_addressed(root.name):
            return []
        if root.kind in ("local", "parameter") and (root.name, root.number) not in self._addressed_locals:
            return []
        keys = sorted(access.fields)
        return keys if keys and not any(self._is_addressed(field_key(key)) for key in keys) else [*keys, _ANY_FIELD]


def _first_field(path: AccessPath) -> str:
    for step in path.steps:
        if isinstance(step, str):
            return _ANY_FIELD if step.startswith(UNION_MEMBER) else step
    return _ANY_FIELD


def _access(path: AccessPath) -> _Access:
    field = last_field(path.steps)
    return _Access(path, {field, *path.shape.members} if field else set(path.shape.members))


def _may_alias(first: _Access, second: _Access) -> bool:
    one, other = first.path, second.path
    if not (_may_be(one.root, other.root) or _may_be(other.root, one.root)):
        return False
    if first.fields and second.fields and first.fields.isdisjoint(second.fields):
        return False
    if one.shape.name == other.shape.name or one.shape.members or other.shape.members:
        return True
    if UNION_MEMBER in first.fields and UNION_MEMBER in second.fields:
        return True
    is_unnamed = not (one.shape.name and other.shape.name)
    return is_unnamed and {one.shape.kind, other.shape.kind} != {"number", "pointer"}


def _may_be(root: Root, other: Root) -> bool:
    if root.kind == "anywhere":
        return True
    return root.kind in _UNNAMED and (other.kind in _UNNAMED or other.kind == "global") and root != other
