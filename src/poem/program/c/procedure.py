"""What the steps of a C function mean."""

from collections.abc import Callable, Hashable
from itertools import chain, repeat

from poem.frontend.syntax.body import Body
from poem.program.c import scalars
from poem.program.c.expressions import ExpressionReader
from poem.program.c.initialisers import listed_value
from poem.program.c.scalars import BOOL, INT, decayed, target_of
from poem.program.literals import string_value
from poem.program.lowering.procedure import ProcedureLowering, WalkedCode
from poem.program.places import Address, Constant, Element, Field, FunctionValue, Operand, Place, Variable
from poem.program.statements import Load, Store
from poem.program.types import Array, Pointer, Scalar, Signature, Type

MOST_LISTED_CONSTANTS = 256  # in one initialiser. Those of a longer table are stored as one unknown value.
_ZERO, _NULL = Constant(0), Constant(None)
_FIRST = (Element(_ZERO),)
_INITIALISED = ("init_declarator", "initializer_list", "initializer_pair", "compound_literal_expression")
_FUNCTION_NAMES = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


class CProcedureLowering(ProcedureLowering):
    def __init__(self, code: WalkedCode, body: Body, types: ExpressionReader, symbol_of: Callable[[str], str]) -> None:
        super().__init__(code, body)
        self.types = types
        self._symbol_of = symbol_of
        self._listed: dict[int, int | None] = {}  # the step of each value in an initialiser list, by its node

    # Types and conversions

    def type_of(self, step: int | None) -> Type | None:
        return None if step is None else self.types.type_of(self.nodes[step])

    def variable_type(self, variable: Hashable) -> Type | None:
        return self.types.variable_type(variable)

    def result_type(self) -> Type | None:
        declarator = self.tree.field(self.body.node, "declarator")
        signature = None if declarator is None else self.types.declared_type(self.body.node, declarator)
        return signature.result if isinstance(signature, Signature) else None

    def converted(self, step: int | None, wanted: Type | None) -> Operand | None:
        value = None if step is None else self.values[step]
        if step is None or value is None or wanted is None:
            return value
        return self._convert(step, value, self.type_of(step), wanted)

    def _convert(self, step: int, value: Operand, given: Type | None, wanted: Type | None) -> Operand:
        """An implicit conversion is a `cast` only if it can change the value."""
        if isinstance(value, Constant):
            return _constant_as(value, wanted) or value
        if given is wanted or not isinstance(wanted, Scalar) or given is None:
            return value
        changes = not scalars.keeps_value(given, wanted) if isinstance(given, Scalar) else wanted is BOOL
        return self.assign(step, "cast", value, type_=wanted) if changes else value

    def on_cast(self, step: int, _: str) -> Operand | None:
        value, wanted = self.value(self.operands[step][0]), self.type_of(step)
        if isinstance(value, FunctionValue):
            return value
        constant = _constant_as(value, wanted) if isinstance(value, Constant) else None
        return constant or self.assign(step, "cast", value, type_=wanted)

    # Names and constants

    def new_variable(self, variable: Hashable, name: str) -> Variable:
        return super().new_variable(variable, self._symbol_of(name) if isinstance(variable, str) else name)

    def on_read(self, step: int, _: str) -> Operand | None:
        token = self.nodes[step]
        variable = self.walk.variable_of[token]
        if isinstance(variable, str) and variable not in self.variables and (value := self._named(step, variable)):
            return value
        return self.load(step, self.variable_place(token, variable))

    def _named(self, step: int, name: str) -> Operand | None:
        """The value of a name that is no variable's."""
        declared = self.types.find(name)
        if declared and declared.kind == "enumerator":
            return self.on_sizeof(step, "")
        if isinstance(self.types.name_type(name), Signature):
            return FunctionValue(self._symbol_of(name))
        return Constant(self.body.name or "") if name in _FUNCTION_NAMES else None

    def on_constant(self, step: int, label: str) -> Operand | None:
        return super().on_constant(step, label) if label in ("string", "null") else self.on_sizeof(step, "")

    def on_sizeof(self, step: int, _: str) -> Operand:
        value = self.types.constant(self.nodes[step])
        return self.unknown(step) if value is None else Constant(value)

    def on_strings(self, step: int, _: str) -> Operand:
        tree, parts = self.tree, self.tree.parts[self.nodes[step]]
        if any(tree.kinds[part] != "string_literal" for part in parts):
            return self.unknown(step)
        return Constant("".join(string_value(tree.source(part)) for part in parts))

    # Places

    def load(self, step: int, place: Place) -> Operand:
        if not isinstance(place.type, Array):
            return super().load(step, place)
        self.places[step] = place
        return Address(place)

    def _target(self, pointer: int | None, path: tuple[Field, ...], type_: Type | None) -> Place:
        value = None if pointer is None else self.values[pointer]
        if not isinstance(value, Address):
            return self.pointee(pointer, path or (_FIRST if isinstance(type_, Array) else ()), type_)
        has_decayed = isinstance(value.place.type, Array) and self.type_of(pointer) != Pointer(value.place.type)
        return Place(value.place.base, value.place.path + (_FIRST if has_decayed else ()) + path, type_)

    def _unnamed(self, step: int) -> Place:
        """A local for a compound literal, or for a struct that a call has returned."""
        variable = Variable("<unnamed>", "local", self.nodes[step])
        return self.variables.setdefault(variable, Place(variable, (), self.type_of(step)))

    def on_field(self, step: int, label: str) -> Operand | None:
        if not self.operands[step] or (owner := self.operands[step][0]) is None:
            return self.unknown(step)
        name, is_direct, owner_type = label.rpartition(" ")[2], label.startswith("."), self.type_of(owner)
        path, type_ = self.types.records.member(owner_type if is_direct else target_of(owner_type), name)
        if not is_direct:
            return self.load(step, self._target(owner, path, type_))
        if (whole := self.take_place(owner)) is None:
            self.statements.append(Store(self.location(owner), whole := self._unnamed(owner), self.value(owner)))
        return self.load(step, Place(whole.base, whole.path + path, type_))

    def on_subscript(self, step: int, _: str) -> Operand | None:
        if len(self.operands[step]) != 2:
            return self.unknown(step)
        owner, index = self.operands[step]
        if isinstance(self.type_of(index), Pointer | Array):
            owner, index = index, owner
        path, whole = (Element(self.value(index)),), None if owner is None else self.places.get(owner)
        if whole and isinstance(whole.type, Array):
            return self.load(step, Place(whole.base, whole.path + path, whole.type.element))
        return self.load(step, self.pointee(owner, path, self.type_of(step)))

    def on_pointer(self, step: int, operator: str) -> Operand | None:
        if not self.operands[step] or (operand := self.operands[step][0]) is None:
            return self.unknown(step)
        type_ = self.type_of(step)
        if isinstance(self.values[operand], FunctionValue) or isinstance(type_, Signature):
            return self.values[operand]
        if operator == "*":
            return self.load(step, self._target(operand, (), type_))
        if (place := self.take_place(operand)) is None:
            return self.unknown(step)
        return Address(place) if place.path or isinstance(place.base, Variable) else place.base

    # Arithmetic

    def on_unary(self, step: int, operator: str) -> Operand | None:
        if len(self.operands[step]) != 1:
            return self.unknown(step)
        value, type_ = self.value(self.operands[step][0]), self.type_of(step)
        number = _number(value)
        folded = None if number is None else scalars.fold_unary(operator, number, type_)
        return self.assign(step, operator, value, type_=type_) if folded is None else Constant(folded)

    def on_binary(self, step: int, operator: str) -> Operand | None:
        if len(self.operands[step]) != 2:
            return self.unknown(step)
        left, right = self.operands[step]
        return self._arithmetic(step, operator, left, right, self.type_of(step))

    def _arithmetic(
        self, step: int, operator: str, left: int | None, right: int | None, result: Type | None
    ) -> Operand:
        types = self.type_of(left), self.type_of(right)
        shared = scalars.operand_type(operator, *types)
        wanted = (decayed(types[1]), decayed(types[0])) if not shared and operator in ("==", "!=") else (shared, shared)
        first = self.converted(left, wanted[0]) or self.value(left)
        second = self.converted(right, None if operator in ("<<", ">>") else wanted[1]) or self.value(right)
        if (one := _number(first)) is not None and (other := _number(second)) is not None:
            folded = scalars.fold_binary(operator, one, other, shared)
            if folded is not None:
                return Constant(folded)
        return self.assign(step, operator, first, second, type_=result)

    def compound(self, step: int, operator: str, old: int, operand: int | None) -> Operand:
        type_, is_step = self.type_of(old), operator in ("++", "--")
        result = scalars.binary_type(operator[:-1], type_, INT if is_step else self.type_of(operand))
        if is_step:
            value: Operand = self.assign(step, operator[0], self.value(old), Constant(1), type_=result)
        else:
            value = self._arithmetic(step, operator[:-1], old, operand, result)
        return self._convert(step, value, result, type_)

    def case_condition(self, step: int, subject: int | None) -> Operand | None:
        value = self.operands[step][0]
        colon = self.tree.first_of_kind(self.nodes[step], ":")
        if value is None or subject is None or colon is None:
            return None
        if self.tree.text.find(b"...", self.tree.starts[self.nodes[step]], self.tree.starts[colon]) >= 0:  # a range
            return None
        label = self.converted(value, scalars.promoted(self.type_of(subject))) or self.value(value)
        return self.assign(step, "==", self.value(subject), label, type_=INT)

    # Initialisers

    def on_list(self, step: int, _: str) -> Operand | None:
        tree, node = self.tree, self.nodes[step]
        self._listed.update(
            zip((listed_value(tree, item) for item in tree.parts[node]), self.operands[step], strict=True)
        )
        return None if tree.kinds[tree.parents[node]] in _INITIALISED else self.unknown(step)

    def on_declare(self, step: int, _: str) -> None:
        place = self.variable_place(*self.walk.written[self.body, step])
        if isinstance(place.base, Variable) and place.base.storage == "local":
            self.statements.append(Store(self.location(step), place, None))
        elif not isinstance(place.type, Signature | None):  # the first as in `handler_t on_click;`
            self.statements.append(Store(self.location(step), place, _ZERO))

    def on_assign(self, step: int, operator: str) -> Operand | None:
        source = self.operands[step][0]
        if source is None or self.body.labels[source] != "list":
            return super().on_assign(step, operator)
        self._initialise(step, self.variable_place(*self.walk.written[self.body, step]), source)
        return None

    def on_compound_literal(self, step: int, _: str) -> Operand | None:
        if (listed := self.operands[step][0]) is None:
            return self.unknown(step)
        self._initialise(step, place := self._unnamed(step), listed)
        return self.load(step, place)

    def _initialise(self, step: int, whole: Place, listed: int) -> None:
        """All is zero first, or unknown if its type is or constants are left out. Then each part gets its value."""
        parts = list(self.types.initialisers.parts(whole.type, self.nodes[listed]))
        values = [self.converted(self._listed.get(part.value), part.type) for part in parts]
        is_long = sum(isinstance(value, Constant) for value in values) > MOST_LISTED_CONSTANTS
        placed = [
            (part, value)
            for part, value in zip(parts, values, strict=True)
            if value is not None and not (is_long and isinstance(value, Constant))
        ]
        first = self.assign(step, "unknown", type_=whole.type) if is_long or whole.type is None else _ZERO
        self.statements.append(Store(self.location(step), whole, first))
        for part, value in placed:
            place = Place(whole.base, whole.path + part.path, part.type)
            self.statements.append(Store(self.code.location(part.value), place, value))

    # Calls

    def on_call(self, step: int, name: str) -> Operand | None:
        arguments = list(self.operands[step])
        if name == "__builtin_expect" and arguments:
            return self.value(arguments[0])
        callee: str | Operand
        if name:
            type_, callee = self.types.name_type(name), self._symbol_of(name)
            if isinstance(type_, Pointer):
                callee = self.temporary()
                self.statements.append(Load(self.location(step), callee, self.variable_place(self.nodes[step], name)))
        else:
            called = arguments.pop(0) if arguments else None
            type_, value = self.type_of(called), self.value(called)
            callee = value.symbol if isinstance(value, FunctionValue) else value
        signature = target_of(type_)
        wanted = chain(signature.parameters if isinstance(signature, Signature) else (), repeat(None))
        values = (self.converted(*pair) or self.value(None) for pair in zip(arguments, wanted, strict=False))
        return self.call(step, callee, zip(arguments, values, strict=True))

    def on_gnu_asm(self, step: int, _: str) -> Operand | None:
        tree, result = self.tree, self.unknown(step)
        for operand in self.operands[step]:
            if operand in self.places and tree.kinds[tree.parents[self.nodes[operand]]] == "gnu_asm_output_operand":
                self.statements.append(Store(self.location(operand), self.places[operand], result))
        return result


def _number(value: Operand) -> scalars.Number | None:
    return value.value if isinstance(value, Constant) and isinstance(value.value, int | float) else None


def _constant_as(constant: Constant, type_: Type | None) -> Constant | None:
    if isinstance(type_, Pointer):
        return _NULL if constant.value == 0 else constant
    number = _number(constant)
    value = None if number is None else scalars.converted(number, type_)
    return None if value is None else Constant(value)
