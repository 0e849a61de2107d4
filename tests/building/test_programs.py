"""Files that are named together are one program."""

import json
from pathlib import Path

import pytest
from helpers.graphs import everything

import poem

LIBRARY = """int level;
int set_level(int v) {
    level = v;
    return v + 1;
}
"""
MAIN = """extern int level;
int set_level(int);
int run(int w) {
    level = w + 7;
    if (set_level(w * 2))
        return level;
    return 0;
}
"""
EXTENDED = ("--ir", "source", "--relations", "extended")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "library.c").write_text(LIBRARY)
    (tmp_path / "main.c").write_text(MAIN)
    return "library.c", "main.c"


def edges(graph, relation):
    """As `path:line text`, from a line of JSON."""

    def name(node):
        path = node.get("path", graph["path"])
        return f"{Path(path).name}:{node['line']} {Path(path).read_bytes()[slice(*node['span'])].decode()}"

    return [tuple(name(graph["nodes"][node]) for node in pair) for pair in graph["edges"][relation]]


@pytest.mark.parametrize("ir", ["source", "compiler"])
def test_each_side_of_a_branch_is_named(cli, project, ir):
    [graph] = cli("graph", "main.c", "--ir", ir, "--relations", "extended").lines
    assert list(graph["edges"]) == [*poem.RELATIONS, "Memory", "Call", "TrueBranch", "FalseBranch", "Origin"]
    assert edges(graph, "TrueBranch") == [("main.c:5 set_level(w * 2)", "main.c:6 return level;")]


@pytest.mark.parametrize("relations", ["paper", "extended"])
def test_a_program_holds_each_files_nodes_and_edges(cli, project, relations):
    parts = cli("graph", *project, "--relations", relations).lines
    [whole] = cli("graph", *project, "--relations", relations, "--per", "program").lines
    assert (whole["path"], whole["language"], whole["ir_route"]) == (None, "c", "llvm")
    assert [node["view"] for node in whole["nodes"]] == sorted(node["view"] for node in whole["nodes"])
    assert whole["operand_positions"] == [position for part in parts for position in part["operand_positions"]]
    for part in parts:
        own = [number for number, node in enumerate(whole["nodes"]) if node["path"] == part["path"]]
        assert [whole["nodes"][number] for number in own] == [node | {"path": part["path"]} for node in part["nodes"]]
        for name, pairs in part["edges"].items():
            inside = [pair for pair in whole["edges"][name] if set(pair) <= set(own)]
            assert inside == [[own[source], own[target]] for source, target in pairs]


@pytest.mark.parametrize("per", ["function", "program"])
def test_a_file_that_fails_costs_no_other_and_is_told_once(cli, project, per):
    Path("binary.c").write_bytes(bytes(range(256)))
    result = cli("graph", "binary.c", *project, *EXTENDED, "--per", per)
    assert result.is_refusal("binary.c", "not source text")
    assert result.out == cli("graph", *project, *EXTENDED, "--per", per).out


def test_stored_graphs_are_not_passed_off_as_others(cli, project):
    assert cli("graph", *project, "--ir", "source", "-o", "a.graphs").status == 0
    assert cli("graph", "a.graphs", "--relations", "extended").is_refusal("a.graphs", "paper relations")
    assert cli("graph", "a.graphs", "--per", "program").is_refusal("a.graphs", "source files")


def test_a_graph_from_the_cache_is_like_any_other(cli, project):
    def build(**options):
        return list(poem.build_graphs(project, ir="source", per="function", relations="extended", **options))

    cold, _, cached = build(cache=False), build(), build()
    poem.save_graphs(cached, "a.graphs")
    for graphs in (cached, poem.load_graphs("a.graphs")):
        assert list(map(everything, graphs)) == list(map(everything, cold))
    cached[0].lines[0] = 99
    poem.save_graphs(cached, "a.graphs")
    assert json.loads(poem.to_json(next(poem.load_graphs("a.graphs"))))["nodes"][0]["line"] == 99


def test_unknown_choices_are_named():
    with pytest.raises(poem.PoemError, match="paper, extended"):
        poem.build_graph("int x;", relations="all")
    with pytest.raises(poem.PoemError, match="file, function, program"):
        poem.build_graphs([], per="folder")
