"""The stored form of graphs, for corpora and the cache. docs/formats.md gives the layout."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from poem.graph.program import ProgramGraph
from poem.graph.record import decode_record, encode_record
from poem.support.errors import PoemError
from poem.support.files import StrPath, replacing

MAGIC = b"POEMGRAPHS"
FORMAT_VERSION = 2
_READ_BYTES = 1 << 24

Decode = Callable[[bytes], ProgramGraph]


def save_graphs(graphs: Iterable[ProgramGraph], path: StrPath) -> None:
    """Write graphs to one file, one at a time, so that they need not all fit in memory."""
    with replacing(path) as stream:
        write_graphs(graphs, stream)


def load_graphs(path: StrPath) -> Iterator[ProgramGraph]:
    """Read the graphs of a file made by `save_graphs` or `poem graph --format store`, one at a time."""
    with Path(path).open("rb") as stream:
        yield from _read_graphs(stream, str(path), decode_record)


def to_bytes(graphs: Iterable[ProgramGraph]) -> bytes:
    stream = io.BytesIO()
    write_graphs(graphs, stream)
    return stream.getvalue()


def from_bytes(content: bytes, decode: Decode = decode_record) -> list[ProgramGraph]:
    return list(_read_graphs(io.BytesIO(content), "stored graphs", decode))


def write_graphs(graphs: Iterable[ProgramGraph], stream: BinaryIO) -> None:
    """In the oldest version that holds them, which is raised at the first graph that needs it."""
    version = 0
    for graph in graphs:
        needed = 2 if graph.files or graph.relations != "paper" else 1
        if needed > version:
            stream.write(_head(version := needed))
        record = encode_record(graph)
        stream.write(len(record).to_bytes(4, "little") + record)
    stream.write(bytes(4) if version else _head(1) + bytes(4))


def _head(version: int) -> bytes:
    return MAGIC + version.to_bytes(2, "little")


def _read_graphs(stream: BinaryIO, name: str, decode: Decode) -> Iterator[ProgramGraph]:
    if stream.read(len(MAGIC)) != MAGIC:
        raise PoemError(f"{name}: not a poem graph file")
    yield from _read_part(stream, name, decode)
    while following := stream.read(len(MAGIC)):  # files may be joined, as by `cat`
        if following != MAGIC:
            raise PoemError(f"{name}: the graph file is damaged: other data follows its graphs")
        yield from _read_part(stream, name, decode)


def _read_part(stream: BinaryIO, name: str, decode: Decode) -> Iterator[ProgramGraph]:
    _read_version(stream, name)
    while (header := stream.read(4)) != bytes(4):
        if header == MAGIC[:4] and stream.read(len(MAGIC) - 4) == MAGIC[4:]:  # no record is that long
            _read_version(stream, name)
            continue
        try:
            yield decode(_read(stream, int.from_bytes(header, "little")))
        except (zlib.error, ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise PoemError(f"{name}: the graph file is truncated or damaged") from error


def _read_version(stream: BinaryIO, name: str) -> None:
    version = int.from_bytes(stream.read(2), "little")
    if version > FORMAT_VERSION:
        raise PoemError(f"{name}: graph format {version} is newer than this poem reads; upgrade poem")


def _read(stream: BinaryIO, size: int) -> bytes:
    """In parts, so that a damaged length takes no more memory than the file has bytes."""
    return b"".join(stream.read(min(size - start, _READ_BYTES)) for start in range(0, size, _READ_BYTES))
