"""Operators, and the uses of a number that the language itself makes dangerous: indexes, sizes and divisors."""

import re

from poem.program.places import Constant, Element, Operand, Place, Variable
from poem.program.statements import Assign, Call
from poem.program.types import Array, Named, Pointer, Scalar
from poem.tasks.scan.flow.flags import LOWER, NUMBER, SCALAR, SIZED
from poem.tasks.scan.flow.flows import append, set_text
from poem.tasks.scan.flow.frame import ZEROS, Capacity, Frame
from poem.tasks.scan.flow.gains import Gain, apply_gains
from poem.tasks.scan.flow.graph import ARITHMETIC, DERIVE, EMPTY, PUSH, SinkSite
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.flow.presumed import PARSED, assembles_bytes
from poem.tasks.scan.flow.value_types import is_number, is_truth, is_unsigned, size_of
from poem.tasks.scan.library.entries import INPUT_KINDS
from poem.tasks.scan.library.lookup import simple_name

_TESTS = frozenset(("==", "!=", "<", "<=", ">", ">=", "!"))
_COMMUTATIVE = frozenset(("+", "*", "&", "|", "^"))
_PARSES = re.compile(r"(U?Int\d*|Double|Float|UUID|URL|URLComponents)\.init|Data\.init\(base64")
_DIVISOR = SinkSite(369, INPUT_KINDS, 1.0, "a divisor", "")
_ARRAY_SIZE = SinkSite(789, INPUT_KINDS, 1.0, "the size of an array", "new")
_FIRST_ELEMENT = SinkSite(129, INPUT_KINDS, 0.9, "the length of an array whose first element is needed", "", EMPTY)
_FORCED = SinkSite(476, ("remote",), 0.8, "an optional that is forced with `!`, which crashes if it is nil", "!")
_FACTOR = SinkSite(190, INPUT_KINDS, 0.8, "a factor of a product that may overflow", "")


def evaluate(frame: Frame, assign: Assign) -> Value:
    heap, operator, type_ = frame.heap, assign.operator, assign.type
    if operator in _TESTS or (is_truth(type_) and operator not in ("phi", "copy", "cast")):
        return frozenset((heap.node("test"),))
    values = [frame.value(operand) for operand in assign.operands]
    if operator in ("copy", "phi"):
        return NOTHING.union(*values)
    if operator == "cast":
        return _cast(frame, assign, values[0])
    if (
        operator == "unwrap"
        and isinstance(call := frame.definition(assign.operands[0]), Call)
        and _PARSES.match(str(call.callee))
    ):
        frame.sink(values[0], _FORCED)
    if operator == "new":
        return _new(frame, assign, values)
    types = [frame.type_of(operand) for operand in assign.operands]
    if isinstance(type_, Pointer) and operator in ("+", "-"):
        pointer = 1 if is_number(types[0]) and len(values) > 1 else 0
        frame.shifted.update(heap.objects(values[pointer]))
        if operator == "+" and (capacity := frame.capacity(values[pointer])):
            _index(frame, assign.operands[1 - pointer], _elements(capacity, type_.target), 1)
        return values[pointer]
    is_numeric = is_number(type_) or (type_ is None and any(map(is_number, types)) and operator != "unknown")
    node = frame.typed_node("value", type_, "" if is_numeric or operator != "+" else "joined with other text")
    everything = NOTHING.union(*values)
    if operator == "+" and not is_numeric:
        set_text(frame, node, append(frame, node, values))
        frame.derivations[node] = "appended", everything
    elif is_numeric and any(isinstance(one, Array | Pointer) for one in types):  # `a.length`, or `end - start`
        heap.connect(everything if operator == "unknown" else (), node, DERIVE, ("length", 0))
        frame.derivations[node] = "length", everything if operator == "unknown" else NOTHING
    elif operator == "unknown":
        heap.connect(everything, node, DERIVE, ("derived", 0))
    else:
        _compute(frame, assign, values, node)
    return frozenset((node,))


def _cast(frame: Frame, assign: Assign, value: Value) -> Value:
    to, from_ = assign.type, frame.type_of(assign.operands[0])
    bits = to.bits if isinstance(to, Scalar) and not is_truth(to) else 0
    narrows = 0 < bits < 32 and not (isinstance(from_, Scalar) and from_.bits <= bits)
    if isinstance(from_, Scalar) and is_unsigned(from_) and not is_unsigned(to) and bits == 32 <= from_.bits:
        node = frame.typed_node("signed", to)
        frame.heap.connect(value, node, ARITHMETIC, ("signed", None))
        frame.derivations[node] = "number", value
        return frozenset((node,))
    if not narrows and not (is_number(to) and not is_number(from_) and frame.language != "c"):
        return value
    copy = frame.copied(value, to)
    frame.derivations[min(copy)] = "number", value
    return copy


