"""Decoding bytecode (JVM specification, chapter 6) into what each instruction takes, gives and jumps to."""

import re
import struct
from collections.abc import Iterator
from typing import Literal, NamedTuple

from poem.frontend.java.jvm import class_file
from poem.frontend.java.jvm.class_file import ClassFile, Member

_TYPE = re.compile(r"\[*(?:L[^;]+;|[A-Z])")
_PRIMITIVES = dict(
    zip("ZBCSIJFDV", ["boolean", "byte", "char", "short", "int", "long", "float", "double", "void"], strict=True)
)
_SIZES = {"l": 2, "d": 2}
_CONDITIONS = ("eq", "ne", "lt", "ge", "gt", "le")


class JvmInstruction(NamedTuple):
    """Sizes are in stack slots, of which a long or a double fills two."""

    kind: Literal["operation", "constant", "load", "store", "increment", "shuffle"]
    label: str = ""
    takes: tuple[int, ...] = ()
    gives: int = 0
    local: int = 0
    order: tuple[int, ...] = ()  # of a shuffle: which of the slots that it takes it puts back
    targets: tuple[int, ...] = ()
    falls_through: bool = True
    throws: bool = False
    callee: Member | None = None


def _size(letter: str) -> int:
    return _SIZES.get(letter, 1)


def _operation(label: str, takes: str, gives: str = "", *, throws: bool = False, ends: bool = False) -> JvmInstruction:
    sizes = tuple(map(_size, takes))
    return JvmInstruction("operation", label, sizes, sum(map(_size, gives)), falls_through=not ends, throws=throws)


def _constant(type_: str, value: object) -> JvmInstruction:
    text = f"{value:.7g}" if isinstance(value, float) else value
    return JvmInstruction("constant", f"{type_} {text}".rstrip(), gives=2 if type_ in ("long", "double") else 1)


def _move(opcode: int, local: int) -> JvmInstruction:
    """For iload to aload, and istore to astore."""
    if opcode < 54:
        return JvmInstruction("load", gives=_size("ilfda"[opcode - 21]), local=local)
    return JvmInstruction("store", takes=(_size("ilfda"[opcode - 54]),), local=local)


def _without_operands() -> dict[int, JvmInstruction]:
    constants = [("null", ""), *(("int", n) for n in range(-1, 6)), ("long", 0), ("long", 1)]
    constants += [("float", 0), ("float", 1), ("float", 2), ("double", 0), ("double", 1)]
    shuffles = (
        (1, ""),
        (2, ""),
        (1, "00"),
        (2, "101"),
        (3, "2012"),
        (2, "0101"),
        (3, "12012"),
        (4, "230123"),
        (2, "10"),
    )
    arithmetic = [
        _operation(t + name, t + t, t, throws=name in ("div", "rem") and t in "il")
        for name in ("add", "sub", "mul", "div", "rem")
        for t in "ilfd"
    ]
    arithmetic += [_operation(t + "neg", t, t) for t in "ilfd"]
    arithmetic += [_operation(t + name, t + "i", t) for name in ("shl", "shr", "ushr") for t in "il"]
    arithmetic += [_operation(t + name, t + t, t) for name in ("and", "or", "xor") for t in "il"]
    conversions = [(a, b) for a in "ilfd" for b in "ilfd" if a != b] + [("i", b) for b in "bcs"]
    comparisons = ("lcmp", "fcmpl", "fcmpg", "dcmpl", "dcmpg")
    runs = {
        0: [JvmInstruction("shuffle"), *(_constant(*pair) for pair in constants)],
        26: [_move(opcode, local) for opcode in range(21, 26) for local in range(4)],
        46: [_operation(t + "aload", "ai", t, throws=True) for t in "ilfdabcs"],
        59: [_move(opcode, local) for opcode in range(54, 59) for local in range(4)],
        79: [_operation(t + "astore", "ai" + t, throws=True) for t in "ilfdabcs"],
        87: [JvmInstruction("shuffle", takes=(count,), order=tuple(map(int, order))) for count, order in shuffles],
        96: arithmetic,
        133: [_operation(f"{a}2{b}", a, b) for a, b in conversions],
        148: [_operation(name, name[0] * 2, "i") for name in comparisons],
        172: [_operation(t + "return", t, ends=True) for t in (*"ilfda", "")],
        190: [_operation("arraylength", "a", "i", throws=True), _operation("athrow", "a", throws=True, ends=True)],
        194: [_operation(name, "a", throws=True) for name in ("monitorenter", "monitorexit")],
    }
    return {first + index: one for first, run in runs.items() for index, one in enumerate(run)}


_WITHOUT_OPERANDS = _without_operands()
_BRANCHES = dict(
    enumerate(
        [
            *(_operation(f"if{name}", "i") for name in _CONDITIONS),
            *(_operation(f"if_icmp{name}", "ii") for name in _CONDITIONS),
            *(_operation(f"if_acmp{name}", "aa") for name in _CONDITIONS[:2]),
            _operation("goto", "", ends=True),
        ],
        153,
    )
) | {198: _operation("ifnull", "a"), 199: _operation("ifnonnull", "a")}


def types_in(descriptor: str) -> list[str]:
    """Of a method, its parameters' and then its result's."""
    return _TYPE.findall(descriptor)


