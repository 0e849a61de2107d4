"""Java that the grammar does not know, or reads wrongly."""

import re

import pytest
from helpers.graphs import Program, structure

import poem
from poem.frontend.languages import grammar_of

FORMS = [
    "int f(Object o) { return switch (o) { case R.P(int x, int y) when x > 0 -> x + y; case null, default -> 0; }; }",
    "int f(Object o) { if (o instanceof a.b.P<String>(var x, Q . /* c */ R(int y))) return x + y; return 0; }",
    "int f(Object o) { return o instanceof P(final int x, _, @A(v = 1) int[] y) ? x + y[0] : 0; }",
    "int f(Object o) { switch (o) { case final String x: return x.size(); case @A B y: return y.size(); } return 0; }",
    "int f(Object o) { return switch (o) { case A _, M<K, V> _ -> 1; case C(_), Q.D(int _) when g() -> 2; }; }",
    "int f(Object o) { return switch (o) { case Q.Empty() -> 1; }; }",
    "class A { A(int x) { if (x < 0) throw new E(); int y = x; super(y); g(y); } }",
    "A(O o, int x) { int y = x; o.super(y); }",
    "class A { A(int x) { int y = x; <T>this(y, 1); } }",
    "import module java.base; void main() { int x = 1; g(x); }",
    "void f(String @A ... x) { g(x); }",
    'String f(int x) { return "\\uuu0041" + """\n\\""" { \\\n""" + x; }',
    "int f(Object o) { if (o instanceof String x) g(); else return 0; return x.length(); }",
    "int f(Object o) { for (; !(o instanceof P(var x)) || g();) o = g(); return x; }",
]


@pytest.mark.parametrize("source", FORMS)
def test_locals_are_locals_and_nothing_is_an_error(source):
    graph = poem.build_graph(source, "java", "source")
    assert [label for label in graph.labels if label == "ERROR" or label.startswith("global")] == []
    assert len(grammar_of("java").outline(source.encode()).functions) == 1
    renamed = re.sub(r"\b[xyo]\b", r"\g<0>_renamed", source)
    assert structure(poem.build_graph(renamed, "java", "source")) == structure(graph)


def test_a_qualified_record_pattern_binds_its_components_and_keeps_its_tokens():
    source = (
        "class A {\nint e(Object o) { return o instanceof Other.P() ? 1 : 0; }\nint f(Object o) {\n"
        "return switch (o) {\ncase Rec.Point(int x, int y)\nwhen x > 0\n-> x + y;\n};\n}\n}"
    )
    program = Program(source, "java", function="f")
    assert program.edges("ComputedFrom") == ["x@5 > o@4", "y@5 > o@4"]
    assert program.inputs("binary +@7") == {(0, "assign@5"), (1, "assign@5")}
    assert {"case@5 > Rec@5", "Rec@5 > .@5", ".@5 > Point@5"} <= set(program.edges("NextToken"))
    assert "Other" not in program.labels


def test_a_constructor_call_may_follow_statements():
    program = Program("class A { A(int x) {\nint y = x;\nsuper(y);\n} }", "java")
    assert program.inputs("call super@3") == {(0, "assign@2")}


@pytest.mark.parametrize(
    ("escaped", "plain"),
    [
        (r"int b\u0062 = \u0061; return bb;", "int bb = a; return bb;"),
        (r"int \ud835\udc65 = a; return 𝑥\u003b", "int x = a; return x;"),  # noqa: RUF001
        (r"return a \u003d= 1;", "return a == 1;"),
        ("// hidden \\u000a a = g();\nreturn a;", "a = g(); return a;"),
        (r"/* hidden \u002a\u002f a = g(); /* */ return a;", "a = g(); return a;"),
        ("// not hidden \\\\u000a a = g();\nreturn a;", "return a;"),
    ],
)
def test_unicode_escapes_are_their_characters(escaped, plain):
    one, other = (poem.build_graph(f"int f(int a) {{ {body} }}", "java", "source") for body in (escaped, plain))
    assert structure(one) == structure(other)


def test_escapes_in_literals_stay_as_written():
    literals = r"'\u00e9'", r"'\u0022'", r"'\u005c\u005c'", r'"\u0041 // \u005cn"', r'"C:\\users"'
    assert set(literals) <= set(Program(f"void f() {{ g({', '.join(literals)}); }}", "java").labels)


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("if (a()) b(); else switch (n) { case 1 -> c(); } d();", "a>b a>c a>d b>d c>d"),
        ("switch (a()) { case 1 -> b(); }; c();", "a>b a>c b>c"),
        ("g(a() ? switch (n) { case 1: yield b(); default: yield c(); } : 0); d();", "a>b a>c a>g b>g c>g g>d"),
        ("a(); g(() -> switch (n) { case 1: yield b(); default: yield c(); });", "a>b a>c a>g b>g c>g"),
    ],
)
def test_a_switch_has_a_value_only_where_an_expression_stands(body, order):
    assert Program(f"void own(int n) {{ {body} }}", "java").call_order() == set(order.split())
