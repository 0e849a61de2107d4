"""As much of a type as tells what an access may overlap."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from poem.program.statements import Record
from poem.program.types import Array, Named, Pointer, Scalar, Type

_HOLD_OBJECTS_BY_REFERENCE = ("java", "swift")
_DEEPEST_NESTING = 8
UNION_MEMBER = "|"  # starts the name of a field that overlaps its siblings


class Shape(NamedTuple):
    """`bytes` is what a call to unknown code touches: any part of one object, and no other."""

    kind: Literal["number", "pointer", "aggregate", "bytes", "unknown"]
    name: str = ""  # accesses with two different names do not alias
    # Paths are hashed very often, and a string keeps its hash. So these two lists are strings, with an item a line.
    members: str = ""  # the fields within it, at any depth
    member_types: str = ""  # the names of their shapes


UNKNOWN, BYTES = Shape("unknown"), Shape("bytes")


class Shapes:
    """Those of one unit's types."""

    def __init__(self, language: str, records: Mapping[str, Record]) -> None:
        self._records = records
        self._by_reference = language in _HOLD_OBJECTS_BY_REFERENCE
        self._known: dict[int, tuple[Shape, Type | None]] = {}  # hashing a type is slow; holding it keeps its id

    def of(self, type_: Type | None) -> Shape:
        if (known := self._known.get(id(type_))) is None:
            known = self._known[id(type_)] = self._shape(type_, _DEEPEST_NESTING), type_
        return known[0]

    def _shape(self, type_: Type | None, depth: int) -> Shape:
        if type_ is None or not depth or (isinstance(type_, Scalar) and type_.name == "void"):
            return UNKNOWN
        if isinstance(type_, Scalar):
            return Shape("number", f"{'float' if type_.is_float else 'int'}{type_.bits}")
        if self._by_reference:
            return Shape("pointer", "reference")
        if isinstance(type_, Array):
            return self._shape(type_.element, depth - 1)._replace(kind="aggregate")
        if isinstance(type_, Named):
            if type_.name not in self._records:
                return UNKNOWN
            fields = self._records[type_.name].fields
            parts = [self._shape(field, depth - 1) for field in fields.values()]
            members = {*fields, *(name for part in parts for name in part.members.splitlines())}
            types = {name for part in parts for name in (part.member_types or part.name).split("\n")}
            return Shape("aggregate", type_.name, "\n".join(sorted(members)), "\n".join(sorted(types)))
        target = type_.target if isinstance(type_, Pointer) else None
        if isinstance(target, Named):
            return Shape("pointer", f"{target.name} *")
        return Shape("pointer", f"{name} *" if (name := self._shape(target, depth - 1).name) else "")
