"""What a call does, in terms of its parameters and of globals. It holds no position, so most edits leave it alone."""

from typing import Literal, NamedTuple, TypeAlias

from poem.analysis.paths import AccessPath, Root
from poem.program.statements import Location

# Marks on a value.
INEXACT = 1  # it stands for several pointers at once, so a store through it overwrites nothing for sure
CLOBBERED = 2  # unknown code may have put a pointer there


class Flow(NamedTuple):
    """A value: where it may point, and which arguments and which of the summary's reads it is computed from."""

    pointers: tuple[AccessPath, ...] = ()
    arguments: tuple[int, ...] = ()
    reads: tuple[int, ...] = ()
    marks: int = 0


class Read(NamedTuple):
    """Of what the caller left there."""

    path: AccessPath
    distance: int = 0  # in calls


class Write(NamedTuple):
    """One that may last until the return."""

    path: AccessPath
    value: Flow
    is_sure: bool = False
    distance: int = 0


class Summary(NamedTuple):
    reads: tuple[Read, ...] = ()
    writes: tuple[Write, ...] = ()
    frees: tuple[Root, ...] = ()
    result: Flow = Flow()
    constant: int | str | None = None  # the result, if it is always the same
    checks: tuple[int, ...] = ()  # the parameters that it may compare with null
    returns: bool = True
    is_whole: bool = True  # False if a limit left out some of its effects, or of its callees'

    @property
    def allocates(self) -> bool:
        return any(pointer.root.kind == "allocated" for pointer in self.result.pointers)


class Port(NamedTuple):
    """The statements behind one entry of a procedure's summary."""

    symbol: str
    side: Literal["reads", "writes", "frees"]
    position: int


Node: TypeAlias = Location | Port


class Analysis(NamedTuple):
    """Of one procedure, given its callees' summaries."""

    summary: Summary | None  # None if the work ran out
    links: dict[Node, tuple[Node, ...]]  # for each use, the stores and releases that it can see
    ports: dict[Port, tuple[Node, ...]]  # of its own summary
    assumed: dict[str, bool]  # whether the program takes the address of each of these
    bounds: tuple[str, ...]
