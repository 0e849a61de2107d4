"""Naming the library methods and fields that lowering could not, from the types that models give."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from poem.program.java.types import OBJECT, STRING
from poem.program.places import Constant, Element, Field, FunctionValue, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Call, Load, Procedure, Store, Unit
from poem.program.swift import standard
from poem.program.types import Array, Named, Type
from poem.tasks.scan.library.accessors import add_accessor_calls
from poem.tasks.scan.library.entries import LibraryType
from poem.tasks.scan.library.lookup import NO_RULES, Rules, split_name
from poem.tasks.scan.library.signatures import Resolved, jdk_call, swift_array_call, written_type

_MOST_PASSES = 3  # a block may be listed before one that defines what it uses


def resolve_receivers(unit: Unit, rules: Callable[[str, str], Rules]) -> None:
    """In place. In `response.getWriter().println(x)`, `?.println` becomes `java.io.PrintWriter.println`."""
    if unit.language != "c":
        inference = _Inference(unit, rules)
        for procedure in unit.procedures:  # a lambda follows the procedure that holds it
            inference.run(procedure)
            if unit.language == "swift":
                add_accessor_calls(procedure, rules)


class _Inference:
    def __init__(self, unit: Unit, rules: Callable[[str, str], Rules]) -> None:
        self._rules, self._language = rules, unit.language
        self._procedures = {procedure.symbol: procedure for procedure in unit.procedures}
        self._variables: dict[tuple[str, Variable], Type] = {}  # by procedure; a global has none
        self._symbol = ""
        self._types: dict[Operand | None, Type | None] = {}  # of all the temporaries
        self._learnt: dict[Operand | None, Type] = {}  # of those that lowering knew less about

    def run(self, procedure: Procedure) -> None:
        self._symbol, self._types, self._learnt = procedure.symbol, {}, {}
        statements = [statement for block in procedure.blocks for statement in block.statements]
        for _ in range(_MOST_PASSES):
            before = len(self._learnt)
            for statement in statements:
                if isinstance(statement, Call):
                    statement.type = self._define(statement.target, statement.type, self._call(statement))
                elif isinstance(statement, Assign):
                    statement.type = self._define(statement.target, statement.type, self._computed(statement))
                elif isinstance(statement, Load):
                    place = self._typed(statement.place)
                    self._define(statement.target, statement.place.type, place.type)
                    statement.place = place
                elif isinstance(statement, Store):
                    self._store(statement)
            if len(self._learnt) == before:
                break
        if self._variables:
            known = procedure.variables.items()
            procedure.variables = {one: self._variables.get(self._key(one), type_) for one, type_ in known}

    def _define(self, target: Temporary, old: Type | None, new: Type | None) -> Type | None:
        if new is not None and new != old:
            self._learnt[target] = new
        self._types[target] = new or old
        return new or old

    def _key(self, variable: Variable) -> tuple[str, Variable]:
        return "" if variable.storage == "global" else self._symbol, variable

    def _computed(self, assign: Assign) -> Type | None:
        if assign.type or assign.operator not in ("copy", "phi", "+"):
            return None
        learnt = next(filter(None, map(self._learnt.get, assign.operands)), None)
        return learnt if assign.operator != "+" or learnt == Named(STRING.name) else None

    def _store(self, store: Store) -> None:
        place = store.place
        is_inferred = place.type is None and not place.path
        if is_inferred and isinstance(place.base, Variable) and store.value in self._learnt:
            self._variables.setdefault(self._key(place.base), self._learnt[store.value])
        store.place = self._typed(place)

    def _typed(self, place: Place) -> Place:
        if isinstance(place.base, Variable):
            type_ = self._variables.get(self._key(place.base))
            if not type_ and place.base.storage == "global" and not place.type:
                type_ = self._field_type(place.base.name)
        else:
            type_ = self._learnt.get(place.base)
        if not type_ and (place.type or not place.path):
            return place
        path = []
        for part in place.path:
            if isinstance(part, Element):
                type_ = type_.element if isinstance(type_, Array) else None
            else:
                part = Field(part.name, record=type_.name) if isinstance(type_, Named) and not part.record else part
                of_array = standard.member_type(type_, part.name) if self._language == "swift" else None
                type_ = of_array or self._field_type(f"{part.record or '?'}.{part.name}")
            path.append(part)
        return replace(place, path=tuple(path), type=type_ or place.type)

    def _field_type(self, name: str) -> Type | None:
        return self._returned(self._rules("field", name).types)

    def _returned(self, entries: Sequence[LibraryType]) -> Type | None:
        return next((written_type(entry.returns, self._language) for entry in entries if entry.returns), None)

    def _call(self, call: Call) -> Type | None:
        if not isinstance(call.callee, str) or not call.is_library:
            return None
        if self._language == "swift":
            call.callee = self._as_free_function(call.callee)
        resolved = None
        if self._learnt and any(argument in self._learnt for argument in call.arguments):
            resolved = self._resolve(call, call.callee)
        if not resolved:
            count = len(call.arguments) - call.has_receiver
            entries = [one for one in self._rules("function", call.callee).types if one.arguments in (None, count)]
            if not entries:
                return None
            passed = next((entry.passes for entry in entries if entry.passes), ())
            lambdas = [[written_type(one, self._language) for one in passed]] * count
            resolved = Resolved(call.callee, call.type or self._returned(entries), lambdas)
        call.callee = resolved.symbol
        for argument, parameters in zip(call.arguments[call.has_receiver :], resolved.lambdas, strict=False):
            if isinstance(argument, FunctionValue) and argument.symbol in self._procedures:
                self._pass(self._procedures[argument.symbol], parameters)
        return resolved.result

    def _as_free_function(self, callee: str) -> str:
        """Lowering takes `NSLog(x)` for an initialiser, because of its capital letter."""
        free = callee.replace(".init(", "(")
        return free if free != callee and "." not in free and self._rules("function", free) != NO_RULES else callee

    def _resolve(self, call: Call, callee: str) -> Resolved | None:
        """It names the callee by its receiver, and asks the JDK's signatures if that is the JDK's."""
        name = split_name(callee)
        receiver = self._types.get(call.arguments[0]) if call.has_receiver else Named(name.owner)
        if call.has_receiver and call.arguments[0] in self._learnt and isinstance(receiver, Named):
            call.callee = receiver.name + callee.removeprefix(name.owner)
        if self._language == "swift" and isinstance(receiver, Array):
            call.callee = f"Array{callee.removeprefix(name.owner)}"
            return swift_array_call(call.callee, receiver, len(call.arguments) - 1)
        if self._language != "java" or not receiver:
            return None
        return jdk_call(receiver, name.member, [*map(self._argument, call.arguments[call.has_receiver :])])

    def _argument(self, operand: Operand) -> Type | Constant | FunctionValue | None:
        return operand if isinstance(operand, Constant | FunctionValue) else self._types.get(operand)

    def _pass(self, function: Procedure, types: Sequence[Type | None]) -> None:
        parameters = [parameter for parameter in function.parameters if parameter.name != "<function>"]
        for parameter, type_ in zip(parameters, types, strict=False):
            known = function.variables.get(parameter)
            if type_ and (not known or (isinstance(known, Named) and known.name == OBJECT.name)):
                self._variables[function.symbol, parameter] = type_
