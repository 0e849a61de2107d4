import pytest
from helpers.graphs import Program, call_order, needs_swiftc
from helpers.programs import CFunction
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem

BRANCH = """
    int g(int);
    int f(int a, long b) {
        if (a < 7)
            return g(a - 1);
        return b;
    }
"""


def test_exact_edges_of_the_three_ir_relations():
    program = Program(BRANCH, ir="compiler")
    assert program.graph.ir_route == "llvm"
    assert program.edges("SequentialIR") == [
        *("call i32 g@4 > br@4", "icmp slt i32@3 > br@3", "phi i32@0 > ret i32@6"),
        *("sub i32@4 > call i32 g@4", "trunc i32@5 > br@5"),
    ]
    assert program.edges("ControlFlow") == [
        "br@3 > sub i32@4",
        "br@3 > trunc i32@5",
        "br@4 > phi i32@0",
        "br@5 > phi i32@0",
    ]
    assert program.edges("DataFlow") == [
        *("call i32 g@4 > phi i32@0", "i32 1@4 > sub i32@4", "i32 7@3 > icmp slt i32@3", "icmp slt i32@3 > br@3"),
        *("param i32@2 > icmp slt i32@3", "param i32@2 > sub i32@4", "param i64@2 > trunc i32@5"),
        *("phi i32@0 > ret i32@6", "sub i32@4 > call i32 g@4", "trunc i32@5 > phi i32@0"),
    ]
    assert program.inputs("sub i32@4") == {(0, "param i32@2"), (1, "i32 1@4")}


def test_exact_edges_of_the_source_route():
    program = Program("int f(int a) {\nint b = 0;\nif (a < 7)\nb = g(a);\nreturn b;\n}")
    assert program.edges("SequentialIR") == [
        *("assign@2 > binary <@3", "assign@4 > br@4", "binary <@3 > br@3", "call g@4 > assign@4")
    ]
    assert program.edges("ControlFlow") == ["br@3 > call g@4", "br@3 > ret@5", "br@4 > ret@5"]
    assert program.edges("DataFlow") == [
        *("assign@2 > ret@5", "assign@4 > ret@5", "binary <@3 > br@3", "call g@4 > assign@4"),
        *("int 0@2 > assign@2", "int 7@3 > binary <@3", "param@1 > binary <@3", "param@1 > call g@4"),
    ]


def test_a_kernel_is_counted_once_with_plain_builtin_names():
    labels = Program("__kernel void k(__global float *a) { a[get_global_id(0)] = 1.5f; }", "opencl", "compiler").labels
    assert [labels.count(label) for label in ("call i64 get_global_id", "float 1.5", "ret void")] == [1, 1, 1]


def test_a_call_leads_to_a_callee_of_the_unit():
    program = Program("static int g(int a) { return a * 3; }\nint f(int a) { return g(a); }", ir="compiler")
    assert program.edges("ControlFlow") == ["call i32 function@2 > mul i32@1"]


def test_clean_up_folds_and_merges_but_keeps_loops_and_a_double_free():
    text = """
        #include <stdlib.h>
        int f(char *p, int a) {
            int unused = a / 3, six = 2 * 3;
            for (int i = 0; i < 4; i++) p[i] = 0;
            free(p); free(p);
            return (a ^ six) + (a ^ six);
        }
    """
    labels = Program(text, ir="compiler").labels
    counted = ("call void free", "xor i32", "i32 6", "store i8", "sdiv i32", "alloca i32")
    assert [labels.count(label) for label in counted] == [2, 1, 1, 1, 0, 0]


def test_code_that_does_not_compile_takes_the_source_route_and_says_why():
    graph = poem.build_graph("int f(mystery_t a) { return a->b; }")
    assert graph.ir_route == "source"
    assert "line 1" in graph.ir_note
    assert set(graph.views) == {"ast", "ir"}
    with pytest.raises(poem.CompileError, match="mystery_t"):
        poem.build_graph("int f(mystery_t a) { return a->b; }", ir="compiler")


@settings(max_examples=40)
@given(randoms(use_true_random=True))
def test_the_source_route_agrees_with_llvm_on_which_calls_can_follow_which(random):
    # Clang turns `&&` and `||` in a loop's test into a value, and so adds paths that cannot be taken.
    has_false_paths = random.random() < 0.25
    function = CFunction(random, loop_test_depth=2 if has_false_paths else 0)
    text = "_Noreturn " + function.declarations + function.text
    lowered, compiled = (call_order(poem.build_graph(text, ir=route)) for route in ("source", "compiler"))
    assert lowered <= compiled if has_false_paths else lowered == compiled
    assert lowered


@pytest.mark.parametrize(
    ("body", "declared"),
    [
        ("a[0] = B(a[1], 2) + LIMIT;", "B, LIMIT"),
        ("a[0] = TABLE[1][2];", "TABLE"),
        ("REAL x = a[1]; a[0] = x;", "REAL"),
        ("a[0] = A(a[1], a[2]); A(1);", "helper"),
    ],
)
def test_opencl_is_completed(body, declared):
    program = Program(f"__kernel void A(__global float *a) {{\n{body}\n}}", "opencl", "auto")
    assert (program.graph.ir_route, program.graph.ir_note) == ("llvm", f"compiled after declaring {declared}")
    assert program.graph.lines[program.labels.index("store float")] == 2


@needs_swiftc
def test_swift_goes_through_llvm_with_closures_in_their_function():
    text = """
        func other() -> Int { 1 }
        func own(a: Int, b: Int) -> Int {
            let scale = { (x: Int) in x &* 37 }
            guard a > 0 else { return other() }
            return scale(a) &- b
        }
    """
    program = Program(text, "swift", "compiler", function="own")
    assert program.graph.ir_route == "llvm"
    assert program.targets("ControlFlow", "br@4") >= {"call i64 $s4unit5otherSiyF@4"}
    assert (1, "param i64@2") in program.inputs("call struct llvm.ssub.with.overflow.i64@5")
    assert "i64 37@3" in {name for _, name in program.inputs("call struct llvm.smul.with.overflow.i64@3")}
    assert 1 not in program.graph.lines


def test_computed_gotos_and_asm_gotos_have_their_control_edges():
    computed = "int f(int a) {\nvoid *to = a ? &&one : &&two;\ngoto *to;\none: return g(1);\ntwo: return h(2);\n}"
    edges = Program(computed, ir="compiler").edges("ControlFlow")
    assert {edge.partition(" > ")[2] for edge in edges if "indirectbr" in edge} >= {"call i32 g@4", "call i32 h@5"}
    patched = 'int f(void) {\nasm goto("nop" :::: out);\nreturn g();\nout: return h();\n}'
    assert Program(patched, ir="compiler").targets("ControlFlow", "callbr void asm@2") == {
        *("call i32 g@3", "call i32 h@4")
    }


def test_a_volatile_atomic_keeps_its_operation():
    assert (
        "atomicrmw sub i32"
        in Program("int f(volatile int *a) { return __atomic_fetch_sub(a, 1, 0); }", ir="compiler").labels
    )


def test_only_a_call_of_a_debug_function_is_dropped():
    text = "@llvm.dbg.x = global i8 0\ndefine ptr @f() {\n  ret ptr @llvm.dbg.x\n}"
    assert poem.build_graph(text, "llvm").labels == ["ret ptr", "global"]
