"""One kernel on OpenCL devices: building it, and launching it with its transfers."""

import re
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from poem.tasks.opencl.generate.program import Argument, KernelProgram, Launch
from poem.tasks.opencl.generate.sizes import count_of, value_of

Array = NDArray[Any]
_INTEGER_BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
_PLACE = re.compile(r"(?:\S*\.cl|<\w+>):(?=\d)")  # a driver names its own copy of the source


class InvalidKernel(Exception):
    """The kernel does not build, or its description does not match it."""


@cache
def all_devices() -> list[Any]:
    return [device for platform in cl.get_platforms() for device in _devices_of(platform)]


def _devices_of(platform: Any) -> list[Any]:
    try:
        return list(platform.get_devices())
    except cl.Error:  # a driver without its hardware
        return []


@cache
def queue_of(number: int) -> Any:
    return cl.CommandQueue(cl.Context([all_devices()[number]]))


def build(queue: Any, code: str, program: KernelProgram) -> Any:
    try:
        built = cl.Program(queue.context, code).build(cache_dir=False)
    except cl.Error as error:
        said = next((line for line in str(error).splitlines() if "error" in line), str(error).partition("\n")[0])
        raise InvalidKernel(f"it does not build: {_PLACE.sub('line ', said.strip())}") from error
    if program.kernel not in built.get_info(cl.program_info.KERNEL_NAMES).split(";"):
        raise InvalidKernel(f"there is no kernel {program.kernel}")
    kernel = cl.Kernel(built, program.kernel)
    if kernel.num_args != len(program.arguments):
        raise InvalidKernel(f"it takes {kernel.num_args} arguments, but its description has {len(program.arguments)}")
    return kernel


def host_data(program: KernelProgram, launch: Launch) -> list[Array]:
    random = np.random.default_rng(0)
    return [_values(argument, launch, random) for argument in program.arguments]


def _values(argument: Argument, launch: Launch, random: np.random.Generator) -> Array:
    scalar, lanes = argument.element
    bits = _INTEGER_BITS.get(scalar.removeprefix("u"))
    dtype = f"{'u' * scalar.startswith('u')}int{bits}" if bits else {"float": "float32", "double": "float64"}[scalar]
    if argument.count is None:
        return np.full(lanes, value_of(argument.value or 0, launch.names), dtype)
    count = lanes * count_of(argument.count, launch.names)
    if argument.use in ("out", "local"):
        return np.zeros(count, dtype)
    low, high = (value_of(bound, launch.names) for bound in (argument.low, argument.high))
    if bits:
        values = random.integers(int(low), int(high), count, np.dtype(dtype), endpoint=True)
    else:
        values = random.uniform(low, high, count).astype(dtype)
    return np.sort(values) if argument.ascending else values


class DeviceRun:
    """One launch's buffers on one device."""

    def __init__(self, queue: Any, program: KernelProgram, launch: Launch, data: Sequence[Array]) -> None:
        self._queue, self._launch = queue, launch
        self._arguments: list[Any] = []
        self._inputs: list[tuple[Any, Array]] = []
        self._outputs: list[tuple[Any, Array]] = []
        for argument, values in zip(program.arguments, data, strict=True):
            if argument.count is None or argument.use == "local":
                self._arguments.append(values if argument.count is None else cl.LocalMemory(values.nbytes))
                continue
            self._arguments.append(buffer := cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, values.nbytes))
            if argument.use != "out":
                self._inputs.append((buffer, values))
            if argument.use != "in":
                self._outputs.append((buffer, np.empty_like(values)))

    def results(self, kernel: Any, factor: int) -> list[Array]:
        """What the kernel does not write is zero."""
        for buffer, values in self._outputs:
            cl.enqueue_copy(self._queue, buffer, np.zeros_like(values))
        self.microseconds(kernel, factor)
        return [values.copy() for _, values in self._outputs]

    def microseconds(self, kernel: Any, factor: int) -> float:
        """From the first byte sent to the last one received."""
        queue, size = self._queue, self._launch.coarsened(factor)
        for index, argument in enumerate(self._arguments):
            kernel.set_arg(index, argument)
        start = time.perf_counter_ns()
        # pyopencl waits for a copy when its event is dropped.
        events = [cl.enqueue_copy(queue, buffer, values, is_blocking=False) for buffer, values in self._inputs]
        events.append(cl.enqueue_nd_range_kernel(queue, kernel, size, self._launch.local_size))
        events += [cl.enqueue_copy(queue, values, buffer, is_blocking=False) for buffer, values in self._outputs]
        queue.finish()
        return (time.perf_counter_ns() - start) / 1000
