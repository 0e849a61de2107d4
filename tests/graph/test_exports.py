"""Each export, read back by the library that it is for, holds the whole graph."""

import io
import json
import shutil
import subprocess
import sys

import networkx
import pytest
from torch_geometric.data import Batch
from torch_geometric.utils import from_networkx, to_networkx

import poem

SOURCE = 'int g(const char *);\nint f(int a) { if (a) a = a - g("<b> & &amp; \\"q\\" \\\\N é"); return a; }'


@pytest.fixture(scope="module")
def graph():
    return poem.build_graph(SOURCE, function="f")


def nodes_of(graph):
    return list(zip(graph.views, graph.labels, graph.lines.tolist(), *graph.spans.T.tolist(), strict=True))


def edges_of(graph):
    positions = graph.operand_positions.tolist()
    return sorted(
        (name, a, b, positions[index] if name == "DataFlow" else -1)
        for name, pairs in graph.edges.items()
        for index, (a, b) in enumerate(pairs.tolist())
    )


def test_json(graph):
    found = json.loads(poem.to_json(graph))
    assert [found[key] for key in ("path", "function", "language", "ir_route")] == [None, "f", "c", "llvm"]
    assert [(n["view"], n["label"], n["line"] or 0, *(n["span"] or (-1, -1))) for n in found["nodes"]] == nodes_of(
        graph
    )
    assert found["edges"] == {name: graph.edges[name].tolist() for name in poem.RELATIONS}
    assert found["operand_positions"] == graph.operand_positions.tolist()


def through_graphml(graph):
    return networkx.read_graphml(io.BytesIO(poem.to_graphml(graph).encode()), int)


@pytest.mark.parametrize("export", [poem.to_networkx, through_graphml])
def test_networkx_and_graphml(graph, export):
    found = export(graph)
    keys = ("view", "label", "line", "start", "end")
    assert [tuple(node[key] for key in keys) for _, node in found.nodes(data=True)] == nodes_of(graph)
    assert sorted((e["relation"], a, b, e["position"]) for a, b, e in found.edges(data=True)) == edges_of(graph)
    assert (found.graph["function"], found.graph["ir_route"]) == ("f", "llvm")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_dot_shows_each_label_as_it_is(graph):
    drawn = subprocess.run(["dot", "-Tjson"], input=poem.to_dot(graph).encode(), capture_output=True, check=True)
    found = json.loads(drawn.stdout)
    nodes = {node["_gvid"]: node for node in found["objects"] if "view" in node}
    shown = [
        (n["view"], n["_ldraw_"][-1]["text"], int(n["line"]), int(n["start"]), int(n["end"])) for n in nodes.values()
    ]
    assert shown == nodes_of(graph)
    number = {key: int(node["name"]) for key, node in nodes.items()}
    edges = [(e["relation"], number[e["tail"]], number[e["head"]], int(e["position"])) for e in found["edges"]]
    assert sorted(edges) == edges_of(graph)


def test_pyg_data(graph):
    data = poem.to_pyg(graph, vocabulary=["param", "if"])
    assert data.validate()
    views = [("ast", "ir")[kind] for kind in data.node_type]
    assert list(zip(views, data.label, data.line.tolist(), *data.span.T.tolist(), strict=True)) == nodes_of(graph)
    names = [poem.RELATIONS[kind] for kind in data.edge_type]
    assert sorted(zip(names, *data.edge_index.tolist(), data.edge_position.tolist(), strict=True)) == edges_of(graph)
    assert data.x.tolist() == [{"param": 0, "if": 1}.get(label, 2) for label in graph.labels]


def test_pyg_hetero_data(graph):
    data = poem.to_pyg_hetero(graph)
    assert data.validate()
    assert data["ast"].label + data["ir"].label == graph.labels
    assert len(data.edge_types) == 10
    for view, name, _ in data.edge_types:
        offset = graph.ast_size * (view == "ir")
        assert (data[view, name, view].edge_index.T + offset).tolist() == graph.edges[name].tolist()
    assert data["DataFlow"].edge_position.tolist() == graph.operand_positions.tolist()


@pytest.mark.parametrize("export", [poem.to_pyg, poem.to_pyg_hetero])
def test_pyg_can_batch_unlike_graphs(graph, export):
    other = poem.build_graph("void f(mystery_t a) {}")
    assert Batch.from_data_list([export(graph), export(other)]).num_nodes == len(graph) + len(other)


@pytest.mark.parametrize("export", [poem.to_networkx, through_graphml])
def test_pyg_takes_and_batches_networkx_graphs(graph, export):
    other = poem.build_graph("void f(mystery_t a) {}")
    data = from_networkx(export(graph))
    assert sorted(zip(data.relation, *data.edge_index.tolist(), data.position.tolist(), strict=True)) == edges_of(graph)
    assert Batch.from_data_list([data, from_networkx(export(other))]).function == ["f", ""]


@pytest.mark.parametrize("export", [poem.to_pyg, poem.to_pyg_hetero])
def test_networkx_takes_pyg_graphs(graph, export):
    found = to_networkx(export(graph), edge_attrs=["edge_position"], to_multi=True)
    assert sorted(found.edges(data="edge_position")) == sorted(edge[1:] for edge in edges_of(graph))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    (folder / "a.c").write_text(SOURCE)
    (folder / "b & c.c").write_text("int g(const char *text) { return *text; }")
    [graph] = poem.build_graphs(folder, ir="source", per="program", relations="extended")
    return graph, [node["path"] for node in json.loads(poem.to_json(graph))["nodes"]]


@pytest.mark.parametrize("export", [poem.to_networkx, through_graphml])
def test_networkx_and_graphml_of_an_extended_program(program, export):
    graph, paths = program
    found = export(graph)
    assert [path for _, path in found.nodes(data="path")] == paths
    assert sorted((e["relation"], a, b, e["position"]) for a, b, e in found.edges(data=True)) == edges_of(graph)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_dot_of_an_extended_program(program):
    graph, paths = program
    drawn = subprocess.run(["dot", "-Tdot_json"], input=poem.to_dot(graph).encode(), capture_output=True, check=True)
    found = json.loads(drawn.stdout)
    assert [node["path"].replace("&amp;", "&") for node in found["objects"] if "view" in node] == paths
    assert sorted(edge["relation"] for edge in found["edges"]) == [edge[0] for edge in edges_of(graph)]


def test_pyg_of_an_extended_program(program):
    graph, paths = program
    data, hetero = poem.to_pyg(graph), poem.to_pyg_hetero(graph)
    assert data.validate()
    assert hetero.validate()
    assert data.node_path == hetero["ast"].node_path + hetero["ir"].node_path == paths
    names = [list(graph.edges)[kind] for kind in data.edge_type]
    assert sorted(zip(names, *data.edge_index.tolist(), data.edge_position.tolist(), strict=True)) == edges_of(graph)
    origins = hetero["ir", "Origin", "ast"].edge_index.T.numpy() + [graph.ast_size, 0]  # noqa: RUF005
    assert origins.tolist() == graph.edges["Origin"].tolist()


def test_graphs_need_no_torch():
    program = "import poem, sys; poem.to_json(poem.build_graph('int f(){return 1;}')); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
