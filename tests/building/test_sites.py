"""Edges between spans of text find their AST nodes."""

import pytest

import poem
from poem.analysis.edges import Edges
from poem.analysis.sites import site_packer
from poem.building.sites import each_with_flow, span_edges

TEXT = """
int f(int a, int *p) {
    if (a > 1 && p) { p[0] = a * 3; }
#if 0
    dropped = 1;
#endif
    a++;
    return p[1];
}
int g(int b) { return b + 4; }
"""


def site(text):
    start = TEXT.index(text)
    return site_packer("a.c")((0, start, start + len(text)))


def joined(relation, *pairs):
    """For each function, the texts at both ends of its edges."""
    graphs = [poem.build_graph(TEXT, ir="source", function=name, relations="extended") for name in "fg"]
    found = Edges(["a.c"])
    found.add(relation, b"".join(site(source) + site(target) for source, target in pairs))
    edges = span_edges(found, {"a.c": 0})
    return [
        [tuple(TEXT[slice(*graph.spans[node])] for node in pair) for pair in graph.edges[relation]]
        for graph in each_with_flow(graphs, edges)
    ]


def test_each_graph_gets_the_edges_between_its_own_nodes_once():
    own, other, across = ("p[0]", "p[1]"), ("int b", "b + 4"), ("p[0]", "b + 4")
    assert joined("Memory", other, own, across, own) == [[own], [other]]


@pytest.mark.parametrize(
    ("condition", "first_step", "target"),
    [("a > 1 && p", "a * 3", "p[0] = a * 3;"), ("a > 1 && p", "p[1]", "return p[1];")],
)
def test_a_branch_leads_to_a_whole_statement(condition, first_step, target):
    assert joined("TrueBranch", (condition, first_step)) == [[(condition, target)], []]


def test_a_branch_within_an_expression_leads_to_the_operand():
    assert joined("TrueBranch", ("p[0]", "3")) == [[("p[0]", "a * 3")], []]


def test_text_that_the_tree_leaves_out_gets_no_edge():
    assert joined("Memory", ("dropped", "p[1]")) == [[], []]
