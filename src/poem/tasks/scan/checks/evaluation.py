"""What each statement does to values and memory, for value numbering."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from poem.program.places import Address, Constant, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, BasicBlock, Branch, Call, Load, Location, Return, Store
from poem.program.types import Named, Pointer, Scalar
from poem.tasks.scan.checks.library_calls import library_role
from poem.tasks.scan.checks.names import callee_name, name_of, place_name
from poem.tasks.scan.checks.terms import COMPARISONS, Terms
from poem.tasks.scan.checks.values import ANY_POINTER, GLOBAL, CallSite, Cell, Event, cell_name
from poem.tasks.scan.engine.checker import Subject

Local: TypeAlias = tuple[str, int]
_NOTHING = (("literal", None), ("literal", 0))
_MOST_CELLS = 200  # beyond them, a store of a constant to a new cell is not recorded


class State(NamedTuple):
    """Neither is changed once a block has passed it on."""

    locals: dict[Local, int]
    memory: Mapping[Cell, int]


class Evaluator(Terms):
    def __init__(self, subject: Subject) -> None:
        self._language = subject.context.unit.language
        super().__init__(self._language)
        self._subject, self._body = subject, subject.body
        self._arrow = "->" if self._language == "c" else "."
        self.temporaries: dict[int, int] = {}
        self._locals: dict[Local, int] = {}
        self._memory: Mapping[Cell, int] = {}
        self._events: list[Event] = []
        self.written: set[str] = set()
        self.held: set[int] = set()
        self._pointers: dict[Pointer, dict[Cell, str]] = defaultdict(
            dict
        )  # the cells that were loaded, and their names
        self.names: dict[int, str] = {}

    def entry(self) -> State:
        locals_: dict[Local, int] = {}
        memory: dict[Cell, int] = {}
        for position, parameter in enumerate(self._body.procedure.parameters):
            locals_[local := (parameter.name, parameter.number)] = value = self.term("parameter", position)
            if local in self._body.addressed:
                memory[self.term("variable", *local), ()] = value
        return State(locals_, memory)

    def run(self, block: BasicBlock, state: State) -> tuple[list[Event], State]:
        self._locals, self._memory, self._events = state.locals, state.memory, []
        for statement in block.statements:
            if isinstance(statement, Load):
                self.temporaries[statement.target.number] = self._load(statement)
            elif isinstance(statement, Assign) and statement.operator != "phi":
                self.temporaries[statement.target.number] = self._assign(statement)
            elif isinstance(statement, Store):
                self._store(statement)
            elif isinstance(statement, Call):
                self._call(statement, block.handler is not None and statement is block.statements[-1])
            elif isinstance(statement, Return):
                value = self._given(statement.value, statement.location) if statement.value else self.term("unknown")
                self._events.append(Event("return", value, statement.location, "", None, self._memory))
        return self._events, State(self._locals, self._memory)

    def condition(self, branch: Branch) -> int | None:
        return self.truth(self.value(branch.condition)) if branch.condition else None

    def _name(self, operand: Operand | None) -> str:
        return name_of(operand, self._body, self._arrow)

    def value(self, operand: Operand | None) -> int:
        if isinstance(operand, Temporary):
            known = self.temporaries.get(operand.number)
            return self.fresh("unknown") if known is None else known
        if isinstance(operand, Constant):
            return self.literal(operand.value)
        if isinstance(operand, Address):
            return self.address(self._cell(operand.place))
        return self.fresh("new", "") if operand else self.fresh("unknown")

    def _given(self, operand: Operand | None, location: Location, name: str = "") -> int:
        """Each null and zero that is handed on gets a value of its own, so that a trace can start at it."""
        value = self.value(operand)
        definition = self.values[value]
        if self._language != "c" and definition in _NOTHING and value == self.shared(value):
            self._events.append(Event("literal", value := self.fresh(*definition), location, name))
        return value

    def _local(self, place: Place) -> Local | None:
        if place.path or not isinstance(place.base, Variable) or place.base.storage == "global":
            return None
        local = place.base.name, place.base.number
        return None if local in self._body.addressed else local

    def _cell(self, place: Place) -> Cell:
        base = place.base
        if isinstance(base, Temporary):
            pointer = self.value(base)
        else:
            local = base.name, GLOBAL if base.storage == "global" else base.number
            is_struct = local in self._locals and local not in self._body.addressed  # its value names its fields
            pointer = self._locals[local] if is_struct else self.term("variable", *local)
        path = [part.name if isinstance(part, Field) else self._index(part.index) for part in place.path]
        if self._language == "c" and path[:1] == [self.literal(0)]:
            del path[0]
        return self.inside(pointer, tuple(path))

    def _index(self, index: Operand | None) -> int:
        return self.shared(self.value(index))

    def _accessed(self, place: Place, location: Location) -> Cell:
        cell = self._cell(place)
        if isinstance(place.base, Temporary):
            self._use("use", cell[0], place.base, location)
        return cell

    def _use(self, kind: str, value: int, operand: Operand, location: Location) -> None:
        if self.values[value][0] not in ("new", "variable") and (name := self._name(operand)) not in ("this", "self"):
            self._events.append(Event(kind, value, location, name))

    def _load(self, load: Load) -> int:
        if local := self._local(load.place):
            return self._locals[local] if local in self._locals else self.fresh("unknown")
        cell = self._accessed(load.place, load.location)
        if isinstance(load.place.type, Pointer):
            self._pointers[load.place.type][cell] = cell_name(self.values, cell)
        return self.read(self._memory, cell)

    def _store(self, store: Store) -> None:
        # Swift lets only an optional be read before it is given a value.
        operand = Constant(None) if store.value is None and self._language == "swift" else store.value
        name = place_name(store.place, self._body, self._arrow)
        value = self._given(operand, store.location, name)
        if local := self._local(store.place):
            self._locals = self._locals | {local: value}
            self.held.add(value)
            if self.values[value][0] in ("new", "result"):
                self.names.setdefault(value, name)
            return
        cell = self._accessed(store.place, store.location)
        self.written.add(cell_name(self.values, cell))
        self._events.append(Event("store", value, store.location, name))
        if self.values[value] == ("literal", None):
            self.read({}, cell)  # so that a caller can tell which of its own cells this is
        if isinstance(store.place.type, Pointer):
            self._forget_aliases(cell, store.place.type)
        if len(self._memory) < _MOST_CELLS or cell in self._memory or cell in self.contents:
            is_whole = self._language == "c" and isinstance(store.place.type, Named)
            self._memory = {**(self.overwritten(self._memory, cell) if is_whole else self._memory), cell: value}

    def _forget_aliases(self, cell: Cell, type_: Pointer) -> None:
        """Linked lists reach one field through several pointers, and through pointers to the field itself."""
        name = cell_name(self.values, cell)
        is_indirect = not cell[1] and self.values[cell[0]][0] in ("content", "phi", "unknown")
        if is_indirect:
            self.written.add(ANY_POINTER)
        loaded = self._pointers[type_] if is_indirect or name else {}
        if aliases := [other for other, its in loaded.items() if is_indirect or (its == name and other != cell)]:
            self._memory = {**self._memory, **{other: self.fresh("unknown") for other in aliases}}

    def _assign(self, assign: Assign) -> int:
        operator, operands, type_ = assign.operator, assign.operands, assign.type
        if operator in ("copy", "cast") and operands:
            return self._given(operands[0], assign.location)
        if operator == "new":
            for operand in operands:
                self._events.append(Event("store", self.value(operand), assign.location, ""))
            return self.fresh("new", type_.name if isinstance(type_, Named) else "")
        values = [self.value(operand) for operand in operands]
        if operator in COMPARISONS and len(values) == 2:
            for side in (0, 1):
                if operands[1 - side] in (Constant(None), Constant(0)) and self._language != "c":
                    self.names.setdefault(values[side], self._name(operands[side]))
            return self.compared(operator, *values)
        if operator == "!" and values:
            return self.negated(values[0])
        if self._language != "c":
            self._note_uses(assign, values)
        if isinstance(known := self._subject.constants.value(assign.target), int):
            return self.literal(known)
        if operator in ("+", "-") and len(values) == 2 and isinstance(type_, Pointer):
            return self.address(self.inside(values[0], (self.term(operator, self.shared(values[1])),)))
        if operator == "unknown":
            return self.fresh(operator, *values)
        return self.term(operator, *map(self.shared, values))

    def _note_uses(self, assign: Assign, values: list[int]) -> None:
        operator, type_, location = assign.operator, assign.type, assign.location
        if operator in ("/", "%") and len(values) == 2:
            is_float = isinstance(type_, Scalar) and type_.is_float
            if not isinstance(divisor := assign.operands[1], Constant) or (repr(divisor.value) == "0" and not is_float):
                self._use("divide float" if is_float else "divide", self._given(divisor, location), divisor, location)
        if operator == "unwrap":
            self._use("unwrap", values[0], assign.operands[0], location)
        elif self._language == "java" and isinstance(type_, Scalar) and type_.name != "boolean":
            for value, operand in zip(values, assign.operands, strict=True):  # unboxing, or an array's length
                if isinstance(operand, Temporary) and not self._is_scalar(operand):
                    self._use("use", value, operand, location)

    def _is_scalar(self, temporary: Temporary) -> bool:
        definition = self._body.definitions[temporary.number]
        return isinstance(definition.place.type if isinstance(definition, Load) else definition.type, Scalar)

    def _closes_resource(self, call: Call) -> bool:
        """The end of a try-with-resources passes over null. Unlike a written call, it does not load its receiver."""
        if not str(call.callee).endswith((".close", ".close()")) or not isinstance(
            receiver := call.arguments[0], Temporary
        ):
            return False
        return receiver.number in self._body.crossing or not isinstance(self._body.definitions[receiver.number], Load)

    def _call(self, call: Call, is_protected: bool) -> None:
        callee = call.callee if isinstance(call.callee, str) else ""
        arguments = tuple(self._given(argument, call.location) for argument in call.arguments)
        if call.has_receiver and arguments and self._language == "java" and not self._closes_resource(call):
            self._use("use", arguments[0], call.arguments[0], call.location)
        result = self.temporaries[call.target.number] = self.fresh("result", callee, *arguments)
        is_own = bool(call.targets) and not call.is_library
        names = tuple(map(self._name, call.arguments))
        role = library_role(call, self._subject)
        site = CallSite(callee, call.targets, arguments, names, call.has_receiver, is_own, is_protected, *role)
        self._events.append(Event("call", result, call.location, callee_name(callee), site, self._memory))
        # A number in memory must not decide a branch once other code has run. A bare `new T()` hardly counts as such.
        if call.targets and self._memory and not callee.endswith("<init>()"):
            numbers = [cell for cell, value in self._memory.items() if self.is_number(value)]
            self._memory = (
                {**self._memory, **{cell: self.fresh("unknown") for cell in numbers}} if numbers else self._memory
            )
        for argument in arguments:
            if self.values[argument][0] in ("address", "variable"):
                cell = self.inside(argument, ())
                self.written.add(cell_name(self.values, cell))
                self._memory = self.overwritten(self._memory, cell)
