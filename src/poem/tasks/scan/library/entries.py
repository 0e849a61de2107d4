"""The tables of a library model, which a project's poem.toml may hold too."""

import re
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from poem.tasks.scan.library.positions import RESULT, Position, position

VERSION = 1
INPUT_KINDS = ("remote", "stored", "local")
CONSTANT, GUESSED = "constant", "guessed"
_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_NAMES = 10_000


def _each(read: Callable[[Any], list[Any]]) -> PlainValidator:
    """Wherever a list may stand, one item may too."""
    return PlainValidator(
        lambda given: tuple(item for one in (given if type(given) is list else [given]) for item in read(one))
    )


def _names(written: object) -> list[str]:
    if not isinstance(written, str) or not written:
        raise ValueError(f"{written!r} is not a name")
    names = [written]
    while any("{" in name for name in names):
        names = [spelt for name in names for spelt in _one_brace_expanded(name)]
        if len(names) > _MOST_NAMES:
            raise ValueError(f"its braces give more than {_MOST_NAMES:,} names")
    return names


def _one_brace_expanded(name: str) -> list[str]:
    if found := _BRACES.search(name):
        return [name[: found.start()] + word.strip() + name[found.end() :] for word in found[1].split(",")]
    if "{" in name:
        raise ValueError(f"a brace is not closed in {name!r}")
    return [name]


def _weakness(written: object) -> int:
    found = re.fullmatch(r"(?i)(?:CWE-)?(\d{1,5})", str(written))
    if not found:
        raise ValueError(f"{written!r} is not a weakness, such as 89")
    return int(found[1])


def _pattern(written: object) -> re.Pattern[str]:
    try:
        return re.compile(str(written).lower() if isinstance(written, bool) else str(written), re.DOTALL)
    except re.error as error:
        raise ValueError(f"{written!r} is not a regular expression: {error}") from None


Names = Annotated[tuple[str, ...], _each(_names)]
OnePosition = Annotated[Position, PlainValidator(position)]
Positions = Annotated[tuple[Position, ...], _each(lambda written: [position(written)])]
Weaknesses = Annotated[tuple[int, ...], _each(lambda written: [_weakness(written)])]
Pattern = Annotated[re.Pattern[str], PlainValidator(_pattern)]
Share = Annotated[float, Field(ge=0, le=1)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)
    subjects: ClassVar[tuple[str, ...]] = ("function",)  # the keys that say what it is about

    function: Names = ()
    arguments: int | None = None  # how many the call has
    when: dict[OnePosition, Pattern] = {}
    unless: dict[OnePosition, Pattern] = {}

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if not any(getattr(self, key) for key in self.subjects):
            raise ValueError(f"it needs {' or '.join(self.subjects)}")
        return self


class Source(Entry):
    subjects = ("function", "field", "annotation", "parameter_of")

    field: Names = ()
    annotation: Names = ()
    parameter_of: Names = ()
    type: Names = ()
    value: Positions = (RESULT,)
    kind: str = "remote"
    what: str = ""


class Sink(Entry):
    subjects = ("function", "field", "annotation", "variable")

    field: Names = ()
    annotation: Names = ()
    variable: Pattern | None = None
    argument: Positions = ()
    cwe: Annotated[int, BeforeValidator(_weakness)]
    source: Names = INPUT_KINDS
    matches: Pattern | None = None
    requires: dict[OnePosition, str] = {}
    buffer: OnePosition | None = None
    confidence: Share = 1.0
    what: str = ""


class Sanitiser(Entry):
    value: Positions = (RESULT,)
    cwe: Weaknesses = ()


class Flow(Entry):
    origin: Positions = Field(alias="from")
    to: Positions = (RESULT,)
    way: Literal[
        "derived", "same", "whole", "appended", "formatted", "replaced", "normalised", "decoded", "host", "length",
        "fields", "removed", "least", "greatest",
    ] = Field("derived", alias="as")  # fmt: skip
    overwrites: bool = False


class Check(Entry):
    test: Literal["safe", "equals", "member", "matches", "finds", "contains", "prefix", "class"] = "safe"
    value: OnePosition = Position(0)
    other: OnePosition | None = None
    holds: Literal["true", "zero", "nonnegative"] = "true"
    cwe: Weaknesses = ()


class Allocator(Entry):
    subjects = ("function", "release")

    release: Names = ()
    kind: Literal["memory", "resource"] = "memory"
    size: Positions = ()
    argument: OnePosition = Position(0)
    may_fail: bool = True


class LibraryType(Entry):
    subjects = ("name", "function", "field")

    name: Names = ()
    supertypes: Names = ()
    field: Names = ()
    returns: str = ""
    passes: Names = ()


class Models(BaseModel):
    """One file."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    source: list[Source] = []
    sink: list[Sink] = []
    sanitiser: list[Sanitiser] = []
    flow: list[Flow] = []
    check: list[Check] = []
    allocator: list[Allocator] = []
    type: list[LibraryType] = []

    def entries(self) -> list[Entry]:
        return [entry for table in Models.model_fields for entry in getattr(self, table)]
