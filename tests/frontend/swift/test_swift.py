import pytest
from helpers.graphs import Program

from poem.frontend.languages import grammar_of


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("guard a() else { b(); return }; c()", "a>b a>c"),
        ("if let x = a(), b() { c() } else if d() { } ; e()", "a>b a>d b>c b>d c>e d>e"),
        ("defer { a() }; defer { b() }; if c() { return }; d()", "b>a c>b c>d d>b"),
        ("while a() { defer { b() }; if c() { continue }; d() }; e()", "a>c a>e b>a c>b c>d d>b"),
        ("do { try a(); b() } catch is E { c() } catch { d() }; e()", "a>b a>c a>d b>e c>e d>e"),
        ("do { try? a(); b() } catch { c() }; d()", "a>b b>d c>d"),
        ("switch a() {\ncase 1: b()\nfallthrough\ncase 2: c()\ndefault: d()\n}\ne()", "a>b a>c a>d b>c c>e d>e"),
        ("switch a() {\ncase let x where b(): c()\ndefault: d()\n}", "a>b a>d b>c b>d"),
        ("out: for x in a() { for y in x { if b() { break out } }; c() }; d()", "a>b a>c a>d b>b b>c b>d c>b c>c c>d"),
        ("switch a() {\ncase 1: if x { b()\nfallthrough }\nc()\ndefault: d()\n}", "a>b a>c a>d b>d"),
        ("do { let x = try a() + b(c()) } catch { d() }", "a>c a>d b>d c>b c>d"),
        ("do { for try await x in a() { b() } } catch { c() }", "a>b a>c b>b b>c"),
        ("repeat { a() } while b(); c()", "a>b b>a b>c"),
        ("a()\n#if X\nb()\n#else\nc()\n#endif\nd()", "a>b a>c b>d c>d"),
        ("let v = a() ?? b(); c()", "a>b a>c b>c"),
        ("if x && !a() { b() }; c()", "a>b a>c b>c"),
        ("if a() { b(); fatalError() }; c()", "a>b a>c"),
        ("a(); run { b(); return }; c()", "a>b a>c b>c"),
        ("switch a() {\ncase 1: ()\ndefault: b(.success(()))\n}\nc()", "a>b a>c b>c"),
    ],
)
def test_control_flow(body, order):
    program = Program(f"func own() {{\n{body}\n}}", "swift")
    assert "ERROR" not in program.labels
    assert program.call_order() == set(order.split())


def test_all_ten_relations():
    program = Program("func f(a: Int) -> Int {\nvar b = a\nif b > 0 {\nb = a }\nreturn b\n}", "swift")
    assert all(len(pairs) for pairs in program.graph.edges.values())
    assert program.edges("ComputedFrom") == ["b@2 > a@2", "b@4 > a@4"]
    assert program.edges("GuardedBy") == ["a@4 > b > 0@3", "b@4 > b > 0@3"]
    assert program.edges("Jump") == ["b@3 > b = a@4"]
    assert program.edges("LastUse") == ["a@2 > a@1", "a@4 > a@2", "b@3 > b@2", "b@4 > b@3", "b@5 > b@3", "b@5 > b@4"]


def test_guard_let_binds_and_guards_the_rest_of_the_block_but_not_its_else():
    program = Program("func f(x: Int?) {\nguard let x = x\nelse { log(x); return }\nuse(x)\n}", "swift")
    assert program.edges("LastUse") == ["x@2.2 > x@1", "x@3 > x@2.2", "x@4 > x@2"]
    assert program.targets("GuardedBy", "x@4") == {"x@2.2"}
    assert "use(x)@4" in program.targets("Jump", "x@2.2")


def test_if_let_binds_only_in_its_branch():
    program = Program("func f(x: Int?) {\nif let x {\na(x) }\nelse { b(x) }\n}", "swift")
    assert program.inputs("call a@3") == {(0, "assign@2")}
    assert program.inputs("call b@4") == {(0, "param@1")}


