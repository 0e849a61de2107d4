"""`poem generate kernels`, `measure devices`, `measure kernels` and `coarsen`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Exit, Option

import poem
from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import FAILURE, check_output, output_format, tell, write_lines, write_text
from poem.report.tables import aligned
from poem.support.errors import PoemError
from poem.support.files import exclusive, refuse_to_overwrite

_MORE_CHOICES = 'give --factors, or with PoCL set POCL_DEVICES="basic pthread"'


def generate(
    output: options.Output = None,
    count: Annotated[int, Option(min=1, max=100_000, metavar="N", help="How many kernels.")] = 12_000,
    seed: options.Seed = 0,
) -> None:
    """Write OpenCL kernels for `poem measure kernels`. A larger count starts with the same kernels."""
    from poem.tasks.opencl.generate.catalogue import generate_kernels

    form = output_format(output, [], "json")
    write_lines([program.to_json() for program in generate_kernels(count, seed)], form, path=output)


def devices() -> None:
    """List the OpenCL devices."""
    from poem.tasks.opencl.measure.kernels import find_devices

    rows = [{"number": str(device.number), "name": device.name, "driver": device.driver} for device in find_devices()]
    write_lines(rows, "table", aligned)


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
    from poem.support.measurements import resume
    from poem.tasks.opencl.measure.kernel_file import launch_table, problems, read_measurements, read_programs
    from poem.tasks.opencl.measure.kernels import conditions_of, find_devices, measure_kernels, unmeasured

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
    measured = resume(kept, conditions_of(chosen, chosen_factors), read_measurements)
    if len(chosen) == len(measured.conditions.factors) == 1:
        tell(f"warning: one device and one factor leave no choice to learn; {_MORE_CHOICES}")
    pending, failed = unmeasured(programs, measured)
    if model:
        from poem.tasks.opencl.measure.uncertainty import by_uncertainty

        pending = by_uncertainty(pending, poem.load_model(model), jobs)
    try:
        measure_kernels([*pending, *failed][:limit], measured, kept, chosen, timeout, jobs or min(4, core_count()))
    finally:  # after an interruption too, the table holds what was measured
        if rows := list(launch_table(measured)):
            write_lines(rows, form, path=output)
    tell(f"{output} holds {len(rows):,} launches of {len(measured.timed):,} kernels, timed on {measured.conditions}")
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


def coarsen(
    context: Context,
    path: Annotated[Path, Argument(metavar="FILE", help="OpenCL source. Compiler flags follow --.")],
    factor: Annotated[int | None, Option(metavar="N", help="How many work-items become one.")] = None,
    model: Annotated[Path | None, Option("--model", metavar="MODEL", help="Predicts each kernel's factor.")] = None,
    aux: options.AuxValues = None,
    kernel: Annotated[list[str] | None, Option(metavar="NAME", help="Rewrite only these. [default: all]")] = None,
    dimension: Annotated[int, Option(metavar="0|1|2", help="In which the launch shrinks.")] = 0,
    form: Annotated[Literal["code", "json"], Option("--format", help="json has the factors and the code.")] = "code",
    output: options.Output = None,
) -> None:
    """Rewrite OpenCL kernels so that each work-item does the work of several, and say how to launch them."""
    chosen = options.if_given(context, "form") or format_of(output, "code", "json")
    if output:
        refuse_to_overwrite(output, [path, model])
    refusals: list[PoemError] = []
    given = options.keywords(context, "output", "aux")
    result = poem.coarsen(**given, aux=options.aux_values(aux), flags=context.obj, on_error=refusals.append)
    if refusals:  # a file with some kernels unchanged would be launched wrongly
        for refusal in refusals:
            tell(str(refusal))
        if len(refusals) < len(result["factors"]):
            tell("nothing was written; name the other kernels with --kernel")
        raise Exit(FAILURE)
    if chosen == "json":
        write_lines([result], chosen, path=output)
    else:
        write_text([result["code"]], output)
    for name, own in result["factors"].items():
        change = f"divide the global size in dimension {dimension} by {own}, to a multiple of the unchanged local size"
        tell(f"{name}: factor {own}: {change if own > 1 else 'the kernel and its launch stay as they are'}")
