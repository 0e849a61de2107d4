import pytest
from helpers.flows import program_of
from helpers.projects import callees
from helpers.statements import lowered, texts_of

from poem.program.dump import type_text
from poem.program.index import calls_in


def last_callee(body, members="", imports=""):
    code = f"package p; {imports} class A {{ {members} void test() {{ {body} }} }}"
    return callees(lowered(code, "java")["p.A.test()"])[-1].replace("java.lang.", "")


def last_targets(code, caller):
    return set(calls_in(program_of({"A.java": code}).procedures[caller])[-1].targets)


OVERLOADS = """
    void f(int a) {} void f(long a) {} void f(Integer a) {} void f(Object a) {} void f(CharSequence a) {}
    void f(char[] a) {} void f(int a, int b) {} void f(String a, Object... b) {} void f(int... a) {}
"""


@pytest.mark.parametrize(
    ("arguments", "parameters"),
    [
        ("1", "int"),
        ("'c'", "int"),
        ("1 + 2L", "long"),
        ("1.5", "Object"),
        ("Integer.valueOf(1)", "Integer"),
        ('"a" + 1', "CharSequence"),
        ('"a".toCharArray()', "char[]"),
        ("new StringBuilder()", "CharSequence"),
        ("new int[2][3]", "Object"),
        ("Integer.valueOf(1), 2", "int,int"),
        ("1, 2, 3", "int[]"),
        ("", "int[]"),
        ('"a", 1', "String,Object[]"),
        ("missing.call()", "Object"),
    ],
)
def test_the_overload_that_the_language_chooses(arguments, parameters):
    assert last_callee(f"f({arguments});", OVERLOADS) == f"p.A.f({parameters})"


def test_a_lambda_chooses_among_overloads_by_its_shape():
    members = "void f(Runnable r) {} void f(Supplier<A> s) {} void f(Function<A, A> g) {}"
    bodies = ("f(() -> {});", "f(() -> this);", "f(a -> a);")
    found = [last_callee(body, members, "import java.util.function.*;") for body in bodies]
    assert [callee.rpartition(".")[2] for callee in found] == ["f(Runnable)", "Supplier)", "Function)"]


@pytest.mark.parametrize(
    "body",
    [
        "var list = new ArrayList<A>(); list.get(0).hit();",
        "Map<String, List<A[]>> map = null; map.get(null).get(0)[0].hit();",
        "for (var entry : new HashMap<String, A>().entrySet()) entry.getValue().hit();",
        "List.of(this).iterator().next().hit();",
        "Collections.<A>emptyList().get(0).hit();",
        "new Box<>(this).value.hit();",
        "new Leaf().self().self().owner.hit();",
        "Object o = null; if (o instanceof A a) a.hit();",
        "((A) null).hit();",
        "(true ? null : this).hit();",
        "new Pair(this, 1).first().hit();",
        "Kind.values()[0].owner().hit();",
    ],
)
def test_the_type_of_a_receiver(body):
    members = """
        void hit() {}
        static class Box<T> { T value; Box(T value) {} }
        static class Root<B extends Root<B>> { B self() { return null; } }
        static class Branch<B extends Branch<B>> extends Root<B> {}
        static class Leaf extends Branch<Leaf> { A owner; }
        record Pair(A first, int second) {}
        enum Kind { ONE; A owner() { return null; } }
    """
    assert last_callee(body, members, "import java.util.*;") == "p.A.hit()"


@pytest.mark.parametrize(
    ("imports", "body", "callee"),
    [
        (
            "import java.sql.*; import java.io.*;",
            "Connection c; c.createStatement().executeQuery(q);",
            "java.sql.Statement.executeQuery",
        ),
        ("", "java.nio.file.Files.delete(null);", "java.nio.file.Files.delete"),
        ("", "System.out.println();", "java.io.PrintStream.println"),
        ("import java.io.File;", 'new File("a");', "java.io.File.<init>"),
        ("import org.web.Request;", "Request r; r.get();", "org.web.Request.get"),
        ("import org.web.*; import java.util.*;", "Request.Part.make();", "org.web.Request.Part.make"),
        ("import org.web.*; import org.db.*;", "Request r; r.get();", "Request.get"),
        ("", "org.web.Request.make();", "org.web.Request.make"),
        ("import static org.web.Html.escape;", "escape();", "org.web.Html.escape"),
        ("import static java.lang.Math.*;", "max(1, 2);", "Math.max"),
        ("import org.web.Request;", "Request r; r.get().read();", "?.read"),
    ],
)
def test_a_library_call_keeps_a_qualified_symbol(imports, body, callee):
    assert last_callee(body, imports=imports) == callee


