"""C's arithmetic types and their rules, on a 64-bit Unix where `char` is signed."""

import operator
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from poem.program.literals import number_value
from poem.program.types import Array, Named, Pointer, Scalar, Signature, Type

Number = int | float

_WIDTHS = {"char": 8, "short": 16, "int": 32, "long": 64, "long long": 64, "__int128": 128}
_FLOATS = {"half": 16, "float": 32, "double": 64, "long double": 128}
SCALARS = {
    "void": Scalar("void"),
    "_Bool": Scalar("_Bool", 8),
    "signed char": Scalar("signed char", 8, True),
    **{name: Scalar(name, bits, True) for name, bits in _WIDTHS.items()},
    **{f"unsigned {name}": Scalar(f"unsigned {name}", bits) for name, bits in _WIDTHS.items()},
    **{name: Scalar(name, bits, True, True) for name, bits in _FLOATS.items()},
}
VOID, BOOL, CHAR, INT, LONG, SIZE = (
    SCALARS[name] for name in ("void", "_Bool", "char", "int", "long", "unsigned long")
)
_ALIASES = {
    "_Bool": "bool",
    "signed char": "int8_t",
    "short": "int16_t",
    "int": "int32_t wchar_t",
    "long": "int64_t ssize_t ptrdiff_t intptr_t intmax_t off_t time_t",
    "__int128": "__int128_t",
    "unsigned char": "uint8_t uchar u_char",
    "unsigned short": "uint16_t char16_t ushort u_short",
    "unsigned int": "uint32_t char32_t uint u_int",
    "unsigned long": "uint64_t size_t uintptr_t uintmax_t ulong u_long",
    "unsigned __int128": "__uint128_t",
}
# What a name means where no typedef of it was seen, as in OpenCL or without the standard headers.
BUILT_IN: dict[str, Type] = {
    **SCALARS,
    **{alias: SCALARS[name] for name, aliases in _ALIASES.items() for alias in aliases.split()},
    **dict.fromkeys(("__builtin_va_list", "va_list"), Named("va_list")),
}
COMPARISONS = frozenset(("==", "!=", "<", "<=", ">", ">="))
_INTEGER_SUFFIX = re.compile(r"[ul]*\Z")
_OPERATIONS: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}


def sized(modifiers: list[str], base: str) -> Scalar | None:
    """Such as `long unsigned` with `int`."""
    if base == "int":
        base = " ".join(word for word in modifiers if word in ("short", "long")) or "int"
    elif base == "double" and "long" in modifiers:
        base = "long double"
    if "unsigned" in modifiers:
        return SCALARS.get(f"unsigned {base}")
    return SCALARS.get("signed char" if base == "char" else base)


@cache
def number_literal(text: str) -> tuple[Number | None, Scalar | None]:
    value, text = number_value(text), text.lower()
    if value is None:
        return None, None
    if isinstance(value, float):
        return value, SCALARS[{"f": "float", "l": "long double", "h": "half"}.get(text[-1], "double")]
    suffix = _INTEGER_SUFFIX.findall(text)[0]
    signs = ["unsigned "] if "u" in suffix else ["", "unsigned "] if text[0] == "0" else [""]
    candidates = (SCALARS[sign + name] for name in ("int", "long", "long long")[suffix.count("l") :] for sign in signs)
    return value, next((type_ for type_ in candidates if converted(value, type_) == value), SIZE)


def decayed(type_: Type | None) -> Type | None:
    if isinstance(type_, Array):
        return Pointer(type_.element)
    return Pointer(type_) if isinstance(type_, Signature) else type_


def target_of(type_: Type | None) -> Type | None:
    """The type of `*value`."""
    if isinstance(type_, Pointer):
        return type_.target
    if isinstance(type_, Array):
        return type_.element
    return type_ if isinstance(type_, Signature) else None


def promoted(type_: Type | None) -> Scalar | None:
    if not isinstance(type_, Scalar) or type_ is VOID:
        return None
    return INT if not type_.is_float and (type_.bits < INT.bits or type_.name.startswith("enum")) else type_


def common(left: Type | None, right: Type | None) -> Scalar | None:
    """The usual arithmetic conversions."""
    first, second = promoted(left), promoted(right)
    if first is second or first is None or second is None:
        return first and second
    return max(first, second, key=lambda type_: (type_.is_float, type_.bits, not type_.is_signed, len(type_.name)))


def operand_type(mark: str, left: Type | None, right: Type | None) -> Scalar | None:
    """The type in which `left mark right` is computed, if both are numbers."""
    return promoted(left) if mark in ("<<", ">>") else common(left, right)


def binary_type(mark: str, left: Type | None, right: Type | None) -> Type | None:
    if mark in COMPARISONS or mark in ("&&", "||"):
        return INT
    if isinstance(left, Pointer | Array):
        return LONG if isinstance(right, Pointer | Array) else decayed(left)
    return decayed(right) if isinstance(right, Pointer | Array) else operand_type(mark, left, right)


def keeps_value(source: Scalar, target: Scalar) -> bool:
    """Whether a conversion leaves every value as it is."""
    if source.is_float or target.is_float:
        return source.is_float == target.is_float and source.bits <= target.bits
    if BOOL in (source, target):
        return source is BOOL
    if source.is_signed == target.is_signed:
        return source.bits <= target.bits
    return target.is_signed and source.bits < target.bits


def converted(value: Number, type_: Type | None) -> Number | None:
    if not isinstance(type_, Scalar) or type_ is VOID:
        return None
    if type_ is BOOL:
        return int(bool(value))
    try:
        if type_.is_float:
            return float(value)
        lowest = -(1 << type_.bits - 1) if type_.is_signed else 0
        return (int(value) - lowest) % (1 << type_.bits) + lowest
    except (OverflowError, ValueError):  # infinite, or not a number
        return None


def fold_unary(mark: str, value: Number, type_: Type | None) -> Number | None:
    if mark == "!":
        return int(not value)
    if mark == "~":
        return converted(~value, type_) if isinstance(value, int) else None
    return converted(-value if mark == "-" else value, type_) if mark in ("+", "-") else None


def fold_binary(mark: str, left: Number, right: Number, type_: Scalar | None) -> Number | None:
    """`type_` is the `operand_type`. None where C leaves the result undefined."""
    first, second = converted(left, type_), right if mark in ("<<", ">>") else converted(right, type_)
    if type_ is None or first is None or second is None or (mark in ("<<", ">>") and not 0 <= second < type_.bits):
        return None
    if mark in ("/", "%"):
        if second == 0:
            return None
        quotient = first / second if type_.is_float else abs(first) // abs(second) * (-1 if first * second < 0 else 1)
        return converted(quotient if mark == "/" else first - quotient * second, type_)
    try:
        result = _OPERATIONS[mark](first, second)
    except (KeyError, TypeError):  # such as `1.5 & 2`
        return None
    return int(result) if isinstance(result, bool) else converted(result, type_)
