"""Java's calls, constructors, lambdas and method references."""

from collections.abc import Sequence
from typing import NamedTuple

from poem.program.java import types
from poem.program.java.classes import JavaClass, Method
from poem.program.java.context import Reference
from poem.program.java.declarations import CONSTRUCTOR, parameter_tokens
from poem.program.java.names import NameLowering
from poem.program.java.overloads import Invocation, choose, function_signature
from poem.program.java.types import OBJECT, UNKNOWN, VOID, JavaType
from poem.program.lowering.methods import INSTANCE_INITIALISER
from poem.program.places import Operand, Variable
from poem.program.statements import Call, Store

_STATEMENT_EXPRESSIONS = (
    "method_invocation",
    "object_creation_expression",
    "assignment_expression",
    "update_expression",
)


class Argument(NamedTuple):
    step: int | None
    value: Operand
    type: JavaType


class CallLowering(NameLowering):
    def argument(self, step: int | None) -> Argument:
        return Argument(step, self.value(step), self.java_type(step))

    def expect(self, step: int | None, wanted: JavaType) -> None:
        """Tell a lambda which type it is given."""
        pending = [step]
        while pending:
            if (step := pending.pop()) is not None:
                if self.body.labels[step] in ("closure", "reference"):
                    self.context.targets[self.nodes[step]] = wanted
                elif self.body.labels[step] == "phi":
                    pending += self.operands[step]

    # Methods

    def on_call(self, step: int, name: str) -> Operand | None:
        tree, node, operands = self.tree, self.nodes[step], self.operands[step]
        has_qualifier = tree.kinds[node] == "resource" or tree.field(node, "object") is not None
        qualifier, arguments = operands[0] if has_qualifier else None, [*map(self.argument, operands[has_qualifier:])]
        if name in ("this", "super"):
            self._call_constructor(step, arguments, is_super=name == "super")
            return None
        if tree.first_of_kind(node, "super") is not None:
            outer = self.qualified_this(qualifier)
            named = self.java_type(qualifier)  # in `Interface.super.f()`
            receiver = outer.superclass if named.name in ("?", outer.name) else outer.ancestors.get(named.name, named)
            return self.invoke(step, name, self._this(step, outer)._replace(type=receiver), arguments, is_exact=True)
        if qualifier in self.type_names:
            return self.invoke(step, name, self.java_type(qualifier), arguments)
        if has_qualifier:
            return self.invoke(step, name, self.argument(qualifier), arguments)
        return self._call_unqualified(step, name, arguments)

    def _this(self, step: int, owner: JavaClass) -> Argument:
        return Argument(None, self.instance(step, owner) or self.value(None), owner.type)

    def _call_unqualified(self, step: int, name: str, arguments: Sequence[Argument]) -> Operand:
        for owner in self.enclosing_classes():
            if candidates := self._candidates(owner.type, name, len(arguments)):
                chosen = self._choose(step, candidates, owner.type, arguments)
                return self._call_method(
                    step, chosen, None if chosen.method.is_static else self._this(step, owner), arguments
                )
        imported = map(JavaType, self.scope.file.static_owners(name))
        candidates = [
            one for owner in imported for one in self._candidates(owner, name, len(arguments)) if one.is_static
        ]
        if candidates:
            return self._call_method(step, self._choose(step, candidates, UNKNOWN, arguments), None, arguments)
        holder, heir = self.undeclared_owner(name)
        return self.invoke(step, name, self._this(step, heir) if heir and self.receiver() else holder, arguments)

    def invoke(
        self,
        step: int,
        name: str,
        receiver: Argument | JavaType,
        arguments: Sequence[Argument],
        *,
        is_exact: bool = False,
    ) -> Operand:
        """The receiver of a static method is a type. With `is_exact`, no override may run."""
        instance, type_ = (receiver, receiver.type) if isinstance(receiver, Argument) else (None, receiver)
        for bound in type_.arguments if type_.is_variable or type_.name == "?" else [type_]:
            if candidates := self._candidates(bound, name, len(arguments)):
                chosen = self._choose(step, candidates, bound, arguments)
                if name == "clone" and bound.name == types.ARRAY:
                    chosen = chosen._replace(result=bound)
                instance = instance._replace(type=bound) if instance and not chosen.method.is_static else None
                return self._call_method(step, chosen, instance, arguments, is_exact=is_exact)
        found, owner = self.classes.of(type_), types.upper_bound(type_).name
        declaring = found.unknown_ancestor if found and name != CONSTRUCTOR else None
        self.types[step] = UNKNOWN
        call = self._emit(step, f"{declaring or owner}.{name}", [instance, *arguments] if instance else arguments)
        call.is_library, call.has_receiver = True, instance is not None
        if instance and not is_exact:
            call.is_virtual, call.is_functional = True, not found
            call.dispatch = f"{owner}.{name}/{len(arguments)}"
        return call.target

    def _candidates(self, receiver: JavaType, name: str, count: int | None) -> list[Method]:
        found = self.classes.of(receiver)
        methods = found.methods(name, count) if found else []
        return list(filter(self._is_accessible, methods)) or methods if len(methods) > 1 else methods

    def _is_accessible(self, method: Method) -> bool:
        if "public" in method.modifiers or method.file is self.scope.file:
            return True
        if "protected" in method.modifiers and any(
            method.owner.name in one.ancestors for one in self.enclosing_classes()
        ):
            return True
        is_neighbour = method.file.imports.package == self.scope.file.imports.package and not method.owner.is_library
        return is_neighbour and "private" not in method.modifiers

    def _choose(
        self, step: int, candidates: Sequence[Method], receiver: JavaType, arguments: Sequence[Argument]
    ) -> Invocation:
        listed = self.tree.first_of_kind(self.nodes[step], "type_arguments")
        given = [] if listed is None else [*map(self.written_type, self.tree.parts[listed])]
        return choose(candidates, receiver, [argument.type for argument in arguments], given)

    def _call_method(
        self,
        step: int,
        chosen: Invocation,
        instance: Argument | None,
        given: Sequence[Argument],
        *,
        is_exact: bool = False,
    ) -> Operand:
        method, arguments = chosen.method, list(given)
        for argument, wanted in zip(arguments, chosen.parameters, strict=False):
            self.expect(argument.step, wanted)
        if chosen.is_spread and not method.owner.is_library:
            rest, type_ = arguments[method.arity - 1 :], method.parameters[-1]
            array = self.new_array(step, (one[:2] for one in rest), self.classes.statement_type(type_))
            arguments[method.arity - 1 :] = [Argument(rest[0].step if rest else None, array, type_)]
        self.types[step] = chosen.result
        call = self._emit(step, method.symbol, [instance, *arguments] if instance else arguments)
        call.is_library, call.has_receiver = method.owner.is_library, instance is not None
        if any(argument.type.name == "?" for argument in given):
            self.doubt_recursion(call)
        receiver = self.classes.of(instance.type) if instance and not is_exact else None
        if receiver and not {"private", "final"}.intersection(method.modifiers):
            call.dispatch = f"{receiver.name}.{method.signature}"
            call.is_virtual = "final" not in receiver.declaration.modifiers
            call.is_functional = receiver.functional_method is method
        return call.target

    def _emit(self, step: int, callee: str, arguments: Sequence[Argument]) -> Call:
        self.call(step, callee, (argument[:2] for argument in arguments))
        call = self.statements[-1]
        assert isinstance(call, Call)
        return call

    # Constructors

    def on_super(self, step: int, _: str) -> None:
        """The call that a constructor starts with if it has none."""
        self._call_constructor(step, [], is_super=True)

    def _call_constructor(self, step: int, arguments: Sequence[Argument], *, is_super: bool) -> None:
        this = self._this(step, self.owner)
        type_ = self.owner.superclass if is_super else self.owner.type
        if type_.name not in (OBJECT.name, "java.lang.Enum", "java.lang.Record"):
            self.invoke(step, CONSTRUCTOR, this._replace(type=type_), arguments, is_exact=True)
        if is_super:
            self._initialise_fields(step, self.owner, this)

    def _initialise_fields(self, step: int, owner: JavaClass, this: Argument) -> None:
        if owner in self.context.initialised:
            self._emit(step, f"{owner.name}.{INSTANCE_INITIALISER}", [this])

    def on_create(self, step: int, _: str) -> Operand:
        tree, node, (outer, *given) = self.tree, self.nodes[step], self.operands[step]
        written = tree.field(node, "type")
        type_ = self.owner.type if written is None else self.written_type(written)
        if outer is not None and written is not None:
            member = self.classes.member_name(self.java_type(outer).name, type_.name.rpartition(".")[2])
            type_ = type_._replace(name=member or type_.name)
        anonymous = self.context.own_classes.get(tree.first_of_kind(node, "class_body") or -1)
        return self._construct(
            step, type_, [*map(self.argument, given)], anonymous, next(iter(self.known([outer])), None)
        )

    def _construct(
        self,
        step: int,
        type_: JavaType,
        arguments: Sequence[Argument],
        anonymous: JavaClass | None = None,
        outer: Operand | None = None,
    ) -> Operand:
        """An anonymous class has no constructor: that of its superclass is called here."""
        named, made = self.classes.of(type_), anonymous.type if anonymous else type_
        this = Argument(None, self.assign(step, "new", type_=self.classes.statement_type(made)), type_)
        if own := anonymous or named:
            self._link_enclosing_instances(step, this.value, own, outer)
        self.types[step] = UNKNOWN
        if not (named and named.is_interface) and type_ != OBJECT:
            self.invoke(step, CONSTRUCTOR, this, arguments, is_exact=True)
        is_inferred = not anonymous and self.java_type(step).name == made.name and not made.arguments
        made = self.java_type(step) if is_inferred else made
        if anonymous:
            self._initialise_fields(step, anonymous, this)
        self.types[step] = made
        return this.value

    def _link_enclosing_instances(self, step: int, inner: Operand, made: JavaClass, given: Operand | None) -> None:
        for outer in dict.fromkeys(one.outer for one in made.lineage() if one.is_inner and not one.is_library):
            assert outer
            holder = next((one for one in self.enclosing_classes() if outer.name in one.ancestors), None)
            if value := given or (self.instance(step, holder) if holder else None):
                self.statements.append(Store(self.location(step), self.outer_field(step, inner, outer), value))

    # Lambdas

    def on_closure(self, step: int, _: str) -> Operand | None:
        tree, node, inner = self.tree, self.nodes[step], self.walk.closures[self.body, step]
        body = tree.field(node, "body") or node
        if tree.kinds[body] == "block":
            returns = [inner.operands[number] for number, label in enumerate(inner.labels) if label == "ret"]
            result = UNKNOWN if not returns else VOID if all(one == (None,) for one in returns) else OBJECT
        else:
            result = UNKNOWN if tree.kinds[body] in _STATEMENT_EXPRESSIONS else OBJECT
        self.types[step] = JavaType(types.FUNCTION, (*[UNKNOWN] * len(parameter_tokens(tree, node)), result))
        return super().on_closure(step, "")

    def signature(self) -> tuple[list[JavaType], JavaType] | None:
        """Of the lambda or method reference that is being lowered."""
        return function_signature(self.classes, self.context.targets.get(self.body.node, UNKNOWN))

    def on_function(self, step: int, _: str) -> None:
        """A lambda is called as a method is, with itself as the receiver."""
        self.implicit_parameter(step, "<function>", None)
        given, _result = self.signature() or ([], UNKNOWN)
        for token, type_ in zip(parameter_tokens(self.tree, self.body.node), given, strict=False):
            self.local_type(token, type_)

    def on_reference(self, step: int, _: str) -> Operand | None:
        node, (qualifier,) = self.nodes[step], self.operands[step]
        first, symbol = self.tree.children[node][0], self.code.symbols[self.walk.closures[self.body, step]]
        value, type_ = None if qualifier is None else self.values[qualifier], self.java_type(qualifier)
        if self.tree.kinds[first] == "super":
            value, type_ = self.receiver(), self.owner.superclass
        elif qualifier is None:
            type_ = self.written_type(first)
        bound = None
        if value:
            bound = self.named(Variable(f"{symbol}.this", "global"), self.classes.statement_type(type_))
            self.statements.append(Store(self.code.location(first), bound, value))
        self.context.references[node] = Reference(type_, bound)
        self.types[step] = types.METHOD_REFERENCE
        return super().on_closure(step, "")

    def on_forward(self, step: int, _: str) -> Operand:
        """The body of a method reference."""
        tree, node = self.tree, self.nodes[step]
        type_, bound = self.context.references.get(node) or Reference(UNKNOWN, None)
        name = tree.labels[tree.last_token(node)]
        candidates = self._candidates(type_, CONSTRUCTOR if name == "new" else name, None)
        given = []
        if signature := self.signature():
            given = signature[0]
        elif candidates:
            takes_receiver = not (bound or candidates[0].is_static or name == "new")
            given = [type_] * takes_receiver + list(candidates[0].parameters)
        places = [
            self.implicit_parameter(step, f"<{n}>", self.classes.statement_type(one)) for n, one in enumerate(given)
        ]
        arguments = [Argument(None, self.fetch(step, place), one) for place, one in zip(places, given, strict=True)]
        if name == "new":
            return self.assign(step, "new") if type_.name == types.ARRAY else self._construct(step, type_, arguments)
        if bound:
            is_exact = tree.kinds[tree.children[node][0]] == "super"
            return self.invoke(step, name, Argument(None, self.fetch(step, bound), type_), arguments, is_exact=is_exact)
        if not arguments or not candidates or any(one.is_static for one in self._candidates(type_, name, len(given))):
            return self.invoke(step, name, type_, arguments)
        receiver = arguments[0]._replace(type=self.classes.view(arguments[0].type, type_.name) or type_)
        return self.invoke(step, name, receiver, arguments[1:])
