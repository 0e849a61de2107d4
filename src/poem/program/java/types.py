"""Java's types, with the type variables that statements do not keep."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from poem.program.types import Scalar


class JavaType(NamedTuple):
    """An array is `[]` of its element. A wildcard stands for its bound.

    A type variable is `owner#T`, and a type that is not known is `?`. The arguments of both are their bounds.
    """

    name: str
    arguments: "tuple[JavaType, ...]" = ()

    @property
    def is_variable(self) -> bool:
        return "#" in self.name

    @property
    def element(self) -> "JavaType":
        return self.arguments[0] if self.name == ARRAY else UNKNOWN


ARRAY = "[]"
FUNCTION = "->"  # a lambda. Its arguments are its parameters and then its result.
METHOD_REFERENCE = JavaType("::")
UNKNOWN, NULL, OBJECT, STRING = map(JavaType, ("?", "null", "java.lang.Object", "java.lang.String"))
BOOLEAN, CHAR, INT, LONG, FLOAT, DOUBLE, VOID = map(
    JavaType, ("boolean", "char", "int", "long", "float", "double", "void")
)

SCALARS = {
    "void": Scalar("void"),
    "boolean": Scalar("boolean", 1),
    "char": Scalar("char", 16),
    **{name: Scalar(name, bits, True) for name, bits in (("byte", 8), ("short", 16), ("int", 32), ("long", 64))},
    **{name: Scalar(name, bits, True, True) for name, bits in (("float", 32), ("double", 64))},
}
_BOXES = {name: JavaType(f"java.lang.{name.title()}") for name in SCALARS if name != "void"}
_BOXES |= {"int": JavaType("java.lang.Integer"), "char": JavaType("java.lang.Character")}
_UNBOXED = {box.name: JavaType(name) for name, box in _BOXES.items()}
_DEEPEST_INFERRED = 6
_NUMBERS = ("byte", "short", "int", "long", "float", "double")
_WIDER = {name: _NUMBERS[rank + 1 :] for rank, name in enumerate(_NUMBERS)} | {"char": _NUMBERS[2:]}


def array_of(element: JavaType, dimensions: int = 1) -> JavaType:
    for _ in range(dimensions):
        element = JavaType(ARRAY, (element,))
    return element


def boxed(type_: JavaType) -> JavaType:
    return _BOXES.get(type_.name, type_)


def unboxed(type_: JavaType) -> JavaType:
    return _UNBOXED.get(upper_bound(type_).name, type_)


def widens(given: JavaType, wanted: JavaType) -> bool:
    return given.name == wanted.name or wanted.name in _WIDER.get(given.name, ())


def promoted(operands: Iterable[JavaType]) -> JavaType:
    """The type in which arithmetic is done."""
    names = {unboxed(operand).name for operand in operands}
    if "boolean" in names:
        return BOOLEAN
    if not names <= _WIDER.keys():
        return UNKNOWN
    return next((wide for wide in (DOUBLE, FLOAT, LONG) if wide.name in names), INT)


def upper_bound(type_: JavaType) -> JavaType:
    while type_.arguments and (type_.name == "?" or "#" in type_.name):
        type_ = type_.arguments[0]
    return type_


def erasure(type_: JavaType) -> str:
    type_ = upper_bound(type_)
    return f"{erasure(type_.element)}[]" if type_.name == ARRAY else OBJECT.name if type_.name == "?" else type_.name


def unbound(variable: JavaType) -> JavaType:
    """Some type within the variable's bounds."""
    return JavaType("?", variable.arguments)


def substituted(type_: JavaType, bindings: Mapping[str, JavaType]) -> JavaType:
    if not type_.arguments or not bindings:
        return type_
    if type_.is_variable:
        return bindings.get(type_.name, type_)
    return JavaType(type_.name, tuple([substituted(argument, bindings) for argument in type_.arguments]))


def shallow(type_: JavaType, depth: int = _DEEPEST_INFERRED) -> JavaType:
    """Inference can double a type's size at each call."""
    if not type_.arguments:
        return type_
    return JavaType(type_.name, tuple([shallow(one, depth - 1) for one in type_.arguments])) if depth else UNKNOWN
