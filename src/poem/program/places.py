"""What a statement works on: temporaries, constants, and places in memory."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from poem.program.types import Type


@dataclass(frozen=True, slots=True)
class Temporary:
    """The value of an expression. One statement defines it, and nothing can point to it."""

    number: int  # within its function


@dataclass(frozen=True, slots=True)
class Constant:
    value: int | float | str | None  # a truth value or a character is an int, and null is None


@dataclass(frozen=True, slots=True)
class Variable:
    """It lives in memory, so only `Load` and `Store` touch it."""

    name: str  # a global's is unique in the program, such as `level`, `a.c:count` or `com.acme.Config.name`
    storage: Literal["local", "parameter", "global"]
    number: int = 0  # tells apart the locals of one name; a parameter's is its position


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    overlaps: bool = False  # a member of a union
    record: str = field(default="", compare=False)  # the name of the type that declares it, if that is known


@dataclass(frozen=True, slots=True)
class Element:
    index: "Operand | None"  # None for any


@dataclass(frozen=True, slots=True)
class Place:
    """Part of one object: a variable, or what a temporary points or refers to.

    `s.a[i]` is the variable s with the path (a, i). `p->next->n` is three loads, as each pointer is read in turn.
    Right after a temporary, an element is an offset: `p[i]` has the path (i), and `(*p)[i]` the path (0, i).
    """

    base: Variable | Temporary
    path: tuple[Field | Element, ...] = ()
    type: Type | None = None


@dataclass(frozen=True, slots=True)
class Address:
    """`&place`, or an array that decays to a pointer, or Swift's `inout` argument."""

    place: Place


@dataclass(frozen=True, slots=True)
class FunctionValue:
    """A function's address, a lambda or a method reference."""

    symbol: str


Operand: TypeAlias = Temporary | Constant | Address | FunctionValue
