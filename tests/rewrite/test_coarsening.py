from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.kernels import TWICE, needs_pocl, program

from poem.errors import PoemError
from poem.measure.kernel_run import Run, build, host_data, queue_of
from poem.rewrite.coarsening import FACTORS, Coarsener
from poem.rewrite.kernels import KernelFile
from poem.synth.kernels.catalogue import FAMILIES, generate_kernels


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
        buffers = Run(queue, one, launch, host_data(one, launch)).results(kernel, factor)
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
@settings(max_examples=4)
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
    (found,) = Run(queue, one, smaller, data).results(build(queue, coarsened(code, "k", 4, 1), one), 1)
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


def test_a_kernel_is_not_coarsened_twice():
    with pytest.raises(PoemError, match="already"):
        coarsened(coarsened(TWICE, "twice"), "twice")


def test_a_kernel_alone_keeps_what_it_calls():
    code = b"int f() { return 1; }\nkernel void a() { f(); }\nkernel void b() { a(); }\nkernel void c() {}\n"
    assert [KernelFile(KernelFile(code).alone(name)).kernels for name in "abc"] == [["a"], ["a", "b"], ["c"]]
