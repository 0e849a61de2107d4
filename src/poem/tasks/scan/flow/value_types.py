"""What a value's type tells about it."""

from poem.program.types import Array, Named, Pointer, Scalar, Type
from poem.tasks.scan.flow.flags import EXACT, LOWER, NO_BOUND, NUMBER, SCALAR
from poem.tasks.scan.library.lookup import simple_name

BYTE = SCALAR | LOWER, 255
_CHARACTERS = ("char", "Character", "wchar_t")
_BOXED = ("Integer", "Long", "Short", "Double", "Float", "Number", "BigInteger", "BigDecimal", "Decimal")
_NO_TEXT = ("UUID", "Date", "Instant", "Duration", "LocalDate", "LocalDateTime", "Locale", "Charset")


def marks_of(type_: Type | None) -> tuple[int, int] | None:
    """The flags and the bound of every value of the type."""
    if isinstance(type_, Scalar):
        if is_truth(type_):
            return EXACT, 1
        if is_character(type_):
            return SCALAR | LOWER, 2 ** (type_.bits or 16) - 1
        bound = 2**type_.bits - 1 if 0 < type_.bits < 32 else NO_BOUND
        return SCALAR | NUMBER | (0 if type_.is_signed or type_.is_float else LOWER), bound
    name = simple_name(type_.name) if isinstance(type_, Named) else ""
    if name in _BOXED:
        return SCALAR | NUMBER, NO_BOUND
    return (EXACT, 1) if name == "Boolean" or name in _NO_TEXT else None


def is_truth(type_: Type | None) -> bool:
    return isinstance(type_, Scalar) and ("bool" in type_.name.lower() or type_.name in ("void", "Void"))


def is_character(type_: Type | None) -> bool:
    return isinstance(type_, Scalar) and (type_.bits == 8 or type_.name in _CHARACTERS)


def is_number(type_: Type | None) -> bool:
    return isinstance(type_, Scalar) or (isinstance(type_, Named) and simple_name(type_.name) in _BOXED)


def is_unsigned(type_: Type | None) -> bool:
    return isinstance(type_, Scalar) and not type_.is_signed and not type_.is_float


def is_text(type_: Type | None) -> bool:
    if isinstance(type_, Pointer | Array):
        return is_character(element_of(type_))
    return isinstance(type_, Named) and simple_name(type_.name) == "String"


def element_of(type_: Type | None) -> Type | None:
    return type_.target if isinstance(type_, Pointer) else type_.element if isinstance(type_, Array) else None


def size_of(type_: Type | None) -> int | None:
    """In bytes, unless it is a record."""
    if isinstance(type_, Array):
        element = size_of(type_.element)
        return element * type_.length if element and type_.length else None
    return 8 if isinstance(type_, Pointer) else (type_.bits // 8 or None) if isinstance(type_, Scalar) else None
