from dataclasses import replace

import numpy as np
import pytest
from helpers.kernels import TWICE, needs_pocl, program
from hypothesis import given, settings
from hypothesis import strategies as st

from poem.support.errors import PoemError
from poem.tasks.opencl.coarsening import FACTORS, Coarsener
from poem.tasks.opencl.generate.catalogue import FAMILIES, generate_kernels
from poem.tasks.opencl.kernels import KernelFile
from poem.tasks.opencl.measure.kernel_child import DeviceRun, build, host_data, queue_of


def coarsened(code, kernel="k", factor=2, dimension=0):
    return Coarsener(code.encode()).coarsened(code.encode(), kernel, factor, dimension).decode()


def assert_same_output(one, factors, device=0):
    """One file holds the kernel and a copy for each factor, since a build takes most of the time."""
    text = one.code[one.code.index("__kernel") :]
    copies = {factor: f"{one.kernel}{factor}" for factor in factors}
    content = "\n".join([one.code, *(text.replace(f"{one.kernel}(", f"{name}(") for name in copies.values())]).encode()
    coarsener, queue, (launch,) = Coarsener(content), queue_of(device), one.launches()
    for factor, name in copies.items():
        content = coarsener.coarsened(content, name, factor)
    original = build(queue, content.decode(), one)

    def output(kernel, factor):
        buffers = DeviceRun(queue, one, launch, host_data(one, launch)).results(kernel, factor)
        return b"".join(values.tobytes() for values in buffers)

    expected = output(original, 1)
    assert any(expected)
    for factor, name in copies.items():
        assert launch.allows(factor)
        assert output(getattr(original.program, name), factor) == expected, factor


def narrow(one):
    """So that every factor leaves whole work-groups."""
    return replace(one, sizes=(128,), local_sizes=((4, 2)[: len(one.global_size)],))


@needs_pocl
@settings(max_examples=2)
@given(st.integers(0, 1000), st.integers(0, len(FAMILIES) - 1))
def test_a_generated_kernel_gives_the_same_bits_for_every_factor(seed, index):
    assert_same_output(narrow(generate_kernels(index + 1, seed)[-1]), FACTORS[1:])


@needs_pocl
@pytest.mark.parametrize("family", ["group-sum", "group-scan", "grid-stride", "piecewise", "scatter", "transpose"])
def test_barriers_size_queries_and_returns_keep_their_meaning(family):
    one = next(one for one in generate_kernels(len(FAMILIES), 0) if one.family == family)
    assert_same_output(narrow(one), [4], device=1)


@needs_pocl
def test_macros_changed_arguments_and_odd_parameters():
    code = """#define ME get_global_id(axis)
#define ARGS __global float *restrict data /* , no */, int count __attribute__((unused))
__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void k(ARGS) {
    uint axis = 0;
    data += ME;
    count += get_num_groups(0) + get_group_id(0);
    *data += count + get_global_size(0) + get_global_size(1) + get_local_id(0);
}"""
    assert_same_output(program(code, "k"), [8])


@needs_pocl
def test_another_dimension():
    code = "kernel void k(global float *a, int n) { a[get_global_id(1) * 8 + get_global_id(0)] += get_global_size(1); }"
    one, queue = program(code, "k", global_size=[8, "n // 8"], local_sizes=[[2, 2]]), queue_of(0)
    (launch,) = one.launches()
    data, smaller = host_data(one, launch), launch._replace(global_size=(8, 8))
    (found,) = DeviceRun(queue, one, smaller, data).results(build(queue, coarsened(code, "k", 4, 1), one), 1)
    assert np.array_equal(found, data[0] + 32)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_the_rest_of_the_file_and_its_line_ends_stay(line_end):
    parts = (b"\xef\xbb\xbf// caf\xe9\n", b"{\n\t*a = 1; // \xe9\n}", b"\n" + TWICE.encode() + b"// no line end")
    before, body, after = (part.replace(b"\n", line_end) for part in parts)
    content = before + b"kernel\xc2\xa0void\xc2\xa0k(global int *a /* \xe9 */) " + body + after
    coarsener = Coarsener(content)
    result = coarsener.coarsened(content, "k", 2)
    assert result.startswith(before) and body in result and result.endswith(after)
    assert not set(result.replace(line_end, b"")) & set(b"\r\n")
    assert coarsener.coarsened(content, "k", 1) == content


def test_every_name_that_clang_takes_is_passed_on_whole():
    code = "kernel void zähle(global int a[], int größe, int e, int $e) { *a = größe + $e; }"
    assert "zähle_part(poem_part, a, größe, e, $e);" in coarsened(code, "zähle")


def test_the_files_own_macros_do_not_reach_the_added_code():
    assert "poem_part < 2" in coarsened("#define d 3\n#define part 2\n" + TWICE, "twice")


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("kernel void k(global int *a) { local int t[4]; t[0] = 1; *a = t[0]; }", "declares a __local variable"),
        ("int me() { return get_global_id(0); } int f() { return me(); } kernel void k() { f(); }", "helper me calls"),
        ("kernel void k(global int *a) { *a = 1; } kernel void outer(global int *a) { k(a); }", "outer calls it"),
        ("#define K kernel void k(global int *a) { *a = 1; }\nK", "a macro"),
        ("#ifdef A\nkernel void k(global int *a) {}\n#else\nkernel void k(global int *b) {}\n#endif", "an #if"),
        ("#define K kernel void k() {}\n#ifdef A\nkernel void k() {}\n#else\nK\n#endif", "an #if chooses"),
        ('kernel void k(global int *a) { __asm__("nop"); }', "uses __asm__"),
    ],
)
def test_what_is_unsafe_is_refused_with_its_reason(code, reason):
    with pytest.raises(PoemError, match=reason):
        coarsened(code)


