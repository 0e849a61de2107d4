"""Opening a file that may be gzipped, and the limit on what a file of rows may grow to in memory."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from poem.support.errors import PoemError

_MAX_BYTES = 32 << 30  # Big-Vul, the largest published table, has 11 GB
_MAX_GROWTH = 100  # code packs to between a 5th and a 30th
_ALWAYS_ALLOWED = 256 << 20
_MAX_ROWS, _MAX_COLUMNS = 5_000_000, 20_000
_ROW_BYTES, _VALUE_BYTES = 512, 16  # even an empty one takes memory
_NOT_MARKS = bytes(set(range(256)) - set(b",;\t|[{"))
_PART = 1 << 20


@dataclass(frozen=True)
class Limit:
    path: Path
    file_size: int

    @property
    def size(self) -> int:
        return min(max(_ALWAYS_ALLOWED, _MAX_GROWTH * self.file_size), _MAX_BYTES)

    def check(self, *, size: int = 0, values: int = 0, rows: int = 0, columns: int = 0) -> None:
        for name, count, most in (("rows", rows, _MAX_ROWS), ("columns", columns, _MAX_COLUMNS)):
            if count > most:
                raise PoemError(f"{self.path}: {count:,} {name} are over the limit of {most:,}")
        if max(size, _VALUE_BYTES * values, _ROW_BYTES * rows) > self.size:
            cause = f"unpacked, it is over the limit of {self.size >> 20:,} MiB for a file of its size"
            raise PoemError(f"{self.path}: {cause}; split it, or save it without compression")


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[BinaryIO, Limit]]:
    """The stream can seek. A packed file is measured first, so that refusing it takes no memory."""
    with path.open("rb") as file:
        stream: BinaryIO = file if file.seekable() else io.BytesIO(file.read())
        limit = Limit(path, stream.seek(0, io.SEEK_END))
        limit.check(size=limit.file_size)
        stream.seek(0)
        # Text never starts with gzip's first byte, and poem used to write plain scan results under any name.
        if is_packed(path) and stream.read(1) == b"\x1f":
            stream.seek(0)
            stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream))
            _measure(stream, limit)
        stream.seek(0)
        yield stream, limit


def unpacked_bytes(path: Path) -> bytes:
    with unpacked(path) as (stream, _):
        return stream.read()


def _measure(stream: BinaryIO, limit: Limit) -> None:
    size = values = 0
    try:
        while part := stream.read(_PART):
            size, values = size + len(part), values + len(part.translate(None, _NOT_MARKS))
            limit.check(size=size, values=values)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PoemError(f"{limit.path}: the gzip file is truncated or damaged") from error
