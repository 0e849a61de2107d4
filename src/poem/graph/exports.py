"""A graph in other tools' forms. Each holds every node, edge and attribute; docs/graphs.md lists the names."""

import json
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from poem.graph.program import IR_RELATIONS, RELATION_SETS, VIEWS_OF, Ints, ProgramGraph, file_numbers, relations_of
from poem.support.errors import PoemError

_GRAPH_FIELDS = ("path", "function", "language", "ir_route", "ir_note")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_KEYS = {
    "graph": dict.fromkeys(_GRAPH_FIELDS, "string"),
    "node": {"view": "string", "label": "string", "line": "int", "start": "int", "end": "int"},
    "edge": {"relation": "string", "position": "int"},
}
COLOURS = dict(
    zip(
        RELATION_SETS["extended"],
        "#8a8f98 #c2b280 #d55e00 #009e73 #cc79a7 #0072b2 #56b4e9 #8a8f98 #0072b2 #d55e00".split()
        + "#7b2fbe #1c2128 #5c9e00 #c1121f #e69f00".split(),
        strict=True,
    )
)


def _about(graph: ProgramGraph) -> dict[str, str]:
    """Every field, empty if unknown: PyG batches only graphs that have the same ones."""
    return {name: getattr(graph, name) or "" for name in _GRAPH_FIELDS}


def _paths(graph: ProgramGraph) -> list[str]:
    """Each node's, in a program's graph."""
    return [graph.files[number].path for number in file_numbers(graph).tolist()]


def _nodes(graph: ProgramGraph) -> Iterator[dict[str, Any]]:
    columns = zip(graph.views, graph.labels, graph.lines.tolist(), graph.spans.tolist(), strict=True)
    nodes = (
        {"view": view, "label": label, "line": line, "start": start, "end": end}
        for view, label, line, (start, end) in columns
    )
    return (node | {"path": path} for node, path in zip(nodes, _paths(graph), strict=True)) if graph.files else nodes


def _edges(graph: ProgramGraph) -> Iterator[tuple[int, int, dict[str, Any]]]:
    for name in relations_of(graph):
        for (source, target), position in zip(
            graph.edges[name].tolist(), _positions(graph, name).tolist(), strict=True
        ):
            yield source, target, {"relation": name, "position": position}


def _positions(graph: ProgramGraph, relation: str) -> Ints:
    """-1 on edges that lead to no operand: PyG takes only graphs whose edges all have the same attributes."""
    return graph.operand_positions if relation == "DataFlow" else np.full(len(graph.edges[relation]), -1, np.int32)


def to_json(graph: ProgramGraph) -> str:
    """One line of JSON, as `poem graph` prints it."""
    return "".join(json_pieces(graph))


def json_pieces(graph: ProgramGraph) -> Iterator[str]:
    """In pieces, since a dict for each node of a large graph would take gigabytes."""
    labels = [json.dumps(word) for word in graph.words]
    yield json.dumps({name: getattr(graph, name) for name in _GRAPH_FIELDS})[:-1] + ', "nodes": ['
    step = 1 << 16
    endings = [f', "path": {json.dumps(file.path)}}}' for file in graph.files] or ["}"]
    files = file_numbers(graph) if graph.files else np.zeros(len(graph), np.int8)
    arrays = graph.word_ids, graph.lines, *graph.spans.T, files
    for first in range(0, len(graph), step):
        columns = (array[first : first + step].tolist() for array in arrays)
        yield (", " if first else "") + ", ".join(
            f'{{"view": "{"ast" if node < graph.ast_size else "ir"}", "label": {labels[word]}, '
            f'"line": {line or "null"}, "span": {"null" if start < 0 else [start, end]}{endings[file]}'
            for node, (word, line, start, end, file) in enumerate(zip(*columns, strict=True), first)
        )
    yield '], "edges": {'
    for number, name in enumerate(relations_of(graph)):
        yield f'{", " if number else ""}"{name}": ['
        for first in range(0, len(graph.edges[name]), step):
            yield (", " if first else "") + str(graph.edges[name][first : first + step].tolist())[1:-1]
        yield "]"
    yield f'}}, "operand_positions": {graph.operand_positions.tolist()}}}'


def to_dot(graph: ProgramGraph) -> str:
    """Graphviz source, with a cluster for each view and a colour for each relation."""

    def attributes(values: dict[str, Any]) -> str:
        return ", ".join(f"{name}={_dot_string(str(value))}" for name, value in values.items())

    lines = ["digraph {", f"  graph [{attributes(_about(graph))}];", '  node [shape=box, fontname="monospace"];']
    nodes = list(enumerate(_nodes(graph)))
    for view, members in (("ast", nodes[: graph.ast_size]), ("ir", nodes[graph.ast_size :])):
        lines += [f"  subgraph cluster_{view} {{", f"    label={view.upper()};"]
        lines += [*(f"    {number} [{attributes(node)}];" for number, node in members), "  }"]
    for source, target, edge in _edges(graph):
        name = edge["relation"]
        shapes_layout = name == "ASTChild" or name in IR_RELATIONS
        style = {"color": COLOURS[name], "tooltip": name, "constraint": str(shapes_layout).lower()}
        lines.append(f"  {source} -> {target} [{attributes(edge | style)}];")
    return "\n".join([*lines, "}"]) + "\n"


