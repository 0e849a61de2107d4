"""`poem import`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from poem.cli.options import Output
from poem.cli.output import check_output, tell, write_lines
from poem.errors import PoemError


def import_(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="Juliet folders, or tables like those of Devign, PrimeVul, Big-Vul or SVEN."),
    ],
    output: Output = None,
    language: Annotated[
        Literal["c", "java", "swift"] | None,
        Option(case_sensitive=False, help="Keep only this language, and assume it where a row names none."),
    ] = None,
) -> None:
    """Convert published vulnerability data to JSON Lines that `poem train` reads."""
    from poem.data.juliet import read_tree
    from poem.data.layouts import read_layout

    check_output(output, paths)
    rows: dict[str, dict[str, Any]] = {}
    for path in paths:
        for row in (read_tree if path.is_dir() else read_layout)(path, language):
            if rows.setdefault(row["id"], row) is not row:
                raise PoemError(f"{path}: an earlier input has the id {row['id']} too; drop or rename one of them")
    write_lines(list(rows.values()), "json", path=output)
    vulnerable = sum(row["label"] for row in rows.values())
    tell(f"{vulnerable:,} vulnerable and {len(rows) - vulnerable:,} safe functions")
