"""Swift's types with all their extensions, as one file sees them. The whole program is taken as one module."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from poem.frontend.syntax.tree import Tree
from poem.program.declarations import FileDeclarations
from poem.program.swift.declarations import FunctionDeclaration, PropertyDeclaration, TypeDeclaration, read_declarations
from poem.program.types import Array, Named, Scalar, Signature, Type

SCALARS = {
    "Void": Scalar("void"),
    "Bool": Scalar("Bool", 1),
    "Float": Scalar("Float", 32, True, True),
    **{name: Scalar(name, 64, True, True) for name in ("Double", "CGFloat", "TimeInterval", "Date")},
    "UUID": Scalar("UUID", 128),
    **{
        f"{name}{bits}": Scalar(f"{name}{bits}", int(bits or 64), name == "Int")
        for name in ("Int", "UInt")
        for bits in ("", "8", "16", "32", "64")
    },
}
_DEEPEST_ALIAS = 8


class Function(NamedTuple):
    owner: str
    declaration: FunctionDeclaration

    @property
    def by_labels(self) -> str:
        return with_labels(self.declaration.name, [parameter.label for parameter in self.declaration.parameters])

    @property
    def by_types(self) -> str:
        listed = ",".join(f"{parameter.label}:{parameter.spelling}" for parameter in self.declaration.parameters)
        return f"{self.declaration.name}({listed})"


class Property(NamedTuple):
    owner: str
    declaration: PropertyDeclaration


def with_labels(name: str, labels: Sequence[str]) -> str:
    return f"{name}({''.join(f'{label}:' for label in labels)})"


def qualified(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name


def name_of(type_: Type | None) -> str | None:
    if isinstance(type_, Array):
        return "Array"
    return type_.name if isinstance(type_, Named | Scalar) else None


class Module:
    """An owner is the name of a type, or empty for what is global."""

    def __init__(self, tree: Tree, others: FileDeclarations) -> None:
        self._others = others
        self.own: dict[str, list[TypeDeclaration]] = defaultdict(list)
        for name, declaration in read_declarations(tree, with_local=True):
            self.own[name].append(declaration)
        self.parts = cache(self._parts)
        self.lineage = cache(self._lineage)

    def _parts(self, name: str) -> list[TypeDeclaration]:
        """The nearest type of this name, and then every extension."""
        found: list[TypeDeclaration] = [*self.own.get(name, ()), *self._others.named(name)]
        primary = [part for part in found if part.kind not in ("extension", "")]
        return primary[:1] + [part for part in found if part.kind in ("extension", "")]

    def kind(self, name: str) -> str:
        return parts[0].kind if (parts := self.parts(name)) else ""

    def _lineage(self, name: str) -> list[str]:
        """Itself, its superclasses, and its protocols."""
        order, outer = [name], name.rpartition(".")[0]
        for current in order:
            for written in (supertype for part in self.parts(current) for supertype in part.supertypes):
                found = isinstance(written, Named) and (self._declared_name(written.name, outer) or written.name)
                if found and found not in order:
                    order.append(found)
        return [name, *sorted(order[1:], key=lambda one: self.kind(one) == "protocol")]

    def _declared_name(self, name: str, owner: str) -> str | None:
        return next((found for outer in enclosing(owner) if self.parts(found := qualified(outer, name))), None)

    def _holders(self, owner: str, member: str) -> Iterator[TypeDeclaration]:
        for name in self.lineage(owner) if owner else [f".{member}"]:
            yield from self.parts(name)

    def functions(self, owner: str, name: str) -> list[Function]:
        return [Function(part.name, one) for part in self._holders(owner, name) for one in part.functions.get(name, ())]

    def property(self, owner: str, name: str) -> Property | None:
        holders = (part for part in self._holders(owner, name) if name in part.properties)
        return next((Property(part.name, part.properties[name]) for part in holders), None)

    def owners_of(self, member: str) -> list[str]:
        """The types that declare a method or a computed property of this name, without those that override it."""
        owners = dict.fromkeys(part.name for part in self.parts(f"?.{member}"))
        return [owner for owner in owners if owners.keys().isdisjoint(self.lineage(owner)[1:])]

    def extended_with(self, member: str) -> list[str]:
        """The libraries' types to which the program adds this member, if no type of its own has it too."""
        owners = self.owners_of(member)
        return owners if all(self.kind(owner) == "extension" for owner in owners) else []

    def member_name(self, function: Function) -> str:
        """With the types of its parameters only if their labels do not tell it from another."""
        alike = self.functions(function.owner, function.declaration.name)
        spellings = {
            one.by_types for one in alike if one.owner == function.owner and one.by_labels == function.by_labels
        }
        return function.by_types if len(spellings) > 1 else function.by_labels

    def symbol(self, function: Function) -> str:
        return qualified(function.owner, self.member_name(function))

    def bindings(self, receiver: Type | None) -> dict[str, Type | None]:
        """What `Self` and the generic parameters stand for in a receiver's members."""
        parts = self.parts(receiver.name) if isinstance(receiver, Named) else []
        given = (
            zip(parts[0].generics, receiver.arguments, strict=False) if isinstance(receiver, Named) and parts else ()
        )
        return {name: type_ for name, type_ in (*given, ("Self", receiver)) if type_}

    def resolve(
        self, written: Type | None, owner: str, bindings: Mapping[str, Type | None], depth: int = _DEEPEST_ALIAS
    ) -> Type | None:
        """A generic parameter that is not bound stands for its constraint."""

        def inner(part: Type | None) -> Type | None:
            return self.resolve(part, owner, bindings, depth)

        if isinstance(written, Array):
            return Array(inner(written.element))
        if isinstance(written, Signature):
            return Signature(inner(written.result), tuple(map(inner, written.parameters)))
        if not isinstance(written, Named) or not depth:
            return None
        name, arguments = written.name, tuple(map(inner, written.arguments))
        if (first := name.partition(".")[0]) in bindings:
            return bindings[name] if name == first else None
        for outer in enclosing(owner):
            for part in self._holders(outer, first):
                if first in part.generics or first in part.aliases:
                    meant = part.generics.get(first) or part.aliases.get(first) if name == first else None
                    return self.resolve(meant, part.name, {}, depth - 1)
        if name in ("Optional", "Array") and arguments:
            return arguments[0] if name == "Optional" else Array(arguments[0])
        if name in ("Any", "AnyObject"):
            return None
        name = owner if name == "Self" else self._declared_name(name, owner) or name
        return SCALARS.get(name) or Named(name, arguments)

    def generic_bindings(self, function: FunctionDeclaration, owner: str) -> dict[str, Type | None]:
        return {name: self.resolve(constraint, owner, {}) for name, constraint in function.generics.items()}


def enclosing(owner: str) -> Iterator[str]:
    """The type, those around it, and the global scope."""
    while owner:
        yield owner
        owner = owner.rpartition(".")[0]
    yield ""