def _new(frame: Frame, assign: Assign, values: list[Value]) -> Value:
    heap, node = frame.heap, frame.heap.node("new")
    if isinstance(assign.type, Named):
        frame.classes[node] = assign.type.name
    if isinstance(assign.type, Array) and frame.language == "java" and values:
        if (length := frame.number(assign.operands[0])) is not None:
            frame.capacities[node], frame.descriptions[node] = Capacity(length, None), ZEROS
        else:
            frame.sizes[node] = values[0]
            frame.sink(values[0], _ARRAY_SIZE, frame.name(assign.operands[0]))
            apply_gains(frame, [Gain(owner, SIZED) for owner in heap.objects(values[0])])
    else:
        heap.set_length(node, None if values else 0)
        for value in values:
            heap.connect(value, node, PUSH, ("[]",))
    return frozenset((node,))


def _compute(frame: Frame, assign: Assign, values: list[Value], node: int) -> None:
    operator, operands = "*" if assign.operator == "&*" else assign.operator, assign.operands
    if operator == "|":
        frame.descriptions[node] = " ".join(map(frame.describe, operands, values))[:400]
    numbers = [frame.number(operand) for operand in operands]
    for side, value in enumerate(values):
        if numbers[side] is not None:
            continue
        other = numbers[1 - side] if len(values) == 2 and (side == 0 or operator in _COMMUTATIVE) else None
        if side == 1 and operator in ("/", "%"):
            is_float = isinstance(assign.type, Scalar) and assign.type.is_float
            name = frame.name(operands[1])
            frame.sink(value, _DIVISOR._replace(subject=name or operator, confidence=0.9 if is_float else 1), name)
        elif side == 0 or operator not in ("<<", ">>"):
            way = operator
            if operator == "-" and (len(values) == 1 or is_unsigned(assign.type)):
                way = "negated" if len(values) == 1 else "wrapping"
            frame.heap.connect(value, node, ARITHMETIC, (way, other))
        if operator == "*" and frame.language != "c" and isinstance(assign.type, Scalar) and not assign.type.is_float:
            name = frame.name(operands[side])
            if assign.type.bits <= 32 or frame.language == "swift":
                frame.sink(value, _FACTOR._replace(subject=name or operator), name)
    if assembles_bytes(frame, assign):
        source = frame.source(PARSED, "a number put together from bytes")
        frame.heap.marks[source] = SCALAR | NUMBER | LOWER, (256 << (numbers[1] or 0)) - 1
        frame.heap.connect((source,), node)
    if operator in ("+", "*"):
        is_wide = isinstance(assign.type, Scalar) and assign.type.bits > 32
        frame.derivations[node] = "sum" if operator == "+" or is_wide else "product", NOTHING.union(*values)
    elif operator in ("-", "/", ">>") and len(values) == 2:
        frame.derivations[node] = "sum", values[0]


def check_indexes(frame: Frame, place: Place, base: Value) -> None:
    """The length of an array inside a record is not in the place, so only a first step can be compared with one."""
    if frame.sizes and place.path[:1] == (Element(Constant(0)),) and frame.heap.site not in frame.body.repeated:
        for size in filter(None, map(frame.sizes.get, frame.heap.objects(base))):
            present = NOTHING.union(*(frame.heap.held(owner) for owner in frame.heap.objects(size)))
            is_only = len(frame.heap.objects(base)) == 1  # or else the number's state may be that of another branch
            frame.sink((is_only and present) or size, _FIRST_ELEMENT._replace(subject=frame.place_name(place)))
    for number, step in enumerate(place.path):
        if isinstance(step, Element) and step.index is not None and frame.number(step.index) is None:
            holder = frame.body.procedure.variables.get(place.base) if isinstance(place.base, Variable) else None
            holder = holder or (None if isinstance(place.base, Variable) else frame.type_of(place.base))
            if isinstance(holder, Named) and simple_name(holder.name) == "Dictionary":
                continue
            if number == 0:
                capacity = frame.capacity(base)
                length = _elements(capacity, place.type if len(place.path) == 1 else None) if capacity else None
            else:
                length = _field_length(frame, place, number)
            _index(frame, step.index, length, 0, frame.place_name(place))


def _field_length(frame: Frame, place: Place, number: int) -> int | None:
    field = place.path[number - 1]
    record = None if isinstance(field, Element) else frame.context.unit.records.get(field.record)
    type_ = record.fields.get(field.name) if record and not isinstance(field, Element) else None
    return type_.length if isinstance(type_, Array) and (type_.length or 0) > 1 else None


def _elements(capacity: Capacity, element: object) -> int | None:
    size = size_of(element) if isinstance(element, Scalar | Pointer | Array) else None
    return capacity.bytes // size if capacity.bytes and size else capacity.elements


def _index(frame: Frame, index: Operand, length: int | None, slack: int, array: str = "") -> None:
    if frame.number(index) is None:
        what = f"an index into `{array}`" if array else "an offset into a buffer"
        site = SinkSite(129, INPUT_KINDS, 1.0, what, array or "+", length - 1 + slack if length else None)
        frame.sink(frame.value(index), site, frame.name(index))
