import pytest
from helpers.graphs import Program, structure

import poem

pytestmark = pytest.mark.parametrize("language", ["c", "cpp"])
PARALLEL = """
    void f(int n, int *a) {
      int t;
    #pragma omp parallel for private(t)
      for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
    }
"""


def extended(text, language, ir="source", **options):
    return Program(text, language, ir, relations="extended", **options)


def children(program, label):
    parent = program.labels.index(label)
    return [program.labels[child] for node, child in program.graph.edges["ASTChild"].tolist() if node == parent]


def test_a_clause_refers_to_the_variable(language):
    program = extended(PARALLEL, language)
    assert children(program, "omp_statement") == ["omp_directive", "for_statement"]
    assert children(program, "omp_directive") == ["#pragma", "omp", "parallel", "for", "omp_clause"]
    assert children(program, "omp_clause") == ["private", "(", "local", ")"]
    assert program.targets("LastLexicalUse", "t@3") == {"t@2"}
    assert program.inputs("omp private@3") == {(0, "declare@2")}
    assert structure(
        extended(PARALLEL.replace("t;", "u;").replace("(t", "( u").replace(" t ", " u "), language).graph
    ) == structure(program.graph)


def test_the_papers_graph_keeps_one_label_and_drops_the_flag(language):
    with pytest.warns(poem.PoemWarning, match="-fopenmp"):
        program = Program(PARALLEL, language, flags=["-fopenmp"])
    assert "omp parallel for private ( t )" in program.labels


@pytest.mark.filterwarnings("error")
def test_the_flag_reaches_the_compiler(language):
    text = f"#include <omp.h>\n{PARALLEL.replace('t * t', 't * omp_get_thread_num()')}"
    labels = extended(text, language, "compiler", flags=["-fopenmp"], function="f").labels
    assert {"__kmpc_fork_call", "omp_get_thread_num"} <= {label.split()[-1] for label in labels if " " in label}


@pytest.mark.parametrize(
    ("clause", "variables"),
    [
        ("reduction(max: n)", 1),
        ("schedule(dynamic, n / 2)", 1),
        ("schedule(dynamic)", 0),
        ("map(to: a[0:n])", 2),
        ("lastprivate(n), if(n > s.max) \\\n default(shared)", 2),
    ],
)
def test_keywords_are_no_variables(language, clause, variables):
    text = (
        f"void f(int n, int a[], int max, int dynamic, int to, int shared) {{\n#pragma omp for {clause}\nfor (;;); }}"
    )
    program = extended(text, language)
    assert program.labels[: program.graph.ast_size].count("param") == 6 + variables


def test_directives_before_a_loops_only_statement(language):
    text = "void f(int n) {\nwhile (a())\n#pragma omp parallel shared(n)\n#pragma omp for\nfor (;b();) c();\nd(); }"
    program = extended(text, language)
    assert children(program, "while_statement")[-1] == "omp_statement"
    assert children(program, "omp_statement") == ["omp_directive", "omp_statement"]
    assert program.inputs("omp shared@3") == {(0, "param@1")}
    assert program.call_order() == Program(text, language).call_order()


@pytest.mark.parametrize("directive", ["barrier", "flush(n)", "target update to(n)", "ordered depend(source)"])
def test_some_directives_have_no_statement(language, directive):
    program = extended(f"void f(int n) {{\n#pragma omp {directive}\nn++; }}", language)
    assert children(program, "compound_statement") == ["{", "omp_directive", "expression_statement", "}"]
