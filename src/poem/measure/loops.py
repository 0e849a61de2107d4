"""Measuring many loops: all are compiled first, so that nothing else runs while they are timed."""

import hashlib
import json
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

from poem.errors import CompileError, PoemError
from poem.extract.flags import ignored_optimising_flags, optimising_flags
from poem.files import prepare_output, write_atomically
from poem.measure.loop_file import RUNS, Conditions, Measured, Measurements, read_measurements, settings_from_json
from poem.measure.loop_library import VARIANTS, build_variants
from poem.progress import progress
from poem.synth.loops.program import LoopProgram
from poem.toolchain.machine import cpu_name
from poem.toolchain.process import DEFAULT_TIMEOUT
from poem.toolchain.vectorizer import NATIVE, Vectorizer
from poem.toolchain.worker import Worker

_SAVE_EVERY = 20.0  # seconds


def measuring_compiler(clang: str | None, flags: Sequence[str], timeout: float = DEFAULT_TIMEOUT) -> Vectorizer:
    """`flags` follow `-O3 -march=native`, and so override them."""
    if ignored := ignored_optimising_flags(flags):
        raise PoemError(f"these flags do not affect loops: {' '.join(ignored)}")
    return Vectorizer((*NATIVE, *optimising_flags(flags, Path.cwd())), clang, timeout=timeout)


def conditions_of(compiler: Vectorizer) -> Conditions:
    return Conditions(cpu_name(), compiler.target_cpu(), compiler.version(), compiler.flags)


def measure_loops(programs: Sequence[LoopProgram], output: Path, compiler: Vectorizer, jobs: int) -> Measurements:
    """Add to `output` those that it lacks. What was built waits beside it, so an interruption loses little."""
    compiler.check_runs_here()
    compiler.report(b"", keep_order=False)  # bad flags must fail now, and not be recorded for each loop
    conditions = conditions_of(compiler)
    measurements = read_measurements(output) if prepare_output(output).exists() else Measurements(conditions)
    if measurements.conditions != conditions:
        raise PoemError(f"{output} was measured on {measurements.conditions}, not {conditions}; choose another output")
    known = {loop.program for loop in measurements.loops}
    folder = output.absolute().with_name(f"{output.name}.unfinished")
    libraries = {one: folder / f"{_digest(one, conditions)}.so" for one in programs if one not in known}
    folder.mkdir(exist_ok=True)
    _build_all(libraries, compiler, jobs)
    with ExitStack() as stack, progress("timing", len(libraries)) as advance:
        stack.callback(measurements.write, output)
        workers = [stack.enter_context(closing(Worker.of_module("it", "poem.measure.loop_child"))) for _ in range(RUNS)]
        saved_at = time.monotonic()
        for program, library in libraries.items():
            measurements.loops.append(_time(program, library, workers, compiler.timeout))
            if time.monotonic() > saved_at + _SAVE_EVERY:
                measurements.write(output)
                saved_at = time.monotonic()
            advance(program.id)
    shutil.rmtree(folder)
    return measurements


def _digest(program: LoopProgram, conditions: Conditions) -> str:
    return hashlib.sha256(repr((program, conditions)).encode()).hexdigest()[:24]


def _build_all(libraries: dict[LoopProgram, Path], compiler: Vectorizer, jobs: int) -> None:
    def build(program: LoopProgram) -> tuple[LoopProgram, bytes]:
        try:
            return program, json.dumps(asdict(build_variants(program, compiler, libraries[program]))).encode()
        except CompileError as error:
            if "No space left" in error.output:
                raise
            return program, json.dumps({"error": str(error)}).encode()

    missing = [program for program, library in libraries.items() if not library.with_suffix(".json").exists()]
    pool = ThreadPoolExecutor(jobs)
    try:
        with progress("compiling", len(missing)) as advance:
            for program, record in pool.map(build, missing):
                write_atomically(libraries[program].with_suffix(".json"), record)
                advance(program.id)
    finally:
        pool.shutdown(cancel_futures=True)


def _time(program: LoopProgram, library: Path, workers: Sequence[Worker], timeout: float) -> Measured:
    built = json.loads(library.with_suffix(".json").read_bytes())
    if "error" in built:
        return Measured(program, built["error"])
    variants = [index for index, done in enumerate(built["done"]) if done]
    request = json.dumps({"program": asdict(program), "library": str(library), "variants": variants, **built})
    try:
        runs = [json.loads(worker.ask(request.encode(), timeout)) for worker in workers]
    except CompileError as error:
        return Measured(program, str(error))

    def with_gaps(times: Sequence[float]) -> list[float | None]:
        by_variant = {variant: float(f"{one:.3g}") for variant, one in zip(variants, times, strict=True)}
        return [by_variant.get(variant) for variant in range(len(VARIANTS))]

    wrong = sorted({variant for run in runs for variant in run["wrong"]})
    if 0 in wrong:
        return Measured(program, "its output differs from run to run")
    return Measured(
        program,
        done=settings_from_json(built["done"]),
        reassociates=built["reassociates"],
        wrong=wrong,
        bound=round(max(run["bound"] for run in runs), 3),
        nanoseconds=[[with_gaps(times) for times in run["times"]] for run in runs],
    )
