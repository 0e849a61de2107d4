"""Files of launch descriptions and of their measurements. See docs/formats.md."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError, describe
from poem.support.measurements import Fields, Measured, Measurements, Time, read_measured, read_records, well_typed
from poem.support.timing import BOUND
from poem.tasks.opencl.generate.program import KernelProgram, Launch
from poem.tasks.opencl.kernels import KernelFile, check_kernels

AUX_NAMES = ("transfer", "wgsize", "items")


@dataclass(frozen=True)
class DeviceConditions:
    devices: tuple[str, ...]
    drivers: tuple[str, ...]
    factors: tuple[int, ...]  # the first is 1

    def __str__(self) -> str:
        devices = " and ".join(f"{name} ({driver})" for name, driver in zip(self.devices, self.drivers, strict=True))
        return f"{devices} with the factors {','.join(map(str, self.factors))}"

    @classmethod
    def from_json(cls, fields: Fields) -> "DeviceConditions":
        conditions = well_typed(cls(tuple(fields["devices"]), tuple(fields["drivers"]), tuple(fields["factors"])))
        if not 0 < len(conditions.devices) == len(conditions.drivers) or conditions.factors[:1] != (1,):
            raise ValueError("it needs devices, a driver for each, and factors that start with 1")
        return conditions


@dataclass(frozen=True)
class MeasuredKernel(Measured):
    program: KernelProgram
    notes: Sequence[str] = ()  # why some are missing
    bound: float = 0.0  # the widest 95% bound that was left
    microseconds: Sequence[Sequence[Sequence[Time | None]]] = ()  # by launch, device and factor

    def to_json(self) -> Fields:
        return vars(self) | {"program": self.program.to_json()}


KernelMeasurements = Measurements[DeviceConditions, MeasuredKernel]


def launch_table(measurements: KernelMeasurements) -> Iterator[Fields]:
    """A row for each launch that ran on every device."""
    devices, factors = measurements.conditions.devices, measurements.conditions.factors
    for kernel in measurements.results:
        for launch, by_device in zip(kernel.program.launches(), kernel.microseconds, strict=False):
            times = np.array(by_device, np.float64)
            if np.isnan(times[:, 0]).any():
                continue
            fastest, best = np.nanmin(times, 1).argmin(), [factors[index] for index in np.nanargmin(times, 1)]
            row = launch_row(kernel.program, launch) | {"label": devices[fastest], "lead": _lead(times)}
            if len(factors) > 1:
                row["factor"] = best[fastest]
                row |= {f"factor_{number}": factor for number, factor in enumerate(best)}
            for number, by_factor in enumerate(by_device):
                row |= {f"us_{number}_x{factor}": time for factor, time in zip(factors, by_factor, strict=True)}
            yield row | {"language": "opencl", "code": kernel.program.code.strip()}


def _lead(times: NDArray[np.float64]) -> float:
    """The log of how much faster the best device is than the next. A near tie makes a label that says little."""
    best, *others = np.sort(np.nanmin(times, 1))
    return round(math.log(others[0] / best), 4) if others else 0.0


def launch_row(program: KernelProgram, launch: Launch) -> dict[str, Any]:
    aux = program.transfer(launch), math.prod(launch.local_size), math.prod(launch.global_size)
    return {"id": program.id, "family": program.family, "n": launch.n, **dict(zip(AUX_NAMES, aux, strict=True))}


def read_programs(path: Path) -> list[KernelProgram]:
    programs = read_records(path, "launch description", lambda fields: well_typed(_described(fields, path.parent)))
    return list(dict.fromkeys(programs))


def _described(fields: Fields, folder: Path) -> KernelProgram:
    """Users may name a file, and leave out what follows from it."""
    rest = {key: value for key, value in fields.items() if key not in ("path", "defines")}
    if ("path" in fields) == ("code" in fields):
        raise ValueError("it needs either a path or code")
    path = str(folder / fields["path"].replace("\\", "/")) if "path" in fields else None
    try:
        file = KernelFile(Job("opencl", path, fields.get("code")).read())
        if "kernel" not in fields:
            check_kernels((), file.kernels)
            if len(file.kernels) > 1:
                raise ValueError(f"it needs a kernel, one of {', '.join(file.kernels)}")
        kernel = fields.get("kernel") or file.kernels[0]
        code = Source(file.alone(kernel)).text.decode(errors="replace").replace("\r\n", "\n").lstrip(" ")
    except (PoemError, OSError) as error:
        raise ValueError(describe(error)) from error
    defines = "".join(f"#define {name} {value}\n" for name, value in fields.get("defines", {}).items())
    name = fields.get("id", kernel)
    return KernelProgram.from_json({"id": name, "family": name, **rest, "kernel": kernel, "code": defines + code})


def read_measurements(path: Path) -> KernelMeasurements:
    measurements = read_measured(path, "kernel", DeviceConditions.from_json, _measured)
    conditions = measurements.conditions
    for kernel in measurements.results:
        shape = len(list(kernel.program.launches())), len(conditions.devices), len(conditions.factors)
        if np.array(kernel.microseconds, np.object_).shape != (shape if kernel.error is None else (0,)):
            raise PoemError(f"{path}: times of {kernel.program.id} are missing")
    return measurements


def _measured(fields: Fields) -> MeasuredKernel:
    return well_typed(MeasuredKernel(**{**fields, "program": KernelProgram.from_json(fields["program"])}))


def problems(measurements: KernelMeasurements) -> dict[str, list[str]]:
    """Each with the kernels that had it."""
    found: dict[str, list[str]] = {}
    for kernel in measurements.results:
        unsure = [f"had a time whose bound stayed above {BOUND:.0%}"] * (kernel.bound > BOUND)
        for problem in [f"failed: {kernel.error}"] if kernel.error else [*kernel.notes, *unsure]:
            found.setdefault(problem, []).append(kernel.program.id)
    return found