HIERARCHY = """
    interface Shape { default int area() { return 0; } }
    class Base implements Shape { public int area() { return 1; } }
    class Middle extends Base {}
    class Leaf extends Middle implements Shape { int own() { return super.area(); } }
    class Other implements Shape, Comparable<Other> { public int compareTo(Other o) { return 0; } }
    class Page extends org.web.Servlet { void serve(int a) {} void serve() {} }
    class A {
        void any(Shape s) { s.area(); }
        void leaf(Leaf s) { s.area(); }
        void bridged(Comparable<Other> c) { c.compareTo(null); }
        void library(org.web.Servlet s) { s.serve(); }
        void anonymous(Runnable r) { new Runnable() { public void run() {} }; r.run(); }
    }
"""


@pytest.mark.parametrize(
    ("caller", "targets"),
    [
        ("A.any(Shape)", {"Shape.area()", "Base.area()"}),
        ("A.leaf(Leaf)", {"Base.area()"}),
        ("Leaf.own()", {"Base.area()"}),
        ("A.bridged(java.lang.Comparable)", {"Other.compareTo(Other)"}),
        ("A.library(org.web.Servlet)", {"Page.serve()"}),
        ("A.anonymous(java.lang.Runnable)", {"A$1.run()"}),
    ],
)
def test_a_virtual_call_reaches_the_overrides_below_its_receiver(caller, targets):
    assert last_targets(HIERARCHY, caller) == targets


def test_a_functional_call_reaches_only_the_lambdas_that_flow_there():
    code = """
        interface Task { void run(A a); }
        class A {
            Task kept, other = a -> {};
            void keep(Task task) { kept = task; }
            void make() { keep(a -> a.hit()); keep(A::hit); }
            void fire() { kept.run(this); }
            void hit() {}
        }
    """
    lambdas = {"A.make().<lambda>", "A.make().<lambda>#2"}
    assert last_targets(code, "A.fire()") == lambdas
    assert [last_targets(code, one) for one in lambdas] == [{"A.hit()"}] * 2


def test_fields_are_initialised_after_the_superclass_and_only_once():
    procedures = lowered("class B {} class A extends B { int n = 1; A() { this(2); } A(int k) { use(); } }", "java")
    assert callees(procedures["A.<init>()"]) == ["A.<init>(int)"]
    assert callees(procedures["A.<init>(int)"]) == ["B.<init>()", "A.<fields>", "A.use"]
    assert texts_of(procedures["A.<fields>"])[:2] == ["%1 = this", "(*%1).n := 1"]


def test_a_constant_is_known_and_variable_arguments_become_an_array():
    code = 'class A { static final String K = "k"; static void f(Object... all) { f(K + "2"); } }'
    texts = texts_of(lowered(code, "java")["A.f(java.lang.Object[])"])
    assert texts[:3] == ["%1 = A.K", "%2 = new()", '(*%2)[0] := "k2"']


def test_annotations_and_types_have_qualified_names():
    code = """import org.web.*; import java.util.List;
        @Page class A { List<int[]> all; @Get(1) void f(int a, @Query A b) {} }"""
    [unit] = program_of({"A.java": code}).units
    method, record = unit.procedures[-1], unit.records["A"]
    assert (method.annotations, method.parameter_annotations) == (["org.web.Get"], {2: ["org.web.Query"]})
    assert (record.annotations, type_text(record.fields["all"])) == (["org.web.Page"], "java.util.List<int[]>")


@pytest.mark.parametrize(
    "code",
    [
        "int n; void f() { n = 1; g(); } void g() {}",
        "class A extends B { void f() { g(); } } class B extends A { void g() {} }",
        "class A<T extends U, U extends T> extends A.X { void f(T t) { t.g(); } }",
        "class A { void f() { int x = ; g( } void g() {} }",
    ],
    ids=["no class", "cyclic classes", "cyclic bounds", "broken"],
)
def test_code_that_does_not_compile_keeps_its_methods(code):
    assert "f" in {procedure.name for procedure in lowered(code, "java").values()}


def test_an_overload_that_is_guessed_does_not_make_its_caller_endless():
    code = "class A { static void f(A a) { f(Lib.get()); } static void f(int n) {} static void loop() { loop(); } }"
    assert program_of({"A.java": code}).call_graph.never_return == {"A.loop()"}


def test_a_type_that_doubles_at_each_call_is_cut_short():
    body = f"twice(this){'.twice()' * 60}.hit();"
    members = "class Two<X, Y> { Two<Two<X, Y>, Two<X, Y>> twice() {} void hit() {} } <T> Two<T, T> twice(T t) {}"
    assert last_callee(body, members) == "p.A.Two.hit()"
