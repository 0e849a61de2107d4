"""JSON Lines of programs to time, and of their times under a head with the conditions. See docs/formats.md."""

import gzip
import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from poem.support.errors import PoemError
from poem.support.files import write_atomically
from poem.support.json_values import json_values
from poem.support.progress import progress
from poem.support.unpacking import is_packed, unpacked_bytes

FORMAT_VERSION = 1
_SAVE_EVERY = 20.0  # seconds
Fields = Mapping[str, Any]
Time = Annotated[float, Field(gt=1e-30, lt=1e30)]  # so that any ratio of two is a number


@dataclass(frozen=True)
class Measured:
    program: Any  # it has an `id`; a subclass gives its type, and adds its times
    error: str | None = None  # why there are no times

    def to_json(self) -> Fields:
        return asdict(self)


Head = TypeVar("Head")
Record = TypeVar("Record")
Result = TypeVar("Result", bound=Measured)


@dataclass
class Measurements(Generic[Head, Result]):
    conditions: Head  # times are comparable only where these are equal
    results: list[Result] = field(default_factory=list)

    @property
    def timed(self) -> list[Result]:
        return [result for result in self.results if result.error is None]

    def write(self, path: Path) -> None:
        lines = [{"format": FORMAT_VERSION, **vars(self.conditions)}, *(result.to_json() for result in self.results)]
        content = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
        write_atomically(path, gzip.compress(content, 6, mtime=0) if is_packed(path) else content)

    @contextmanager
    def recording(self, path: Path, title: str, total: int) -> Iterator[Callable[[Result], None]]:
        """Yield a function that adds a result, in place of an earlier failure. Saves often, and however it ends."""
        saved_at = time.monotonic()

        def record(result: Result) -> None:
            nonlocal saved_at
            others = [old for old in self.results if old.error is None or old.program != result.program]
            self.results = [*others, result]
            if time.monotonic() > saved_at + _SAVE_EVERY:
                self.write(path)
                saved_at = time.monotonic()
            advance(result.program.id)

        with progress(title, total) as advance:
            try:
                yield record
            finally:
                self.write(path)


def resume(
    path: Path, conditions: Head, read: Callable[[Path], Measurements[Head, Result]]
) -> Measurements[Head, Result]:
    measurements = read(path) if path.exists() else Measurements(conditions)
    if measurements.conditions != conditions:
        raise PoemError(f"{path} was measured on {measurements.conditions}, not {conditions}; choose another output")
    return measurements


def read_measured(
    path: Path, what: str, head: Callable[[Fields], Head], convert: Callable[[Fields], Result]
) -> Measurements[Head, Result]:
    def checked_head(fields: Fields) -> Head:
        if not isinstance(found := fields["format"], int | float):
            raise TypeError(f"format is {found!r}, not a number")
        if found > FORMAT_VERSION:
            raise PoemError(f"{path}: measurement format {found} is newer than this poem reads; upgrade poem")
        return head(fields)

    values = _values(path)
    first_line, first = next(values, (1, None))
    conditions = _converted(path, first_line, first or {}, "the head of a measurement file", checked_head)
    results = [_converted(path, line, fields, f"a measured {what}", convert) for line, fields in values]
    return Measurements(conditions, results)


def read_records(path: Path, what: str, convert: Callable[[Fields], Record]) -> list[Record]:
    records = [_converted(path, line, fields, f"a {what}", convert) for line, fields in _values(path)]
    if not records:
        raise PoemError(f"{path}: there is no {what} in it")
    return records


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        text = unpacked_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise PoemError(f"{path}: not UTF-8; save it as UTF-8") from error
    return json_values(path, text)


def _converted(path: Path, line: int, fields: Any, what: str, convert: Callable[[Fields], Record]) -> Record:
    try:
        return convert(fields)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise PoemError(f"{path}: line {line} is not {what}: {cause}") from error


def well_typed(record: Record) -> Record:
    """Raises ValueError, which names the first field that is wrong."""
    kind: type = type(record)
    try:
        _adapter(kind).validate_json(json.dumps(record, default=vars), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "its text"
        raise ValueError(f"{field}: {first['msg']}") from error
    return record


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
