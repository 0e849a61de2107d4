import pickle
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poem.program.components import strong_components
from poem.program.function_pointers import MOST_TARGETS
from poem.program.index import calls_in
from poem.program.lowering import lower_source
from poem.program.places import Temporary
from poem.program.program import Program
from poem.program.statements import ENTRY, BasicBlock, Call, Location, Procedure, Record, Unit
from poem.program.storage import unpack


def program_of(files):
    files = {"a.c": files} if isinstance(files, str) else files
    return Program.of(lower_source(text.encode(), "c", path) for path, text in files.items())


def targets_in(program, symbol):
    return [program.call_graph.targets(call) for call in calls_in(program.procedures[symbol])]


def test_a_static_function_hides_an_external_one_and_is_hidden_from_other_files():
    program = program_of(
        {
            "a.c": "static void f(void) {} static void own(void) {} void a(void) { f(); }",
            "b.c": "void f(void) {}",
            "c.c": "void c(void) { f(); own(); }",
        }
    )
    assert targets_in(program, "a") == [("a.c:f",)]
    assert targets_in(program, "c") == [("f",), ()]


def test_definitions_of_one_name_are_kept_apart_and_the_nearest_is_called():
    files = {f"{system}/io.c": "void put(void) {}" for system in ("unix", "win")}
    files |= {
        f"{system}/main.c": "void put(void); int main(void) { put(); atexit(put); }" for system in ("unix", "win")
    }
    program = program_of(files)
    for system in ("unix", "win"):
        direct, registering = calls_in(program.procedures[f"{system}/main.c:main"])
        assert direct.callee == registering.arguments[0].symbol == f"{system}/io.c:put"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("void run(void) { op p = f; op q = g; p(1); }", "f"),
        ("void run(int c) { (*(c ? f : &g))(1); }", "fg"),
        ("op hook; void set(void) { hook = g; } void run(void) { hook(1); }", "g"),
        ("op table[] = {f, g}; void run(int i) { table[i](1); }", "fg"),
        ("struct ops o = {f, g}; void run(struct ops *p) { p->close(1); }", "g"),
        ("struct ops o[] = {{.close = f}, {.open = g}}; void run(struct ops *p) { p->close(1); }", "f"),
        ("void run(op p) { p(1); } void pass(op p) { run(p); } void top(void) { pass(g); }", "g"),
        ("void set(struct ops *p, op x) { p->open = x; } void run(struct ops *p) { set(p, f); p->open(1); }", "f"),
        ("op pick(void) { return g; } void run(void) { pick()(1); }", "g"),
        ("void run(op p) { p(1); } void top(void) { void (*r)(op) = run; r(f); }", "f"),
        ("struct ops o = {f, g}; struct other { op open; }; void run(struct other *p) { p->open(1); }", ""),
        ("struct ops o = {f, g}; void run(unknown_t *p) { p->close(1); }", "g"),
        ("void run(op p) { p(1); }", ""),
    ],
)
def test_a_call_through_a_pointer_has_the_functions_that_reach_it(code, expected):
    start = "typedef void (*op)(int); struct ops { op open, close; }; void f(int x) {} void g(int x) {} "
    assert targets_in(program_of(start + code), "run")[-1] == tuple(expected)


def test_a_call_with_too_many_targets_is_bounded_and_noted():
    names = [f"f{number}" for number in range(MOST_TARGETS + 1)]
    code = "".join(f"void {name}(void) {{}}" for name in names)
    program = program_of(code + f"void (*all[])(void) = {{{','.join(names)}}}; void run(int i) {{ all[i](); }}")
    assert len(targets_in(program, "run")[0]) == MOST_TARGETS
    assert program.call_graph.notes == ["run: a call keeps only 1,000 targets"]


def test_a_virtual_call_reaches_the_inherited_method_and_the_overrides_below():
    here = Location(1, 0, 1)

    def method(symbol, *statements):
        return Procedure(symbol, symbol, here, [], [], [BasicBlock([*statements], [1]), BasicBlock()])

    virtual, exact = (Call(here, Temporary(1), "p.Middle.go(p.X)", (), (), is_virtual=flag) for flag in (True, False))
    supertypes = {"p.Middle": ["p.Top"], "p.Low": ["p.Middle"], "p.Beside": ["p.Top"], "p.Top": ["p.Top"]}
    procedures = [method(f"p.{name}.go(p.X)") for name in ("Top", "Low", "Beside")] + [method("run", virtual, exact)]
    records = {name: Record({}, above) for name, above in supertypes.items()}
    program = Program.of([Unit("A.java", "java", procedures, records)])
    assert targets_in(program, "run") == [("p.Low.go(p.X)", "p.Top.go(p.X)"), ("p.Top.go(p.X)",)]


def test_procedures_that_never_return_are_inferred_across_files():
    program = program_of(
        {
            "a.c": """
                void fail(int c) { if (c) die(); else spin(); }
                void check(int c) { if (c) die(); }
                int even(int n) { return n ? odd(n - 1) : 1; }
                int odd(int n) { return even(n - 1); }
                void indirect(void) { void (*p)(void) = die; p(); }
            """,
            "b.c": "void die(void) { exit(1); } void spin(void) { for (;;) {} }",
        }
    )
    assert set(program.call_graph.never_return) == {"die", "spin", "fail"}


def test_the_flow_is_cut_after_a_call_that_never_returns_also_in_a_unit_loaded_later():
    program = program_of({"a.c": "void f(void) { before(); die(); after(); }", "b.c": "void die(void) { abort(); }"})
    for procedure in (program.procedures["f"], program.linked_units[0].load().procedures[0]):
        reached = [ENTRY]
        for number in reached:
            reached += procedure.blocks[number].successors
        statements = [statement for number in reached for statement in procedure.blocks[number].statements]
        assert [one.callee for one in statements if isinstance(one, Call)] == ["before", "die"]
        assert len(calls_in(procedure)) == 3


@given(st.lists(st.lists(st.sampled_from("abcdefg"), max_size=3), min_size=7, max_size=7))
def test_components_are_the_nodes_that_reach_each_other_and_callees_come_first(successors):
    graph = dict(zip("abcdefg", successors, strict=True))
    reach = {node: {node} for node in graph}
    for _ in graph:
        reach = {node: found.union(*(graph[one] for one in found)) for node, found in reach.items()}
    done = []
    for component in strong_components(graph):
        assert set(component) == {node for node in reach[component[0]] if component[0] in reach[node]}
        done += component
        assert reach[component[0]] <= set(done)
    assert sorted(done) == sorted(graph)


def test_a_long_chain_of_calls_needs_no_recursion():
    chain = {str(number): [str(number + 1)] for number in range(20_000)} | {"20000": []}
    assert list(strong_components(chain)) == [(node,) for node in reversed(chain)]


def test_a_stored_unit_can_name_no_function():
    with pytest.raises(pickle.UnpicklingError, match="no part of a program"):
        unpack(zlib.compress(pickle.dumps(print)))
