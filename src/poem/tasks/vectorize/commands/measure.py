"""`poem generate loops` and `measure loops`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from poem.cli import options
from poem.cli.output import output_format, tell, write_lines
from poem.support.errors import PoemError


def generate(
    output: options.Output = None,
    count: Annotated[int, Option(min=1, max=100_000, metavar="N", help="How many loops.")] = 6000,
    seed: options.Seed = 0,
) -> None:
    """Write C loops for `poem measure loops`. A larger count starts with the same loops."""
    from poem.tasks.vectorize.generate.catalogue import generate_loops

    form = output_format(output, [], "json")
    write_lines([asdict(program) for program in generate_loops(count, seed)], form, path=output)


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
    output_format(output, [source], "json")
    compiler = measuring_compiler(find_clang(clang), context.obj, timeout)
    measured = measure_loops(read_programs(source), output, compiler, jobs or core_count())
    timed = measured.timed
    tell(f"{output} holds {len(timed):,} loops, timed on {measured.conditions}")
    problems = Counter(f"failed: {loop.error}" for loop in measured.results if loop.error)
    problems["had a variant with wrong output"] = sum(bool(loop.wrong) for loop in timed)
    problems[f"had a variant whose bound stayed above {BOUND:.0%}"] = sum(loop.bound > BOUND for loop in timed)
    for problem, count in (+problems).most_common():
        tell(f"{count:,} {problem}")
    if not timed:
        raise PoemError("no loop could be measured")
