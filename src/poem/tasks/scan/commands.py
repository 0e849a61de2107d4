"""`poem train-scanner`, and for tables of flaws, `generate flaws`, `generate swift`, `mine` and `import`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.formats import ROW_FORMATS
from poem.cli.output import check_output, output_format, tell, write_lines
from poem.support.errors import PoemError, warn


def train_scanner(
    context: Context,
    tables: options.Tables,
    output: options.ModelOutput,
    validation: Annotated[
        list[Path] | None, Option(metavar="TABLE", help="From other projects, to set the score's scale and threshold.")
    ] = None,
    language: options.FlawLanguage = None,
    steps: Annotated[int, Option(metavar="N", help="Each learns from 32 functions.")] = 3000,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
) -> None:
    """Train a model for `poem scan --model` on vulnerable and safe functions. The same command resumes."""
    check_output(output, [*tables, *(validation or ())])
    model = poem.train_scanner(**options.keywords(context))
    record = poem.info(model)["training"]
    rows = ", ".join(f"{count:,} {origin}" for origin, count in record["rows"].items())
    tell(f"wrote {output}: threshold {record['threshold']}, from these functions: {rows}")


def flaws(
    folders: Annotated[list[Path], Argument(metavar="PROJECT...", help="Folders of mature code.")],
    output: options.Output = None,
    language: options.OnlyLanguage = None,
    most: Annotated[int, Option(min=1, metavar="N", help="The most flaws of one kind in one project.")] = 200,
    seed: options.Seed = 0,
) -> None:
    """List each function as it is, and plant flaws in copies of those in C and Java, each beside its safe twin."""
    from poem.tasks.scan.generate.planted import planted_rows

    form = output_format(output, folders, *ROW_FORMATS)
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

    form = output_format(output, [], *ROW_FORMATS)
    write_lines(list(swift_twins(count, seed)), form, path=output)


def mine(
    repository: Annotated[Path, Argument(metavar="REPO", help="A local git repository, or a folder in one.")],
    output: options.Output = None,
    language: options.OnlyLanguage = None,
    grep: Annotated[
        str | None,
        Option(metavar="REGEX", help="What a fix's message says, as for grep -E -i. [default: words for flaws]"),
    ] = None,
    max_functions: Annotated[int, Option(min=1, metavar="N", help="Skip commits that change more functions.")] = 3,
    rev: Annotated[str, Option(metavar="RANGE", help="The commits to search, such as v1.0..main.")] = "HEAD",
) -> None:
    """Collect functions before and after a repository's vulnerability fixes, as a table."""
    from poem.tasks.scan.data import mining

    form = output_format(output, [repository], *ROW_FORMATS)
    rows = mining.mine(repository, language, grep, max_functions, rev)
    write_lines(rows, form, path=output)
    tell(f"pairs: {len(rows) // 2:,}, from commits: {len({row['commit'] for row in rows}):,}")


def import_(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="Juliet folders, or tables like those of Devign, PrimeVul, Big-Vul or SVEN."),
    ],
    output: options.Output = None,
    language: options.FlawLanguage = None,
) -> None:
    """Convert published vulnerability data to a table that `poem train` reads."""
    from poem.tasks.scan.data.layouts import import_rows

    form = output_format(output, paths, *ROW_FORMATS)
    rows = import_rows(paths, language)
    write_lines(rows, form, path=output)
    vulnerable = sum(row["label"] for row in rows)
    tell(f"{vulnerable:,} vulnerable and {len(rows) - vulnerable:,} safe functions")
