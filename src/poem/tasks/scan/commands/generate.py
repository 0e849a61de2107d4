"""`poem generate flaws` and `generate swift`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import check_output, tell, write_lines
from poem.support.errors import PoemError


def flaws(
    folders: Annotated[list[Path], Argument(metavar="PROJECT...", help="Folders of mature code.")],
    output: options.Output = None,
    language: Annotated[
        Literal["c", "java", "swift"] | None, Option(case_sensitive=False, help="Keep only this language.")
    ] = None,
    most: Annotated[int, Option(min=1, metavar="N", help="The most flaws of one kind in one project.")] = 200,
    seed: options.Seed = 0,
) -> None:
    """List each function as it is, and plant flaws in copies of those in C and Java, each beside its safe twin."""
    from poem.frontend.project import warn
    from poem.tasks.scan.generate.planted import planted_rows

    form = format_of(output, *ROW_FORMATS)
    check_output(output, folders)
    rows = [row for folder in folders for row in planted_rows(folder, language, most, seed, warn)]
    if not rows:
        raise PoemError("no function was found")
    write_lines(rows, form, path=output)
    made = Counter(row["source"] for row in rows if row["label"])
    functions = len(rows) - 2 * made.total()
    tell(f"{made['planted']:,} flaws planted in {functions:,} functions, and {made['snippet']:,} snippets")


def swift(
    output: options.Output = None,
    count: Annotated[int, Option(min=1, metavar="N", help="How many pairs.")] = 10_000,
    seed: options.Seed = 0,
) -> None:
    """Write pairs of a vulnerable Swift function and its safe twin."""
    from poem.tasks.scan.generate.swift.twins import swift_twins

    form = format_of(output, *ROW_FORMATS)
    check_output(output, [])
    write_lines(list(swift_twins(count, seed)), form, path=output)