def _dot_string(text: str) -> str:
    """Graphviz reads entities and backslashes in labels, and no string over 16 KiB in one piece."""
    pieces = [text[start : start + 2000] for start in range(0, len(text), 2000)] or [""]
    escaped = (piece.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"') for piece in pieces)
    return " + ".join(f'"{_printable(piece)}"'.replace("\n", "\\n") for piece in escaped)


def _printable(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], text)


def to_graphml(graph: ProgramGraph) -> str:
    """A GraphML document. Control characters, which XML cannot hold, are written as escapes."""
    return "".join(graphml_pieces(iter([graph])))


def graphml_pieces(graphs: Iterator[ProgramGraph]) -> Iterator[str]:
    def data(values: dict[str, Any]) -> str:
        return "".join(f'<data key="{key}">{escape(_printable(str(value)))}</data>' for key, value in values.items())

    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _GRAPHML_KEYS.items():
        for name, kind in keys.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<key id="node_path" for="node" attr.name="path" attr.type="string"/>\n'  # the id `path` is the graph's
    for number, graph in enumerate(graphs):
        prefix = f"{number}." if number else ""  # ids are unique in the whole document
        yield f'<graph edgedefault="directed">{data(_about(graph))}\n'
        for index, node in enumerate(_nodes(graph)):
            if graph.files:
                node["node_path"] = node.pop("path")
            yield f'<node id="{prefix}{index}">{data(node)}</node>\n'
        for source, target, edge in _edges(graph):
            yield f'<edge source="{prefix}{source}" target="{prefix}{target}">{data(edge)}</edge>\n'
        yield "</graph>\n"
    yield "</graphml>\n"


def _optional(module: str, package: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise PoemError(f"this export needs {package}: pip install {package}") from error


def to_networkx(graph: ProgramGraph) -> Any:
    """A `networkx.MultiDiGraph`."""
    result = _optional("networkx", "networkx").MultiDiGraph(**_about(graph))
    result.add_nodes_from(enumerate(_nodes(graph)))
    result.add_edges_from(_edges(graph))
    return result


def _long(array: Any) -> Any:
    return import_module("torch").from_numpy(np.ascontiguousarray(array, np.int64))


def _fill_nodes(store: Any, graph: ProgramGraph, nodes: slice, vocabulary: Sequence[str] | None) -> None:
    store.label = graph.labels[nodes]
    store.num_nodes = len(store.label)
    store.line, store.span = _long(graph.lines[nodes]), _long(graph.spans[nodes])
    if graph.files:
        store.node_path = _paths(graph)[nodes]  # `path` is the graph's
    if vocabulary is not None:
        place = {word: index for index, word in enumerate(vocabulary)}
        store.x = _long(np.array([place.get(word, len(vocabulary)) for word in graph.words])[graph.word_ids[nodes]])


def to_pyg(graph: ProgramGraph, vocabulary: Sequence[str] | None = None) -> Any:
    """A PyTorch Geometric `Data`, whose `edge_type` counts in the keys of `graph.edges`, which start with `RELATIONS`.

    With a `vocabulary`, `x` is each label's place in it, or `len(vocabulary)` for a label that it lacks.
    """
    data = _optional("torch_geometric.data", "torch-geometric").Data(**_about(graph))
    _fill_nodes(data, graph, slice(None), vocabulary)
    data.node_type = _long(np.arange(len(graph)) >= graph.ast_size)
    relations = relations_of(graph)
    data.edge_index = _long(np.concatenate([graph.edges[name] for name in relations]).T)
    data.edge_type = _long(np.repeat(np.arange(len(relations)), [len(graph.edges[name]) for name in relations]))
    data.edge_position = _long(np.concatenate([_positions(graph, name) for name in relations]))
    return data


def to_pyg_hetero(graph: ProgramGraph, vocabulary: Sequence[str] | None = None) -> Any:
    """A PyTorch Geometric `HeteroData`, with the node types `ast` and `ir` and an edge type for each relation."""
    data = _optional("torch_geometric.data", "torch-geometric").HeteroData(**_about(graph))
    _fill_nodes(data["ast"], graph, slice(graph.ast_size), vocabulary)
    _fill_nodes(data["ir"], graph, slice(graph.ast_size, None), vocabulary)
    first = {"ast": 0, "ir": graph.ast_size}
    for name in relations_of(graph):
        source, target = VIEWS_OF[name]
        data[source, name, target].edge_index = _long((graph.edges[name] - [first[source], first[target]]).T)
        data[source, name, target].edge_position = _long(_positions(graph, name))
    return data
