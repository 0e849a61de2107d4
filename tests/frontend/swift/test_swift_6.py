"""Swift that the grammar does not know, or reads wrongly."""

import re

import pytest
from helpers.graphs import Program, structure

import poem
from poem.frontend.languages import grammar_of


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("switch await x.y { case .one: a()\ndefault: b() }\nc()", "a>c b>c"),
        ("switch consume x { case let .one(y): a(y)\ndefault: b() }\nc()", "a>c b>c"),
        ("a()\nif let y = copy x { b(y) }\nc()", "a>b a>c b>c"),
        ("a()\nif unsafe x.y { b() }\nc()", "a>b a>c b>c"),
        ("switch a() {\n#if X\ncase .one(let y): b(y)\n#else\ncase .two: c()\n#endif\ndefault: d() }", "a>b a>c a>d"),
        ("switch a() { case .success(): b()\ncase let .failure(y): c(y) }", "a>b a>c"),
        ("do { try a() } catch E.one(let y), E.two(let y) { b(y) }\nc()", "a>b a>c b>c"),
        ("repeat a(each x)\nb()", "a>b"),
        ("a(/y;z/)\nb(#/y/;z/#)\nc()", "a>b b>c"),
        ('a(##"\\#(no) "\\##(b(x))"##)', "b>a"),
        ('a(#"""\n\\ "\\#(b(x))"\n"""#)', "b>a"),
        ("Module::a(x)\nb()", "a>b"),
        ("let `y` = a()\nb(y, `x`)", "a>b"),
    ],
)
def test_flow_and_locals(body, order):
    program = Program(f"func own(x: T) {{\n{body}\n}}", "swift")
    assert program.call_order() == set(order.split())
    assert [label for label in program.labels if label == "ERROR" or label.startswith("global")] == []


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("func f(x: __owned T, y: () async throws -> sending R) { g(x, y) }", "f"),
        ("class C: nonisolated P { @abi(func g(y: Int)) func f(x: Int) { g(x) } }", "f"),
        ("#if X\n@available(iOS 1, *)\n#endif\nfunc f(x: Int) { g(x) }", "f"),
        ("struct S { typealias R<B> = Range<B> where B: P\nfunc f(x: Int) { g(x) } }", "f"),
        ("func f(x: Int) { switch x { case .min..<0: g(x)\ndefault: h() } }", "f"),
        ("struct S { var a: Int { borrowing get { b }\nset(x) { b = x } } }", "a.get a.set"),
        ("struct S { var a: Int { _read { yield b }\n_modify { yield &b } } }", "a.get a.modify"),
        ("struct S { var a: T { @storageRestrictions(initializes: b)\ninit(x) { b = x }\nget { b } } }", "a.set a.get"),
    ],
)
def test_declarations(source, names):
    outline = grammar_of("swift").outline(source.encode())
    assert [function.name for function in outline.functions] == names.split()
    assert not any(node.has_error for piece in outline.parse() for node in piece.nodes)
    renamed = re.sub(r"\bx\b", "renamed", source)
    assert structure(Program(renamed, "swift").graph) == structure(Program(source, "swift").graph)


def test_a_thrown_if_has_a_value():
    program = Program("func f(x: Bool) throws {\nthrow if x { a() } else { b() }\n}", "swift")
    assert program.inputs("throw@2") == {(0, "phi@2")}


def test_a_function_is_read_alike_beside_one_that_needs_help():
    plain = "func f(x: T) async { if await g(x) { h() } }\n"
    beside = plain + "func other(x: T) async { switch await x.y { case .one: h() } }"
    one, other = (poem.build_graph(source, "swift", "source", function="f") for source in (plain, beside))
    assert structure(one) == structure(other)
