"""One self-contained page that shows graphs beside their source."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.graph.exports import COLOURS
from poem.graph.program import RELATION_SETS, VIEWS_OF, ProgramGraph, file_numbers
from poem.report.single_page import single_page
from poem.support.errors import PoemError

MAX_GRAPH_NODES = 50_000
MAX_PAGE_NODES = 500_000


def to_html(graph: ProgramGraph, source: str | bytes | None = None) -> str:
    """A page of the graph beside its `source`, which by default is read from `graph.path`, as a program's always is."""
    return page([(graph, source.encode(errors="surrogateescape") if isinstance(source, str) else source)])


def page(graphs: Iterable[tuple[ProgramGraph, bytes | None]]) -> str:
    shown, total = [], 0
    for graph, source in graphs:
        total += len(graph)
        if len(graph) > MAX_GRAPH_NODES or total > MAX_PAGE_NODES:
            limits = f"{MAX_GRAPH_NODES:,} nodes in a graph and {MAX_PAGE_NODES:,} in all"
            raise PoemError(f"{graph.path or 'the graph'}: a page holds {limits}; pick a part with --function")
        shown.append(_for_page(graph, source))
    names = [name for name in RELATION_SETS["extended"] if any(name in one["edges"] for one in shown)]
    relations = [{"name": name, "colour": COLOURS[name], "views": VIEWS_OF[name]} for name in names]
    return single_page(files("poem.report") / "viewer_page", {"relations": relations, "graphs": shown})


def _for_page(graph: ProgramGraph, source: bytes | None) -> dict[str, Any]:
    numbers = file_numbers(graph) if graph.files else np.zeros(len(graph), np.int32)
    paths = [file.path for file in graph.files] or [graph.path or ""]
    given = None if graph.files else source
    place = f"a program of {len(set(paths))} files" if len(set(paths)) > 1 else paths[0]
    return {
        "title": ": ".join(filter(None, (place, graph.function))) or graph.language,
        "route": graph.ir_route,
        "note": graph.ir_note,
        "files": [_file(graph, path, np.flatnonzero(numbers == number), given) for number, path in enumerate(paths)],
        "fileOf": numbers.tolist(),
        "astSize": graph.ast_size,
        "labels": graph.labels,
        "lines": graph.lines.tolist(),
        "spans": graph.spans.tolist(),
        "edges": {name: pairs.tolist() for name, pairs in graph.edges.items()},
        "positions": graph.operand_positions.tolist(),
    }


def _file(graph: ProgramGraph, path: str, nodes: NDArray[np.intp], source: bytes | None) -> dict[str, Any]:
    """The source goes as pieces cut at every span's ends, so that the page needs no byte arithmetic."""
    syntax = nodes[nodes < graph.ast_size]
    if source is None:
        labels = [graph.words[word] for word in graph.word_ids[syntax].tolist()]
        source = _source_of(Path(path), labels, graph.spans[syntax].tolist())
    first, last, first_line = 0, len(source), 1
    if graph.function and len(syntax) and source:
        (start, last), first_line = graph.spans[syntax[0]].tolist(), int(graph.lines[syntax[0]])
        first = max(source.rfind(b"\n", 0, start), source.rfind(b"\r", 0, start)) + 1
    cuts = np.unique(np.append(graph.spans[nodes], [first, last]).clip(first, last)).tolist()
    pieces = [source[a:b].decode("utf-8-sig", "replace") for a, b in pairwise(cuts)]
    return {"path": path, "firstLine": first_line, "cuts": cuts, "pieces": pieces}


def _source_of(path: Path, labels: Sequence[str], spans: Sequence[Sequence[int]]) -> bytes:
    """Nothing for IR files, and for a stored graph whose file has gone or is now another."""
    source = path.read_bytes() if labels and path.is_file() else b""
    nodes = zip(labels, spans, strict=True)
    fits = {(label, source[start:end].decode(errors="replace") == label) for label, (start, end) in nodes if label}
    is_own = any(same for _, same in fits) and not any((mark, False) in fits for mark in "({;")
    return source if is_own else b""
