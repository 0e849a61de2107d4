"""Each IR instruction leads to the syntax that it came from."""

import pytest
from helpers.graphs import Program, needs_javac, structure
from helpers.programs import CFunction
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem

C = """
struct table { int size; int *rows; int (*weigh)(int); };
int use(int), grid[9][9];
int f(struct table *p, int i) {
    int t = p->rows[i] * 3;
    if (t > 2) grid[t][2] = use(t + 1);
    return p->weigh(-t);
}
"""
JAVA = """
class A {
    int n; int[] v;
    Object f(A o, int i) {
        if (i > 2 && o.n != 0) i = o.v[i] * g(g(i));
        return new StringBuilder(new String("a"))
            .append(i);
    }
    int g(int i) { return i; }
}
"""


def origins(*arguments, **options):
    """The text of each instruction's origin, by its label."""
    program, found = Program(*arguments, relations="extended", **options), {}
    for instruction, node in program.graph.edges["Origin"].tolist():
        text = program.source[slice(*program.graph.spans[node])].decode()
        found.setdefault(program.labels[instruction], []).append(" ".join(text.split()))
    return found


def test_the_source_route_names_each_expression_and_parameter():
    found = origins(C, function="f")
    assert found["param"] == ["p", "i"]
    assert found["subscript"] == ["p->rows[i]", "grid[t]", "grid[t][2]"]
    assert (found["binary *"], found["call use"]) == (["p->rows[i] * 3"], ["use(t + 1)"])
    assert "int 3" not in found


def test_llvm_tokens_lead_to_their_expressions():
    found = origins(C, ir="compiler")
    assert (found["mul i32"], found["icmp sgt i32"]) == (["p->rows[i] * 3"], ["t > 2"])
    assert (found["load ptr"], found["load i32"]) == (["p->rows", "p->weigh"], ["p->rows[i]"])
    assert (found["call i32 use"], found["call i32"]) == (["use(t + 1)"], ["p->weigh(-t)"])
    assert found["getelementptr [9 x i32]"] == ["grid[t][2]"]
    assert found["store i32"] == ["grid[t][2] = use(t + 1)"]
    assert "i32 3" not in found


@needs_javac
def test_bytecode_is_matched_to_the_expressions_of_its_line():
    found = origins(JAVA, "java", "compiler", function="f")
    assert (found["if_icmple"], found["ifeq"]) == (["i > 2"], ["o.n != 0"])
    assert (found["getfield int n"], found["iaload"]) == (["o.n"], ["o.v[i]"])
    assert found["call int g"] == ["g(i)", "g(g(i))"]
    assert found["new String"] == found["call void String.<init>"] == ['new String("a")']
    assert found["call StringBuilder StringBuilder.append"] == ['new StringBuilder(new String("a")) .append(i)']


def test_an_ir_file_has_the_relations_but_no_edges_of_them():
    graph = poem.build_graph("define void @f() {\n ret void\n}\n", "llvm", relations="extended")
    assert [len(pairs) for pairs in graph.edges.values()][10:] == [0] * 5


@pytest.mark.parametrize("ir", ["source", "compiler"])
@settings(max_examples=3)
@given(randoms(use_true_random=True))
def test_an_extended_graph_is_the_papers_with_more_edges(ir, random):
    text = CFunction(random).text
    paper, graph = (poem.build_graph(text, ir=ir, relations=relations) for relations in ("paper", "extended"))
    labels, edges, *rest = structure(graph)
    assert (labels, {name: edges[name] for name in poem.RELATIONS}, *rest) == structure(paper)
    instructions, nodes = graph.edges["Origin"].T
    assert len(set(instructions)) == len(instructions) > 0
    assert (graph.spans[nodes, 0] <= graph.spans[instructions, 0]).all()
    assert (graph.spans[instructions, 0] < graph.spans[nodes, 1]).all()
