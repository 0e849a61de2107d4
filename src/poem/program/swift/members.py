"""What the names in a Swift procedure mean: locals, properties with their accessors, functions and types."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.program.lowering.procedure import WalkedCode
from poem.program.places import Element, Field, FunctionValue, Operand, Place, Variable
from poem.program.statements import Store
from poem.program.swift import declarations, standard
from poem.program.swift.calls import CallLowering
from poem.program.swift.context import SwiftContext
from poem.program.swift.module import Property, enclosing, name_of, qualified
from poem.program.swift.overloads import Argument, choose
from poem.program.types import Named, Signature, Type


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
        if not standard.looks_like_constant(name) and (owner := self.library_ancestor()) and (this := self.this()):
            return Storage(None, self.part(step, this.value, Field(name, record=owner), None))
        return Storage(None, self.named(Variable(name, "global"), None))

    def library_ancestor(self, name: str | None = None) -> str | None:
        name = name or self.owner
        if not name or self.module.kind(name) in ("struct", "enum", "protocol", "actor"):
            return None
        return next((one for one in self.module.lineage(name) if self.module.kind(one) in ("", "extension")), None)

    def named_type(self, name: str) -> Type | None:
        """Where nothing declares the name, its spelling decides."""
        is_type = standard.looks_like_type(name) or self.module.parts(name)
        return self.resolved(Named(name)) if is_type else None

    def on_read(self, step: int, _: str) -> Operand | None:
        token = self.nodes[step]
        variable = self.walk.shadowed.get(token, self.walk.variable_of[token])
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
        if self.owner and (value := self._static_function(self.owner, name)):
            return value
        if self.tree.kinds[self.tree.parents[token]] != "value_argument" and (type_ := self.named_type(name)):
            return self.name_type(step, type_)
        return self.read(step, self.simple_name(step, name))

    def on_self(self, step: int) -> Operand | None:
        self.types[step] = self.own_type
        if not (receiver := self.receiver()):
            return self.name_type(step, self.own_type)
        self.storages[step] = Storage(self.own_type, Place(receiver, (), self.own_type))
        return receiver

    def on_super(self, step: int, _: str) -> Operand | None:
        receiver, lineage = self.on_self(step), self.module.lineage(self.owner)
        self.types[step] = Named(lineage[1]) if lineage[1:] else None
        return receiver

    def on_type(self, step: int, _: str) -> Operand | None:
        return self.name_type(step, self.written_type(self.nodes[step]))

    def name_type(self, step: int, type_: Type | None) -> Operand | None:
        self.types[step] = type_
        self.type_names.add(step)
        return None

    def member(self, step: int, name: str, qualifier: int | None) -> Storage | None:
        type_ = self.type_of(qualifier)
        owners = [owner] if (owner := name_of(type_)) else self.module.extended_with(name)
        found = next(filter(None, (self.module.property(owner, name) for owner in owners)), None)
        if found and not owner and found.declaration.is_static != (qualifier in self.type_names):
            return None
        receiver = None if not found or qualifier in self.type_names else self.argument(qualifier)
        return self.property(step, name, found, receiver, type_) if found else None

    def on_member(self, step: int, name: str) -> Operand | None:
        (qualifier,) = self.operands[step]
        if storage := self.member(step, name, qualifier):
            return self.read(step, storage)
        if qualifier not in self.type_names:
            type_ = standard.member_type(self.type_of(qualifier), name)
            field = Field(name, record=name_of(self.type_of(qualifier)) or "")
            return self.read(step, Storage(type_, self.part(step, self.value(qualifier), field, type_)))
        if name == "self":
            self.metatypes[step] = self.type_of(qualifier)
        owner = name_of(self.type_of(qualifier)) or "?"
        if value := self._static_function(owner, name):
            return value
        whole = qualified(owner, name)
        if name[:1].isupper():
            return self.name_type(step, self.resolved(Named(whole)))
        type_ = self.type_of(qualifier) if name in declarations.SINGLETONS else None
        return self.read(step, Storage(type_, self.named(Variable(whole, "global"), type_)))

    def _static_function(self, owner: str, name: str) -> FunctionValue | None:
        functions = (one for one in self.module.functions(owner, name) if one.declaration.is_static)
        return next((FunctionValue(self.module.symbol(function)) for function in functions), None)

    def implicit_member(self, step: int, name: str) -> Operand | None:
        """`.name` is the global `?.name`, unless the type that is expected is known to declare it."""
        self.name_type(step, self.expected_type(step))
        storage = self.member(step, name, step)
        self.type_names.discard(step)
        return self.read(step, storage or Storage(None, self.named(Variable(f"?.{name}", "global"), None)))

    def on_subscript(self, step: int, _: str) -> Operand | None:
        whole, arguments = self.argument(self.operands[step][0]), self.arguments(step)
        owners = [owner] if (owner := name_of(whole.type)) else []
        if arguments and arguments[0].label != "_":  # as in `items[safe: i]`
            owners += filter(lambda one: self.module.kind(one) == "extension", self.module.owners_of("subscript"))
        candidates = [function for owner in owners for function in self.module.functions(owner, "subscript")]
        if not (chosen := choose(self.module, candidates, whole.type, arguments)):
            return self._element(step, whole, arguments)

        def accessor(step: int, kind: str, value: Argument | None) -> Operand:
            member = f"{self.module.member_name(chosen.function)}({kind})"
            receiver = None if chosen.function.declaration.is_static else whole
            call = self.invoke(step, chosen, receiver, qualified(chosen.function.owner, member))
            if value:
                call.arguments += (value.value,)
                call.argument_locations += (self.location(step if value.step is None else value.step),)
            return self.dispatch(call, receiver, member)

        return self.read(step, Storage(chosen.result, None, accessor))

    def _element(self, step: int, whole: Argument, arguments: list[Argument]) -> Operand | None:
        """A library's subscript. Its key is the one argument that is neither a type nor a default."""
        keys = [one for one in arguments if one.label != "default" and one.step not in self.metatypes]
        told = next((self.metatypes[one.step] for one in arguments if one.step in self.metatypes), None)
        is_slice = any(key.type == standard.RANGE for key in keys)
        type_ = whole.type if is_slice else told or standard.element_type(whole.type)
        place = self.part(step, whole.value, Element(keys[0].value if len(keys) == 1 else None), type_)
        value = self.read(step, Storage(type_, place))
        defaults = [one.value for one in arguments if one.label == "default"]
        if value and defaults and not self._is_assigned(self.tree.parents[self.nodes[step]]):
            return self.assign(step, "phi", value, *defaults, type_=type_)
        return value

    def expected_type(self, step: int) -> Type | None:
        """Where a declaration, an assignment or a result says it."""
        tree, node = self.tree, self.nodes[step]
        parent = tree.parents[node]
        if tree.kinds[parent] == "assignment":
            return self.type_of(next((n for n in reversed(self.storages) if self._is_target(n, parent)), None))
        if tree.kinds[parent] == "property_declaration":
            return self.written_type(tree.first_of_kind(parent, "type_annotation"))
        return self.declared_result() if self.is_result(node) else None

    def is_result(self, node: int) -> bool:
        parent = self.tree.parents[node]
        return self.tree.kinds[parent] == "statements" or self.tree.labels[self.tree.children[parent][0]] == "return"

    def _is_target(self, step: int | None, assignment: int) -> bool:
        return step is not None and self.tree.parents[self.tree.parents[self.nodes[step]]] == assignment

    def declared_result(self) -> Type | None:
        """For an accessor, the type of its property."""
        if isinstance(target := self.context.targets.get(self.body.node), Signature):
            return target.result
        annotation = self.tree.first_of_kind(self.declaration, "type_annotation")
        return self.written_type(annotation or declarations.type_within(self.tree, self.declaration))
