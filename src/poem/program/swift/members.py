"""What the names in a Swift procedure mean: locals, properties with their accessors, functions and types."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.program.lowering.procedure import WalkedCode
from poem.program.places import Element, Field, FunctionValue, Operand, Place, Variable
from poem.program.statements import Store
from poem.program.swift import declarations
from poem.program.swift.calls import CallLowering
from poem.program.swift.context import SwiftContext
from poem.program.swift.module import Property, enclosing, name_of, qualified
from poem.program.swift.overloads import Argument, choose
from poem.program.types import Array, Named, Signature, Type


class Storage(NamedTuple):
    """What can be read and assigned. It has a place unless it is computed."""

    type: Type | None
    place: Place | None
    accessor: Callable[[int, str, Argument | None], Operand] | None = None  # calls one, by its name
    accessors: tuple[str, ...] = ()


class MemberLowering(CallLowering):
    def __init__(self, code: WalkedCode, body: Body, context: SwiftContext, outer: CallLowering | None) -> None:
        super().__init__(code, body, context, outer)
        self.storages: dict[int | None, Storage] = {}

    def read(self, step: int, storage: Storage) -> Operand | None:
        self.storages[step], parent = storage, self.tree.parents[self.nodes[step]]
        value = None
        if storage.place:
            value = self.load(step, storage.place)
        elif storage.accessor and not self._is_assigned(parent):
            value = storage.accessor(step, "get", None)
        self.types[step] = storage.type
        return value

    def _is_assigned(self, holder: int) -> bool:
        tree = self.tree
        return tree.kinds[holder] == "directly_assignable_expression" and bool(tree.of_kind(tree.parents[holder], "="))

    def write(self, step: int, storage: Storage, value: Argument) -> None:
        """Observers do not run in an initialiser."""
        accessor, place = storage.accessor, storage.place
        observers = () if self.body.name == "init" else storage.accessors
        old = self.fetch(step, place) if place and "didset" in observers else None
        if accessor and (not place or "willset" in observers):
            accessor(step, "willset" if place else "set", value)
        if place:
            self.statements.append(Store(self.location(step), place, value.value))
        if accessor and old:
            accessor(step, "didset", Argument(None, old, storage.type))

    # Variables and properties

    def variable_type(self, variable: Hashable) -> Type | None:
        return None if variable in self.context.inout else self.context.variable_types.get(variable)

    def variable_name(self, token: int, variable: Hashable) -> str:
        """`$0`, `newValue` and a caught `error` have no token that declares them."""
        if isinstance(variable, tuple):
            return str(variable[1])
        return "error" if self.tree.kinds[token] == "catch_block" else super().variable_name(token, variable)

    def local(self, step: int, token: int, variable: Hashable) -> Storage:
        place, type_ = self.variable_place(token, variable), self.context.variable_types.get(variable)
        return Storage(type_, Place(self.fetch(step, place), (), type_) if variable in self.context.inout else place)

    def property(self, step: int, name: str, found: Property, receiver: Argument | None, whole: Type | None) -> Storage:
        owner, (written, is_static, accessors) = found
        type_ = self.module.resolve(written, owner, self.module.bindings(whole))
        receiver = None if is_static or not owner else receiver

        def accessor(step: int, kind: str, value: Argument | None) -> Operand:
            call = self.emit(step, qualified(owner, f"{name}({kind})"), [receiver, value], None if value else type_)
            self.doubt_recursion(call)  # extensions with different constraints may each have one
            return self.dispatch(call, receiver, f"{name}({kind})")

        if "get" in accessors:
            place = None
        elif receiver:
            place = self.part(step, receiver.value, Field(name, record=owner), type_)
        else:
            place = self.named(Variable(qualified(owner, name), "global"), type_)
        return Storage(type_, place, accessor, tuple(accessors))

    def declared_property(self, step: int, name: str) -> Storage | None:
        for owner in enclosing(self.owner):
            if found := self.module.property(owner, name):
                receiver = self.this() if owner and not found.declaration.is_static else None
                return self.property(step, name, found, receiver, self.own_type)
        return None

    def simple_name(self, step: int, name: str) -> Storage:
        """One that nothing declares is a property if the type has a superclass or a definition in a library."""
        if storage := self.declared_property(step, name):
            return storage
        if self.library_ancestor() and (this := self.this()):
            return Storage(None, self.part(step, this.value, Field(name), None))
        return Storage(None, self.named(Variable(name, "global"), None))

    def library_ancestor(self, name: str | None = None) -> str | None:
        name = name or self.owner
        if not name or self.module.kind(name) in ("struct", "enum", "protocol", "actor"):
            return None
        return next((one for one in self.module.lineage(name) if self.module.kind(one) in ("", "extension")), None)

    def named_type(self, name: str) -> Type | None:
        """Where nothing declares the name, a capital letter decides."""
        is_type = name.lstrip("_")[:1].isupper() or self.module.parts(name)
        return self.resolved(Named(name)) if is_type else None

    def on_read(self, step: int, _: str) -> Operand | None:
        token = self.nodes[step]
        variable = self.walk.variable_of[token]
        if not isinstance(variable, str):
            return self.read(step, self.local(step, token, variable))
        name = declarations.plain(variable)
        if name == "self":
            return self.on_self(step)
        if storage := self.declared_property(step, name):
            return self.read(step, storage)
        for body in self.local_functions(name):
            return FunctionValue(self.code.symbols[body])
        for function in self.module.functions("", name):
            return FunctionValue(self.module.symbol(function))
        if type_ := self.named_type(name):
            return self._name_type(step, type_)
        return self.read(step, self.simple_name(step, name))

    def on_self(self, step: int) -> Operand | None:
        self.types[step] = self.own_type
        if not (receiver := self.receiver()):
            return self._name_type(step, self.own_type)
        self.storages[step] = Storage(self.own_type, Place(receiver, (), self.own_type))
        return receiver

    def on_super(self, step: int, _: str) -> Operand | None:
        receiver, lineage = self.on_self(step), self.module.lineage(self.owner)
        self.types[step] = Named(lineage[1]) if lineage[1:] else None
        return receiver

    def _name_type(self, step: int, type_: Type | None) -> Operand | None:
        self.types[step] = type_
        self.type_names.add(step)
        return None

    def member(self, step: int, name: str, qualifier: int | None) -> Storage | None:
        type_ = self.type_of(qualifier)
        found = self.module.property(owner, name) if (owner := name_of(type_)) else None
        receiver = None if not found or qualifier in self.type_names else self.argument(qualifier)
        return self.property(step, name, found, receiver, type_) if found else None

    def on_member(self, step: int, name: str) -> Operand | None:
        (qualifier,) = self.operands[step]
        if storage := self.member(step, name, qualifier):
            return self.read(step, storage)
        if qualifier not in self.type_names:
            return self.read(step, Storage(None, self.part(step, self.value(qualifier), Field(name), None)))
        whole = qualified(name_of(self.type_of(qualifier)) or "?", name)
        if name[:1].isupper():
            return self._name_type(step, self.resolved(Named(whole)))
        return self.read(step, Storage(None, self.named(Variable(whole, "global"), None)))

    def on_subscript(self, step: int, _: str) -> Operand | None:
        whole, arguments = self.argument(self.operands[step][0]), self.arguments(step)
        candidates = self.module.functions(owner, "subscript") if (owner := name_of(whole.type)) else []
        if not (chosen := choose(self.module, candidates, whole.type, arguments)):
            index, type_ = arguments[0].value if len(arguments) == 1 else None, element_type(whole.type)
            return self.read(step, Storage(type_, self.part(step, whole.value, Element(index), type_)))

        def accessor(step: int, kind: str, value: Argument | None) -> Operand:
            member = f"{self.module.member_name(chosen.function)}({kind})"
            receiver = None if chosen.function.declaration.is_static else whole
            call = self.invoke(step, chosen, receiver, qualified(chosen.function.owner, member))
            if value:
                call.arguments += (value.value,)
                call.argument_locations += (self.location(step if value.step is None else value.step),)
            return self.dispatch(call, receiver, member)

        return self.read(step, Storage(chosen.result, None, accessor))

    # Calls

    def on_apply(self, step: int, _: str) -> Operand:
        callee = self.operands[step][0]
        return self.call_value(step, self.value(callee), self.type_of(callee))

    def _call_storage(self, step: int, storage: Storage) -> Operand:
        """A property that holds a closure, or a case of an enum."""
        if "case" in storage.accessors:
            self.types[step] = storage.type
            return self.assign(step, "new", *self.known(self.operands[step][1:]), type_=storage.type)
        if storage.place:
            return self.call_value(step, self.fetch(step, storage.place), storage.type)
        assert storage.accessor
        return self.call_value(step, storage.accessor(step, "get", None), storage.type)

    def on_call(self, step: int, name: str) -> Operand | None:
        if result := self.call_by_name(step, name):
            return result
        if (storage := self.declared_property(step, name)) and _may_be_called(storage):
            return self._call_storage(step, storage)
        if type_ := self.named_type(name):
            return self.construct(step, type_)
        return self.call_library(step, "", name, None)

    def on_method(self, step: int, name: str) -> Operand | None:
        qualifier = self.operands[step][0]
        is_implicit = self.tree.kinds[self.tree.children[self.nodes[step]][0]] == "prefix_expression"
        if is_implicit:  # `.f()` is a static member of the type that is expected
            self._name_type(qualifier := step, self.expected_type(step))
        type_ = self.type_of(qualifier)
        owner, receiver = name_of(type_), None if qualifier in self.type_names else self.argument(qualifier)
        storage = self.member(step, name, qualifier) if owner and not self.module.functions(owner, name) else None
        self.type_names.discard(step)
        if name == "init" and not receiver:
            return self.construct(step, type_)
        if owner and (result := self.call_member(step, owner, name, receiver, type_)):
            return result
        if storage and _may_be_called(storage):
            return self._call_storage(step, storage)
        if owner and not receiver and name[:1].isupper():
            return self.construct(step, self.resolved(Named(f"{owner}.{name}")))
        declaring = owner and (self.library_ancestor(owner) or owner)
        return self.call_library(step, declaring or "?", name, receiver, type_ if is_implicit else None)

    def expected_type(self, step: int) -> Type | None:
        """Where a declaration, an assignment or a result says it."""
        tree, node = self.tree, self.nodes[step]
        parent = tree.parents[node]
        if tree.kinds[parent] == "assignment":
            return self.type_of(next((n for n in reversed(self.storages) if self._is_target(n, parent)), None))
        if tree.kinds[parent] == "property_declaration":
            return self.written_type(tree.first_of_kind(parent, "type_annotation"))
        is_result = tree.kinds[parent] == "statements" or tree.labels[tree.children[parent][0]] == "return"
        return self.declared_result() if is_result else None

    def _is_target(self, step: int | None, assignment: int) -> bool:
        return step is not None and self.tree.parents[self.tree.parents[self.nodes[step]]] == assignment

    def declared_result(self) -> Type | None:
        """For an accessor, the type of its property."""
        if isinstance(target := self.context.targets.get(self.body.node), Signature):
            return target.result
        annotation = self.tree.first_of_kind(self.declaration, "type_annotation")
        return self.written_type(annotation or declarations.type_within(self.tree, self.declaration))


def _may_be_called(storage: Storage) -> bool:
    return "case" in storage.accessors or storage.type is None or isinstance(storage.type, Signature)


def element_type(collection: Type | None) -> Type | None:
    if isinstance(collection, Named) and collection.name in ("Dictionary", "Set") and collection.arguments:
        return collection.arguments[-1]
    return collection.element if isinstance(collection, Array) else None
