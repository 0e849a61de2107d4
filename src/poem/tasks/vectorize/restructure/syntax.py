"""Clang's own syntax tree of a function: with types, and with macros expanded."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

_QUALIFIER = re.compile(r"\b(?:const|restrict|__restrict)\b ?")
_INTEGER = re.compile(r"(?:(?:un)?signed )?(char|short|int|long|long long)")
_SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "long long": 8, "float": 4, "double": 8}
_TRANSPARENT = ("ParenExpr", "ConstantExpr", "ExprWithCleanups", "MaterializeTemporaryExpr")
_START_OF_DUMP = re.compile(r"^\{", re.MULTILINE)
FUNCTIONS = ("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl")


class Type(str):
    """As Clang prints it, less its outer typedefs."""

    @cached_property
    def plain(self) -> str:
        return _QUALIFIER.sub("", self).strip()

    @property
    def is_integer(self) -> bool:
        return bool(_INTEGER.fullmatch(self.plain))

    @property
    def is_float(self) -> bool:
        return self.plain in ("float", "double", "long double")

    @property
    def is_unsigned(self) -> bool:
        return self.plain.startswith("unsigned")

    @property
    def is_pointer(self) -> bool:
        return self.plain.endswith("*") or ("(*" in self and not self.is_array)

    @property
    def is_array(self) -> bool:
        return bool(re.match(r"[^(]*(?:\(\*+)?\[", self.plain))

    @property
    def size(self) -> int:
        """Of a number or a pointer."""
        integer = _INTEGER.fullmatch(self.plain)
        return _SIZES.get(integer[1] if integer else self.plain, 8)

    @property
    def alias_class(self) -> str | None:
        """By C's rules, accesses of two different classes never overlap. None may overlap anything."""
        if self.is_integer:
            return None if self.size == 1 else f"integer of {self.size}"
        return self.plain if self.is_float else "pointer" if self.is_pointer else None


class Place(NamedTuple):
    """Offsets in the file, or -1 for a place in another."""

    offset: int  # of the token, or of the outermost macro that it came from
    length: int
    spelled_at: int
    is_macro: bool


@dataclass(eq=False)
class Node:
    fields: dict[str, Any]
    children: list["Node"]
    parent: "Node | None" = field(default=None, repr=False)

    @property
    def kind(self) -> str:
        """Empty for a part that is left out, such as a loop's condition."""
        return str(self.fields.get("kind", ""))

    @property
    def operator(self) -> str:
        return str(self.fields.get("opcode") or self.fields.get("castKind", ""))

    @cached_property
    def type(self) -> Type:
        return _type_of(self.fields)

    @property
    def declaration(self) -> dict[str, Any]:
        """What a name refers to, or the node's own fields."""
        return dict(self.fields.get("referencedDecl", self.fields))

    @property
    def name(self) -> str:
        return str(self.declaration.get("name", ""))

    @cached_property
    def variable(self) -> str | None:
        """The id of the variable that it declares or names."""
        return self.declaration["id"] if self.declaration.get("kind") in ("VarDecl", "ParmVarDecl") else None

    @property
    def declared_type(self) -> Type:
        return _type_of(self.declaration)

    @property
    def first(self) -> Place:
        return _place(self.fields.get("range", {}).get("begin", {}))

    @property
    def last(self) -> Place:
        return _place(self.fields.get("range", {}).get("end", {}))

    @property
    def named_at(self) -> Place:
        return _place(self.fields["loc"]) if "loc" in self.fields else self.first

    @property
    def bare(self) -> "Node":
        """Without parentheses and conversions that change no value."""
        is_same = self.kind == "ImplicitCastExpr" and self.operator in ("LValueToRValue", "NoOp")
        return self.children[0].bare if is_same or self.kind in _TRANSPARENT else self

    @property
    def uncast(self) -> "Node":
        return self.bare.children[0].uncast if self.bare.kind == "ImplicitCastExpr" else self.bare

    @property
    def is_update(self) -> bool:
        """Whether it assigns to its first child."""
        return self.kind == "CompoundAssignOperator" or self.operator in ("=", "++", "--")

    @property
    def initializer(self) -> "Node | None":
        return self.children[0] if "init" in self.fields else None

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        return self is other or self in other.ancestors()


def read_functions(dump: str, file: str) -> list[Node]:
    """The definitions in what `-ast-dump=json` printed. Offsets are of `file`, as Clang names it."""
    current = ""

    def located(fields: dict[str, Any]) -> dict[str, Any]:
        nonlocal current  # Clang names a file only where it changes
        if "offset" in fields:
            current = fields.get("file", current)
            fields["offset"] = fields["offset"] if current == file else -1
        return fields

    decoder = json.JSONDecoder(object_hook=located)
    dumped = [decoder.raw_decode(dump, start.start())[0] for start in _START_OF_DUMP.finditer(dump)]
    return [function for fields in dumped for function in _definitions(fields)]


def _definitions(fields: dict[str, Any]) -> Iterator[Node]:
    """A template's own text comes before its instances."""
    if fields.get("kind") not in FUNCTIONS:
        for inner in fields.get("inner", ()):
            yield from _definitions(inner)
    elif any(inner.get("kind") == "CompoundStmt" for inner in fields.get("inner", ())):
        yield _tree(fields)


def _tree(fields: dict[str, Any]) -> Node:
    node = Node(fields, [_tree(inner) for inner in fields.pop("inner", ())])
    for child in node.children:
        child.parent = node
    return node


def _type_of(fields: dict[str, Any]) -> Type:
    names = fields.get("type", {})
    return Type(names.get("desugaredQualType") or names.get("qualType", ""))


def _place(location: dict[str, Any]) -> Place:
    expansion, spelling = location.get("expansionLoc", location), location.get("spellingLoc", location)
    return Place(
        expansion.get("offset", -1), expansion.get("tokLen", 0), spelling.get("offset", -1), expansion is not location
    )