FILL = "\nkernel void k(global int *out) { out[row()] = 1; }\n"
ROW = "int row(void) { return ID; }"


def either(first, second):
    return f"\n#ifdef BY_HOST\n{first}\n#else\n{second}\n#endif\n"


@pytest.mark.parametrize("condition", ["__OPENCL_VERSION__ >= 110", "__OPENCL_VERSION__ > 200", "defined(cl_nv_x)"])
@pytest.mark.parametrize("query", ["global_id", "global_size", "group_id", "num_groups", "global_linear_id"])
def test_a_helper_is_checked_in_every_branch(condition, query):
    code = (
        f"int row(void) {{\n#if {condition}\nreturn get_{query}({'0' * ('linear' not in query)});\n#endif\nreturn 0; }}"
    )
    with pytest.raises(PoemError, match=f"row (calls|uses) get_{query}"):
        coarsened(code + FILL)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (either("#define ID get_global_id(0)", "#define ID 0") + ROW, "row calls"),
        (either("#define ID get_glo\\\nbal_id(0)", "#define ID 0") + ROW, "row calls"),
        ("#define GET(x) get_##x(0)" + either("#define ID GET(group_id)", "#define ID 0") + ROW, "row calls"),
        ("int row(void) { return 0\n#ifndef A\n+ 1\n#else\n+ get_global_id(0)\n#endif\n; }", "row calls"),
        ("int me() { return get_global_id(0); }" + either("#define ID me()", "#define ID 0") + ROW, "me calls"),
        ("#define F(x) int row() { return x; }" + either("F(get_global_id(0));", "F(0);"), "calls get_global_id"),
        ("#define F() int row() { return get_group_id(0); }" + either("F();", "int row() { return 0; }"), "calls"),
        (either('#include "inc/outer.h"', "#define ID 0") + ROW, "row calls"),
        (either('#include "absent.h"', "#define ID 0") + ROW, "may include absent.h"),
        (either("#include CHOSEN", "#define ID 0") + ROW, "may include CHOSEN"),
        (either("#define ID __builtin_amdgcn_workgroup_id_x()", "#define ID 0") + ROW, "uses __builtin_amdgcn"),
        (either("#define row() get_global_linear_id()", "#define row() 0"), "k uses"),
        (either("#define get_global_id(d) 0", "") + "#define row() get_global_id(0)", "may replace"),
        (either("kernel void outer(global int *a) { k(a); }", "") + "#define row() 0", "outer calls it"),
        ("int row(void);", "row is defined elsewhere"),
    ],
)
def test_nothing_hides_a_query(tmp_path, code, reason):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc/outer.h").write_text('#include "inner.h"')
    (tmp_path / "inc/inner.h").write_text('#include "outer.h"\n#define ID get_global_id(0)')
    content = (code + FILL).encode()
    with pytest.raises(PoemError, match=reason):
        Coarsener(content, (), tmp_path).coarsened(content, "k", 2)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("kernel void k() {" + either("__local int t[4];", "") + "}", "__local variable"),
        (either("#define P int a, int b", "#define P int b, int a") + "kernel void k(P) {}", "its parameters"),
        ("#define K kernel void k() {}" + either("K", "kernel void k() {}"), "an #if chooses"),
        ("#ifndef A\nkernel void k(int a) {\n#else\nkernel void k(long a) {\n#endif\n}", "an #if chooses"),
    ],
)
def test_the_kernel_itself_must_be_safe_in_every_branch(code, reason):
    with pytest.raises(PoemError, match=reason):
        coarsened(code)


def test_branches_that_are_all_safe_are_coarsened():
    code = either(
        "#include <stdint.h>\n#define REAL double\n#define SPACE local", "#define REAL float\n#define SPACE global"
    )
    code += """typedef struct { int x; } pair;
int unused(void);
kernel void k(SPACE REAL *a);
int unused(void) { return get_global_id(0); }
int row(void) { // not get_global_id
#if 0
    return get_global_id(0);
#endif
    return get_local_id(0) + get_local_size(0) + get_global_offset(0) + get_work_dim();
}
kernel void k(SPACE REAL *a) {
#if __OPENCL_VERSION__ >= 120
    printf("%d", row());
#endif
    a[get_global_id(0)] = 1;
}"""
    assert "barrier(CLK_LOCAL_MEM_FENCE)" in coarsened(code)


def test_another_kernel_of_a_coarsened_file_can_be_coarsened():
    assert "k_part(" in coarsened(
        coarsened(TWICE + "kernel void k(global int *a) { a[get_global_id(0)] = 1; }", "twice")
    )


def test_a_kernel_is_not_coarsened_twice():
    with pytest.raises(PoemError, match="already"):
        coarsened(coarsened(TWICE, "twice"), "twice")


def test_a_kernel_alone_keeps_what_it_calls():
    code = b"int f() { return 1; }\nkernel void a() { f(); }\nkernel void b() { a(); }\nkernel void c() {}\n"
    assert [KernelFile(KernelFile(code).alone(name)).kernels for name in "abc"] == [["a"], ["a", "b"], ["c"]]
