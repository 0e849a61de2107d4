"""What the building of one procedure's graph has found so far, and the values of operands and places."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from poem.program.dump import type_text
from poem.program.places import Address, Constant, Element, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Call, Load, Location
from poem.program.types import Array, Named, Pointer, Scalar, Type
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.flow.characters import UNKNOWN
from poem.tasks.scan.flow.graph import COPY, POP, REACH, SINK, WEAK_RANDOM, Path, SinkSite, SourceSite
from poem.tasks.scan.flow.heap import NOTHING, Heap, Value
from poem.tasks.scan.flow.value_types import marks_of, size_of
from poem.tasks.scan.library.lookup import simple_name

ZEROS = "zeros"  # the text of a new array that nothing has written to


class Capacity(NamedTuple):
    elements: int | None
    bytes: int | None


class Frame:
    """Most of its tables are by object.

    Attributes:
        cells: the object that a parameter, a global or a variable whose address is taken always is.
        seen: the value that each temporary had when it was defined.
        makers: the statement that computed an object.
        derivations: how an object was made, and from which nodes.
        sizes: the length of a new array, where that is not constant.
        shifted: the objects into whose middle a pointer may point.
        descriptions: the texts that are no literals, such as `Name(a b)`.
    """

    def __init__(self, subject: Subject) -> None:
        self.subject, self.context, self.body = subject, subject.context, subject.body
        self.language = subject.context.unit.language
        self.heap = Heap()
        self.cells: dict[Hashable, int] = {}
        self.seen: dict[int, Value] = {}
        self.makers: dict[int, Hashable] = {}
        self.derivations: dict[int, tuple[str, Value]] = {}
        self.literals: dict[int, int | float | str | None] = {}
        self.capacities: dict[int, Capacity] = {}
        self.sizes: dict[int, Value] = {}
        self.shifted: set[int] = set()
        self.functions: dict[int, str] = {}
        self.classes: dict[int, str] = {}
        self.names: dict[int, str] = {}
        self.descriptions: dict[int, str] = {}
        self.constants: dict[int, str] = {}
        self.sources: dict[int, SourceSite] = {}
        self.draws_weakly = False
        self.targets: dict[int, tuple[str, ...]] = {}

    def define(self, target: Temporary, value: Value) -> None:
        self.seen[target.number] = value
        (self.heap.state if target.number in self.body.crossing else self.heap.temporaries)[target.number] = value

    def value(self, operand: Operand | None) -> Value:
        heap = self.heap
        if isinstance(operand, Temporary):
            return heap.temporaries.get(operand.number) or heap.state.get(operand.number, NOTHING)
        if isinstance(operand, Address):
            return self._addressed(operand.place)
        if operand is None:
            return NOTHING
        node = heap.node("constant")
        if isinstance(operand, Constant):
            self.literals[node], self.makers[node] = operand.value, heap.site
            heap.set_text(node, text := literal_text(operand.value))
            if operand.value:
                self.constants[node] = text
        else:
            self.functions[node] = operand.symbol
        return frozenset((node,))

    def base(self, place: Place) -> Value:
        if isinstance(place.base, Variable):
            return self.heap.state.get(key_of(place.base), NOTHING)
        return self.value(place.base)

    def _addressed(self, place: Place) -> Value:
        """A pointer to an element stands for the whole array."""
        base = self.base(place)
        if not place.path:
            return base
        path = self.steps(place, base)
        if isinstance(last := place.path[-1], Element):
            path = path[:-1] if path and path[-1][0] == "[" else path
            value = self.part(base, path)
            if last.index != Constant(0):
                self.shifted.update(self.heap.objects(value))
            return value
        value = self.part(base, path)
        if path and isinstance(place.type, Array) and (place.type.length or 0) > 1:  # [1] may be a flexible member
            self.capacities |= dict.fromkeys(value, capacity_of(place.type))
        return value

    def part(self, base: Value, path: Path, type_: Type | None = None) -> Value:
        if not path:
            return base
        node = self.typed_node("part", type_)
        is_link = isinstance(type_, Pointer) and isinstance(type_.target, Named)
        self.heap.connect(base, node, REACH if is_link else POP, path)
        self.derivations[node] = "element" if path[-1][0] == "[" else "field", base
        for parent in self.heap.objects(base):
            self.heap.link(node, parent, path)
        return frozenset((node,))

    def steps(self, place: Place, base: Value) -> Path:
        """C's `p[0].f` is `p->f`, so an array's records are not told apart. Nor are a union's members of one type."""
        steps = []
        for number, step in enumerate(place.path):
            following = place.path[number + 1] if number + 1 < len(place.path) else None
            if isinstance(step, Field):
                steps.append(f".<{type_text(place.type)}>" if step.overlaps and not following else f".{step.name}")
            elif self.language != "c" or not isinstance(following or place.type, Field | Named):
                steps.append(self.element(step.index, base if number == 0 else NOTHING))
        if not place.path and isinstance(place.type, Scalar) and self.language == "c":
            return (self.element(Constant(0), base),) if self._is_in_memory(place.base) else ()
        return tuple(steps)

    def _is_in_memory(self, base: Variable | Temporary) -> bool:
        return isinstance(base, Temporary) or (base.name, base.number) in self.body.addressed

    def element(self, index: Operand | None, base: Value = NOTHING) -> str:
        key = self.subject.constants.value(index)
        if key is None and isinstance(index, Temporary):
            text = self.heap.text(self.seen.get(index.number, NOTHING))
            key = text if self.language != "c" and UNKNOWN not in text and not text.isdecimal() else None
        if key is None:
            return f"[${name}]" if (name := self.name(index)) else "[]"
        is_shifted = any(self.heap.owners[node] in self.shifted for node in base)
        return f"[${key}]" if is_shifted else f"[{str(key).replace('$', '#') or ' '}]"

    def typed_node(self, role: Hashable, type_: Type | None, note: str = "") -> int:
        node = self.heap.node(role, note)
        if type_ is not None and (marks := marks_of(type_)):
            self.heap.marks[node] = marks
        return node

    def definition(self, operand: Operand | None) -> Assign | Load | Call | None:
        return self.body.definitions.get(operand.number) if isinstance(operand, Temporary) else None

    def type_of(self, operand: Operand | None) -> Type | None:
        if isinstance(operand, Address):
            return operand.place.type if isinstance(operand.place.type, Array) else Pointer(operand.place.type)
        definition = self.definition(operand)
        return definition.place.type if isinstance(definition, Load) else definition.type if definition else None

    def uncast(self, operand: Operand | None) -> Operand | None:
        while isinstance(definition := self.definition(operand), Assign) and definition.operator == "cast":
            operand = definition.operands[0]
        return operand

    def name(self, operand: Operand | None) -> str:
        """Of the variable or field that it is read from, if any."""
        operand = self.uncast(operand)
        reading = operand if isinstance(operand, Address) else self.definition(operand)
        return self.place_name(reading.place) if isinstance(reading, Address | Load) else ""

    def place_name(self, place: Place) -> str:
        if fields := [step.name for step in place.path if isinstance(step, Field)]:
            return fields[-1]
        return variable_name(place.base) if isinstance(place.base, Variable) else self.name(place.base)

    def number(self, operand: Operand | None) -> int | None:
        value = operand.value if isinstance(operand, Constant) else self.subject.constants.value(operand)
        if value is None and isinstance(inner := self.uncast(operand), Constant):
            value = inner.value
        return value if isinstance(value, int) else None

    def describe(self, operand: Operand | None, value: Value) -> str:
        """The text that a model's `when` is matched with."""
        if (known := self.subject.constants.value(operand)) is not None:
            return str(known)
        if (text := self.heap.text(value)) != UNKNOWN:
            return text
        found = {self.descriptions.get(self.heap.owners[node], UNKNOWN) for node in value if not self.is_null(node)}
        return found.pop() if len(found) == 1 else UNKNOWN

    def forget_zeros(self, value: Value) -> None:
        for owner in self.heap.objects(value):
            if self.descriptions.get(owner) == ZEROS:
                del self.descriptions[owner]

    def is_null(self, node: int) -> bool:
        return self.literals.get(self.heap.owners[node], 1) in (None, 0)

    def capacity(self, value: Value) -> Capacity | None:
        """The largest, if it is known of every buffer that the value may be."""
        owners = [owner for owner in self.heap.objects(value) if not self.is_null(owner)]
        known = [self.capacities[owner] for owner in owners if owner in self.capacities]
        is_cell = [owner in self.cells.values() and owner not in self.capacities for owner in owners]
        if not known or len(known) + sum(is_cell) < len(owners):
            return None
        return max(known, key=lambda capacity: capacity.bytes or capacity.elements or 0)

    def source(self, kind: str, what: str, type_: Type | None = None, location: Location | None = None) -> int:
        node = self.heap.node(("source", kind), what, location=location)
        if marks := marks_of(type_):
            self.heap.marks[node] = marks
        self.draws_weakly |= kind == WEAK_RANDOM
        self.sources[node] = SourceSite(node, kind, what)
        return node

    def sink(self, value: Iterable[int], site: SinkSite, name: str = "", location: Location | None = None) -> int:
        node = self.heap.node(("sink", site.cwe), location=location)
        self.names[node] = name
        self.heap.connect(value, node, SINK, site)
        return node

    def copied(self, value: Value, type_: Type | None = None) -> Value:
        node = self.typed_node("copy", type_)
        self.heap.connect(value, node, COPY)
        return frozenset((node,))


def key_of(variable: Variable) -> Hashable:
    return variable.name if variable.storage == "global" else (variable.name, variable.number)


def variable_name(variable: Variable) -> str:
    return simple_name(variable.name.rpartition(":")[2]) if variable.storage == "global" else variable.name


def literal_text(value: int | float | str | None) -> str:
    return "null" if value is None else str(int(value) if isinstance(value, bool) else value)


def capacity_of(array: Array) -> Capacity:
    return Capacity(array.length, size_of(array))
