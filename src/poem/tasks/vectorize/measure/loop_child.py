"""The child process that runs a library of variants. It may crash or hang; its parent goes on."""

import ctypes
import json
import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.support.timing import time_in_turn
from poem.support.worker import serve
from poem.tasks.vectorize.generate.program import Array, LoopProgram
from poem.tasks.vectorize.measure.quiet import QuietCore

# One pass makes calls on fresh elements until about this many iterations have run. The data then fits the L2
# cache, and is too much for a branch predictor to learn.
_ITERATIONS, _MAX_CALLS = 8192, 256
_SAMPLE_NANOSECONDS = 5000
_MAX_ROUNDS = 60
_PAGE = 4096


def _dtype(type_: str) -> np.dtype[Any]:
    return np.dtype({"float": "float32", "double": "float64", "void": "uint8"}.get(type_, type_.removesuffix("_t")))


class Benchmark:
    """The data for one trip count."""

    def __init__(self, library: ctypes.CDLL, program: LoopProgram, trips: int) -> None:
        self._time = library.poem_time
        self._time.restype, self._time.argtypes = ctypes.c_long, [ctypes.c_void_p] * 3 + [ctypes.c_long] * 3
        self._library = library
        self._trips, self._calls = trips, max(1, min(_MAX_CALLS, _ITERATIONS // (trips * program.rows)))
        self._results = np.zeros(self._calls, _dtype(program.result))
        self._outputs, self._kept, table = [self._results], [], []
        for index, array in enumerate(program.arrays):
            pitch = 16 * math.ceil(program.rows * (array.step * trips + array.extra) / 16) if array.step else 0
            pristine = _filled(array, pitch * self._calls or array.extra, index)
            # Arrays at the same place in their pages would compete for cache sets.
            data = _placed(pristine, index * 832 % _PAGE)
            self._kept.append((pristine, data))
            self._outputs += [data] * array.written
            table.append((data.ctypes.data, pristine.ctypes.data, data.nbytes * array.written, pitch))
        self._table = np.array(table, np.uint64)
        self._addresses = self._table.ctypes.data, self._results.ctypes.data

    def run(self, variant: int, passes: int) -> float:
        """Nanoseconds a call."""
        kernel = getattr(self._library, f"kernel_{variant}")
        total: int = self._time(kernel, *self._addresses, self._trips, self._calls, passes)
        return max(total, 1) / (max(passes, 1) * self._calls)

    def output(self, variant: int) -> list[NDArray[Any]]:
        self.run(variant, 0)
        return [array.copy() for array in self._outputs]

    def passes_for(self, variant: int) -> int:
        return min(100, math.ceil(_SAMPLE_NANOSECONDS / (self.run(variant, 1) * self._calls)))


def _filled(array: Array, size: int, seed: int) -> NDArray[Any]:
    random, dtype = np.random.default_rng(seed), _dtype(array.type)
    if dtype.kind == "f":
        return random.uniform(array.low, array.high, size).astype(dtype)
    values: NDArray[Any] = random.integers(int(array.low), int(array.high), size, dtype, endpoint=True)
    return values


def _placed(values: NDArray[Any], offset: int) -> NDArray[Any]:
    room = np.zeros(values.nbytes + _PAGE, np.uint8)
    start = (offset - room.ctypes.data) % _PAGE
    placed = room[start : start + values.nbytes].view(values.dtype)
    placed[:] = values
    return placed


def _agree(reassociates: bool, expected: NDArray[Any], found: NDArray[Any]) -> bool:
    """Bit for bit, unless sums were reordered: those may differ by a thousandth of the largest."""
    if expected.tobytes() == found.tobytes():
        return True
    tolerance = 1e-3 * max(1, np.abs(expected).max())
    return reassociates and expected.dtype.kind == "f" and bool(np.abs(expected - found).max() <= tolerance)


def _answer(core: QuietCore, request: bytes) -> bytes:
    asked = json.loads(request)
    program, library = LoopProgram.from_json(asked["program"]), ctypes.CDLL(asked["library"])
    variants, times, wrong, bound = asked["variants"], [], set(), 0.0
    agree = partial(_agree, asked["reassociates"])
    for trips in program.trip_counts:
        bench = Benchmark(library, program, trips)
        expected = bench.output(0)
        wrong |= {variant for variant in variants if not all(map(agree, expected, bench.output(variant)))}
        runs = [partial(core.sample, partial(bench.run, variant, bench.passes_for(variant))) for variant in variants]
        timings = time_in_turn(runs, _MAX_ROUNDS)
        times.append([timing.median for timing in timings])
        bound = max(bound, *(timing.bound for timing in timings))
    return json.dumps({"times": times, "wrong": sorted(wrong), "bound": bound}).encode()


if __name__ == "__main__":
    serve(partial(_answer, QuietCore()))
