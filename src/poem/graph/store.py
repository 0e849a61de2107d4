"""The stored form of graphs, for corpora and the cache. docs/formats.md gives the layout."""

import io
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from poem.graph.program import AST_RELATIONS, RELATIONS, Ints, ProgramGraph
from poem.support.errors import PoemError
from poem.support.files import StrPath, replacing

MAGIC = b"POEMGRAPHS"
FORMAT_VERSION = 1
_MAX_RECORD_BYTES = 1 << 30
_MAX_HEADER_BYTES = 1 << 28
_READ_BYTES = 1 << 24
_TEXT_FIELDS = ("language", "ir_route", "ir_note", "path", "function")


def save_graphs(graphs: Iterable[ProgramGraph], path: StrPath) -> None:
    """Write graphs to one file, one at a time, so that they need not all fit in memory."""
    with replacing(path) as stream:
        write_graphs(graphs, stream)


def load_graphs(path: StrPath) -> Iterator[ProgramGraph]:
    """Read the graphs of a file made by `save_graphs` or `poem graph --format store`, one at a time."""
    with Path(path).open("rb") as stream:
        yield from _read_graphs(stream, str(path))


def to_bytes(graphs: Iterable[ProgramGraph]) -> bytes:
    stream = io.BytesIO()
    write_graphs(graphs, stream)
    return stream.getvalue()


def from_bytes(content: bytes) -> list[ProgramGraph]:
    return list(_read_graphs(io.BytesIO(content), "stored graphs"))


def write_graphs(graphs: Iterable[ProgramGraph], stream: BinaryIO) -> None:
    stream.write(MAGIC + FORMAT_VERSION.to_bytes(2, "little"))
    for graph in graphs:
        record = encode_record(graph)
        stream.write(len(record).to_bytes(4, "little") + record)
    stream.write(bytes(4))


def _read_graphs(stream: BinaryIO, name: str) -> Iterator[ProgramGraph]:
    if stream.read(len(MAGIC)) != MAGIC:
        raise PoemError(f"{name}: not a poem graph file")
    yield from _read_part(stream, name)
    while following := stream.read(len(MAGIC)):  # files may be joined, as by `cat`
        if following != MAGIC:
            raise PoemError(f"{name}: the graph file is damaged: other data follows its graphs")
        yield from _read_part(stream, name)


def _read_part(stream: BinaryIO, name: str) -> Iterator[ProgramGraph]:
    version = int.from_bytes(stream.read(2), "little")
    if version > FORMAT_VERSION:
        raise PoemError(f"{name}: graph format {version} is newer than this poem reads; upgrade poem")
    while (header := stream.read(4)) != bytes(4):
        try:
            yield decode_record(_read(stream, int.from_bytes(header, "little")))
        except (zlib.error, ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise PoemError(f"{name}: the graph file is truncated or damaged") from error


def _read(stream: BinaryIO, size: int) -> bytes:
    """In parts, so that a damaged length takes no more memory than the file has bytes."""
    return b"".join(stream.read(min(size - start, _READ_BYTES)) for start in range(0, size, _READ_BYTES))


def encode_record(graph: ProgramGraph) -> bytes:
    header = {name: getattr(graph, name) for name in _TEXT_FIELDS}
    header |= {"words": graph.words, "nodes": len(graph), "ast_size": graph.ast_size}
    header["edges"] = {name: len(graph.edges[name]) for name in RELATIONS}
    columns = [graph.word_ids, graph.lines, graph.spans.T, graph.operand_positions]
    columns += [graph.edges[name].T for name in RELATIONS]
    # Neighbours are close, so their differences, regrouped by byte, are mostly runs of zeros.
    deltas = np.diff(np.concatenate([np.zeros(1, np.int32), *columns], axis=None)).astype("<i4")
    planes = deltas.view(np.uint8).reshape(-1, 4).T.tobytes()
    return zlib.compress(json.dumps(header).encode() + b"\n" + planes, 1)


def decode_record(record: bytes) -> ProgramGraph:
    inflater = zlib.decompressobj()
    text, _, planes = inflater.decompress(record, _MAX_HEADER_BYTES).partition(b"\n")
    header = json.loads(text)
    _check_texts(header)
    nodes, counts = header["nodes"], header["edges"]
    sizes = [nodes, nodes, 2 * nodes, counts["DataFlow"], *(2 * counts[name] for name in RELATIONS)]
    if len(planes) <= 4 * sum(sizes) <= _MAX_RECORD_BYTES and not inflater.eof:  # no more than the header announces
        planes += inflater.decompress(inflater.unconsumed_tail, 4 * sum(sizes) - len(planes) + 1)
    if not inflater.eof or inflater.unused_data or len(planes) != 4 * sum(sizes) or min(sizes) < 0:
        raise ValueError("sizes disagree")
    deltas = np.frombuffer(planes, np.uint8).reshape(4, -1).T.copy().view("<i4").ravel()
    del planes
    values = np.cumsum(deltas, dtype=np.int32)
    ends = list(accumulate(sizes, initial=0))
    word_ids, lines, spans, positions, *edges = (values[start:end] for start, end in pairwise(ends))
    graph = ProgramGraph(
        words=tuple(header["words"]),
        word_ids=word_ids,
        ast_size=int(header["ast_size"]),
        lines=lines,
        spans=spans.reshape(2, -1).T,
        edges={name: flat.reshape(2, -1).T for name, flat in zip(RELATIONS, edges, strict=True)},
        operand_positions=positions,
        **{name: header[name] for name in _TEXT_FIELDS},
    )
    _check_indexes(graph, values[ends[4] : ends[4 + len(AST_RELATIONS)]], values[ends[4 + len(AST_RELATIONS)] :])
    return graph


def _check_texts(header: Mapping[str, Any]) -> None:
    known = (header[name] for name in _TEXT_FIELDS if header[name] is not None)
    if not set(map(type, (header["language"], header["ir_route"], *known, *header["words"]))) <= {str}:
        raise TypeError("not text")


def _check_indexes(graph: ProgramGraph, ast_ends: Ints, ir_ends: Ints) -> None:
    ast_size = graph.ast_size
    ranges = [(graph.word_ids, 0, len(graph.words)), (ast_ends, 0, ast_size), (ir_ends, ast_size, len(graph))]
    if not 0 <= ast_size <= len(graph) or any(
        values.size and not low <= values.min() <= values.max() < high for values, low, high in ranges
    ):
        raise ValueError("index out of range")
