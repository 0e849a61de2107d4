"""`poem measure`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from poem.cli import options
from poem.cli.output import check_output, tell
from poem.errors import PoemError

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
    from poem.extract.compilers import find_clang
    from poem.extract.pool import core_count
    from poem.measure.loop_file import read_programs
    from poem.measure.loops import measure_loops, measuring_compiler
    from poem.measure.timing import BOUND

    if str(output) == "-":
        raise PoemError("measurements are written to a file, not to stdout")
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
