"""A nest, as written or reshaped: loops with affine bounds, around statements of which only the accesses matter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from poem.support.errors import PoemError
from poem.tasks.vectorize.restructure.polynomial import Polynomial
from poem.tasks.vectorize.restructure.syntax import Type

Span = tuple[int, int]


class Unprovable(PoemError):
    """Why a nest is left as it is."""


@dataclass(frozen=True)
class Parameter:
    """An integer that the nest does not change. A macro is one too, so that a proof holds under other defines."""

    text: str  # as an operand
    type: Type
    value: int | None  # under the present defines
    may_trap: bool  # it divides, or reads through a pointer


@dataclass(frozen=True)
class Base:
    """What subscripts count from."""

    key: str
    text: str | None  # a pointer expression that is valid before the nest
    kind: Literal["scalar", "object", "local", "argument", "restrict", "pointer"]
    length: int | None = None  # of an array
    may_trap: bool = False


@dataclass(frozen=True)
class Access:
    base: Base
    subscripts: tuple[Polynomial, ...] | None  # None for any element
    type: Type
    is_write: bool
    conditions: tuple[Polynomial, ...] = ()  # it happens only where none of them is negative
    is_conditional: bool = False


@dataclass(frozen=True)
class Variable:
    """A scalar of which each iteration of `owner` has a value of its own."""

    name: str
    owner: str
    declaration: str | None  # what must precede a name to declare another


@dataclass(frozen=True)
class Work:
    operations: int = 0
    divisions: int = 0
    calls: int = 0  # and inner loops that were not understood


@dataclass(frozen=True, eq=False)
class Statement:
    span: Span
    loops: tuple["Header", ...]
    accesses: tuple[Access, ...]
    mentions: Mapping[str, frozenset[int]]  # the offsets of each counter's and variable's name; -1 within a macro
    work: Work
    names: frozenset[str]
    declares: frozenset[str] = frozenset()  # names
    declared_keys: frozenset[str] = frozenset()  # of `mentions`, also those declared in a block within it
    is_definition: bool = False  # it only declares an address or an index, so it may be repeated
    is_bare: bool = False  # a declaration without a value


@dataclass(frozen=True, eq=False)
class Header:
    counter: str  # for isl
    name: str
    type: Type
    first: Polynomial
    last: Polynomial  # the counter does not pass it
    step: int
    span: Span  # from `for` to the closing parenthesis
    parts: tuple[Span, Span, Span]
    body: Span
    comparison: str
    limit: str  # as an operand
    declares: bool
    names: frozenset[str]
    is_unsigned: bool  # its comparison

    @property
    def bounds(self) -> tuple[Polynomial, Polynomial]:
        return (self.first, self.last) if self.step > 0 else (self.last, self.first)

    def depends_on(self, other: "Header") -> bool:
        return other.counter in self.first.names | self.last.names or other.name in self.names


@dataclass(frozen=True)
class Copy:
    """A statement, for the iteration that is `shift` after the present one of the loop that is jammed."""

    statement: Statement
    shift: int = 0


@dataclass(frozen=True)
class Loop:
    header: Header
    body: tuple["Loop | Copy", ...]
    # `jammed` does whole groups of `amount` iterations, and `rest` the others. A loop whose limit grows with a
    # jammed counter is cut in two: a `whole` for all copies, and a `tail` for the copy with the shift `amount`.
    role: Literal["whole", "jammed", "rest", "tail"] = "whole"
    amount: int = 0

    @property
    def inner(self) -> list["Loop"]:
        return [item for item in self.body if isinstance(item, Loop)]


Item = Loop | Copy


@dataclass(frozen=True)
class Nest:
    root: Loop
    parameters: Mapping[str, Parameter]
    variables: Mapping[str, Variable]
    # Each must not be negative in any iteration of its loops, or else unsigned arithmetic wraps around.
    obligations: Sequence[tuple[Polynomial, tuple[Header, ...]]] = field(default_factory=list)

    @property
    def statements(self) -> list[Statement]:
        return [copy.statement for copy in copies_in([self.root])]

    @property
    def headers(self) -> list[Header]:
        return [loop.header for loop in loops_in([self.root])]


def loops_in(items: Sequence[Item]) -> Iterator[Loop]:
    for item in items:
        if isinstance(item, Loop):
            yield item
            yield from loops_in(item.body)


def copies_in(items: Sequence[Item]) -> Iterator[Copy]:
    for item in items:
        yield from copies_in(item.body) if isinstance(item, Loop) else [item]


def names_in(items: Sequence[Item]) -> set[str]:
    in_headers = {name for loop in loops_in(items) for name in loop.header.names}
    return in_headers.union(*(copy.statement.names for copy in copies_in(items)))
