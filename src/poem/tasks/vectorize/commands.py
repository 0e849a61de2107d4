"""`poem vectorize`, `train-vectorizer`, `generate loops`, `measure loops` and `measure program`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.output import check_output, output_format, reporting_failures, tell, write_lines, write_text
from poem.support.errors import PoemError


def vectorize(
    context: Context,
    paths: Annotated[
        list[Path], Argument(metavar="FILE...", help="C or C++ files, or folders. Compiler flags follow --.")
    ],
    allow_reassociation: Annotated[
        bool, Option("--allow-reassociation", help="Also offer pragmas that reorder floating-point arithmetic.")
    ] = False,
    restructure: Annotated[
        bool, Option("--restructure", help="Also reshape loop nests, where that is proved to keep their results.")
    ] = False,
    only: Annotated[list[str] | None, Option(metavar="FILE:LINE", help="Consider only these loops.")] = None,
    trip_count: Annotated[int | None, Option(metavar="N", help="How many iterations the loops typically run.")] = None,
    form: Annotated[Literal["diff", "json"], Option("--format", help="json is a line for each loop.")] = "diff",
    write: Annotated[bool, Option("--write", help="Change the files, in place of printing a diff.")] = False,
    guard: Annotated[bool, Option("--guard", help="Do not warn that gcc never sees the pragmas.")] = False,
    verify: Annotated[bool, Option("--verify", help="Keep only gains measured on your program.")] = False,
    build: Annotated[str | None, Option(metavar="CMD", help="Builds the program, to find its hot loops.")] = None,
    run: Annotated[str | None, Option(metavar="CMD", help="Runs it, and must print the same.")] = None,
    check: Annotated[str | None, Option(metavar="CMD", help="Must succeed after a run.")] = None,
    budget: Annotated[float, Option(metavar="SECONDS", help="When to stop measuring.")] = 600,
    top: Annotated[int, Option(metavar="N", help="For --verify: the settings to try on each loop.")] = 4,
    model: Annotated[Path | None, Option("--model", metavar="MODEL", help="From `poem train-vectorizer`.")] = None,
    compiler: Annotated[
        str | None,
        Option(
            "--compiler", "--clang", metavar="CC", help="The project's. [default: from compile_commands.json or $CC]"
        ),
    ] = None,
    compile_commands: options.CompileCommands = None,
) -> None:
    """Make loops faster, with Clang's vectorization pragmas or by reshaping their nests."""
    from poem.tasks.vectorize.adviser import Request
    from poem.tasks.vectorize.api import advise, commands_of
    from poem.tasks.vectorize.project import Project
    from poem.tasks.vectorize.report import notes, patch_folder, unified_diff

    commands = commands_of(build, run, check)
    if verify and not commands:
        raise PoemError("--verify, --build and --run go together")
    request = Request(allow_reassociation, restructure, only or (), trip_count, write, commands, verify, budget, top)
    with reporting_failures() as report:
        files = advise(paths, request, Project(compiler, context.obj, compile_commands, guard), model, report, tell)
        results = [result for file in files for result in file.results()]
        if form == "json":
            write_lines(results, "json")
        elif not write:
            changed = [file for file in files if file.is_changed]
            folder = patch_folder(file.path for file in changed)
            if folder != Path.cwd():
                tell(f"apply the patch in {folder}")
            for file in changed:
                diff = unified_diff(file.path, file.loops.content, file.patched(), folder)
                write_text([diff.decode(errors="surrogateescape")])
        for note in notes(files, restructures=restructure, verified=verify):
            tell(note)


def train_vectorizer(
    context: Context,
    output: options.ModelOutput,
    measurements: Annotated[
        list[Path] | None,
        Argument(metavar="[MEASUREMENTS]...", help="From `poem measure loops` or `program`. [default: measure now]"),
    ] = None,
    count: Annotated[int, Option(max=100_000, metavar="N", help="How many loops to generate and measure.")] = 1600,
    clang: options.Clang = None,
    epochs: Annotated[int | None, Option(metavar="N", help="How long to train.")] = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
) -> None:
    """Measure loops on this CPU, and train a model for `poem vectorize --model`. Measuring resumes."""
    check_output(output, [])
    model = poem.train_vectorizer(**options.keywords(context), flags=context.obj)
    record = poem.info(model)["training"]
    tell(f"wrote {output}, from {record['loops']:,} loops measured for {record['measured_on']['target_cpu']}")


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


def program(
    context: Context,
    paths: Annotated[
        list[Path], Argument(metavar="FILE...", help="C or C++ files, or folders. Compiler flags follow --.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="JSON Lines, packed if it ends in .gz.")],
    build: Annotated[str, Option(metavar="CMD", help="Builds the program with Clang.")],
    run: Annotated[str, Option(metavar="CMD", help="Runs it on typical input, about 50 times in all.")],
    budget: Annotated[float, Option(min=1, max=30 * 86400, metavar="SECONDS", help="When to give up.")] = 3600,
    clang: options.Clang = None,
    compile_commands: options.CompileCommands = None,
) -> None:
    """Time the loops of a program with each plausible pragma, for `poem train-vectorizer`."""
    from poem.tasks.vectorize.measure.program_loops import measure_program
    from poem.tasks.vectorize.program import Commands, Program
    from poem.tasks.vectorize.project import Project
    from poem.tasks.vectorize.sources import Sources

    if str(output) == "-":
        raise PoemError("measurements are written to a file, not to stdout")
    output_format(output, paths, "json")
    with reporting_failures() as report:
        sources = Sources(paths, Project(clang, context.obj, compile_commands, guard=False), True, report)
        measured = measure_program(sources, Program(Commands(build, run), budget, True, tell), Path.cwd().name, report)
        measured.write(output)
        tell(f"{output} holds {len(measured.results):,} loops, timed on {measured.conditions}")
