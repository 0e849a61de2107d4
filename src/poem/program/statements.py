"""The few statements to which every language is lowered, and the functions and files that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from poem.program.places import Operand, Place, Temporary, Variable
from poem.program.types import Type

ENTRY, EXIT = 0, 1  # blocks


class Location(NamedTuple):
    """In the user's own text. What a macro expands to has the location of the macro's use."""

    line: int
    start: int  # bytes
    end: int


@dataclass(slots=True, eq=False)
class Assign:
    """`target = operator(operands)`. Besides the language's own operators there are:

    `copy`, `cast`, `phi` (one of the operands), `new` (a fresh object, which the operands initialise),
    and `unknown` (anything computed from the operands). Adding to a pointer counts in elements.
    """

    location: Location
    target: Temporary
    operator: str
    operands: tuple[Operand, ...]
    type: Type | None = None


@dataclass(slots=True, eq=False)
class Load:
    location: Location  # of the expression that names the place
    target: Temporary
    place: Place


@dataclass(slots=True, eq=False)
class Store:
    location: Location  # of the expression that names the place
    place: Place
    value: Operand | None  # None for a declaration without a value


@dataclass(slots=True, eq=False)
class Call:
    location: Location
    target: Temporary
    callee: str | Operand  # the symbol of the function or method that is named, or the value that is called
    arguments: tuple[Operand, ...]  # a method's receiver comes first
    argument_locations: tuple[Location, ...]
    is_virtual: bool = False  # an override of the callee may run in its place
    type: Type | None = None
    targets: tuple[str, ...] = ()  # the program's own procedures that it may run; set by linking
    dispatch: str = ""  # the method as the receiver's static type has it, from where overrides are searched
    is_functional: bool = False  # if the receiver is a lambda, that runs
    is_library: bool = False  # the callee is a library's method, which may run even if overrides are known
    has_receiver: bool = False


@dataclass(slots=True, eq=False)
class Branch:
    """The last statement of a block with two successors: where it goes if the condition holds, and if not."""

    location: Location  # of the condition
    condition: Operand | None  # None if it is no expression, as in `#if` or a loop over a collection


@dataclass(slots=True, eq=False)
class Return:
    location: Location
    value: Operand | None


Statement: TypeAlias = Assign | Load | Store | Call | Branch | Return


@dataclass(slots=True, eq=False)
class BasicBlock:
    """Without a `Branch`, any successor may follow. With none, it is the exit or follows a call that never returns."""

    statements: list[Statement] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)
    handler: int | None = None  # where an exception from its last statement goes


@dataclass(slots=True, eq=False)
class Procedure:
    """A function, method or lambda. A file's initialisers of globals are one too."""

    symbol: str  # unique in the program, such as `main`, `a.c:helper` or `com.acme.Db.query(java.lang.String,int)`
    name: str  # as graphs and scans name it
    location: Location
    parameters: Sequence[Variable]  # a method's receiver comes first; each holds its argument on entry
    parameter_locations: Sequence[Location]
    blocks: list[BasicBlock]
    annotations: Sequence[str] = ()
    variables: Mapping[Variable, Type | None] = field(default_factory=dict)  # all that it names, globals too
    is_initialiser: bool = False  # of globals or of a static local: it runs once, and nothing calls it
    is_active: bool = True  # False in an `#if` branch that the preprocessor does not take
    aliases: Sequence[str] = ()  # other symbols by which a call reaches it, as through Java's bridge methods
    parameter_annotations: dict[int, Sequence[str]] = field(default_factory=dict)  # by position
    is_public: bool = False  # Java or Swift code outside the program may call it


@dataclass(frozen=True, slots=True)
class Record:
    """A struct, union, class or protocol."""

    fields: Mapping[str, Type | None]
    supertypes: Sequence[str] = ()  # in the order in which methods are inherited
    annotations: Sequence[str] = ()


@dataclass(slots=True, eq=False)
class Unit:
    """One source file."""

    path: str
    language: str
    procedures: list[Procedure]
    records: Mapping[str, Record] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what was left out or read only in part, and why
    includes: Sequence[str] = ()  # the real paths of the project's files that it includes, however indirectly
    missing_headers: Sequence[str] = ()
    consulted: Sequence[str] = ()  # the names that it looked up among the other files' declarations
