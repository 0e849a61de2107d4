"""Standard and GNU C that the grammar lacks, and other spellings of the same tokens."""

import pytest
from helpers.graphs import Program, structure
from hypothesis import given
from hypothesis.strategies import integers, lists, sampled_from, tuples

import poem
from poem.frontend.languages import grammar_of


def function_names(text):
    return [found.name for found in grammar_of("c").outline(text.encode()).functions]


@pytest.mark.parametrize(
    "declaration",
    [
        "typeof(*p) v = *p;",
        "__typeof(n + 1) v, w;",
        "typeof_unqual(*p) v = 1;",
        "int *v = (typeof(*p) *)p;",
        "int v = (typeof(*p))n;",
        "auto v = n + 1;",
        "const auto v = n;",
        "auto *v = p;",
        "register v = 1;",
        "static v = 1;",
        "_BitInt(12) v = 1;",
        "unsigned _BitInt(12) v = 3uwb;",
        "_Atomic(int) v = 1;",
        "_Atomic(struct s *) v;",
        "_Thread_local static int v;",
        "double _Complex v = 1.0i;",
        "double complex v = __real__ n;",
        "_Float16 v = 1.0f16;",
        "int *v = (static int[]){1, 2};",
        "int v __attribute__((unused)) = 1;",
        "char *__attribute__((unused)) v = 0;",
        'register int v asm("eax") = 1;',
        "T (*v)(int) = 0;",
        "enum e : unsigned char { A } v;",
        "int v = va_arg(p, int);",
        "char *v = va_arg(p, char *);",
        "T v = va_arg(p, T);",
        "void *v = va_arg(p, void (*)(int));",
        "int v = min_t(int, n, 1);",
        "int v[] = {\n#embed <data>\n};",
        "int v;\n#if __has_include(<a.h>)\nv = 1;\n#endif\n",
        "int v;\n#\n",
        'int v;\n#define ALL "/*"\n',
        '_Pragma("once") int v;',
        "int v = 1'0; if (n) { v = 2'0; }",
    ],
)
def test_a_local_is_declared_and_nothing_else_is_a_variable(declaration):
    program = Program(f"void f(int n, int *p) {{ {declaration}\nuse(v); }}")
    assert not [label for label in program.labels if label in ("ERROR", "v", "n", "p") or label.startswith("global")]
    assert program.targets("LastUse", f"v@{declaration.count(chr(10)) + 2}")


def test_a_parameter_of_a_bit_precise_type():
    assert Program("int f(_BitInt(12) a) {\nreturn a;\n}").edges("LastUse") == ["a@2 > a@1"]


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("a(); switch (n) case 3: b(); c();", "a>b a>c b>c"),
        ("a(); switch (n) case 1: case 2: { b(); break; } c();", "a>b a>c b>c"),
        ("a(); switch (n) default: if (b()) c(); else case 2: d(); e();", "a>b a>d b>c b>d c>e d>e"),
        ("a(); switch (n) while (b()) { case 1: c(); } d();", "a>c a>d b>c b>d c>b"),
        ("a(); switch (n) { case 1: b(); __attribute__((fallthrough)); case 2: c(); }", "a>b a>c b>c"),
        ("a(); b(va_arg(n, char *)); c();", "a>b b>c"),
        ("a(); b(entry_of(n, struct item, link)); c();", "a>b b>c"),
    ],
)
def test_control_flow(body, order):
    program = Program(f"void own(int n) {{ {body} }}")
    assert "ERROR" not in program.labels
    assert program.call_order() == set(order.split())


def test_both_values_pass_a_switch_without_braces():
    program = Program("int f(int c) {\nint r = 0;\nswitch (c) case 3: r = c * 2;\nreturn r;\n}")
    assert program.inputs("ret@4") == {(0, "assign@2"), (0, "assign@3")}
    assert "switch_statement" in program.labels


def test_digraphs_are_their_brackets():
    plain = '#define N 2\nint f(int *p) { return p[N] + g("<:"); }'
    spelled = '%:define N 2\nint f(int *p) <% return p<:N:> + g("<:"); %>'
    assert structure(poem.build_graph(spelled, ir="source")) == structure(poem.build_graph(plain, ir="source"))


@pytest.mark.parametrize("splice", ["\\ \n", "\\\t\n", "\\  \r\n"])
def test_spaces_after_a_backslash_change_nothing(splice):
    text = '#define CHECK(x) do { @ if (!(x)) { @ abort(); @ } @ } while (0)\n// a @ {\nint f() { g("a@b", @ 1); }'
    clean, spaced = (poem.build_graph(text.replace("@", one), ir="source") for one in ("\\\n", splice))
    assert structure(spaced) == structure(clean)
    assert function_names(text.replace("@", splice)) == ["f"]


@given(lists(tuples(integers(0, 200), sampled_from(["\\\n", "\\\r\n", "\\ \n"])), min_size=1, max_size=12))
def test_a_line_can_be_continued_anywhere(splices):
    text = "int first(int count) { /* } */ count <<= 12; // {\n return count->next != 0 && count++; }"
    pieces = list(text)
    for position, splice in splices:
        pieces[position % len(pieces)] += splice
    clean, graph = (poem.build_graph(one, ir="source", function="first") for one in (text, "".join(pieces)))
    assert structure(graph) == structure(clean)


def test_a_head_that_is_one_macro():
    text = "YY_DECL\n{\n  if (a()) return b();\n}\nint after(void) { return 0; }"
    assert function_names(text) == ["YY_DECL", "after"]
    assert Program(text, function="YY_DECL").call_order() == {"a>b"}


def test_branches_on_one_macro_agree_where_the_braces_need_it():
    text = "void own(int n) {|#ifdef A|a();|#else|if (n) {|#endif|b();|#ifndef A|}|#endif|c();|}"
    assert Program(text.replace("|", "\n "), function="own").call_order() == {"a>b", "b>c"}
