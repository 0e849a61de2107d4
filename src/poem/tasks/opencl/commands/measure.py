"""`poem measure`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

import poem
from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import check_output, tell, write_lines
from poem.report.tables import aligned
from poem.support.errors import PoemError
from poem.support.files import exclusive

_MORE_CHOICES = 'give --factors, or with PoCL set POCL_DEVICES="basic pthread"'

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Time programs on this machine, to learn from.")


@app.command()
def loops(
    context: Context,
    source: Annotated[Path, Argument(metavar="LOOPS", help="From `poem generate loops`. Compiler flags follow --.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="JSON Lines, packed if it ends in .gz.")],
    clang: options.Clang = None,
    timeout: Annotated[float, Option(min=1, max=86400, metavar="SECONDS", help="To compile or to time one loop.")] = 60,
    jobs: options.Jobs = None,
) -> None:
    """Time each loop with all 35 pragmas and with none. The same command resumes."""
    from poem.frontend.compilers import find_clang
    from poem.frontend.pool import core_count
    from poem.support.timing import BOUND
    from poem.tasks.vectorize.measure.loop_file import read_programs
    from poem.tasks.vectorize.measure.loops import measure_loops, measuring_compiler

    if str(output) == "-":
        raise PoemError("measurements are written to a file, not to stdout")
    format_of(output, "json")
    check_output(output, [source])
    compiler = measuring_compiler(find_clang(clang), context.obj, timeout)
    measured = measure_loops(read_programs(source), output, compiler, jobs or core_count())
    timed = [loop for loop in measured.loops if loop.error is None]
    tell(f"{output} holds {len(timed):,} loops, timed on {measured.conditions}")
    problems = Counter(f"failed: {loop.error}" for loop in measured.loops if loop.error)
    problems["had a variant with wrong output"] = sum(bool(loop.wrong) for loop in timed)
    problems[f"had a variant whose bound stayed above {BOUND:.0%}"] = sum(loop.bound > BOUND for loop in timed)
    for problem, count in (+problems).most_common():
        tell(f"{count:,} {problem}")
    if not timed:
        raise PoemError("no loop could be measured")


@app.command()
def devices() -> None:
    """List the OpenCL devices."""
    from poem.tasks.opencl.measure.kernels import find_devices

    rows = [{"number": str(one.number), "name": one.name, "driver": one.driver} for one in find_devices()]
    write_lines(rows, "table", aligned)


@app.command()
def kernels(
    context: Context,
    source: Annotated[Path, Argument(metavar="LAUNCHES", help="From `poem generate kernels`, or your own.")],
    output: Annotated[Path, Option("--output", "-o", metavar="TABLE", help="A .csv or .jsonl for `poem train`.")],
    device: Annotated[
        list[str] | None, Option(metavar="NAME", help="A number or part of a name. Repeat it. [default: all]")
    ] = None,
    factors: Annotated[str, Option(metavar="N,N", help="Coarsening factors to time too, such as 2,4,8.")] = "1",
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Measure at most this many more kernels.")] = None,
    model: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Start with the kernels that it is least sure of.")
    ] = None,
    timeout: Annotated[float, Option(min=1, max=86400, metavar="SECONDS", help="To build or to time one.")] = 120,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Kernels to build at once. [default: up to 4]")] = None,
) -> None:
    """Time OpenCL kernels on each device, transfers included. The same command resumes."""
    from poem.experiment.tables.table import is_table
    from poem.frontend.pool import core_count
    from poem.tasks.opencl.measure.kernel_file import problems, read_programs
    from poem.tasks.opencl.measure.kernels import find_devices, measure_kernels, resume, unmeasured

    form = format_of(output, *ROW_FORMATS)
    if not is_table(output):
        raise PoemError(f"{output}: the table's name ends in .csv, .tsv or .jsonl, with or without .gz")
    kept = output.with_name(f"{output.name}.times.gz")
    for path in (output, kept):
        check_output(path, [source, model or source])
    context.with_resource(exclusive(output))
    if output.exists() and not kept.exists():
        raise PoemError(f"{output} exists, but not its measurements, {kept.name}; choose another output")
    chosen_factors, programs, chosen = _factors(factors), read_programs(source), find_devices(device or ())
    measured = resume(kept, chosen, chosen_factors)
    if len(chosen) == len(measured.conditions.factors) == 1:
        tell(f"warning: one device and one factor leave no choice to learn; {_MORE_CHOICES}")
    pending, failed = unmeasured(programs, measured)
    if model:
        from poem.tasks.opencl.measure.doubt import least_sure_first

        pending = least_sure_first(pending, poem.load_model(model), jobs)
    try:
        measure_kernels([*pending, *failed][:limit], measured, kept, chosen, timeout, jobs or min(4, core_count()))
    finally:  # after an interruption too, the table holds what was measured
        if rows := list(measured.table()):
            write_lines(rows, form, path=output)
    timed = sum(one.error is None for one in measured.kernels)
    tell(f"{output} holds {len(rows):,} launches of {timed:,} kernels, timed on {measured.conditions}")
    for problem, names in problems(measured).items():
        tell(f"{names[0]}{f' and {len(names) - 1:,} more' * (len(names) > 1)} {problem}")
    if not rows:
        raise PoemError("no kernel ran on every device")


def _factors(listing: str) -> list[int]:
    from poem.tasks.opencl.coarsening import check_factor

    words = listing.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise PoemError(f"--factors takes whole numbers, such as 2,4,8, not {listing!r}")
    for word in words:
        check_factor(int(word))
    return list(map(int, words))
