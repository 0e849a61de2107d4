"""One self-contained page that shows graphs beside their source."""

import json
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from poem.graph.exports import COLOURS
from poem.graph.program import AST_RELATIONS, RELATIONS, ProgramGraph
from poem.support.errors import PoemError

MAX_GRAPH_NODES = 50_000
MAX_PAGE_NODES = 500_000


def to_html(graph: ProgramGraph, source: str | bytes | None = None) -> str:
    """A page of the graph beside its `source`, which by default is read from `graph.path`."""
    return page([(graph, source.encode(errors="surrogateescape") if isinstance(source, str) else source)])


def page(graphs: Iterable[tuple[ProgramGraph, bytes | None]]) -> str:
    shown, total = [], 0
    for graph, source in graphs:
        total += len(graph)
        if len(graph) > MAX_GRAPH_NODES or total > MAX_PAGE_NODES:
            limits = f"{MAX_GRAPH_NODES:,} nodes in a graph and {MAX_PAGE_NODES:,} in all"
            raise PoemError(f"{graph.path or 'the graph'}: a page holds {limits}; pick a part with --function")
        shown.append(_for_page(graph, _source_of(graph) if source is None else source))
    relations = [{"name": name, "colour": COLOURS[name], "ast": name in AST_RELATIONS} for name in RELATIONS]
    # No `<` may reach the page, or code could end the script element.
    data = json.dumps({"relations": relations, "graphs": shown}, separators=(",", ":")).replace("<", "\\u003c")
    parts = files("poem.report") / "viewer_page"
    html, style, script = (parts.joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js"))
    return html.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DATA*/", data)


def _source_of(graph: ProgramGraph) -> bytes:
    """Nothing for IR files, and for a stored graph whose file has gone or is now another."""
    path = Path(graph.path or "")
    source = path.read_bytes() if graph.ast_size and path.is_file() else b""
    nodes = zip(graph.labels[: graph.ast_size], graph.spans.tolist(), strict=False)
    fits = {(label, source[start:end].decode(errors="replace") == label) for label, (start, end) in nodes if label}
    is_own = any(same for _, same in fits) and not any((mark, False) in fits for mark in "({;")
    return source if is_own else b""


def _for_page(graph: ProgramGraph, source: bytes) -> dict[str, Any]:
    """The source goes as pieces cut at every span's ends, so that the page needs no byte arithmetic."""
    first, last, first_line = 0, len(source), 1
    if graph.function and graph.ast_size and source:
        start, last = graph.spans[0].tolist()
        first, first_line = (max(source.rfind(b"\n", 0, start), source.rfind(b"\r", 0, start)) + 1, int(graph.lines[0]))
    cuts = np.unique(np.append(graph.spans, [first, last]).clip(first, last)).tolist()
    return {
        "title": ": ".join(filter(None, (graph.path, graph.function))) or graph.language,
        "route": graph.ir_route,
        "note": graph.ir_note,
        "firstLine": first_line,
        "cuts": cuts,
        "pieces": [source[a:b].decode("utf-8-sig", "replace") for a, b in pairwise(cuts)],
        "astSize": graph.ast_size,
        "labels": graph.labels,
        "lines": graph.lines.tolist(),
        "spans": graph.spans.tolist(),
        "edges": {name: pairs.tolist() for name, pairs in graph.edges.items()},
        "positions": graph.operand_positions.tolist(),
    }
