"""One graph as compressed bytes. docs/formats.md gives the layout."""

import json
import zlib
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from poem.graph.program import (
    ARRAY_FIELDS,
    AST_RELATIONS,
    FLOW_RELATIONS,
    RELATION_SETS,
    RELATIONS,
    FileNodes,
    Ints,
    ProgramGraph,
    relations_of,
)
from poem.support.errors import PoemError

_MAX_RECORD_BYTES = 1 << 30
_MAX_HEADER_BYTES = 1 << 28
_HEADER_STEP = 2048
_TEXT_FIELDS = ("language", "ir_route", "ir_note", "path", "function")


class _Deferred(ProgramGraph):
    """It decodes its arrays when one is first read. Until then, storing it only copies its record."""

    def __getattr__(self, name: str) -> Any:
        if name not in ARRAY_FIELDS:
            raise AttributeError(name)
        vars(self).update(vars(decode_record(self.record)), record=None)
        return getattr(self, name)


def defer_record(record: bytes) -> ProgramGraph:
    """For a record that is known to be sound."""
    inflater, text = zlib.decompressobj(), bytearray()
    text += inflater.decompress(record, _HEADER_STEP)
    while b"\n" not in text:
        text += inflater.decompress(inflater.unconsumed_tail, len(text))
    graph = object.__new__(_Deferred)
    vars(graph).update(_description(json.loads(text.partition(b"\n")[0])), record=record)
    return graph


def encode_record(graph: ProgramGraph) -> bytes:
    if record := vars(graph).get("record"):
        return bytes(record)
    header = {name: getattr(graph, name) for name in _TEXT_FIELDS}
    header |= {"words": graph.words, "nodes": len(graph), "ast_size": graph.ast_size}
    header["edges"] = {name: len(graph.edges[name]) for name in relations_of(graph)}
    if graph.files:
        header["files"] = graph.files
    columns = [graph.word_ids, graph.lines, graph.spans.T, graph.operand_positions]
    columns += [graph.edges[name].T for name in relations_of(graph)]
    # Neighbours are close, so their differences, regrouped by byte, are mostly runs of zeros.
    deltas = np.diff(np.concatenate([np.zeros(1, np.int32), *columns], axis=None)).astype("<i4")
    if deltas.nbytes > _MAX_RECORD_BYTES:
        raise PoemError(f"a graph of {len(graph):,} nodes is too large to store; use one for each file or function")
    planes = deltas.view(np.uint8).reshape(-1, 4).T.tobytes()
    return zlib.compress(json.dumps(header).encode() + b"\n" + planes, 1)


def decode_record(record: bytes) -> ProgramGraph:
    inflater = zlib.decompressobj()
    text, _, planes = inflater.decompress(record, _MAX_HEADER_BYTES).partition(b"\n")
    header = json.loads(text)
    _check_texts(header)
    nodes, counts = header["nodes"], header["edges"]
    description = _description(header)
    relations = RELATION_SETS[description["relations"]]
    sizes = [nodes, nodes, 2 * nodes, counts["DataFlow"], *(2 * counts[name] for name in relations)]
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
        lines=lines,
        spans=spans.reshape(2, -1).T,
        edges={name: flat.reshape(2, -1).T for name, flat in zip(relations, edges, strict=True)},
        operand_positions=positions,
        **description,
    )
    ast_start, ir_start, ir_end = (ends[4 + count] for count in (0, len(AST_RELATIONS), len(RELATIONS)))
    _check_indexes(graph, values[ast_start:ir_start], values[ir_start:ir_end])
    _check_files(graph)
    return graph


def _check_texts(header: Mapping[str, Any]) -> None:
    known = (header[name] for name in _TEXT_FIELDS if header[name] is not None)
    if not set(map(type, (header["language"], header["ir_route"], *known, *header["words"]))) <= {str}:
        raise TypeError("not text")


def _check_indexes(graph: ProgramGraph, ast_ends: Ints, ir_ends: Ints) -> None:
    ast_size = graph.ast_size
    ranges = [(graph.word_ids, 0, len(graph.words)), (ast_ends, 0, ast_size), (ir_ends, ast_size, len(graph))]
    if graph.relations == "extended":
        instructions, syntax = graph.edges["Origin"].T
        flow = np.concatenate([syntax, *(graph.edges[name] for name in FLOW_RELATIONS)], axis=None)
        ranges += [(instructions, ast_size, len(graph)), (flow, 0, ast_size)]
    if not 0 <= ast_size <= len(graph) or any(
        values.size and not low <= values.min() <= values.max() < high for values, low, high in ranges
    ):
        raise ValueError("index out of range")


def _check_files(graph: ProgramGraph) -> None:
    if graph.files:
        paths, ast, ir = zip(*graph.files, strict=True)
        if set(map(type, paths)) != {str} or set(map(type, ast + ir)) != {int} or min(ast + ir) < 0:
            raise TypeError("not a path and two counts")
        if (sum(ast), sum(ast + ir)) != (graph.ast_size, len(graph)):
            raise ValueError("the files do not hold the nodes")


def _description(header: Mapping[str, Any]) -> dict[str, Any]:
    """All fields of a graph but its arrays."""
    return {name: header[name] for name in _TEXT_FIELDS} | {
        "ast_size": int(header["ast_size"]),
        "relations": "extended" if "Origin" in header["edges"] else "paper",
        "files": tuple(FileNodes(*file) for file in header.get("files", ())),
    }
