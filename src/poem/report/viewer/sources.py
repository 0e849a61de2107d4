"""A graph's files, each with its source and that source's walk.

A graph keeps no names, and with the paper's relations no origins or calls. So the page reads the source once more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poem.frontend.c.openmp import with_openmp
from poem.frontend.discovery import language_of
from poem.frontend.languages import LANGUAGES, grammar_of, walk_code
from poem.frontend.syntax.grammar import FunctionSpan, Outline
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.walk import Walk
from poem.graph.program import Ints, ProgramGraph
from poem.graph.union import parts_of


class SourceFile(NamedTuple):
    graph: ProgramGraph  # of this file alone
    nodes: Ints  # for each of its nodes, the number in the whole graph
    source: bytes  # empty for IR, and for a stored graph whose file has gone or is now another
    walk: Walk | None  # its tree has the graph's AST nodes; None if the source has changed since
    functions: Sequence[FunctionSpan]


def files_of(whole: ProgramGraph, given: bytes | None) -> Iterator[SourceFile]:
    for graph, nodes in parts_of(whole):
        graph = replace(graph, language=_language(graph), ir_route=_route(graph))
        source = _source_of(graph) if given is None or whole.files else given
        yield SourceFile(graph, nodes, source, *_read(graph, source))


def _language(graph: ProgramGraph) -> str:
    """A program's graph names the languages and routes of all its files together."""
    return (language_of(Path(graph.path or "")) if "+" in graph.language else None) or graph.language


def _route(graph: ProgramGraph) -> str:
    if "+" not in graph.ir_route:
        return graph.ir_route
    if {"ret", "param"}.intersection(graph.labels[graph.ast_size :]):  # a compiler's have types
        return "source"
    return "jvm" if _language(graph) == "java" else "llvm"


def _source_of(graph: ProgramGraph) -> bytes:
    path = Path(graph.path or "")
    source = path.read_bytes() if graph.ast_size and path.is_file() else b""
    nodes = zip(graph.labels[: graph.ast_size], graph.spans.tolist(), strict=False)
    fits = {(label, source[start:end].decode(errors="replace") == label) for label, (start, end) in nodes if label}
    is_own = any(same for _, same in fits) and not any((mark, False) in fits for mark in "({;")
    return source if is_own else b""


def _read(graph: ProgramGraph, source: bytes) -> tuple[Walk | None, Sequence[FunctionSpan]]:
    if not source or (language := graph.language) not in LANGUAGES:
        return None, ()
    grammar, outline = grammar_of(language), _outline(language, source)
    if graph.relations == "extended" and language in ("c", "cpp"):
        grammar = with_openmp(grammar)
    start = graph.spans[0, 0]
    around = (one for one in outline.functions if one.name == graph.function and one.start <= start < one.end)
    walk = walk_code(grammar, outline, function := next(around, None))
    if not np.array_equal(walk.tree.starts, graph.spans[: graph.ast_size, 0]):
        return None, ()
    return walk, [function] if function else outline.functions


@lru_cache(1)  # the graphs of a file's functions come one after another
def _outline(language: str, source: bytes) -> Outline:
    return grammar_of(language).outline(Source(source).text)
