"""Value flow through one procedure: a flow-sensitive points-to analysis, and the stores that reach each load."""

from collections.abc import Mapping

from poem.analysis import library
from poem.analysis.accesses import Accesses, is_one_place
from poem.analysis.body import Body
from poem.analysis.calls import Application, CallSite
from poem.analysis.constants import Constants
from poem.analysis.memory import EVERY_STORE, UNWRITTEN, Cell, State, join
from poem.analysis.paths import AccessPath, Kind, Root, Step, Steps
from poem.analysis.shapes import BYTES, UNION_MEMBER, UNKNOWN, Shape, Shapes
from poem.analysis.summaries import INEXACT, Summary
from poem.program.places import Address, Constant, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Branch, Call, Load, Statement, Store
from poem.program.types import Array, Pointer, Type

MOST_CALLEES = 16  # a call with more is taken as unknown
RESULT = -1  # the key of the returned value in a state
_NULL = (Constant(None), Constant(0))
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "!")


class ValueFlow:
    """The domain. `callees` has the summaries that are known."""

    join = staticmethod(join)

    def __init__(
        self, body: Body, shapes: Shapes, constants: Constants, callees: Mapping[str, Summary], accesses: Accesses
    ) -> None:
        self._body, self._shapes, self._constants, self._callees = body, shapes, constants, callees
        self._accesses, self._memory = accesses, accesses.memory
        self._temporaries: dict[int, int] = {}  # those that stay within a block; the state has the others
        self._variables: dict[tuple[str, int, str, Steps, Shape], list[Cell]] = {}

    def transfer(self, state: State, statement: Statement) -> bool:
        if isinstance(statement, Load):
            cells = self._cells(state, statement.place)[0]
            self._define(state, statement.target, self._accesses.load(state, cells, statement.location))
        elif isinstance(statement, Assign):
            self._define(state, statement.target, self._assign(state, statement))
        elif isinstance(statement, Store):
            cells, is_sure = self._cells(state, statement.place)
            store = 0 if statement.value is None else self._accesses.bit(statement, statement.location)
            self._accesses.use(state, cells, statement.location)
            self._accesses.store(state, cells, store, self._value(state, statement.value), is_sure, 0)
        elif isinstance(statement, Call):
            return self._call(state, statement)
        elif isinstance(statement, Branch):
            self._accesses.checked |= self._value(state, statement.condition)
        else:
            state[RESULT] = 0, self._value(state, statement.value), EVERY_STORE
        return True

    def refine(self, state: State, branch: Branch, holds: bool) -> bool:
        return self._constants.allows(branch, holds)

    def _define(self, state: State, target: Temporary, value: int) -> None:
        if target.number not in self._body.crossing:
            self._temporaries[target.number] = value
        elif value:
            state[target.number] = 0, value, EVERY_STORE

    def _value(self, state: State, operand: Operand | None) -> int:
        if isinstance(operand, Temporary):
            value = self._temporaries.get(operand.number)
            return state.get(operand.number, UNWRITTEN)[1] if value is None else value
        if not isinstance(operand, Address):
            return 0
        place = operand.place
        steps = self._steps(place)
        if isinstance(place.type, Array):  # it decays to a pointer to its first element
            steps = (*steps, 0) if steps or isinstance(place.base, Variable) else ()
        if isinstance(place.base, Variable):
            return self._memory.pointer(AccessPath(_root(place.base), steps))
        is_repeated = self._body.definitions.get(place.base.number) in self._body.repeated
        return self._memory.moved(self._value(state, place.base), steps, is_repeated)

    def _steps(self, place: Place) -> Steps:
        steps: list[Step] = []
        for step in place.path:
            if isinstance(step, Field):
                steps.append(UNION_MEMBER + step.name if step.overlaps else step.name)
            else:
                steps.append(index if isinstance(index := self._constants.value(step.index), int) else None)
        return tuple(steps)

    def _cells(self, state: State, place: Place) -> tuple[list[Cell], bool]:
        """Those that the place may be, and whether it is surely the only one."""
        base, steps, shape = place.base, self._steps(place) if place.path else (), self._shapes.of(place.type)
        if isinstance(base, Temporary):
            pointer = self._value(state, base)
            targets = self._memory.targets(pointer, steps, shape)
            return targets, is_one_place(pointer, targets)
        key = base.name, base.number, base.storage, steps, shape
        if (cells := self._variables.get(key)) is None:
            cells = self._variables[key] = [self._memory.cell(AccessPath(_root(base), steps, shape))]
        return cells, cells[0].is_single

    def _assign(self, state: State, assign: Assign) -> int:
        operator, operands, kind = assign.operator, assign.operands, self._shapes.of(assign.type).kind
        if operator == "new" and kind != "aggregate":
            return self._make(state, assign, "allocated")
        value = 0
        for operand in operands:
            value |= self._value(state, operand)
        if operator == "!" or (operator in ("==", "!=") and any(operand in _NULL for operand in operands)):
            self._accesses.checked |= value
        if kind == "number" or operator in _COMPARISONS:
            return value & ~self._memory.pointer_bits
        if operator in ("+", "-"):
            return self._memory.moved(value, (self._offset(assign),), assign in self._body.repeated)
        if operator == "unknown" or (operator == "cast" and kind == "pointer" and any(map(self._is_number, operands))):
            return self._make(state, assign, "opaque")
        return value

    def _make(self, state: State, assign: Assign, kind: Kind) -> int:
        site = assign.target.number + 1
        if assign in self._body.repeated:
            self._memory.age(state, site, self._temporaries)
        pointer, value = self._memory.pointer(AccessPath(Root(kind, site=site), (0,))), 0
        for operand in assign.operands:
            value |= self._value(state, operand)
        if kind == "opaque":
            return pointer | value
        if assign.operands:
            cells, store = self._memory.targets(pointer, (None,), BYTES), self._accesses.bit(assign, assign.location)
            self._accesses.store(state, cells, store, value | INEXACT, False, 0)
        return pointer

    def _offset(self, assign: Assign) -> int | None:
        """Bytes are often counted to reach something of another type, so their offsets are not kept."""
        offset = self._constants.value(assign.operands[-1])
        if not isinstance(offset, int) or not isinstance(assign.type, Pointer):
            return None
        if self._shapes.of(assign.type.target).name in ("", "int8"):
            return None
        return offset if assign.operator == "+" else -offset

    def _call(self, state: State, call: Call) -> bool:
        is_repeated = call in self._body.repeated
        if is_repeated:
            self._memory.age(state, call.target.number + 1, self._temporaries)
        arguments = [self._value(state, argument) for argument in call.arguments]
        for argument in arguments:
            self._accesses.use_pointer(state, argument, call.location)
        is_recursive = any(symbol in self._body.context.cycle for symbol in call.targets)
        site = CallSite(call, arguments, is_repeated or is_recursive, is_recursive)
        known = [symbol for symbol in call.targets if symbol in self._callees and len(call.targets) <= MOST_CALLEES]
        callees: list[tuple[CallSite, str | None, Summary]] = [(site, name, self._callees[name]) for name in known]
        if not known or len(known) < len(call.targets) or call.is_library:
            callees.append(self._outside(state, site))
        # A pointer or an override may also lead to code that is not in the program.
        is_only = len(callees) == 1 and isinstance(call.callee, str) and not call.is_virtual
        result = 0
        for application in [Application(self._accesses, state, *callee) for callee in callees]:
            application.write(is_only)
            result |= application.result | (0 if is_only or not known else INEXACT)
        self._define(state, call.target, result)
        return callees[0][2].returns or not is_only

    def _outside(self, state: State, site: CallSite) -> tuple[CallSite, None, Summary]:
        call = site.call
        name = call.callee.removeprefix("__builtin_") if isinstance(call.callee, str) and not call.targets else ""
        if name in library.MODELS:
            return site, None, library.modelled(name, tuple(map(self._target_shape, call.arguments)))
        handed = site._replace(arguments=[self._reachable(state, argument) for argument in site.arguments])
        return handed, None, library.unknown(len(call.arguments), self._shapes.of(call.type).kind == "number")

    def _reachable(self, state: State, value: int) -> int:
        """With the pointers that this procedure stored in what it points to, and so on."""
        found = value & self._memory.pointer_bits
        while found:
            stored = self._accesses.load(state, self._memory.targets(found, (None,), BYTES), None)
            found = stored & self._memory.pointer_bits & ~value
            value |= found
        return value

    def _is_number(self, operand: Operand) -> bool:
        return self._shapes.of(self._type(operand)).kind == "number"

    def _target_shape(self, operand: Operand) -> Shape:
        """Of what it points to, before any cast."""
        while isinstance(cast := self._definition(operand), Assign) and cast.operator == "cast" and cast.operands:
            operand = cast.operands[0]
        if isinstance(operand, Address):
            return self._shapes.of(operand.place.type)
        type_ = self._type(operand)
        return self._shapes.of(type_.target) if isinstance(type_, Pointer) else UNKNOWN

    def _type(self, operand: Operand) -> Type | None:
        if (definition := self._definition(operand)) is None:
            return None
        return definition.place.type if isinstance(definition, Load) else definition.type

    def _definition(self, operand: Operand) -> Assign | Load | Call | None:
        return self._body.definitions.get(operand.number) if isinstance(operand, Temporary) else None


def _root(variable: Variable) -> Root:
    return Root(variable.storage, variable.name, variable.number)
