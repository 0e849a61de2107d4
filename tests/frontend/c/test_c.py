import pytest
from helpers.graphs import Program

import poem
from poem.frontend.languages import grammar_of


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("a(); if (n) goto end; b(); end: c();", "a>b a>c b>c"),
        ("top: a(); if (n) goto top; b();", "a>a a>b"),
        ("a(); switch (n) { case 1: b(); case 2: c(); break; default: d(); } e();", "a>b a>c a>d b>c c>e d>e"),
        ("a(); switch (n) { case 1: b(); } c();", "a>b a>c b>c"),
        ("if (a() && b() || c()) d(); e();", "a>b a>c b>c b>d c>d c>e d>e"),
        ("n = a() || b(); c();", "a>b a>c b>c"),
        ("a();\n#if X\nb();\n#elif Y\nc();\n#else\nd();\n#endif\ne();", "a>b a>c a>d b>e c>e d>e"),
        ("a();\n#ifdef X\nb();\n#endif\nc();", "a>b a>c b>c"),
        ("a();\n#if 0\nb(;\n#endif\nc();", "a>c"),
        ("a(); if (n) { b(); exit(1); } c();", "a>b a>c"),
        ("a(); while (1) { if (b()) break; c(); } d();", "a>b b>c b>d c>b"),
        ("do { a(); } while (0); b();", "a>b"),
        ("a(); list_for_each(n, head) { if (b()) continue; c(); } d();", "a>b a>d b>b b>c b>d c>b c>d"),
        ("a(); for_each_cpu(n) b(); c();", "a>b a>c b>b b>c"),
        ("a(); TAKE_LOCK if (n) { b(); } c();", "a>b a>c b>c"),
        ("a(); TRACE(n) while (n) { b(); } c();", "a>b a>c b>b b>c"),
        ("a(); if (n) { b(); UNLOCK return; } c();", "a>b a>c"),
        ("a(); Py_BEGIN_ALLOW_THREADS b(n); Py_END_ALLOW_THREADS c(n);", "a>b b>c"),
        ("a(); __attribute__((opencl_unroll_hint(2))) for (; n; ) { b(); } c();", "a>b a>c b>b b>c"),
        ("a(); goto *table[n]; one: b(); return; two: c();", "a>b a>c"),
        ("a(); _Generic(n, int: b(), default: c()); d();", "a>b a>c b>d c>d"),
    ],
)
def test_control_flow(body, order):
    assert Program(f"void own(int n) {{ {body} }}").call_order() == set(order.split())


@pytest.mark.parametrize("declaration", ["_Noreturn void die(void);", "void die(void) __attribute__((noreturn));"])
def test_a_call_declared_never_to_return_ends_its_path(declaration):
    program = Program(f"{declaration}\nvoid f(char *p) {{\nif (g()) {{ free(p); die(); }}\nfree(p);\n}}")
    assert program.targets("LastUse", "p@4") == {"p@2"}


@pytest.mark.parametrize(
    "head",
    [
        "mystery_t *own(handle_t p)",
        "static int __init __must_check own(void __user *p)",
        "EXPORT(int) WINAPI own(IN DWORD p)",
        "__attribute__((nonnull(1), cold)) static inline int own(char *p)",
        "int own(char *p) __acquires(lock)",
        "int own(p) char *p;",
        "char *\nown(p, n)\n  register char *p;\n  int n;",
        "own(p)",
        "int (*own(char *p))(int)",
        "int own PARAMS((char *p))",
        "#ifdef OLD\nint own(p) char *p;\n#else\nint own(char *p)\n#endif\n",
    ],
)
def test_a_function_never_vanishes_whatever_its_head(head):
    text = f"void before(void) {{}}\n{head}\n{{\n  a(p);\n  if (p) b(p);\n}}\nvoid after(void) {{}}\n"
    assert [found.name for found in grammar_of("c").outline(text.encode()).functions] == ["before", "own", "after"]
    program = Program(text, function="own")
    assert program.call_order() == {"a>b"}
    assert program.labels[: program.graph.ast_size].count("param") >= 4


@pytest.mark.parametrize(
    "text",
    [
        "void own(int n) { a(); if (n) { b();",
        "a(); if (n) b();",
        "void own(int n) {\n a();\n#if X\n if (n) {\n#else\n if (!n) {\n#endif\n b(); }\n}",
        "void own(int n) { a(); n = container_of(n, struct box *, item); b(); }",
        "void own(int n) { a(); switch (n) { case 1 ... 9: b(); } }",
    ],
)
def test_fragments_keep_their_flow(text):
    assert Program(text).call_order() == {"a>b"}


def test_a_loop_macro_keeps_its_name():
    assert {"list_for_each", "call list_for_each"} <= set(
        Program("void f(L *p) { list_for_each(p, all) { a(p); } }").labels
    )


def test_a_struct_tag_is_not_the_variable_of_its_name():
    program = Program("void f(struct file *file) {\nstruct file *other = g(sizeof(struct file));\nuse(file);\n}")
    assert program.edges("LastUse") == ["file@3 > file@1.2"]


def test_which_value_an_expression_has():
    program = Program("void f(int i, int j) {\na(i++,\n++j);\nb(g() ?: 7);\n}")
    assert program.inputs("call a@2") == {(0, "param@1"), (1, "assign ++@3")}
    assert program.inputs("phi@4") == {(0, "call g@4"), (1, "int 7@4")}


def test_a_nul_in_a_string_does_not_make_a_file_binary():
    assert Program("// " + "-" * 600 + '\nvoid own(void) { a("\0\0"); b(); }').call_order() == {"a>b"}


def test_structs_and_initialisers_are_no_functions():
    text = b"struct a { int x; } __attribute__((packed));\nint t[] = { 1 };\nenum e { A };\nint f(void);"
    assert not grammar_of("c").outline(text).functions


@pytest.mark.parametrize("shape", ["{}", "a = {};", "if (a) {}"])
def test_deep_nesting_needs_no_recursion(shape):
    depth = 1500
    nested = {"{}": "{" * depth + "a++;" + "}" * depth, "a = {};": "(" * depth + "a" + " + 1)" * depth}
    body = shape.format(nested.get(shape, "if (a) " * depth + "a++;"))
    assert len(poem.build_graph(f"void f(int a) {{ {body} }}", ir="source")) > 3 * depth


@pytest.mark.parametrize(
    ("start", "arm", "end"),
    [
        ("", "if (a == {0}) b = a + {0}; else ", ";"),
        ("switch (a) {", "case {0}: b += a; break;", "} g(b);"),
        ("switch (a) {", "case {0}: b += a;", "} g(b);"),
        ("", "if (g(b)) goto out; b++;", "out: g(b);"),
    ],
)
def test_edge_count_is_linear(start, arm, end):
    def edge_count(arms):
        body = start + "".join(arm.format(number) for number in range(arms)) + end
        return sum(map(len, poem.build_graph(f"void f(int a, int b) {{ {body} }}", ir="source").edges.values()))

    assert edge_count(500) < 10.5 * edge_count(50)
