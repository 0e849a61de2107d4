"""The child process that talks to OpenCL. A kernel may crash or hang it; its parent goes on."""

import json
import math
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from poem.support.errors import PoemError
from poem.support.timing import time_in_turn
from poem.support.worker import serve
from poem.tasks.opencl.coarsening import Coarsener
from poem.tasks.opencl.generate.program import Argument, KernelProgram, Launch, count_of, value_of

Array = NDArray[Any]
_INTEGER_BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
_PLACE = re.compile(r"(?:\S*\.cl|<\w+>):(?=\d)")  # a driver names its own copy of the source
_MAX_ROUNDS = 100
_TIME_BUDGET = 100_000  # microseconds for each variant of a launch, beyond the fewest rounds
_MIN_ROUNDS = 9
_TOLERANCE = 1e-4  # a compiler may fuse a multiply and an add in one version alone


class InvalidKernel(Exception):
    """The kernel does not build, or its description does not match it."""


@cache
def all_devices() -> list[Any]:
    devices = []
    for platform in cl.get_platforms():
        with suppress(cl.Error):  # a driver without its hardware
            devices += platform.get_devices()
    return devices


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


class Prepared:
    """A kernel that is built for every device and factor, and has run once with each launch."""

    def __init__(self, program: KernelProgram, devices: Sequence[int], factors: Sequence[int]) -> None:
        self._program, self._devices, self._factors = program, devices, factors
        self.notes: set[str] = set()
        self._kernels = {(device, 1): build(queue_of(device), program.code, program) for device in devices}
        try:
            self._build_coarsened()
        except (PoemError, InvalidKernel) as error:
            self.notes.add(f"could not be coarsened: {error}")
        self._working = {launch: self._working_variants(launch) for launch in program.launches()}
        if not any(self._working.values()):
            raise InvalidKernel(min(self.notes))

    def _build_coarsened(self) -> None:
        program, content = self._program, self._program.code.encode()
        wanted = [factor for factor in self._factors[1:] if any(launch.allows(factor) for launch in program.launches())]
        coarsener = Coarsener(content) if wanted else None
        for factor in wanted:
            assert coarsener
            code = coarsener.coarsened(content, program.kernel, factor).decode()
            self._kernels |= {(device, factor): build(queue_of(device), code, program) for device in self._devices}

    def _runs(self, launch: Launch, devices: Sequence[int]) -> dict[int, DeviceRun]:
        data = host_data(self._program, launch)
        return {device: DeviceRun(queue_of(device), self._program, launch, data) for device in devices}

    def _working_variants(self, launch: Launch) -> list[tuple[int, int]]:
        working = []
        for device in self._devices:
            try:
                run = self._runs(launch, [device])[device]
                expected = run.results(self._kernels[device, 1], 1)
                working.append((device, 1))
                for factor in self._factors[1:]:
                    if (device, factor) not in self._kernels or not launch.allows(factor):
                        continue
                    if _agree(expected, run.results(self._kernels[device, factor], factor)):
                        working.append((device, factor))
                    else:
                        self.notes.add("gave other output when coarsened, as a kernel with a race does")
            except cl.Error as error:
                self.notes.add(f"had a launch refused: {str(error).splitlines()[0]}")
        return working

    def time(self) -> dict[str, Any]:
        rows, bound = [], 0.0
        for launch, variants in self._working.items():
            runs = self._runs(launch, sorted({device for device, _ in variants}))
            calls = [partial(_warm, runs[device], self._kernels[device, factor], factor) for device, factor in variants]
            slowest = max((call() for call in calls), default=1)
            rounds = min(_MAX_ROUNDS, _MIN_ROUNDS + math.ceil(_TIME_BUDGET / slowest))
            timings = dict(zip(variants, time_in_turn(calls, rounds, min_rounds=_MIN_ROUNDS), strict=True))
            bound = max([bound, *(timing.bound for timing in timings.values())])
            times = {variant: float(f"{timing.median:.4g}") for variant, timing in timings.items()}
            rows.append([[times.get((device, factor)) for factor in self._factors] for device in self._devices])
        return {"microseconds": rows, "bound": round(bound, 3), "notes": sorted(self.notes)}


def _warm(run: DeviceRun, kernel: Any, factor: int) -> float:
    """A short run would otherwise pay for waking its device, by an amount that depends on which ran before."""
    first = run.microseconds(kernel, factor)
    return first if first > 1000 else run.microseconds(kernel, factor)


def _agree(expected: Sequence[Array], found: Sequence[Array]) -> bool:
    return all(
        np.allclose(wanted, actual, _TOLERANCE, _TOLERANCE, equal_nan=True)
        if wanted.dtype.kind == "f"
        else np.array_equal(wanted, actual)
        for wanted, actual in zip(expected, found, strict=True)
    )


class Session:
    def __init__(self) -> None:
        self._prepared: Prepared | None = None

    def answer(self, request: bytes) -> bytes:
        try:
            reply = self._reply(json.loads(request))
        except (InvalidKernel, cl.Error) as error:
            reply = {"error": str(error).splitlines()[0]}
        return json.dumps(reply).encode()

    def _reply(self, request: Mapping[str, Any]) -> dict[str, Any]:
        if request["do"] == "list":
            return {"devices": [(device.name.strip(), device.driver_version.strip()) for device in all_devices()]}
        if request["do"] == "prepare":
            program = KernelProgram.from_json(request["program"])
            self._prepared = Prepared(program, request["devices"], request["factors"])
            return {}
        assert self._prepared
        return self._prepared.time()


if __name__ == "__main__":
    serve(Session().answer)
