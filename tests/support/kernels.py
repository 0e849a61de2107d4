"""Running kernels on PoCL."""

import numpy as np

from poem.measure.kernel_run import Run, build, host_data, queue_of
from poem.rewrite.coarsening import Coarsener
from poem.synth.kernels.program import KernelProgram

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


def outputs(one, launch, factor, device=0):
    code = Coarsener(one.code.encode()).coarsened(one.code.encode(), one.kernel, factor).decode()
    queue = queue_of(device)
    return np.concatenate(
        [
            values.view(np.uint8)
            for values in Run(queue, one, launch, host_data(one, launch)).results(build(queue, code, one), factor)
        ]
    )
