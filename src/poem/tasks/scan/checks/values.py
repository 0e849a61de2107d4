"""A procedure in static single assignment form, cut down to what happens to its values.

A value is a number, and two expressions have the same one if they are computed in the same way from the same values.
A call is taken to leave memory as it is; the search for paths makes up for that, since it knows the callees.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from poem.program.statements import Location

# Its kind, and then:
#   literal: the constant          parameter: its position      variable: a name and a number; the value is its address
#   content: a cell, as on entry   address: a cell              new: the type's name
#   result: callee and arguments   phi: its block               unknown, or an operator: the operands
Definition: TypeAlias = tuple[Any, ...]
Cell: TypeAlias = tuple[int, tuple[str | int, ...]]  # the value that points to an object, and fields and indexes in it
ANY_POINTER = "*"  # among the written names: a store through a pointer that may lead to any field
RESULT = -1  # as a position among a call's arguments
GLOBAL = -1  # a global variable's number


class CallSite(NamedTuple):
    callee: str  # empty if a value is called
    targets: tuple[str, ...]
    arguments: tuple[int, ...]
    names: tuple[str, ...]  # of the arguments
    has_receiver: bool
    is_own: bool  # only the program's own code can run
    is_protected: bool  # an exception goes to the block's handler
    released: int | None  # a position among the arguments
    resource: str  # the kind of what it releases or allocates
    allocates: bool
    may_be_null: float  # how surely a library's result needs a test
    inputs: tuple[int, ...]  # the arguments that it fills with data from outside, and `RESULT`


class Event(NamedTuple):
    kind: str  # literal, use, unwrap, divide, divide float, store, call or return
    value: int  # of a call, its result
    location: Location
    name: str  # of the value, as the code spells it
    call: CallSite | None = None
    memory: Mapping[Cell, int] | None = None  # what the procedure has stored before a call or a return


class Block(NamedTuple):
    """Blocks are numbered in reverse postorder, so an edge that does not lead to a later one closes a loop."""

    events: list[Event]
    successors: list[int | None]  # None for a side that constants rule out
    handler: int | None
    condition: int | None
    branch: Location | None
    moves: dict[int, list[tuple[int, int]]]  # for each successor, its phis and what they get from here
    dominator: int
    first_value: int  # those from here on are defined in this block or after it


class ValueGraph(NamedTuple):
    path: str
    function: str
    language: str
    values: Sequence[Definition]
    blocks: Mapping[int, Block]
    exit: int | None
    written: Sequence[str]  # the names of the fields and globals that it stores to
    held: Collection[int]  # by a local
    names: Mapping[int, str]  # of what is compared with null or zero, and of results and objects that a local holds


def operands(definition: Definition) -> Sequence[int]:
    """The values that it is computed from. A phi's are in the blocks that lead to it."""
    kind = definition[0]
    if kind in ("literal", "parameter", "variable", "new", "phi"):
        return ()
    if kind in ("content", "address"):
        return (definition[1][0],)
    return definition[2:] if kind == "result" else definition[1:]


def cell_name(values: Sequence[Definition], cell: Cell) -> str:
    """That of its last field or of its variable. It is empty for an element or for what a pointer points to."""
    base, path = cell
    if path:
        return path[-1] if isinstance(path[-1], str) else ""
    return values[base][1] if values[base][0] == "variable" else ""
