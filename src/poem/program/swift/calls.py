"""Swift's calls of functions, methods, initialisers and closures."""

from collections.abc import Sequence

from poem.frontend.swift.language import GRAMMAR
from poem.frontend.syntax.body import Body
from poem.program.linking import cut_after
from poem.program.lowering.methods import INSTANCE_INITIALISER, MethodLowering
from poem.program.lowering.procedure import WalkedCode
from poem.program.places import Field, FunctionValue, Operand
from poem.program.statements import Call, Procedure, Store
from poem.program.swift import declarations, standard
from poem.program.swift.context import SwiftContext
from poem.program.swift.handlers import arguments_of, declaration_of
from poem.program.swift.module import Function, enclosing, name_of, qualified, with_labels
from poem.program.swift.overloads import Argument, Invocation, choose
from poem.program.types import Named, Signature, Type

_NEVER = Named("Never")


class CallLowering(MethodLowering):
    """Attributes:
    types: that of each step's value, or the type that the step names if it is in `type_names`.
    metatypes: the type that each `T.self` stands for, by its step.
    """

    def __init__(self, code: WalkedCode, body: Body, context: SwiftContext, outer: "CallLowering | None") -> None:
        super().__init__(code, body, outer)
        self.context = context
        self.module = context.module
        self.owner: str = outer.owner if outer else declarations.type_name(self.tree, body.node)
        self.declaration = declaration_of(self.tree, body.node)
        self.generics: dict[str, Type | None] = dict(outer.generics) if outer else {}
        for name, constraint in declarations.generics_of(self.tree, self.declaration).items():
            self.generics[name] = self.module.resolve(constraint, self.owner, {})
        self.own_type = self.resolved(Named("Self")) if self.owner else None
        self.types: dict[int | None, Type | None] = {}
        self.type_names: set[int | None] = set()
        self.metatypes: dict[int | None, Type | None] = {}
        self._final_calls: set[Call] = set()

    def procedure(self, name: str, *, is_initialiser: bool) -> Procedure:
        procedure = super().procedure(name, is_initialiser=is_initialiser)
        if self._final_calls:
            cut_after(procedure, self._final_calls)
        return procedure

    def type_of(self, step: int | None) -> Type | None:
        return self.types.get(step)

    def resolved(self, written: Type | None) -> Type | None:
        return self.module.resolve(written, self.owner, self.generics)

    def written_type(self, node: int | None) -> Type | None:
        return self.resolved(declarations.written_type(self.tree, node))

    def argument(self, step: int | None, label: str = "_") -> Argument:
        return Argument(step, self.value(step), self.type_of(step), label)

    def arguments(self, step: int) -> list[Argument]:
        labels = (label for label, _ in arguments_of(self.tree, self.nodes[step]))
        return [self.argument(*pair) for pair in zip(self.operands[step][1:], labels, strict=True)]

    def this(self) -> Argument | None:
        receiver = self.receiver()
        return Argument(None, receiver, self.own_type) if receiver else None

    def expect(self, step: int | None, wanted: Type | None) -> None:
        """Tell a closure which type it is given."""
        if step is not None and self.body.labels[step] == "closure":
            self.context.targets[self.nodes[step]] = wanted

    def emit(self, step: int, callee: str | Operand, arguments: Sequence[Argument | None], result: Type | None) -> Call:
        self.types[step] = result
        self.call(step, callee, (argument[:2] for argument in arguments if argument))
        call = self.statements[-1]
        assert isinstance(call, Call)
        if result == _NEVER:
            self._final_calls.add(call)
        return call

    def dispatch(self, call: Call, receiver: Argument | None, member: str) -> Operand:
        """A class's method may be overridden, and a protocol's is implemented elsewhere."""
        name = name_of(receiver.type) if receiver else None
        is_super = receiver and receiver.step is not None and self.body.labels[receiver.step] == "super"
        if name and not is_super and self.module.kind(name) not in ("struct", "enum"):
            call.is_virtual, call.dispatch = True, f"{name}.{member}"
        return call.target

    def invoke(self, step: int, chosen: Invocation, receiver: Argument | None, symbol: str = "") -> Call:
        """An argument that is left to its default is unknown."""
        function, arguments = chosen.function, [receiver]
        for parameter, given, wanted in zip(function.declaration.parameters, *chosen[1:3], strict=True):
            if parameter.is_variadic:
                array = self.new_array(step, (argument[:2] for argument in given), None)
                arguments.append(Argument(given[0].step if given else None, array, None))
            else:
                arguments.append(given[0] if given else self.argument(None))
                self.expect(given[0].step if given else None, wanted)
        call = self.emit(step, symbol or self.module.symbol(function), arguments, chosen.result)
        call.has_receiver = receiver is not None
        if len(self.module.functions(function.owner, function.declaration.name)) > 1:
            self.doubt_recursion(call)
        return call

    def call_member(
        self, step: int, owner: str, name: str, receiver: Argument | None, type_: Type | None
    ) -> Operand | None:
        """None if the program declares no such function. A receiver is passed only if the function takes one."""
        candidates = self.module.functions(owner, name)
        candidates.sort(key=lambda one: one.declaration.is_static == bool(receiver))
        if not candidates or not (chosen := choose(self.module, candidates, type_, self.arguments(step))):
            return None
        if chosen.function.declaration.is_static:
            receiver = None
        return self.dispatch(self.invoke(step, chosen, receiver), receiver, self.module.member_name(chosen.function))

    def call_library(
        self, step: int, owner: str, name: str, receiver: Argument | None, result: Type | None = None
    ) -> Operand:
        """A trailing closure's label is not known, so it is left out of the symbol."""
        arguments = self.arguments(step)
        member = with_labels(name, [argument.label for argument in arguments if argument.label])
        if receiver and arguments:
            self.expect(arguments[-1].step, standard.closure_type(receiver.type, name))
        if name in standard.TAKE_A_TYPE:
            result = next((self.metatypes[one.step] for one in arguments if one.step in self.metatypes), result)
        result = result or (standard.member_type(receiver.type, name) if receiver else None)
        result = _NEVER if qualified(owner, name) in GRAMMAR.never_return else result
        call = self.emit(step, qualified(owner, member), [receiver, *arguments], result)
        call.is_library, call.has_receiver = True, receiver is not None
        return self.dispatch(call, receiver, member)

    def call_on_unknown(self, step: int, name: str, receiver: Argument) -> Operand:
        """The method is known by its name and labels alone. It may be a library's as well as the program's.

        Only what an extension adds to a library's type is taken for certain, unless it is as plain as `get(x)`.
        """
        arguments, owners = self.arguments(step), self.module.owners_of(name)
        methods = [
            one for owner in owners for one in self.module.functions(owner, name) if not one.declaration.is_static
        ]
        chosen = choose(self.module, methods, None, arguments)
        if chosen and self.module.extended_with(name) and not (arguments and name.islower()):
            self.doubt_recursion(call := self.invoke(step, chosen, receiver))
            return call.target
        result = self.call_library(step, "?", name, receiver)
        fitting = {one.owner for one in methods if choose(self.module, [one], None, arguments)}
        if chosen and len(fitting) == 1 and all(len(given) == 1 for given in chosen.arguments):
            last = self.statements[-1]
            assert isinstance(last, Call)
            last.is_virtual, last.dispatch = True, self.module.symbol(chosen.function)
        return result

    def call_value(self, step: int, callee: Operand, type_: Type | None) -> Operand:
        arguments, signature = self.arguments(step), type_ if isinstance(type_, Signature) else Signature(None, ())
        for argument, wanted in zip(arguments, signature.parameters, strict=False):
            self.expect(argument.step, wanted)
        named = callee.symbol if isinstance(callee, FunctionValue) else callee
        return self.emit(step, named, arguments, signature.result).target

    def local_functions(self, name: str) -> dict[Body, Function]:
        body: Body | None = self.body
        while body and (body, name) not in self.context.local_functions:
            body = self.walk.enclosing.get(body)
        return self.context.local_functions[body, name] if body else {}

    def call_by_name(self, step: int, name: str) -> Operand | None:
        local = self.local_functions(name)
        if local and (chosen := choose(self.module, [*local.values()], None, self.arguments(step))):
            body = next(body for body, function in local.items() if function is chosen.function)
            return self.invoke(step, chosen, None, self.code.symbols[body]).target
        for owner in enclosing(self.owner):
            is_own = owner and owner == self.owner and self.module.functions(owner, name)
            if result := self.call_member(step, owner, name, self.this() if is_own else None, self.own_type):
                return result
        return None

    # Initialisers

    def on_construct(self, step: int, _: str) -> Operand:
        callee = self.tree.children[self.nodes[step]][0]
        collection = declarations.collection_type(self.tree, callee)
        return self.construct(step, self.resolved(collection) or self.written_type(callee))

    def construct(self, step: int, type_: Type | None) -> Operand:
        name = name_of(type_) or "?"
        chosen = choose(self.module, self.module.functions(name, "init"), type_, arguments := self.arguments(step))
        is_implicit = self.module.kind(name) == "struct" or (
            self.module.kind(name) in ("class", "actor") and not arguments
        )
        if not chosen and not is_implicit:
            return self.call_library(step, name, "init", None, type_)
        made = Argument(None, self.assign(step, "new", type_=type_), type_)
        for heir in self.module.lineage(name):  # an initialiser that is inherited knows nothing of these
            if chosen and heir == chosen.function.owner:
                break
            self.initialise_fields(step, heir, made)
        if chosen:
            self.invoke(step, chosen, made)
        else:  # a struct's memberwise initialiser
            for argument in arguments:
                found = self.module.property(name, argument.label)
                held = self.module.resolve(found.declaration.type, name, {}) if found else None
                self.expect(argument.step, held)
                place = self.part(step, made.value, Field(argument.label, record=name), held)
                self.statements.append(Store(self.location(argument.step or step), place, argument.value))
        self.types[step] = type_
        return made.value

    def initialise_fields(self, step: int, owner: str, made: Argument | None) -> None:
        if any(part.has_initial_values for part in self.module.parts(owner)):
            self.emit(step, f"{owner}.{INSTANCE_INITIALISER}", [made], None)

    def on_initialise(self, step: int, _: str) -> None:
        """An initialiser that calls another of its type leaves the initial values to that one."""
        nodes = (self.nodes[number] for number, label in enumerate(self.body.labels) if label == "method init")
        if not any(self.tree.source(node).startswith("self") for node in nodes):
            self.initialise_fields(step, self.owner, self.this())
