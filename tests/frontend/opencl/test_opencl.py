"""All of OpenCL C compiles as it is, with nothing made up."""

import pytest

from poem.frontend.opencl.completion import compile_completed
from poem.frontend.syntax.source import Source
from poem.toolchain.clang import Clang


def compiled(code, *flags):
    ir, note = compile_completed(Clang("opencl", flags), Source(code.encode()))
    return ir.decode(), note


def kernel(body):
    return f"kernel void k(global int *a) {{ {body}; }}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('printf("%d %v4f", *a, (float4)1)', "@printf("),
        ("vstore4((int4)1, 0, a)", "@_Z7vstore4Dv4_i"),
        ("*a = vload4(0, a).x", "@_Z6vload4"),
        ("float c; *a = sincos(1.0f, &c) + fract(c, &c)", "float @_Z6sincos"),
        ("*a = get_sub_group_id()", "@_Z16get_sub_group_idv"),
        ("*a = CLK_RGBA", "i32 4277"),
        ("*a = CLK_FLOAT", "i32 4318"),
        ("*a = FP_ILOGB0", "i32 -2147483648"),
        ("*a = as_size_t(5L)", "i32 5"),
        ("*a = __OPENCL_VERSION__", "i32 120"),
        ("*a = HALF_MAX; a[1] = M_PI_H", "i32 65504"),
        ("*a = get_global_linear_id() + work_group_reduce_add(*a)", "work_group_reduce_add"),
    ],
)
def test_a_name_has_its_value(body, expected):
    ir, note = compiled(kernel(body))
    assert note is None and expected in ir


LATER = """global atomic_int total = ATOMIC_VAR_INIT(0);
kernel void k(global atomic_uint *a, global atomic_flag *flag, global atomic_long *wide, read_only pipe int in) {
    uint seen = atomic_load(a);
    atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_device);
    atomic_compare_exchange_strong(a, &seen, 2);
    atomic_store_explicit(wide, 1, memory_order_release);
    atomic_flag_clear(flag);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    int value = work_group_scan_inclusive_add(1) + get_sub_group_id() + ctz(seen);
    reserve_id_t place = CLK_NULL_RESERVE_ID;
    if (!is_valid_reserve_id(place)) read_pipe(in, &value);
    clk_event_t event = CLK_NULL_EVENT;
    if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{}) == CLK_SUCCESS)
        set_user_event_status(event, CL_COMPLETE);
}"""


@pytest.mark.parametrize("flags", [(), ("-cl-std=CL2.0",), ("-cl-std=CL3.0",)])
def test_atomics_pipes_and_queues(flags):
    ir, note = compiled(LATER, *flags)
    assert note is None and "atomic_fetch_add_explicit" in ir


@pytest.mark.parametrize(
    "code",
    [
        "#if __OPENCL_VERSION__ < 110\n#error too old\n#endif\n" + kernel("*a = 1"),
        "__kernel_exec(64, float4) void k(global int *a) { *a = 1; }",
    ],
)
def test_a_macro_whose_lack_is_no_unknown_name(code):
    assert compiled(code)[1] is None


def test_a_file_that_defines_such_names_keeps_its_own():
    code = "enum { CLK_RGBA = 7 };\n#ifndef FP_ILOGB0\n#define FP_ILOGB0 30\n#endif\n"
    assert "i32 37" in compiled(code + kernel("*a = CLK_RGBA + FP_ILOGB0"))[0]
    ir, note = compiled(code + kernel("*a = CLK_RGBA + FP_ILOGB0; a[1] = CLK_R"))
    assert "i32 37" in ir and note == "compiled after declaring CLK_R"


def test_only_what_is_not_opencl_is_made_up():
    assert compiled(kernel('printf("%d", lost(CLK_R))'))[1] == "compiled after declaring lost"
