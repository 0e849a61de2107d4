"""Measuring many loops: all are compiled first, so that nothing else runs while they are timed."""

import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path

from poem.frontend.flags import ignored_optimising_flags, optimising_flags
from poem.support.errors import CompileError, PoemError
from poem.support.files import checksum, exclusive, write_atomically
from poem.support.machine import cpu_name
from poem.support.measurements import resume
from poem.support.process import DEFAULT_TIMEOUT
from poem.support.progress import progress
from poem.support.worker import Worker
from poem.tasks.vectorize.generate.program import LoopProgram
from poem.tasks.vectorize.measure.loop_file import (
    RUNS,
    Conditions,
    LoopMeasurements,
    MeasuredLoop,
    read_measurements,
    settings_from_json,
)
from poem.tasks.vectorize.measure.loop_library import VARIANTS, Built, build_variants
from poem.tasks.vectorize.vectorizer import Vectorizer
from poem.toolchain.targets import native_flags

_CHILD = "poem.tasks.vectorize.measure.loop_child"


def measuring_compiler(clang: str | None, flags: Sequence[str], timeout: float = DEFAULT_TIMEOUT) -> Vectorizer:
    """`flags` follow `-O3 -march=native`, and so override them."""
    if ignored := ignored_optimising_flags(flags):
        raise PoemError(f"these flags do not affect loops: {' '.join(ignored)}")
    return Vectorizer((*native_flags(), *optimising_flags(flags, Path.cwd())), clang, timeout=timeout)


def conditions_of(compiler: Vectorizer) -> Conditions:
    return Conditions(cpu_name(), compiler.target_cpu(), compiler.version(), compiler.flags)


def measure_loops(programs: Sequence[LoopProgram], output: Path, compiler: Vectorizer, jobs: int) -> LoopMeasurements:
    """Add to `output` those that it lacks, and try again those that failed. What was built waits beside it."""
    compiler.check_runs_here()
    compiler.report(b"", keep_order=False)  # bad flags must fail now, and not be recorded for each loop
    conditions = conditions_of(compiler)
    with exclusive(output):
        measurements = resume(output, conditions, read_measurements)
        known = {loop.program for loop in measurements.timed}
        folder = output.absolute().with_name(f"{output.name}.unfinished")
        libraries = {loop: folder / f"{_digest(loop, conditions)}.so" for loop in programs if loop not in known}
        folder.mkdir(exist_ok=True)
        builds = _build_all(libraries, compiler, jobs)
        with measurements.recording(output, "timing", len(libraries)) as record, ExitStack() as stack:
            workers = [stack.enter_context(closing(Worker.of_module("it", _CHILD))) for _ in range(RUNS)]
            for (program, library), built in zip(libraries.items(), builds, strict=True):
                record(_time(program, library, built, workers, compiler.timeout))
        shutil.rmtree(folder)
    return measurements


def _digest(program: LoopProgram, conditions: Conditions) -> str:
    return checksum(repr((program, conditions)).encode())[:24]


def _build_all(libraries: dict[LoopProgram, Path], compiler: Vectorizer, jobs: int) -> list[Built | str]:
    builds, pool = [], ThreadPoolExecutor(jobs)
    try:
        with progress("compiling", len(libraries)) as advance:
            built = pool.map(lambda program: _build(program, compiler, libraries[program]), libraries)
            for program, build in zip(libraries, built, strict=True):
                builds.append(build)
                advance(program.id)
    finally:
        pool.shutdown(cancel_futures=True)
    return builds


def _build(program: LoopProgram, compiler: Vectorizer, library: Path) -> Built | str:
    """What Clang did, or its error. An earlier run's library is used if it is whole."""
    record = library.with_suffix(".json")
    with suppress(FileNotFoundError, ValueError, KeyError):
        fields = json.loads(record.read_bytes())
        if fields["sha256"] == checksum(library.read_bytes()):
            return Built(settings_from_json(fields["done"]), fields["reassociates"])
    try:
        built = build_variants(program, compiler, library)
    except CompileError as error:
        return str(error)
    fields = asdict(built) | {"sha256": checksum(library.read_bytes())}
    write_atomically(record, json.dumps(fields).encode(), durable=False)
    return built


def _time(
    program: LoopProgram, library: Path, built: Built | str, workers: Sequence[Worker], timeout: float
) -> MeasuredLoop:
    if isinstance(built, str):
        return MeasuredLoop(program, built)
    variants = [index for index, done in enumerate(built.done) if done]
    request = {"program": asdict(program), "library": str(library), "variants": variants, **vars(built)}
    runs = []
    for worker in workers:
        runs.append(worker.ask_json(request, timeout))
        if "error" in runs[-1]:
            return MeasuredLoop(program, runs[-1]["error"])

    def with_gaps(times: Sequence[float]) -> list[float | None]:
        by_variant = {variant: float(f"{time:.3g}") for variant, time in zip(variants, times, strict=True)}
        return [by_variant.get(variant) for variant in range(len(VARIANTS))]

    wrong = sorted({variant for run in runs for variant in run["wrong"]})
    if 0 in wrong:
        return MeasuredLoop(program, "its output differs from run to run")
    return MeasuredLoop(
        program,
        done=built.done,
        reassociates=built.reassociates,
        wrong=wrong,
        bound=round(max(run["bound"] for run in runs), 3),
        nanoseconds=[[with_gaps(times) for times in run["times"]] for run in runs],
    )
