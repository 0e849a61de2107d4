"""A procedure's numbers and pointers as linear forms. Pointers count in bytes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from poem.program.places import Address, Constant, Element, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Call, Load
from poem.program.types import Array, Pointer, Scalar, Type
from poem.tasks.scan.bounds.inequalities import Range
from poem.tasks.scan.bounds.linear import ZERO, Linear, names_in, term
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.flow.value_types import element_of, is_character, size_of

_LONGEST_TERM = 120
_NUMBERED = re.compile(r"#\d+")


def is_bytes(type_: Type | None) -> bool:
    element = element_of(type_)
    return is_character(element) or (isinstance(element, Scalar) and element.name == "void")


def is_whole_number(type_: Type | None) -> bool:
    return isinstance(type_, Scalar) and not type_.is_float and type_.bits > 0


def shown(form: Linear | str) -> str:
    return _NUMBERED.sub("", str(form))


class Forms:
    """Attributes:
    values: the form of each temporary, in the terms as they are now.
    ranges: what each term's type allows. No number is taken to be negative.
    dependents: the terms that mean something else once a term has changed.
    parsed: the terms that are read from bytes, or made of such terms.
    places: where each term was loaded from.
    """

    def __init__(self, subject: Subject) -> None:
        self._subject, self._definitions = subject, subject.body.definitions
        self.values: dict[int, Linear | None] = {}
        self.types: dict[str, Type | None] = {}
        self.ranges: dict[str, Range] = {}
        self.dependents: dict[str, set[str]] = defaultdict(set)
        self.parsed: set[str] = set()
        self.places: dict[str, Place] = {}
        self._parts: dict[str, set[str]] = {}

    def term(self, name: str, type_: Type | None, parts: Iterable[str] = (), most: int | None = None) -> Linear:
        if name not in self.types:
            self.types[name], self._parts[name] = type_, {one for part in parts for one in (part, *self._parts[part])}
            for part in self._parts[name]:
                self.dependents[part].add(name)
            if most is None and isinstance(type_, Scalar) and 0 < type_.bits <= 16:
                most = 2**type_.bits - 1
            self.ranges[name] = (None, None) if isinstance(type_, Pointer | Array) else (0, most)
        return term(name)

    def of(self, operand: Operand | None) -> Linear | None:
        if isinstance(operand, Temporary):
            return self.values.get(operand.number)
        if isinstance(operand, Constant):
            return Linear((), operand.value) if isinstance(operand.value, int) else None
        return self.address(operand.place) if isinstance(operand, Address) else None

    def type_of(self, operand: Operand | None) -> Type | None:
        if isinstance(operand, Address):
            return operand.place.type if isinstance(operand.place.type, Array) else Pointer(operand.place.type)
        definition = self._definitions.get(operand.number) if isinstance(operand, Temporary) else None
        if isinstance(definition, Assign) and definition.type is None and definition.operator in ("+", "-"):
            return self.type_of(definition.operands[0])
        return definition.place.type if isinstance(definition, Load) else definition.type if definition else None

    def address(self, place: Place) -> Linear | None:
        """Of what a pointer points to, or of an array or its element."""
        *path, last = place.path or (None,)
        if last is None and isinstance(place.base, Temporary):
            return self.of(place.base)
        if not isinstance(last, Element):
            return self.stored_at(place) if isinstance(place.type, Array) else None
        if path or isinstance(place.base, Variable):
            array = Place(place.base, tuple(path), self._array_type(place.base, path))
            start = self.stored_at(array) if array.type else None
        else:
            start = self.of(place.base)
        index = self.of(last.index)
        return start and index and start.plus(index, unit_of(place.type))

    def _array_type(self, base: Variable | Temporary, path: Sequence[Field | Element | None]) -> Array | None:
        found = None
        if not path and isinstance(base, Variable):
            found = self._subject.body.procedure.variables.get(base)
        elif isinstance(field := path[-1], Field) and (record := self._subject.context.unit.records.get(field.record)):
            found = record.fields.get(field.name)
        return found if isinstance(found, Array) else None

    def stored_at(self, place: Place) -> Linear | None:
        base, path = place.base, list(place.path)
        if isinstance(base, Variable):
            name = base.name.rpartition(":")[2] + (f"#{base.number}" if base.storage == "local" else "")
            parts = names_in([self.term(name, self._subject.body.procedure.variables.get(base))] if path else [])
        elif (pointer := self.of(base)) is None:
            return None
        else:
            name, parts = _bracketed(pointer), names_in([pointer])
            if not path or path == [Element(Constant(0))]:
                name, path = f"*{name}", []
            elif isinstance(first := path[0], Field):
                name, path = f"{name}->{first.name}", path[1:]
        for step in path:
            if isinstance(step, Field):
                name += f".{step.name}"
            elif (index := self.of(step.index)) is None:
                return None
            else:
                name, parts = f"{name}[{index}]", parts | names_in([index])
        if len(name) > _LONGEST_TERM:
            return None
        self.places.setdefault(name, place)
        if isinstance(base, Temporary) and any(is_bytes(self.types[part]) for part in parts):
            self.parsed.add(name)
        return self.term(name, place.type, parts)

    def define(self, statement: Load | Assign | Call) -> None:
        known = self._subject.constants.value(statement.target)
        if isinstance(known, int):
            value: Linear | None = Linear((), known)
        elif isinstance(statement, Load):
            value = self.stored_at(statement.place)
        else:
            value = self._computed(statement) if isinstance(statement, Assign) else self._result(statement)
        self.values[statement.target.number] = value

    def given_to(self, call: Call) -> list[Linear | None]:
        """The variables and fields that it may write, since it gets their addresses."""
        places = (one.place for one in call.arguments if isinstance(one, Address))
        return [self.stored_at(place) for place in places if self.address(place) is None]

    def fresh(self, statement: Assign | Call) -> Linear:
        return self.term(f"?#{statement.target.number}", statement.type)

    def _computed(self, assign: Assign) -> Linear | None:
        operator, forms = assign.operator, [self.of(operand) for operand in assign.operands]
        match operator, forms:
            case (("cast" | "copy" | "+"), [Linear() as only]):
                is_narrowed = is_character(assign.type) and not is_character(self.type_of(assign.operands[0]))
                return self._opaque(assign, f"(char){_bracketed(only)}", forms) if is_narrowed else only
            case "-", [Linear() as only]:
                return only.times(-1)
            case (("+" | "-"), [Linear() as left, Linear() as right]):
                units = [unit_of(element_of(self.type_of(operand))) for operand in assign.operands]
                if units[0] == units[1] == 1 or units[0] != units[1]:
                    return left.times(units[1]).plus(right, units[0] * (1 if operator == "+" else -1))
            case "*", [Linear(terms=(), constant=factor), Linear() as other] | [
                Linear() as other,
                Linear(terms=(), constant=factor),
            ]:
                return other.times(factor)
            case "<<", [Linear() as left, Linear(terms=(), constant=shift)] if 0 <= shift < 8:
                return left.times(1 << shift)
        if len(forms) == 2 and forms[0] and forms[1] and operator != "phi":
            number = None if forms[1].terms else forms[1].constant
            most = number if operator == "&" else number - 1 if operator == "%" and number else None
            return self._opaque(assign, f"({_bracketed(forms[0])} {operator} {_bracketed(forms[1])})", forms, most)
        return self.fresh(assign)

    def _result(self, call: Call) -> Linear:
        """Two calls with the same numbers and bytes give the same, but one that is given a record may not."""
        match call.callee, call.arguments:
            case "strlen", [Constant(str(text))]:
                return Linear((), len(text))
        forms, types = [self.of(one) for one in call.arguments], [self.type_of(one) for one in call.arguments]
        is_pure = isinstance(call.callee, str) and is_whole_number(call.type) and forms and None not in forms
        if is_pure and all(is_bytes(one) or not isinstance(one, Pointer) for one in types):
            name = f"{str(call.callee).rpartition(':')[2]}({', '.join(map(str, forms))})"
            result = self._opaque(call, name, forms)
        else:
            result = self.fresh(call)
        if is_whole_number(call.type) and any(map(is_bytes, types)) and call.callee != "strlen":
            self.parsed.update(result.names)
        return result

    def _opaque(self, made: Assign | Call, name: str, parts: list[Linear | None], most: int | None = None) -> Linear:
        is_long = len(name) > _LONGEST_TERM
        form = self.fresh(made) if is_long else self.term(name, made.type, names_in(parts), most)
        if not self.parsed.isdisjoint(names_in(parts)):
            self.parsed.update(form.names)
        return form

    def pointer_in(self, form: Linear | None) -> str | None:
        found = [pair for pair in (form or ZERO).terms if isinstance(self.types[pair[0]], Pointer | Array)]
        return found[0][0] if len(found) == 1 and found[0][1] == 1 else None


def unit_of(element: Type | None) -> int:
    """A record counts as one byte, in its array's size too."""
    return size_of(element) or 1


def _bracketed(form: Linear) -> str:
    is_plain = not form.terms or (form == term(form.names[0]) and form.names[0][0] != "*")
    return str(form) if is_plain else f"({form})"
