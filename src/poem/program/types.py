"""Types, as far as the source tells them. Where it does not, a type is None."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Scalar:
    name: str  # canonical, such as `unsigned long`, `boolean`, `Double` or `void`
    bits: int = 0
    is_signed: bool = False
    is_float: bool = False


@dataclass(frozen=True, slots=True)
class Pointer:
    target: "Type | None"


@dataclass(frozen=True, slots=True)
class Array:
    element: "Type | None"
    length: int | None = None


@dataclass(frozen=True, slots=True)
class Named:
    """A struct, union, class or protocol. `Unit.records` has its members, if the program defines it."""

    name: str  # qualified, such as `struct point` or `java.util.List`
    arguments: "tuple[Type | None, ...]" = ()
    is_functional: bool = False  # a value of it may be a lambda


@dataclass(frozen=True, slots=True)
class Signature:
    result: "Type | None"
    parameters: "tuple[Type | None, ...]"
    is_variadic: bool = False


Type: TypeAlias = Scalar | Pointer | Array | Named | Signature
