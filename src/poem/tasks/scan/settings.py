"""A scan's options: those that the user gives, over those of the project's poem.toml."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from poem.frontend.job import Job
from poem.support.errors import PoemError, with_path
from poem.tasks.scan.files.targets import path_patterns
from poem.tasks.scan.library.entries import Entry
from poem.tasks.scan.library.reading import line_of, located_error, read_entries, read_tables
from poem.tasks.scan.weaknesses import weakness_numbers
from poem.toolchain.git import is_repository

FILE_NAME = "poem.toml"
_Value = TypeVar("_Value")


def _checked(read: Callable[[Any], _Value]) -> Callable[[Any], _Value]:
    def check(written: Any) -> _Value:
        try:
            return read(written)
        except PoemError as error:
            raise ValueError(str(error)) from None

    return check


def _patterns(patterns: list[str]) -> list[str]:
    path_patterns(patterns)
    return patterns


def _lowered(written: object) -> object:
    return written.lower() if isinstance(written, str) else written


_Text = Annotated[str, Field(pattern=r"^[^\x00]+$")]
_Texts = Annotated[list[_Text], BeforeValidator(lambda written: written if type(written) is list else [written])]


class ScanTable(BaseModel):
    """`[scan]`. It has no `output`, since a project must not choose what a scan of it writes."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True, populate_by_name=True)

    all: bool = False
    audit: bool = False
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    severity: Annotated[Literal["low", "medium", "high", "critical"], BeforeValidator(_lowered)] | None = None
    cwe: Annotated[frozenset[int], PlainValidator(_checked(weakness_numbers))] = frozenset()
    exclude: Annotated[_Texts, AfterValidator(_checked(_patterns))] = []
    baseline: _Text | None = None
    changed_since: _Text | None = Field(default=None, alias="changed-since")
    strict: bool = False
    gaps: bool = False
    format: Literal["text", "json", "sarif", "html"] | None = None
    model: _Texts = []
    include: _Texts = Field(default=[], alias="I")
    define: _Texts = Field(default=[], alias="D")
    compile_commands: _Text | None = Field(default=None, alias="compile-commands")
    jobs: Annotated[int, Field(ge=1)] | None = None


@dataclass(frozen=True)
class Project:
    """What poem.toml says. Without that file it says nothing, and has no folder."""

    folder: Path | None = None
    scan: ScanTable = field(default_factory=ScanTable)
    entries: Sequence[Entry] = ()
    name: str = ""
    text: str = ""

    def path(self, written: str) -> Path:
        return Path(os.path.relpath((self.folder or Path()) / written))

    def file(self, key: str, written: str) -> Path:
        """One that the project names, and that must be there."""
        if not os.path.isfile(path := self.path(written)):  # noqa: PTH113 (it never raises)
            spelt = key if key in self.text else key.replace("-", "_")
            raise self.error(spelt, f"{path} is not a file")
        return path

    def error(self, key: str, cause: str) -> PoemError:
        return PoemError(f"{self.name}:{line_of(self.text, ['scan', key])}: scan.{key}: {cause}")


def find_project(paths: Sequence[Path]) -> Project:
    """That of the nearest poem.toml in or above the paths, within their repository."""
    reals = [Path(os.path.realpath(path if os.path.isdir(path) else path.parent)) for path in paths]  # noqa: PTH112
    shared = _nearest(Path(os.path.commonpath(reals))) if reals else None
    files = [shared] if shared else sorted({file for real in set(reals) if (file := _nearest(real))})
    if len(files) > 1:
        raise PoemError(f"the paths have different settings, in {files[0]} and {files[1]}; scan them apart")
    return read_project(files[0]) if files else Project()


def _nearest(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if os.path.lexists(folder / FILE_NAME):
            return folder / FILE_NAME
        if is_repository(folder):
            break
    return None


def read_project(file: Path) -> Project:
    name = os.path.relpath(file)
    try:
        content = Job("c", name).read()  # which refuses a pipe, and a file of any size
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise PoemError(f"{name}:{len(content[: error.start + 1].splitlines())}: not UTF-8; save it as that") from None
    except (PoemError, OSError) as error:
        raise with_path(name, error) from error
    tables = read_tables(name, text)
    options, located = tables.pop("scan", {}), Project(name=name, text=text)
    if not isinstance(options, dict):
        raise PoemError(f"{name}:{line_of(text, ['scan'])}: scan: write it as the table [scan]")
    known = [one.alias or key for key, one in ScanTable.model_fields.items()]
    for key in options:
        if key in ("output", "o"):
            raise located.error(key, "a project cannot choose where a scan writes; give -o to the command")
        if key not in known and key not in ScanTable.model_fields:
            raise located.error(key, f"no such option is known; choose from {', '.join(known)}")
    try:
        table = ScanTable.model_validate(options)
    except ValidationError as error:
        raise located_error(name, text, error, ["scan"]) from None
    return Project(file.parent, table, read_entries(name, text, tables), name, text)
