"""One offline page of graphs. Each is packed by itself, and the browser unpacks only the one that it shows."""

import base64
import json
import zlib
from collections.abc import Iterable
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from poem.graph.program import ProgramGraph
from poem.report.single_page import single_page
from poem.report.viewer.instructions import syntax_of_instructions
from poem.report.viewer.names import functions_in, names_in
from poem.report.viewer.relations import switches
from poem.report.viewer.sources import files_of
from poem.report.viewer.text import excerpt
from poem.report.viewer.values import Place, Steps, ValueFlow
from poem.support.collector import collector_paused
from poem.support.errors import PoemError, warn
from poem.support.terminal import printable

MAX_GRAPH_NODES = 500_000
MAX_PAGE_NODES = 3_000_000
_SCRIPTS = ("common", "graph", "flow", "selection", "source", "folding", "drawing", "view", "details", "search")


def to_html(graph: ProgramGraph, source: str | bytes | None = None) -> str:
    """A page of the graph beside its `source`, which by default is read from `graph.path`, as a program's always is."""
    return page([(graph, source.encode(errors="surrogateescape") if isinstance(source, str) else source)])


def page(graphs: Iterable[tuple[ProgramGraph, bytes | None]]) -> str:
    """A graph that does not fit is left out, with a warning and a note on the page."""
    shown: list[dict[str, object]] = []
    left_out, relations, flow, total = [], set[str](), ValueFlow(), 0
    for graph, source in graphs:
        if len(graph) > min(MAX_GRAPH_NODES, MAX_PAGE_NODES - total):
            left_out.append(printable(f"{_title(graph)} ({len(graph):,} nodes)"))
            continue
        total += len(graph)
        relations.update(graph.edges)
        with collector_paused():
            shown.append(_entry(graph, source, len(shown), flow))
    limits = f"a page holds {MAX_GRAPH_NODES:,} nodes in a graph and {MAX_PAGE_NODES:,} in all"
    if left_out:
        names = left_out[0] + f" and {len(left_out) - 1:,} more" * (len(left_out) > 1)
        if not shown:
            raise PoemError(f"{names}: {limits}; pick a part with --function, or use --per function")
        warn(f"left out {names}: {limits}")
    links: list[list[tuple[Place, Place]]] = [[] for _ in shown]
    for link in flow.across_calls():
        for number in {place.graph for place in link}:
            links[number].append(link)
    for entry, own in zip(shown, links, strict=True):
        entry["links"] = _packed(own)
    data = {"relations": switches(relations), "graphs": shown, "leftOut": left_out, "limits": limits}
    return single_page(files("poem.report.viewer") / "parts", data, _SCRIPTS)


def _title(graph: ProgramGraph) -> str:
    paths = {file.path for file in graph.files} or {graph.path or ""}
    place = f"a program of {len(paths)} files" if len(paths) > 1 else paths.pop()
    return ": ".join(filter(None, (place, graph.function))) or graph.language


def _entry(graph: ProgramGraph, source: bytes | None, number: int, flow: ValueFlow) -> dict[str, object]:
    listings: list[dict[str, object]] = []
    spans, file_of, origins, steps = np.empty_like(graph.spans), np.empty_like(graph.lines), [], Steps()
    for file in files_of(graph, source):
        text, first_line, spans[file.nodes] = excerpt(file.graph, file.source)
        file_of[file.nodes] = len(listings)
        origins.append(syntax_of_instructions(file))
        flow.add(file, number, len(listings), steps)
        path = printable(file.graph.path or graph.language)
        index = {"functions": functions_in(file), "names": list(names_in(file).items())}
        listings.append({"path": path, "text": text, "firstLine": first_line, **index})
    columns: dict[str, ArrayLike] = {
        "wordIds": graph.word_ids,
        "lines": graph.lines,
        "starts": spans[:, 0],
        "ends": spans[:, 1],
        "fileOf": file_of,
        "operands": graph.operand_positions,
        "stops": steps.stops,
    }
    pairs = {**graph.edges, "Origin": np.concatenate(origins), "Value": np.array(steps.edges, int).reshape(-1, 2)}
    nodes = {
        "words": [printable(word) for word in graph.words],
        "astSize": graph.ast_size,
        "columns": {name: _differences(column) for name, column in columns.items()},
        "edges": {name: [_differences(column) for column in edges.T] for name, edges in pairs.items()},
    }
    about = f"{len(graph):,} nodes, {graph.ir_route} route" + f" ({graph.ir_note})" * bool(graph.ir_note)
    facts = {"about": printable(about), "function": graph.function and printable(graph.function)}
    return facts | {"isExtended": graph.relations == "extended", "files": listings, "nodes": _packed(nodes)}


def _differences(column: ArrayLike) -> object:
    """They are small and repeat, so they pack far better than the numbers."""
    return np.diff(np.asarray(column, np.int64), prepend=0).tolist()


def _packed(value: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 4)).decode()
