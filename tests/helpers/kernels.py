"""A small kernel, and how to launch it."""

from pathlib import Path

import pytest

from poem.tasks.opencl.generate.program import KernelProgram

needs_pocl = pytest.mark.skipif(not Path("/etc/OpenCL/vendors/pocl.icd").exists(), reason="PoCL is not installed")

TWICE = """__kernel void twice(__global float *data, const int count) {
    int i = get_global_id(0);
    if (i >= count) return;
    data[i] *= 2;
}
"""


def description(code=TWICE, **fields):
    arguments = [{"type": "float", "count": "n"}, {"type": "int", "value": "n - 3"}]
    return {"code": code, "sizes": [256], "global_size": ["n"], "local_sizes": [[8]], "arguments": arguments} | fields


def program(code, kernel, **fields):
    return KernelProgram.from_json(description(code, id=kernel, family=kernel, kernel=kernel, **fields))
