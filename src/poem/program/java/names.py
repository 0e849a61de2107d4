"""What the names in a Java procedure mean: locals, fields, types and packages."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.program.java import declarations, types
from poem.program.java.classes import ClassField, JavaClass
from poem.program.java.context import JavaContext
from poem.program.java.types import UNKNOWN, JavaType
from poem.program.lowering.methods import MethodLowering
from poem.program.lowering.procedure import WalkedCode
from poem.program.places import Constant, Field, Operand, Place, Variable
from poem.program.types import Type

_VAR = JavaType("var")


class TypedPlace(NamedTuple):
    place: Place
    type: JavaType
    constant: Constant | None = None


class NameLowering(MethodLowering):
    """Attributes:
    types: that of each step's value, or the type that the step names if it is in `type_names`.
    """

    def __init__(self, code: WalkedCode, body: Body, context: JavaContext, enclosing: MethodLowering | None) -> None:
        super().__init__(code, body, enclosing)
        self.context = context
        self.classes = context.classes
        self.scope = context.scope_at(body.node)
        self.owner = context.class_at(body.node)
        self.types: dict[int | None, JavaType] = {}
        self.type_names: set[int | None] = set()
        self._packages: dict[int | None, str] = {}

    def java_type(self, step: int | None) -> JavaType:
        return self.types.get(step, UNKNOWN)

    def type_of(self, step: int) -> Type | None:
        return self.classes.statement_type(self.java_type(step))

    def written_type(self, node: int | None) -> JavaType:
        return self.scope.resolve(declarations.written_type(self.tree, node))

    # Locals

    def local_type(self, token: Hashable, inferred: JavaType = UNKNOWN) -> JavaType:
        """`inferred` is for `var`, and for a lambda's parameter that has no type."""
        known = self.context.variable_types
        if token not in known and isinstance(token, int):
            parent = self.tree.parents[token]
            is_bare = self.tree.kinds[parent] in ("inferred_parameters", "lambda_expression")
            written = _VAR if is_bare else declarations.declared_type(self.tree, parent)
            known[token] = inferred if written == _VAR else self.scope.resolve(written)
        return known.get(token, UNKNOWN)

    def variable_type(self, variable: Hashable) -> Type | None:
        return self.classes.statement_type(self.local_type(variable))

    # Receivers

    def enclosing_classes(self) -> Iterator[JavaClass]:
        found: JavaClass | None = self.owner
        while found:
            yield found
            found = found.outer

    def instance(self, step: int, wanted: JavaClass) -> Operand | None:
        """`this` of an enclosing class."""
        value: Operand | None = self.receiver()
        for found in self.enclosing_classes():
            if found is wanted or not found.outer or not value:
                break
            value = self.fetch(step, self.outer_field(step, value, found.outer))
        return value

    def outer_field(self, step: int, inner: Operand, outer: JavaClass) -> Place:
        """Where an inner object keeps its enclosing instance."""
        return self.part(step, inner, Field(f"{outer.name}.this"), self.classes.statement_type(outer.type))

    def qualified_this(self, qualifier: int | None) -> JavaClass:
        """The class in `Outer.this` and `Outer.super`."""
        name = self.java_type(qualifier).name
        return next((found for found in self.enclosing_classes() if found.name == name), self.owner)

    # Fields

    def field(self, step: int, name: str, receiver: JavaType, value: Operand | None) -> TypedPlace:
        """It is static if it is declared so or, where nothing declares it, if there is no value."""
        owner = self.classes.of(receiver)
        found = owner.field(name) if owner else None
        if found:
            record, is_static = found.owner.name, found.is_static
            type_ = types.substituted(found.type, self.classes.bindings(receiver, found.owner))
        else:
            record = (owner and owner.unknown_ancestor) or types.upper_bound(receiver).name
            is_static, type_ = value is None, UNKNOWN
        held = self.classes.statement_type(type_)
        if is_static:
            place = self.named(Variable(f"{record}.{name}", "global"), held)
        else:
            place = self.part(step, value, Field(name, record="" if record == "?" else record), held)
        return TypedPlace(place, type_, None if not found or found.constant is None else Constant(found.constant))

    def _find_field(self, name: str) -> tuple[JavaClass, ClassField] | None:
        imported = filter(None, map(self.classes.get, self.scope.file.static_owners(name)))
        for owners in (self.enclosing_classes(), imported):
            for owner in owners:
                if found := owner.field(name):
                    return owner, found
        return None

    def simple_field(self, step: int, name: str) -> TypedPlace:
        if found := self._find_field(name):
            owner, field = found
            return self.field(step, name, owner.type, None if field.is_static else self.instance(step, owner))
        holder, heir = self.undeclared_owner(name)
        return self.field(step, name, holder, self.instance(step, heir) if heir and not name.isupper() else None)

    def undeclared_owner(self, member: str) -> tuple[JavaType, JavaClass | None]:
        """The type that must have a member which nothing declares, and the enclosing class that inherits it, if any."""
        imports = self.scope.file.imports
        if member in imports.names:
            return JavaType(imports.names[member][0].rpartition(".")[0]), None
        if heir := next((found for found in self.enclosing_classes() if found.unknown_ancestor), None):
            return heir.type, heir
        unknown = [owner for owner in imports.static_wildcards if not self.classes.get(owner)]
        if unknown:
            return JavaType(unknown[0]) if len(unknown) == 1 else UNKNOWN, None
        return self.owner.type, self.owner

    def load_typed(self, step: int, typed: TypedPlace) -> Operand:
        """A constant is loaded all the same, so that its use is joined to its definition."""
        self.types[step] = typed.type
        loaded = self.load(step, typed.place)
        return typed.constant or loaded

    # Steps

    def on_read(self, step: int, _: str) -> Operand | None:
        tree, token = self.tree, self.nodes[step]
        variable = self.walk.variable_of[token]
        if not isinstance(variable, str):
            return self.load_typed(step, TypedPlace(self.variable_place(token, variable), self.local_type(variable)))
        if not self._find_field(variable):
            if tree.kinds[tree.parents[token]] == "switch_label":  # a constant of the subject's enum
                return None
            if self._is_qualifier(token) and self._names_type_or_package(step, variable):
                return None
        return self.load_typed(step, self.simple_field(step, variable))

    def _is_qualifier(self, node: int) -> bool:
        return self.tree.fields[node] == "object" or self.tree.kinds[self.tree.parents[node]] == "method_reference"

    def _names_type_or_package(self, step: int, name: str) -> bool:
        """Where nothing declares the name, Java's conventions decide."""
        found, (_, heir) = self.scope.find(name), self.undeclared_owner(name)
        may_be_constant = name.isupper() and not (heir and not heir.unknown_ancestor)
        is_imported = name in self.scope.file.imports.names
        if found or (name[0].isupper() and not may_be_constant):
            return self._names_type(step, found or JavaType(self.scope.file.assumed(name)))
        node, tree = self.tree.parents[self.nodes[step]], self.tree
        while tree.kinds[node] == "field_access" and name.islower() and not is_imported:
            part = tree.labels[tree.last_token(node)]
            if part[0].isupper() and self._is_qualifier(node):
                self._packages[step] = name
                return True
            node = tree.parents[node]
        return False

    def _names_type(self, step: int, type_: JavaType) -> bool:
        self.types[step] = type_
        self.type_names.add(step)
        return True

    def on_member(self, step: int, name: str) -> Operand | None:
        tree, node, (owner,) = self.tree, self.nodes[step], self.operands[step]
        receiver = self.java_type(owner)
        if owner in self._packages:
            self._packages[step] = f"{self._packages[owner]}.{name}"
            if name[0].isupper():
                self._names_type(step, JavaType(self._packages.pop(step)))
            return None
        if name == "this":
            outer = self.qualified_this(owner)
            self.types[step] = outer.type
            return self.instance(step, outer)
        if tree.first_of_kind(node, "super") is not None:
            outer = self.qualified_this(owner)
            return self.load_typed(step, self.field(step, name, outer.superclass, self.instance(step, outer)))
        if owner in self.type_names:
            if self._is_qualifier(node) and (member := self._member_type(receiver, name)):
                self._names_type(step, JavaType(member))
                return None
            return self.load_typed(step, self.field(step, name, receiver, None))
        if name == "length" and receiver.name == types.ARRAY:
            self.types[step] = types.INT
            return self.unknown(step)
        return self.load_typed(step, self.field(step, name, receiver, self.value(owner)))

    def _member_type(self, owner: JavaType, name: str) -> str | None:
        found = self.classes.of(owner)
        if found and found.field(name):
            return None
        looks_like_type = name[0].isupper() and not name.isupper()
        return self.classes.member_name(owner.name, name) or (f"{owner.name}.{name}" if looks_like_type else None)
