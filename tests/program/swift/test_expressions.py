import random

import pytest
from helpers.flows import program_of
from helpers.statements import lowered, statements_of, texts_of

from poem.program.index import calls_in
from poem.program.places import Constant
from poem.program.statements import Assign, Return


def statements(body, head="(a: String, n: Int)"):
    """Without the loads of parameters, which stand in the place of their temporaries."""
    (procedure,) = lowered(f"func f{head} {{\n{body}\n}}", "swift").values()
    names, texts = {}, []
    for text in texts_of(procedure):
        target, _, value = text.partition(" = ")
        if value in ("a", "n"):
            names[target] = value
        else:
            for temporary in sorted(names, key=len, reverse=True):
                text = text.replace(temporary, names[temporary])
            texts.append(text)
    return [text for text in texts if text != "return"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r'_ = "x\(a)\n"', ['%2 = +("x", a)', r'%3 = +(%2, "\n")']),
        (r'_ = "\(n)\(a)"', ['%3 = +("", n)', "%4 = +(%3, a)"]),
        (r'_ = ##"\d\##(a)\(n)"##', [r'%2 = +("\\d", a)', r'%3 = +(%2, "\\(n)")']),
        ('_ = """\r\n  x\r\n    \\(a)\r\n  """', [r'%2 = +("x\n  ", a)']),
        (r'_ = "\(bind: a)"', ["%2 = call appendInterpolation(bind:)(a)", '%3 = +("", %2)']),
        ("g(.md5)", ["%1 = ?.md5", "%2 = call g(_:)(%1)"]),
        ('_ = ["k": a]', ["%2 = new()", '(*%2)["k"] := a']),
        ('_ = a[Int.self, at: "k"]', ["%2 = Int.self", '%3 = (*a)["k"]']),
        ('_ = a[n, default: "x"]', ["%3 = (*a)[n]", '%4 = phi(%3, "x")']),
        ("g(a!)", ["%2 = unwrap(a)", "%3 = call g(_:)(a)"]),
        ("_ = try! g()", ["%1 = call g()()", "%2 = try!(%1)"]),
        ("_ = try? g()", ["%1 = call g()()", "%2 = phi(%1, null)"]),
        ("_ = a as! T", ["%2 = cast<T>(a)", "%3 = as!(%2)"]),
        ("_ = (k: a, v: 1)", ["%2 = new()", "(*%2).0 := a", "(*%2).k := a", "(*%2).1 := 1", "(*%2).v := 1"]),
        ("let (_, v) = a", ["%2 = (*a).1", "v := %2"]),
        ("_ = 0..<5 ~= n", ["%1 = new(0, 5)", "%3 = call Range.contains(_:)(%1, n)"]),
        ("let p = Box<Int>.make(size: 4)", ["%1 = call Box.make(size:)(4)", "p := %1"]),
        ("_ = Box<Int>.make(size: 4).x + 1", ["%1 = call Box.make(size:)(4)", "%2 = (*%1).x", "%3 = +(%2, 1)"]),
        ("_ = 4 * Box<Int>.size", ["%1 = Box.size", "%2 = *(4, %1)"]),
        ("_ = a !== a", ["%3 = !=(a, a)"]),
    ],
)
def test_what_an_expression_becomes(body, expected):
    assert statements(body) == expected


def test_a_returned_tuple_has_the_labels_of_the_result():
    assert "(*%2).sql := a" in statements("return (a, 1)", "(a: String) -> (sql: String, n: Int)?")


def test_a_case_compares_only_the_whole_subject():
    tests = statements("switch n { case 0..<5: break\n case 7: break\n case (_, 8): break\n default: break }")
    assert [text == "branch ?" for text in tests if text.startswith("branch")] == [False, False, True]


def _value_of(procedure):
    values = {}

    def value(operand):
        return operand.value if isinstance(operand, Constant) else values[operand]

    for statement in statements_of(procedure):
        if isinstance(statement, Assign):
            *left, right = (f"({value(operand)})" for operand in statement.operands)
            values[statement.target] = eval("".join([*left, statement.operator, right]))
    return next(value(one.value) for one in statements_of(procedure) if isinstance(one, Return))


def test_operators_are_grouped_as_in_arithmetic():
    rng = random.Random(0)

    def sum_():
        return " ".join(f"{rng.choice(['', '-'])}{rng.randint(1, 9)} {rng.choice('+-*')}" for _ in range(3)) + " 2"

    texts = [f"{sum_()} {rng.choice(['<=', '>=', '!=', '==', '>'])} {sum_()}" for _ in range(40)]
    texts += [sum_() for _ in range(20)]
    code = "\n".join(f"func f{number}() -> T {{ return {text} }}" for number, text in enumerate(texts))
    assert [*map(_value_of, lowered(code, "swift").values())] == [*map(eval, texts)]


def test_each_comparison_of_a_conjunction_is_a_branch():
    texts = statements("if n >= 0 && n < 9 && a != nil { g() }")
    tested = {texts[number - 1].partition(" = ")[2] for number, text in enumerate(texts) if text.startswith("branch")}
    assert tested == {">=(n, 0)", "<(n, 9)", "!=(a, null)"}


TYPES = """
    struct Job: Codable { func run(mode: Int) {} }
    extension String { var escaped: String { replacingOccurrences(of: "<", with: "") }
        func cleaned() -> String { strlen(self) } }
"""


@pytest.mark.parametrize(
    ("body", "target", "may_be_library"),
    [
        ("library().escaped", "String.escaped(get)", False),
        ("library().cleaned()", "String.cleaned()", False),
        ("library().run(mode: 1)", "Job.run(mode:)", True),
        ("library().decode(Job.self).run(mode: 1)", "Job.run(mode:)", False),
        ("library().decode([Job].self).filter(g).first?.run(mode: 1)", "Job.run(mode:)", False),
    ],
)
def test_a_member_is_found_on_what_a_library_gives(body, target, may_be_library):
    program = program_of({"a.swift": f"{TYPES}\nfunc f() {{ _ = {body} }}"})
    call = calls_in(program.procedures["f()"])[-1]
    assert (call.targets, call.is_library) == ((target,), may_be_library)


def test_in_an_extension_a_bare_name_is_a_method_unless_it_looks_like_c():
    procedures = lowered(TYPES, "swift")
    callees = [calls_in(procedures[name])[0].callee for name in ("String.escaped(get)", "String.cleaned()")]
    assert callees == ["String.replacingOccurrences(of:with:)", "strlen(_:)"]


@pytest.mark.parametrize(
    ("expression", "callee"),
    [
        ("[UInt8](repeating: 0, count: 4)", "Array.init(repeating:count:)"),
        ("[String: Any]()", "Dictionary.init()"),
        ("CC_MD5(a)", "CC_MD5(_:)"),
        ("FileManager.default.removeItem(at: a)", "FileManager.removeItem(at:)"),
        ("files.removeItem(at: a)", "FileManager.removeItem(at:)"),
        ("db.run(a)", "Connection.run(_:)"),
    ],
)
def test_a_library_is_named_from_its_conventions(expression, callee):
    code = (
        f'class A {{ let files = FileManager.default\n let db = try! Connection("a")\n func f() {{ {expression} }} }}'
    )
    assert calls_in(lowered(code, "swift")["A.f()"])[-1].callee == callee


def test_a_constant_from_c_is_a_global():
    assert statements("g(SQLITE_OK, NSNotFound)")[:2] == ["%1 = SQLITE_OK", "%2 = NSNotFound"]
