import pytest
from helpers.flows import program_of
from helpers.projects import callees
from helpers.statements import lowered, texts_of

from poem.program.index import calls_in
from poem.program.statements import Branch, Call

TYPES = """
    protocol Shape { func area() -> Int }
    extension Shape { func twice() -> Int { area() * 2 } }
    struct Square: Shape { var side = 1; func area() -> Int { side } }
    class Base: Shape { init(size: Int) {}
        func area() -> Int { 0 } }
    class Leaf: Base { var next: Leaf?
        var half: Int { get { 1 } set {} }
        var seen = 0 { didSet {} }
        override func area() -> Int { super.area() }
        subscript(i: Int) -> Square { Square() }
        static func make() -> Self { fatalError() }
        func move(to x: Int, fast: Bool = true, done: () -> Void = {}) {}
        func move(by x: Int) {}
        func put(_ x: Int) {}
        func put(_ x: String) {}
    }
    struct Box<T> { let value: T }
    typealias Tiles = [Square]
"""


def lowered_test(body):
    code = f"{TYPES}\nfunc test(leaf: Leaf, shape: any Shape, box: Box<Leaf>, tiles: Tiles) throws {{\n{body}\n}}"
    return program_of({"a.swift": code}).procedures["test(leaf:shape:box:tiles:)"]


@pytest.mark.parametrize(
    ("body", "targets"),
    [
        ("leaf.move(by: 1)", {"Leaf.move(by:)"}),
        ("leaf.move(to: 1) {}", {"Leaf.move(to:fast:done:)"}),
        ("leaf.put(1)", {"Leaf.put(_:Int)"}),
        ('leaf.put("\\(1)")', {"Leaf.put(_:String)"}),
        ("shape.area()", {"Square.area()", "Base.area()", "Leaf.area()"}),
        ("leaf.twice()", {"Shape.twice()"}),
        ("leaf.next?.next!.area()", {"Leaf.area()"}),
        ("leaf.half = 2", {"Leaf.half(set)"}),
        ("_ = leaf.half", {"Leaf.half(get)"}),
        ("leaf.seen += 1", {"Leaf.seen(didset)"}),
        ("leaf[0].area()", {"Square.area()"}),
        ("for tile in tiles { tile.area() }", {"Square.area()"}),
        ("guard let other = shape as? Leaf else { return }\nother.area()", {"Leaf.area()"}),
        ("box.value.area()", {"Leaf.area()"}),
        ("Leaf.make().area()", {"Leaf.area()"}),
        ("Leaf(size: 1)", {"Base.init(size:)"}),
        ("let made: Base = .init(size: 1)", {"Base.init(size:)"}),
        ("func inner(n: Int) {}\ninner(n: 1)", {"test(leaf:shape:box:tiles:).inner"}),
        ("let run = { 1 }\nrun()", {"test(leaf:shape:box:tiles:).<lambda>"}),
    ],
)
def test_what_a_call_reaches(body, targets):
    assert set(calls_in(lowered_test(body))[-1].targets) == targets


def test_super_is_not_dispatched():
    assert calls_in(program_of({"a.swift": TYPES}).procedures["Leaf.area()"])[0].targets == ("Base.area()",)


def test_a_library_call_keeps_its_type_and_labels():
    body = 'let url = URL(string: "a")\nurl?.append(path: "b")\nProcess.run(url).wait()\nprint(1, to: &url)'
    assert sorted(callees(lowered_test(body))) == [
        "?.wait()",
        "Process.run(_:)",
        "URL.append(path:)",
        "URL.init(string:)",
        "print(_:to:)",
    ]


def test_a_closure_takes_its_parameters_types_from_the_callee():
    procedures = lowered(f"{TYPES}\nfunc visit(_ f: (Int, Leaf) -> Void) {{ visit {{ $1.area() }} }}", "swift")
    closure = procedures["visit(_:).<lambda>"]
    assert ([one.name for one in closure.parameters], callees(closure)) == (["$0", "$1"], ["Leaf.area()"])


def test_an_optional_chain_skips_all_that_follows_it():
    procedure = lowered_test("leaf.next?.put(costly())")
    branch, (present, absent) = procedure.blocks[0].statements[-1], procedure.blocks[0].successors
    assert isinstance(branch, Branch) and texts_of(procedure)[2] == "%3 = !=(%2, null)"
    calls = [[one for one in procedure.blocks[side].statements if isinstance(one, Call)] for side in (present, absent)]
    assert [len(side) for side in calls] == [2, 0]


@pytest.mark.parametrize("call", ["fatalError()", "failing.fail()"])
def test_nothing_follows_a_call_whose_result_is_never(call):
    code = f"protocol F {{ func fail() -> Never }}\nfunc f(failing: F) {{ {call}\n after() }}"
    entry = lowered(code, "swift")["f(failing:)"].blocks[0]
    assert not entry.successors and entry.statements[-1].callee != "after()"


def test_an_overload_that_is_guessed_does_not_make_its_caller_endless():
    code = "func put(_ n: Int) { put(library()) }\nfunc put(_ s: String) {}\nfunc loop() { loop() }"
    assert program_of({"a.swift": code}).call_graph.never_return == {"loop()"}


def test_local_accessors_and_a_bare_deinit_have_the_names_that_graphs_give_them():
    procedures = lowered("func f() { var n: Int { 1 } }\ndeinit { close() }", "swift").values()
    assert {"f", "n.get", "deinit"} <= {procedure.name for procedure in procedures}
