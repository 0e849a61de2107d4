import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poem
from poem.tasks.opencl.generate.catalogue import FAMILIES, generate_kernels
from poem.tasks.opencl.generate.program import Argument, KernelProgram, value_of


def test_twelve_thousand_differ_and_a_seed_repeats_them():
    kernels = generate_kernels(12_000, 0)
    assert len({one.code for one in kernels}) == 12_000
    assert kernels[:50] == generate_kernels(50, 0) != generate_kernels(50, 1)
    assert {one.family for one in kernels[-200:]} == set(FAMILIES)


@settings(max_examples=3)
@given(st.integers(0, 10_000))
def test_every_family_compiles_as_it_is_and_has_a_valid_description(seed):
    for one in generate_kernels(len(FAMILIES), seed):
        graph = poem.build_graph(one.code, language="opencl", ir="compiler")
        assert (graph.ir_route, graph.ir_note) == ("llvm", None)
        assert KernelProgram.from_json(json.loads(json.dumps(one.to_json()))) == one
        assert len(list(one.launches())) == len(one.sizes)


def test_the_transfer_counts_each_direction():
    uses = [Argument("float4", count="n", use=use) for use in ("in", "out", "inout", "local")]
    one = replace(generate_kernels(1, 0)[0], sizes=(1024,), arguments=(*uses, Argument("int", 3)))
    assert one.transfer(next(one.launches())) == 1024 * 16 * 4


@pytest.mark.parametrize("formula", ["__import__('os')", "m", "n ** n", "1 // 0", "", "1e999", "(" * 500, "n\0", None])
def test_a_size_is_arithmetic_and_nothing_else(formula):
    assert value_of("-(2 * n + 1) // 2", {"n": 4}) == -5
    with pytest.raises(ValueError, match="not arithmetic"):
        value_of(formula, {"n": 4})
