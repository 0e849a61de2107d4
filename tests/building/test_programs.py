"""Files that are named together are one program."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.graphs import everything

import poem
from poem.analysis.facts import MOST_RETURNS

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
    assert edges(graph, "FalseBranch") == [("main.c:5 set_level(w * 2)", "main.c:7 return 0;")]


@pytest.mark.parametrize("ir", ["source", "compiler"])
def test_stores_reach_loads_through_fields_aliases_and_callees(cli, ir):
    [graph] = cli("graph", Path(__file__).with_name("stores.c"), "--ir", ir, "--relations", "extended").lines
    found = edges(graph, "Memory")
    assert ("stores.c:6 p.x", "stores.c:7 p.x") in found
    assert ("stores.c:12 *q", "stores.c:13 n") in found
    assert [source for source, target in found if target == "stores.c:23 level"] == ["stores.c:17 level"]


def test_memory_and_calls_cross_files_in_a_programs_graph(cli, project):
    [graph] = cli("graph", *project, *EXTENDED, "--per", "program").lines
    assert ("library.c:3 level", "main.c:6 level") in edges(graph, "Memory")
    [argument, result] = edges(graph, "Call")[::-1]
    assert argument == ("main.c:5 w * 2", "library.c:2 v")
    assert result == ("library.c:4 return v + 1;", "main.c:5 set_level(w * 2)")


def test_a_functions_graph_follows_an_edit_to_a_callee_in_another_file(cli, project):
    def own_store_is_seen(*options):
        [graph] = cli("graph", *project, *EXTENDED, "--function", "run", *options).lines
        return ("main.c:4 level", "main.c:6 level") in edges(graph, "Memory")

    assert not own_store_is_seen()
    Path("library.c").write_text(LIBRARY.replace("level = v;", ""))
    assert own_store_is_seen()


def test_limits_that_were_reached_are_summed_up_in_one_warning(cli):
    returns = "".join(f"if (a == {number}) return {number};" for number in range(MOST_RETURNS + 1))
    Path("a.c").write_text("".join(f"int {name}(int a) {{ {returns} return a; }}\n" for name in "fgh"))
    result = cli("graph", "a.c", *EXTENDED, "--per", "function")
    [warning] = result.err.splitlines()
    assert (result.status, len(result.lines)) == (0, 3)
    assert warning.endswith("leaves out some distant Memory or Call edges of 3 functions")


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


def test_the_papers_graphs_do_not_load_the_analysis():
    program = "import poem, sys; poem.build_graph('int x;', ir='source'); sys.exit('poem.analysis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_unknown_choices_are_named():
    with pytest.raises(poem.PoemError, match="paper, extended"):
        poem.build_graph("int x;", relations="all")
    with pytest.raises(poem.PoemError, match="file, function, program"):
        poem.build_graphs([], per="folder")
