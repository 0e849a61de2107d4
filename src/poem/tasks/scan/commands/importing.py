"""`poem import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import check_output, tell, write_lines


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

    form = format_of(output, *ROW_FORMATS)
    check_output(output, paths)
    rows = import_rows(paths, language)
    write_lines(rows, form, path=output)
    vulnerable = sum(row["label"] for row in rows)
    tell(f"{vulnerable:,} vulnerable and {len(rows) - vulnerable:,} safe functions")