def slots(type_: str) -> int:
    return {"J": 2, "D": 2, "V": 0}.get(type_, 1)


def type_label(type_: str) -> str:
    element = type_.lstrip("[")
    return (_PRIMITIVES.get(element) or class_label(element[1:-1])) + "[]" * (len(type_) - len(element))


def class_label(name: str) -> str:
    return type_label(name) if name.startswith("[") else name.rpartition("/")[2]


def decode(code: bytes, owner: ClassFile) -> Iterator[tuple[int, JvmInstruction]]:
    offset = 0
    while offset < len(code):
        instruction, size = _decode_one(code, offset, owner)
        yield offset, instruction
        offset += size


def _decode_one(code: bytes, offset: int, owner: ClassFile) -> tuple[JvmInstruction, int]:
    opcode = code[offset]

    def number(start: int, size: int, *, signed: bool = False) -> int:
        return int.from_bytes(code[offset + start : offset + start + size], signed=signed)

    if opcode in _WITHOUT_OPERANDS:
        return _WITHOUT_OPERANDS[opcode], 1
    if opcode in _BRANCHES or opcode == 200:
        size = 4 if opcode == 200 else 2
        target = offset + number(1, size, signed=True)
        return _BRANCHES.get(opcode, _BRANCHES[167])._replace(targets=(target,)), size + 1
    if opcode in (16, 17):
        return _constant("int", number(1, opcode - 15, signed=True)), opcode - 14
    if opcode in (18, 19, 20):
        size = 1 if opcode == 18 else 2
        return _pooled_constant(owner, number(1, size)), size + 1
    if opcode in (170, 171):
        return _switch(code, offset)
    if opcode < 133 or opcode == 196:  # on a local, or `wide` before such
        size = 2 if opcode == 196 else 1
        opcode = code[offset + size - 1]
        if opcode == 132:
            step = f"int {number(2 * size, size, signed=True)}"
            return JvmInstruction("increment", step, local=number(size, size)), 3 * size
        return _move(opcode, number(size, size)), 2 * size
    if opcode == 188:
        return _operation(f"new {_PRIMITIVES['ZCFDBSIJ'[number(1, 1) - 4]]}[]", "i", "a", throws=True), 2
    if 178 <= opcode <= 181:
        return _field(opcode, owner.member(number(1, 2))), 3
    if 182 <= opcode <= 186:
        return _call(opcode, owner, number(1, 2)), 5 if opcode >= 185 else 3
    name = class_label(owner.class_name(number(1, 2)))
    if opcode == 197:
        return _operation(f"new {name}", "i" * number(3, 1), "a", throws=True), 4
    label, takes = {
        187: ("new {}", ""),
        189: ("new {}[]", "i"),
        192: ("checkcast {}", "a"),
        193: ("instanceof {}", "a"),
    }[opcode]
    return _operation(label.format(name), takes, "a", throws=opcode != 193), 3


def _pooled_constant(owner: ClassFile, index: int) -> JvmInstruction:
    tag, value, *_ = owner.constants[index]
    numeric = {class_file.INT: "int", class_file.FLOAT: "float", class_file.LONG: "long", class_file.DOUBLE: "double"}
    if tag in numeric:
        return _constant(numeric[tag], value)
    if tag == class_file.CLASS:
        return _constant("class", class_label(owner.class_name(index)))
    return _constant("string" if tag == class_file.STRING else "constant", "")


def _switch(code: bytes, offset: int) -> tuple[JvmInstruction, int]:
    start = (offset + 4) & ~3
    default, first, last = struct.unpack_from(">iii", code.ljust(start + 12), start)
    if code[offset] == 170:
        table, words = start + 12, last - first + 1
        jumps = struct.unpack_from(f">{words}i", code, table)
    else:
        table, words = start + 8, 2 * first
        jumps = struct.unpack_from(f">{words}i", code, table)[1::2]
    targets = tuple(offset + jump for jump in (*jumps, default))
    return _operation("switch", "i", ends=True)._replace(targets=targets), table + 4 * words - offset


def _field(opcode: int, field: Member) -> JvmInstruction:
    name, size = ("getstatic", "putstatic", "getfield", "putfield")[opcode - 178], slots(field.descriptor)
    receiver = (1,) if opcode >= 180 else ()
    # javac names the field that holds a captured local after that local.
    label = f"{name} {type_label(field.descriptor)} {'val$' if field.name.startswith('val$') else field.name}"
    if name.startswith("put"):
        return JvmInstruction("operation", label, (*receiver, size), throws=bool(receiver))
    return JvmInstruction("operation", label, receiver, size, throws=bool(receiver))


def _call(opcode: int, owner: ClassFile, index: int) -> JvmInstruction:
    site, callee = owner.dynamic_call(index) if opcode == 186 else (owner.member(index),) * 2
    *parameters, result = types_in(site.descriptor)
    takes = (*(() if opcode in (184, 186) else (1,)), *map(slots, parameters))
    named = callee or site
    name = named.name if named.owner in ("", owner.name) else f"{class_label(named.owner)}.{named.name}"
    label = f"{'closure' if opcode == 186 and callee else 'call'} {type_label(result)} {name}"
    return JvmInstruction("operation", label, takes, slots(result), throws=True, callee=callee)
