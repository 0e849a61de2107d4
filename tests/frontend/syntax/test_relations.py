"""Each AST relation's exact edges."""

from itertools import pairwise

from helpers.graphs import Program, structure

# Shaped like the paper's Figure 2.
KERNEL = """
    __kernel void square(__global float* in,
                         __global float* out, int n) {
        int id = get_global_id(0);
        if (id < n)
            out[id] = in[id] * in[id];
    }
"""


def kernel():
    return Program(KERNEL, "opencl")


def test_ast_child():
    program = Program("int f(int a) { return -a; }")
    pairs = [(program.labels[a], program.labels[b]) for a, b in program.graph.edges["ASTChild"].tolist()]
    children = {
        "translation_unit": "function_definition",
        "function_definition": "int function_declarator compound_statement",
        "function_declarator": "function parameter_list",
        "parameter_list": "( parameter_declaration )",
        "parameter_declaration": "int param",
        "compound_statement": "{ return_statement }",
        "return_statement": "return unary_expression ;",
        "unary_expression": "- param",
    }
    assert sorted(pairs) == sorted((parent, child) for parent, words in children.items() for child in words.split())


def test_next_token_chains_every_token_with_names_as_roles():
    program = kernel()
    tokens = (
        "__kernel void function ( __global float * param , __global float * param , int param ) { "
        "int local = get_global_id ( 0 ) ; if ( local < param ) param [ local ] = param [ local ] * param [ local ] ; }"
    )
    pairs = [(program.labels[a], program.labels[b]) for a, b in program.graph.edges["NextToken"].tolist()]
    assert pairs == list(pairwise(tokens.split()))


def test_computed_from():
    assert kernel().edges("ComputedFrom") == ["out@5 > id@5.2", "out@5 > id@5.3", "out@5 > in@5", "out@5 > in@5.2"]
    program = Program("void f(int a, int b) {\nint c = a + 1;\nc += b;\nc++;\n}")
    assert program.edges("ComputedFrom") == ["c@2 > a@2", "c@3 > b@3"]


def test_guarded_by():
    guarded = ("id@5", "id@5.2", "id@5.3", "in@5", "in@5.2", "out@5")
    assert kernel().edges("GuardedBy") == sorted(f"{name} > id < n@4" for name in guarded)


def test_guarded_by_every_kind_of_condition_up_to_four_deep():
    program = Program("""
        void f(int a, int b, int c, int d, int e, int x) {
            if (a)
                while (b)
                    switch (c) { case 1:
                        for (; d; )
                            g(e ? x : 0);
                    }
        }
    """)
    assert program.targets("GuardedBy", "e@6") == {"a@2", "b@3", "c@4", "d@5"}
    assert program.targets("GuardedBy", "x@6") == {"b@3", "c@4", "d@5", "e@6"}


def test_jump():
    statement = "out[id] = in[id] * in[id];@5"
    assert kernel().edges("Jump") == [f"id@4 > {statement}", f"n@4 > {statement}"]


def test_jump_reaches_what_follows_an_early_exit_but_not_what_is_nested_deeper():
    program = Program("""
        void f(int *p, int n) {
            a();
            if (!p) return;
            if (n)
                b();
            c();
        }
    """)
    assert program.edges("Jump") == ["n@4 > b();@5", "p@3 > c();@6", "p@3 > if (n)@4", "p@3 > return;@3"]


def test_last_use():
    assert kernel().edges("LastUse") == sorted(
        [
            *("id@4 > id@3", "n@4 > n@2", "in@5 > in@1", "id@5.2 > id@4", "in@5.2 > in@5"),
            *("id@5.3 > id@5.2", "out@5 > out@2", "id@5 > id@5.3"),
        ]
    )


def test_last_lexical_use():
    assert kernel().edges("LastLexicalUse") == sorted(
        [
            *("id@4 > id@3", "n@4 > n@2", "out@5 > out@2", "id@5 > id@4", "in@5 > in@1"),
            *("id@5.2 > id@5", "in@5.2 > in@5", "id@5.3 > id@5.2"),
        ]
    )


def test_frees_in_exclusive_branches_are_linked_only_lexically():
    """The paper's Figure 8."""
    program = Program("void f(char *p, int n) {\nif (n)\nfree(p);\nelse\nfree(p);\n}")
    assert program.targets("LastUse", "p@3") == program.targets("LastUse", "p@5") == {"p@1"}
    assert program.targets("LastLexicalUse", "p@5") == {"p@3"}


def test_frees_of_a_true_double_free_are_linked():
    program = Program("void f(char *p, int n) {\nif (n)\nfree(p);\nfree(p);\n}")
    assert program.targets("LastUse", "p@4") == {"p@1", "p@3"}


def test_last_use_goes_around_loops():
    program = Program("void f(int a) {\nwhile (g())\nh(a);\nk(a);\n}")
    assert program.edges("LastUse") == ["a@3 > a@1", "a@3 > a@3", "a@4 > a@1", "a@4 > a@3"]


def test_last_use_keeps_only_the_nearest_four():
    arms = "".join("if (g()) h(a);\n" for _ in range(9))
    assert Program(f"void f(int a) {{\n{arms}k(a);\n}}").targets("LastUse", "a@11") == {f"a@{n}" for n in (7, 8, 9, 10)}


def test_same_variable_follows_scopes_not_spelling():
    program = Program("void f(int a) {\n{ int a = 1;\ng(a); }\nh(a);\n}")
    assert program.edges("LastUse") == program.edges("LastLexicalUse") == ["a@3 > a@2", "a@4 > a@1"]


def test_operand_order_matters_in_both_views():
    for route in ("source", "compiler"):
        first, second = (Program(f"int f(int a, int b) {{ return {body}; }}", ir=route) for body in ("a - b", "b - a"))
        assert first.labels == second.labels
        for relation in ("LastUse", "DataFlow"):
            assert structure(first.graph)[1][relation] != structure(second.graph)[1][relation]