def test_a_call_binds_tighter_than_an_operator():
    program = Program("func f(a: Int) -> Int {\nreturn a * 2 + g(a).size\n}", "swift")
    assert program.inputs("additive +@2") == {(0, "multiplicative *@2"), (1, "member size@2")}
    assert program.inputs("member size@2") == {(0, "call g@2")}
    assert program.targets("ASTChild", "a * 2 + g(a).size@2") >= {"a * 2@2", "g(a).size@2"}


def test_numbered_parameters_belong_to_their_own_closure():
    program = Program('func f(n: Int) {\na { $0 + $0 }\nb { "\\($0) of \\(n)" }\n}', "swift")
    assert program.edges("LastLexicalUse") == ["$0@2.2 > $0@2", "n@3 > n@1"]


@pytest.mark.parametrize(
    ("body", "inputs"),
    [
        ("var v = 1\n(n, v) = (3, 4)\nuse(v)", {"assign@3"}),
        ("#if X\nlet v = 1\n#else\nlet v = 2\n#endif\nuse(v)", {"assign@3", "assign@5"}),
        ("use(Array<Int>(repeating: n, count: 0))", {"call Array@2"}),
        ("var v = 1\nfunc inner() { v += 1 }\ninner()\nuse(v)", {"assign@2", "assign +=@3"}),
    ],
)
def test_where_a_value_comes_from(body, inputs):
    program = Program(f"func f(n: Int) {{\n{body}\n}}", "swift")
    assert program.inputs(f"call use@{body.count(chr(10)) + 2}") == {(0, name) for name in inputs}


@pytest.mark.parametrize("body", ["if x { 1 } else { 2 }", "switch x { case true: 1; default: 2 }"])
def test_a_body_that_is_one_choice_returns_its_value(body):
    program = Program(f"func f(x: Bool) -> Int {{ {body} }}", "swift")
    assert program.inputs("ret@1") == {(0, "phi@1")}
    assert program.inputs("phi@1") == {(0, "int 1@1"), (1, "int 2@1")}


def test_the_wildcard_is_no_variable():
    assert Program("func f() {\n_ = a()\n_ = b()\n}", "swift").edges("LastUse") == []


TYPE = """
class Box {
    var area: Int { side * side }
    var side: Int { get { stored } set { stored = newValue } }
    var stored = 0 { willSet(next) { log(next) } didSet { log(oldValue) } }
    init(side: Int) { self.stored = side }
    deinit { log(0) }
    subscript(index: Int) -> Int { get { index } set { log(index) } }
    static func + (a: Box, b: Box) -> Box { a }
    func outer() { func inner() { log(1) } }
}
protocol Shape { func draw(); var area: Int { get } }
"""


def test_accessors_and_initialisers_are_functions():
    assert [found.name for found in grammar_of("swift").outline(TYPE.encode()).functions] == [
        *("area.get", "side.get", "side.set", "stored.willset", "stored.didset"),
        *("init", "deinit", "subscript", "+", "outer", "inner"),
    ]
    assert Program(TYPE, "swift", function="area.get").inputs("ret@2") == {(0, "multiplicative *@2")}
    assert Program(TYPE, "swift", function="side.set").inputs("assign@3") == {(0, "param@3")}
    assert Program(TYPE, "swift", function="subscript").inputs("call log@7") == {(0, "param@7")}


@pytest.mark.parametrize("rubble", ["let x = ((( [[ ", "case ]] )) in where", "@@ class <<"])
def test_a_function_survives_code_that_the_parser_cannot_read(rubble):
    text = f"struct S {{\n{rubble}\nfunc own(n: Int) {{\na()\nb(n)\n}}\n}}"
    assert Program(text, "swift", function="own").call_order() == {"a>b"}
    assert "a>b" in Program(text, "swift").call_order()
