"""Measuring many kernels: a few are built side by side, and then each is timed while nothing else runs."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from poem.support.errors import PoemError
from poem.support.process import DEFAULT_TIMEOUT
from poem.support.worker import Worker
from poem.tasks.opencl.generate.program import KernelProgram
from poem.tasks.opencl.measure.kernel_file import DeviceConditions, KernelMeasurements, MeasuredKernel

_NO_RUNTIME = "found no OpenCL device; install your GPU's driver, or PoCL for the CPU (`apt install pocl-opencl-icd`)"


class Device(NamedTuple):
    number: int
    name: str
    driver: str


def find_devices(wanted: Sequence[str] = ()) -> list[Device]:
    """Those with these numbers or parts of names, or else all."""
    if not find_spec("pyopencl"):
        raise PoemError("measuring kernels needs pyopencl: pip install 'poem-gnn[opencl]'")
    with closing(_worker()) as worker:
        listed = worker.ask_json({"do": "list"}, DEFAULT_TIMEOUT).get("devices")
    if not listed:
        raise PoemError(_NO_RUNTIME)
    counts = Counter(name for name, _ in listed)
    found = [
        Device(n, name if counts[name] == 1 else f"{name} #{n}", driver) for n, (name, driver) in enumerate(listed)
    ]
    return sorted({_device_named(word, found) for word in wanted}) or found


def _device_named(word: str, devices: Sequence[Device]) -> Device:
    matches = [device for device in devices if word == str(device.number)]
    matches = matches or [device for device in devices if word.casefold() == device.name.casefold()]
    matches = matches or [device for device in devices if word.casefold() in device.name.casefold() and len(word) > 1]
    if len(matches) != 1:
        listing = "; ".join(f"{device.number} is {device.name}" for device in devices)
        raise PoemError(f"{word!r} names {len(matches)} devices: {listing}")
    return matches[0]


def conditions_of(devices: Sequence[Device], factors: Sequence[int]) -> DeviceConditions:
    names, drivers = tuple(device.name for device in devices), tuple(device.driver for device in devices)
    return DeviceConditions(names, drivers, tuple(sorted({1, *factors})))


def unmeasured(
    programs: Sequence[KernelProgram], measurements: KernelMeasurements
) -> tuple[list[KernelProgram], list[KernelProgram]]:
    """Those that are new, and those that failed, perhaps only for lack of time, memory or disk."""
    errors = {kernel.program: kernel.error for kernel in measurements.results}
    new = [program for program in programs if program not in errors]
    return new, [program for program in programs if errors.get(program)]


def measure_kernels(
    programs: Sequence[KernelProgram],
    measurements: KernelMeasurements,
    path: Path,
    devices: Sequence[Device],
    timeout: float,
    jobs: int,
) -> None:
    """Add them to `measurements`, which are saved to `path` as they grow."""
    task = {"devices": [device.number for device in devices], "factors": measurements.conditions.factors}

    def prepare(worker: Worker, program: KernelProgram) -> Any:
        return worker.ask_json({"do": "prepare", "program": program.to_json(), **task}, timeout)

    with measurements.recording(path, "measuring", len(programs)) as record, ExitStack() as stack:
        workers = [stack.enter_context(closing(_worker())) for _ in range(jobs)]
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, wait=False)
        for start in range(0, len(programs), jobs):
            chosen = programs[start : start + jobs]
            for worker, program, reply in zip(workers, chosen, list(pool.map(prepare, workers, chosen)), strict=False):
                outcome = reply or worker.ask_json({"do": "time"}, timeout)
                record(MeasuredKernel(program, **outcome))
                if "error" in outcome:
                    worker.close()  # its driver may be in any state


def _worker() -> Worker:
    return Worker.of_module("it", "poem.tasks.opencl.measure.kernel_child")
