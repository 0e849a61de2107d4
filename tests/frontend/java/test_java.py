import pytest
from helpers.graphs import Program, needs_javac

import poem
from poem.frontend.languages import grammar_of

# The calls go to another class, so that both routes keep their names.
HELPERS = "class H implements AutoCloseable { public void close() {} " + "".join(
    f"static native boolean {name}();" for name in "abcde"
)
FLOWS = [
    ("try { a(); b(); } catch (RuntimeException x) { c(); } d();", "a>b a>c b>c b>d c>d"),
    ("try { if (a()) return; b(); } finally { c(); } d();", "a>b a>c b>c c>d"),
    ("try { a(); return; } finally { b(); }", "a>b"),
    ("a(); try (H h = g) { b(); } c();", "a>b b>close close>c"),
    ("out: while (a()) { while (b()) { if (c()) continue out; if (d()) break out; } } e();",
     "a>b a>e b>a b>c c>a c>d d>b d>e"),
    ("out: { if (a()) break out; b(); } c();", "a>b a>c b>c"),
    ("a(); switch (n) { case 1: b(); case 2: c(); break; default: d(); } e();", "a>b a>c a>d b>c c>e d>e"),
    ("a(); switch (n) { case 1 -> b(); case 2 -> c(); } d();", "a>b a>c a>d b>d c>d"),
    ("a(); boolean v = switch (n) { case 1 -> b(); default -> { if (c()) yield true; yield d(); } }; e();",
     "a>b a>c b>e c>d c>e d>e"),
    ("if (a() && !b()) throw new Error(); c();", "a>b a>c b>c"),
    ("a(); for (int x : new int[n]) b(); c();", "a>b a>c b>b b>c"),
]  # fmt: skip


@pytest.mark.parametrize("route", ["source", pytest.param("compiler", marks=needs_javac)])
@pytest.mark.parametrize(("body", "order"), FLOWS)
def test_control_flow_on_both_routes(body, order, route):
    for name in "abcde":
        body = body.replace(f"{name}()", f"H.{name}()")
    program = Program(f"class A {{ void own(int n, H g) {{ {body} }} }}\n{HELPERS}}}", "java", route, function="own")
    # Bytecode tests a resource for null before closing it.
    assert program.call_order() - ({"b>c"} if "try (" in body else set()) == set(order.split())


def test_all_ten_relations():
    program = Program("int f(int a) {\nint b = a;\nif (b > 0)\nb = a;\nreturn b;\n}", "java")
    assert all(len(pairs) for pairs in program.graph.edges.values())
    assert program.edges("ComputedFrom") == ["b@2 > a@2", "b@4 > a@4"]
    assert program.edges("GuardedBy") == ["a@4 > b > 0@3", "b@4 > b > 0@3"]
    assert program.edges("Jump") == ["b@3 > b = a;@4"]
    assert program.edges("LastUse") == ["a@2 > a@1", "a@4 > a@2", "b@3 > b@2", "b@4 > b@3", "b@5 > b@3", "b@5 > b@4"]
    assert program.inputs("ret@5") == {(0, "assign@2"), (0, "assign@4")}


def test_a_handler_sees_the_value_from_before_the_call_that_threw():
    program = Program("void f() {\nint x = 0;\ntry { x = g(); }\ncatch (E e) { h(x); }\n}", "java")
    assert program.inputs("call h@4") == {(0, "assign@2")}


def test_a_lambda_captures_variables_and_its_return_stays_inside():
    program = Program("void f(int x) {\nrun(y -> { return x + y; });\nb(x);\n}", "java")
    assert program.targets("LastUse", "x@3") == {"x@1", "x@2"}
    assert program.targets("LastUse", "y@2.2") == {"y@2"}


def test_a_field_is_not_the_parameter_that_shadows_it_nor_the_method_of_its_name():
    program = Program("class A { int x;\nA(int x) {\nthis.x = x; }\nint x() { return x; } }", "java")
    assert program.edges("LastLexicalUse") == ["x@3 > x@1", "x@3.2 > x@2", "x@4.2 > x@3"]


def test_pattern_variables_are_locals():
    program = Program(
        """
        int f(Object o) {
            if (o instanceof String s) return s.length();
            return switch (o) { case Point(int x, var y) when x > 0 -> y; default -> 0; };
        }
        """,
        "java",
    )
    assert program.edges("ComputedFrom") == ["s@2 > o@2", "x@3 > o@3", "y@3 > o@3"]
    assert program.targets("GuardedBy", "y@3.2") == {"o@3", "x > 0@3"}


def test_calls_reach_the_overload_of_their_arity():
    program = Program("class A {\nvoid f() { g(1); }\nvoid g() { a(); }\nvoid g(int n) { b(); } }", "java")
    assert program.edges("ControlFlow") == ["call function@2 > call b@4"]


@pytest.mark.parametrize(
    "text",
    [
        "@Override public <T> Unknown<T> own(T t) throws Oops { a(); b(); }",
        "import x.Y;\npublic own(int n) { super(n); a(); b(); }",
        "void own() { a(); if (x) { b();",
        "enum E { ONE { void own() { a(); b(); } } }",
        "record own(int n) { own { a(); b(); } }",
        "interface I { void other(); default void own() { a(); b(); } }",
    ],
)
def test_a_bare_or_unusual_member_is_found(text):
    assert [found.name for found in grammar_of("java").outline(text.encode()).functions] == ["own"]
    assert Program(text, "java", function="own").call_order() == {"a>b"}


def test_calls_reach_the_method_of_their_receivers_class():
    program = Program(
        """
        class A { static void run() { a(); } }
        class B { void run() { b(); }
            void go(A first, List other) { run();
                A.run();
                first.run();
                other.run(); } }
        """,
        "java",
    )
    assert program.edges("ControlFlow") == [
        *("call function@3 > call b@2", "call function@4 > call a@1", "call function@5 > call a@1")
    ]
    assert program.labels.count("run") == 1


def test_an_anonymous_class_captures_variables():
    program = Program("void f(int x) {\nstart(new Runnable() { public void run() { use(x); } });\n}", "java")
    assert program.edges("LastUse") == ["x@2 > x@1"]
    assert program.inputs("call use@2") == {(0, "param@1")}


@pytest.mark.parametrize(("test", "earlier"), [("o instanceof S s", set()), ("!(o instanceof S s)", {"s@2"})])
def test_a_pattern_variable_outlives_only_a_negated_test(test, earlier):
    program = Program(f"void f(Object o) {{\nif ({test}) return;\nuse(s);\n}}", "java")
    assert program.targets("LastUse", "s@3") == earlier


def test_a_declaration_alone_still_has_both_views():
    assert set(poem.build_graph("abstract int f(int a);", "java", "source").views) == {"ast", "ir"}
