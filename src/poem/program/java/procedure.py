"""What the remaining steps of a Java procedure mean: constants, operators, assignments and arrays."""

from collections.abc import Hashable

from poem.program.java import declarations, types
from poem.program.java.calls import Argument, CallLowering
from poem.program.java.classes import Method
from poem.program.java.names import TypedPlace
from poem.program.java.overloads import Fit, subtype
from poem.program.java.types import BOOLEAN, NULL, SCALARS, STRING, UNKNOWN, JavaType
from poem.program.places import Constant, Element, FunctionValue, Operand
from poem.program.statements import Store

_CONSTANT_TYPES = {"string": STRING, "null": NULL, "bool": BOOLEAN, "char": types.CHAR}
_TESTS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||", "!")
_SHIFTS = ("<<", ">>", ">>>")
LONGEST_FOLDED = 4096  # characters of strings that are joined


class JavaProcedureLowering(CallLowering):
    def on_receiver(self, step: int, _: str) -> None:
        self.take_receiver(step, "this", self.classes.statement_type(self.owner.type))

    def on_constant(self, step: int, label: str) -> Operand | None:
        kind, suffix = label.partition(" ")[0], label[-1].lower()
        if kind == "this":
            self.types[step] = self.owner.type
            return self.receiver()
        number = (types.INT, types.LONG)[suffix == "l"] if kind == "int" else (types.DOUBLE, types.FLOAT)[suffix == "f"]
        self.types[step] = _CONSTANT_TYPES.get(kind, number)
        return super().on_constant(step, label)

    def on_class(self, step: int, _: str) -> Operand:
        named = types.boxed(self.written_type(self.tree.first_part(self.nodes[step])))
        self.types[step] = JavaType("java.lang.Class", (named,))
        return self.unknown(step)

    # Assignments

    def on_assign(self, step: int, operator: str) -> Operand | None:
        source = self.operands[step][0]
        if operator:
            self.types[step] = self.java_type(source)
            return super().on_assign(step, operator)
        token, variable = self.walk.written[self.body, step]
        place, type_, _ = self._assigned(step, token, variable, self.java_type(source))
        self.types[step] = type_
        self.expect(source, type_)
        whole = self.tree.parents[token] if self.tree.fields[token] == "field" else token
        self.statements.append(Store(self.code.location(whole), place, value := self.value(source)))
        return value

    def _assigned(self, step: int, token: int, variable: Hashable, given: JavaType) -> TypedPlace:
        if not isinstance(variable, str):
            type_ = self.local_type(variable, given)
            return TypedPlace(self.variable_place(token, variable), type_)
        if self.tree.fields[token] == "field":
            return self.field(step, variable, self.owner.type, self.receiver())
        return self.simple_field(step, variable)

    def on_component(self, step: int, _: str) -> None:
        """A record's canonical constructor ends by storing each parameter in its field."""
        token = self.nodes[step]
        field = self.field(step, self.tree.labels[token], self.owner.type, self.receiver())
        self.statements.append(
            Store(self.location(step), field.place, self.fetch(step, self.variable_place(token, token)))
        )

    def on_store(self, step: int, operator: str) -> Operand | None:
        source, target = self.operands[step]
        self.types[step] = self.java_type(target)
        self.expect(source, self.types[step])
        return super().on_store(step, operator)

    def on_ret(self, step: int, _: str) -> None:
        if self.enclosing:
            result = (self.signature() or ([], UNKNOWN))[1]
        else:
            result = self.scope.result if isinstance(self.scope, Method) else UNKNOWN
        self.expect(next(iter(self.operands[step]), None), result)
        super().on_ret(step, "")

    # Operators

    def on_binary(self, step: int, operator: str) -> Operand | None:
        given = [*map(self.java_type, self.operands[step])]
        if operator in _TESTS:
            self.types[step] = BOOLEAN
        elif operator == "+" and STRING in given:
            self.types[step] = STRING
        else:
            self.types[step] = types.promoted(given[:1] if operator in _SHIFTS else given)
        operands = self.known(self.operands[step])
        if not operands or " " in operator or not operator:
            return self.unknown(step)
        match operator, operands:
            case "+", [Constant(str(left)), Constant(str(right))]:
                return Constant(left + right) if len(left) < LONGEST_FOLDED else self.unknown(step)
        return self.assign(step, operator, *operands, type_=self.type_of(step))

    on_unary = on_binary

    def on_instanceof(self, step: int, _: str) -> Operand:
        self.types[step] = BOOLEAN
        return self.unknown(step)

    def on_cast(self, step: int, _: str) -> Operand | None:
        self.types[step] = self.written_type(self.tree.field(self.nodes[step], "type"))
        source = next(reversed(self.operands[step]), None)
        self.expect(source, self.types[step])
        value = self.value(source)
        is_unchanged = isinstance(value, FunctionValue) or value == Constant(None)
        return value if is_unchanged else self.assign(step, "cast", value, type_=self.type_of(step))

    def on_phi(self, step: int, operator: str) -> Operand | None:
        sides = [self.java_type(side) for side in self.operands[step]]
        self.types[step] = BOOLEAN if operator else self._common_type([side for side in sides if side != UNKNOWN])
        return super().on_phi(step, operator)

    def _common_type(self, sides: list[JavaType]) -> JavaType:
        if NULL in sides:
            sides = [types.boxed(side) for side in sides if side != NULL]
        if len({side.name for side in sides}) <= 1:
            return sides[0] if sides else UNKNOWN
        if all(types.unboxed(side).name in SCALARS for side in sides):
            unboxed = {types.unboxed(side) for side in sides}
            return unboxed.pop() if len(unboxed) == 1 else types.promoted(sides)
        sides = [*map(types.boxed, sides)]
        first = self.classes.of(sides[0])
        for shared in (*sides, *(first.ancestors.values() if first else ())):
            if all(subtype(self.classes, side, shared) == Fit.SURELY for side in sides):
                return self.classes.view(sides[0], shared.name) or shared
        return UNKNOWN

    # Arrays and loops

    def on_array_access(self, step: int, _: str) -> Operand | None:
        self.types[step] = types.upper_bound(self.java_type(next(iter(self.operands[step]), None))).element
        return self.on_subscript(step, "")

    def on_array_initializer(self, step: int, _: str) -> Operand:
        self.types[step] = self._listed_type(self.nodes[step])
        for element in self.operands[step]:
            self.expect(element, self.types[step].element)
        return self.new_array(step, ((one, self.value(one)) for one in self.operands[step]), self.type_of(step))

    def _listed_type(self, initialiser: int) -> JavaType:
        holder = self.tree.parents[initialiser]
        if self.tree.kinds[holder] == "array_initializer":
            return self._listed_type(holder).element
        return self.scope.resolve(declarations.declared_type(self.tree, holder))

    def on_new(self, step: int, _: str) -> Operand | None:
        """An array. Its operands are its lengths, or its initialiser."""
        tree, node = self.tree, self.nodes[step]
        self.types[step] = self.scope.resolve(declarations.declared_type(tree, node))
        if tree.field(node, "value") is None or not self.operands[step]:
            return super().on_new(step, "")
        return self.value(self.operands[step][-1])

    def on_next(self, step: int, _: str) -> Operand:
        collection = self.argument(self.operands[step][0])
        whole = types.upper_bound(collection.type)
        if whole.name == types.ARRAY:
            self.types[step] = whole.element
            place = self.part(step, collection.value, Element(None), self.type_of(step))
            return self.fetch(step, place)
        iterator = self.invoke(step, "iterator", collection, [])
        return self.invoke(step, "next", Argument(collection.step, iterator, self.java_type(step)), [])
