import pytest
from helpers.statements import lowered, statements_of, texts_of
from hypothesis import given, settings
from hypothesis import strategies as st

from poem.program.dump import procedure_text
from poem.program.lowering import lower_source
from poem.program.places import Constant
from poem.program.statements import Assign, Branch, Call, Load, Location, Store


def calls_when(procedure, value):
    """The callees on every path that can be taken if each variable holds `value`."""
    known, called, pending, seen = {}, [], [0], set()
    while pending:
        if (number := pending.pop()) in seen:
            continue
        seen.add(number)
        block = procedure.blocks[number]
        successors = block.successors
        for statement in block.statements:
            if isinstance(statement, Load):
                known[statement.target] = value
            elif isinstance(statement, Assign):
                first, *rest = (
                    one.value if isinstance(one, Constant) else known.get(one) for one in statement.operands
                )
                known[statement.target] = first == rest[0] if statement.operator == "==" else not first
            elif isinstance(statement, Call):
                called.append(statement.callee)
            elif isinstance(statement, Branch) and statement.condition:
                successors = [block.successors[0 if known[statement.condition] else 1]]
        pending += successors
    return "".join(sorted(called))


def test_a_procedure_as_text():
    assert procedure_text(lowered("int f(int *p) {\n if (p)\n  return *p + 1;\n return 0;\n}")["f"]).splitlines() == [
        "f(p)",
        "  b0 -> b3, b4",
        "    2: %1 = p",
        "    2: branch %1",
        "  b2 -> exit",
        "    4: return 0",
        "  b3 -> exit",
        "    3: %2 = p",
        "    3: %3 = (*%2)",
        "    3: %4 = +(%3, 1)",
        "    3: return %4",
        "  b4 -> b2",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (x) a(); else b();", ["b", "a", "a"]),
        ("if (!x) a(); else b();", ["a", "b", "b"]),
        ("if (!(x == 1 || x == 2)) a(); else b();", ["a", "b", "b"]),
        ("if (__builtin_expect(!x, 0)) a();", ["a", "", ""]),
        ("switch (x) { case 0: a(); case 1: b(); break; default: c(); } d();", ["abd", "bd", "cd"]),
        ("switch (x) { default: case 0: a(); break; case 1 + 1: b(); }", ["a", "a", "b"]),
        ("switch (x) { case 0 ... 1: a(); }", ["a", "a", "a"]),
        ("if (x == 1) goto out; a(); out: b();", ["ab", "b", "ab"]),
    ],
)
def test_branches_and_cases_of_c_say_when_they_are_taken(body, expected):
    procedure = lowered(f"void f(int x) {{ {body} }}")["f"]
    assert [calls_when(procedure, value) for value in range(3)] == expected


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (
            "java",
            "class A { void a() {} void b() {} void f(int x) { switch (x) { case 0, 2 -> a(); default -> b(); } } }",
        ),
        (
            "swift",
            "class A { func a() {}\n func b() {}\n func f(x: Int) { switch x { case 0, 2: a()\n default: b() } } }",
        ),
    ],
)
def test_cases_with_several_values(language, code):
    [procedure] = [procedure for procedure in lowered(code, language).values() if procedure.name == "f"]
    assert [calls_when(procedure, value) for value in range(3)] == ["A.a()", "A.b()", "A.a()"]


def test_a_lambda_is_a_procedure_that_shares_what_it_captures():
    procedures = lowered("class A { static void f(int n) { run(x -> x + n); } }", "java")
    assert texts_of(procedures["A.f(int)"])[:3] == ["%1 = n", "A.f(int).n := %1", "%2 = call A.run(@A.f(int).<lambda>)"]
    assert texts_of(procedures["A.f(int).<lambda>"]) == ["%1 = x", "%2 = A.f(int).n", "%3 = +(%1, %2)", "return %3"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("std::cin >> n;", ["%1 = cin", "%2 = unknown(%1)", "n := %2"]),
        ("std::cin >> p->x;", ["%1 = cin", "%2 = unknown(%1)", "%3 = p", "(*%3).x := %2"]),
        ("std::advance(n, 2);", ["%1 = n", "%2 = call advance(%1, 2)", "%3 = unknown(%2)", "n := %3"]),
        ("p->x = &n;", ["%2 = p", "(*%2).x := &n"]),
    ],
)
def test_the_writes_of_cpp(body, expected):
    assert texts_of(lowered(f"void f(Box<int> *p, int n) {{ {body} }}", "cpp")["f"])[:-1] == expected


def test_an_inout_argument_is_an_address():
    assert texts_of(lowered("func f() { var n = 1\n g(&n) }", "swift")["f()"])[:2] == ["n := 1", "%2 = call g(_:)(&n)"]


def test_a_call_that_may_throw_ends_a_block_with_a_handler():
    procedure = lowered("class A { static void f() { try { a(); } finally { b(); } } }", "java")["A.f()"]
    [block] = [block for block in procedure.blocks if block.handler and block.statements]
    assert [block.statements[-1].callee, procedure.blocks[block.handler].statements[0].callee] == ["A.a", "A.b"]


def test_locations_are_those_of_the_place_and_of_each_argument():
    code = "void f(int *p) {\n  p[1] = g(p, 2);\n}"
    statements = statements_of(lowered(code)["f"])
    [call], [store] = ([one for one in statements if isinstance(one, kind)] for kind in (Call, Store))
    spans = [store.location, call.location, *call.argument_locations]
    assert [(line, code[start:end]) for line, start, end in spans] == [(2, "p[1]"), (2, "g(p, 2)"), (2, "p"), (2, "2")]


def test_locate_maps_every_location():
    procedure = lowered("int f(int x) { return x; }", locate=lambda start, end: Location(7, 0, 1))["f"]
    locations = {
        procedure.location,
        *procedure.parameter_locations,
        *(one.location for one in statements_of(procedure)),
    }
    assert locations == {Location(7, 0, 1)}


@pytest.mark.parametrize("broken", ["x = = 3 @ ;", f"char a[{'1+' * 3000}1]; a[0] = 1;"], ids=["syntax", "depth"])
def test_a_broken_function_costs_no_other_and_gets_a_note(broken):
    unit = lower_source(f"int a() {{ return 1; }}\nint b() {{ {broken} }}\nint c() {{ return 3; }}".encode(), "c", "")
    texts = {procedure.name: texts_of(procedure) for procedure in unit.procedures}
    assert (texts["a"], texts["c"]) == (["return 1"], ["return 3"])
    assert [note[:9] for note in unit.notes] == ["2: b was "]


@pytest.mark.parametrize("name", ["inventory.c", "macros.c", "reduce.cl", "Ledger.java", "Basket.swift"])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(cuts=st.lists(st.tuples(st.floats(0, 1), st.integers(1, 12)), max_size=12))
def test_damaged_code_still_gives_well_formed_procedures(pytestconfig, name, cuts):
    code = (pytestconfig.rootpath / "tests/fixtures/pinned" / name).read_text()
    for share, length in cuts:
        start = int(share * len(code))
        code = code[:start] + code[start + length :]
    suffix = name.rpartition(".")[2]
    assert lowered(code, "opencl" if suffix == "cl" else suffix) or cuts
