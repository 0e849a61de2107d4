"""Syntax, scopes and flow on the source route."""

import pytest
from helpers.graphs import Program, structure
from helpers.programs import VARIABLES, CFunction, restyled
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem


def body(statements, before=""):
    program = Program(f"{before} int own(int n) {{\n{statements}\n}}", "cpp")
    assert "ERROR" not in program.labels
    return program


@pytest.mark.parametrize(
    ("statements", "order"),
    [
        ("a(); for (auto v : b()) { if (v) continue; c(); } d();", "a>b b>c b>d c>c c>d"),
        ("try { a(); b(); } catch (E &e) { c(); } catch (...) { d(); } e();", "a>b a>c a>d b>c b>d b>e c>e d>e"),
        ("a(); if (n) throw b(); c();", "a>b a>c"),
        ("a(); if (n) { b(); std::exit(1); } c();", "a>b a>c"),
        ("a(); auto k = [&] { b(); return; }; c();", "a>b a>c b>c"),
        ("if (a() and not b()) c(); d();", "a>b a>d b>c b>d c>d"),
        ("if (int v = a(); v) b(); else c();", "a>b a>c"),
        ("while (auto v = a()) b(); c();", "a>b a>c b>a"),
        ("x.a(); p->b(); ns::c<int>(); d();", "a>b b>c c>d"),
        ("a(); REP(i, n) { b(); } c();", "a>b a>c b>b b>c"),
        ("a(); struct S { int v; S(int w) : v(w) { b(); } }; c();", "a>b a>c b>c"),
        ("a(); if (n) co_return b(); c();", "a>b a>c"),
    ],
)
def test_control_flow(statements, order):
    assert body(statements).call_order() == set(order.split())


@pytest.mark.parametrize(
    ("before", "statement", "definition"),
    [
        ("", "cin >> n;", "assign"),
        ("", "std::cin >> a[0] >> n;", "assign"),
        ("", "if (!(std::cin >> n)) fail();", "assign"),
        ("", "std::istringstream words(text); bool fine = bool(words >> n);", "assign"),
        ("ifstream input;", "if (input >> n) go();", "assign"),
        ("", "archive >> n;", "assign"),
        ("", "std::swap(other, n);", "call swap"),
        ("void set(int, int &to);", "set(1, n);", "call set"),
        ("", "int &alias = n;", "reference"),
    ],
)
def test_hidden_writes_reach_a_later_read(before, statement, definition):
    assert body(f"{statement}\nreturn n;", before).inputs("ret@3") == {(0, f"{definition}@2")}


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("", "int half = bits >> n;"),
        ("", "int cin = 8; if (cin >> n) go();"),
        ("", "cout << n;"),
        ("void show(const int &what);", "show(n);"),
        ("", "const int &view = n;"),
        ("", "if (int n = next()) go();"),
        ("", "for (int n : all) go();"),
        ("", "this->n = 1; Other::n = 2;"),
    ],
)
def test_what_leaves_a_variable_alone(before, statement):
    assert body(f"{statement}\nreturn n;", before).inputs("ret@3") == {(0, "param@1")}


def test_a_stream_is_the_source_of_what_it_reads():
    assert body("cin >> n;").edges("DataFlow") == ["extract@2 > assign@2", "global cin@2 > extract@2"]
    assert "n@2" in {
        edge.split()[0]
        for edge in Program("int f(int n) {\ncin >> n;\nreturn n; }", "cpp", relations="extended").edges("Memory")
    }


def test_a_member_is_one_variable_under_all_its_names():
    program = Program("Box::Box(int size)\n: size(size) {\nuse(this->size);\n}", "cpp")
    assert program.inputs("assign@2") == {(0, "param@1")}
    assert program.inputs("call use@3") == {(0, "assign@2")}


def test_structured_bindings_are_computed_from_their_source():
    program = body("auto [q, r] = divide(n);\nreturn r;")
    assert program.edges("ComputedFrom") == ["q@2 > n@2", "r@2 > n@2"]
    assert (0, "element 1@2") in program.inputs("assign@2")


@pytest.mark.parametrize("arguments", ["n", "n, m", "a[n]", "size(n)", "n * n", "Limits::most, n"])
def test_parentheses_construct_a_local(arguments):
    program = body(f"vector<int> v({arguments});\nreturn v.size();")
    assert "n@2" in program.targets("ComputedFrom", "v@2")
    assert program.inputs("call size@3") == {(0, "assign@2")}


@pytest.mark.parametrize("prototype", ["int f(int)", "int f(node)", "node *f(node *head)", "void f()"])
def test_a_prototype_in_a_body_stays_one(prototype):
    assert "call f" in body(f"{prototype};\nreturn f(n);").labels


@pytest.mark.parametrize("statement", ["if (n < m || k > (j)) go();", "go(n < m, k > n);", "x = n < m && k >= j;"])
def test_comparisons_are_no_template_arguments(statement):
    assert "template_argument_list" not in body(statement).labels


@pytest.mark.parametrize(
    "statement",
    [
        "int new = n, class = 2; new += class;",
        "new = new->next = n;",
        "auto all = new Node *[n];",
        "return k ? 1 : throw Bad(n);",
        "(self->*method)(n);",
        'printf("%" PRId64 "\\n", n);',
        'auto text = R"x(} " /* )x"; use(n);',
        "EXPECT_THROW({ use(n); }, const Bad &);",
    ],
)
def test_forms_that_the_grammar_lacks(statement):
    program = body(statement)
    assert program.labels[: program.graph.ast_size].count("param") == 2


def test_a_call_leads_to_the_method_of_its_receivers_class():
    text = "struct A { int get() {\nreturn 1; } };\nstruct B { int get(); };\nint B::get() {\nreturn 2; }\n"
    program = Program(text + "int f(const B &b) { return b.get() + std::get(b); }", "cpp")
    assert program.edges("ControlFlow") == ["call function@6 > ret@5"]
    assert "call get" in program.labels


CPP = (
    "struct A { int f ; A ( int p0 ) : f ( p0 ) { } int get ( int p0 ) const ; } ; "
    "int A :: get ( int p0 ) const { static int v0 = p0 ; return f + v0 ; } "
    "template < class T > auto twice ( T p0 ) -> decltype ( p0 + p0 ) { return p0 + p0 ; } "
    "template < int N > struct B { int all [ N ] ; } ; "
    "int own ( int & p0 , B < 2 > p1 ) { const int n = 2 ; B < n > v0 = p1 ; A a ( p0 ) ; "
    "auto [ v1 ] = a ; auto r = [ & , c = p0 ] ( int e ) { return e + c ; } ; "
    "try { for ( int e : v0 . all ) p0 += r ( e ) ; } catch ( A & e ) { throw e ; } "
    "return twice ( a . get ( v1 ) ) ; }"
)
NAMES = (*VARIABLES, "own", "get", "twice", "a", "c", "e", "n", "r", "out0", "out1")


@pytest.mark.parametrize("route", ["source", "compiler"])
@settings(max_examples=4)
@given(randoms(use_true_random=True))
def test_renaming_and_reformatting_change_nothing(route, random):
    function = CFunction(random)
    text = f"{CPP} {function.declarations} {function.text}"
    plain, styled = (poem.build_graph(one, "cpp", route) for one in (text, restyled(text, random, NAMES)))
    assert "ERROR" not in plain.labels
    assert structure(styled) == structure(plain)


@settings(max_examples=10)
@given(randoms(use_true_random=True))
def test_c_has_the_same_flow_when_read_as_cpp(random):
    text = CFunction(random).text
    assert Program(text, "cpp").call_order() == Program(text, "c").call_order()
