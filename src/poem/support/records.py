"""JSON Lines, packed if the name ends in .gz: the container of programs and of their measurements."""

import gzip
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from poem.support.errors import PoemError
from poem.support.files import write_atomically
from poem.support.json_values import json_values
from poem.support.unpacking import is_packed, unpacked_bytes

Head = TypeVar("Head")
Record = TypeVar("Record")
Fields = Mapping[str, Any]
_SAVE_EVERY = 20.0  # seconds


def write_records(path: Path, records: Iterable[Fields]) -> None:
    content = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records).encode()
    write_atomically(path, gzip.compress(content, 6, mtime=0) if is_packed(path) else content)


@contextmanager
def saving(save: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """Yield a function that saves if it is time to. The end of the block saves too, however it comes."""
    saved_at = time.monotonic()

    def save_if_due() -> None:
        nonlocal saved_at
        if time.monotonic() > saved_at + _SAVE_EVERY:
            save()
            saved_at = time.monotonic()

    try:
        yield save_if_due
    finally:
        save()


def read_records(path: Path, what: str, convert: Callable[[Fields], Record]) -> list[Record]:
    records = [_converted(path, number, fields, f"a {what}", convert) for number, fields in _values(path)]
    if not records:
        raise PoemError(f"{path}: there is no {what} in it")
    return records


def read_versioned(
    path: Path, version: int, what: str, head: Callable[[Fields], Head], convert: Callable[[Fields], Record]
) -> tuple[Head, list[Record]]:
    """The first line has the format and the conditions of measuring."""

    def checked_head(fields: Fields) -> Head:
        if not isinstance(found := fields["format"], int | float):
            raise TypeError(f"format is {found!r}, not a number")
        if found > version:
            raise PoemError(f"{path}: measurement format {found} is newer than this poem reads; upgrade poem")
        return head(fields)

    values = _values(path)
    first_line, first = next(values, (1, None))
    conditions = _converted(path, first_line, first or {}, "the head of a measurement file", checked_head)
    return conditions, [_converted(path, number, fields, f"a measured {what}", convert) for number, fields in values]


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        text = unpacked_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise PoemError(f"{path}: not UTF-8; save it as UTF-8") from error
    return json_values(path, text)


def _converted(path: Path, number: int, fields: Any, what: str, convert: Callable[[Fields], Record]) -> Record:
    try:
        return convert(fields)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise PoemError(f"{path}: line {number} is not {what}: {cause}") from error
