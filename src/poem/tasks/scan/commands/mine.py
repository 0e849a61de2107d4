"""`poem mine`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import check_output, tell, write_lines


def mine(
    repository: Annotated[Path, Argument(metavar="REPO", help="A local git repository, or a folder in one.")],
    output: options.Output = None,
    language: Annotated[
        Literal["c", "java", "swift"] | None, Option(case_sensitive=False, help="Keep only this language.")
    ] = None,
    grep: Annotated[
        str | None,
        Option(metavar="REGEX", help="What a fix's message says, as for grep -E -i. [default: words for flaws]"),
    ] = None,
    max_functions: Annotated[int, Option(min=1, metavar="N", help="Skip commits that change more functions.")] = 3,
    rev: Annotated[str, Option(metavar="RANGE", help="The commits to search, such as v1.0..main.")] = "HEAD",
) -> None:
    """Collect functions before and after a repository's vulnerability fixes, as a table."""
    from poem.tasks.scan.data import mining

    form = format_of(output, *ROW_FORMATS)
    check_output(output, [repository])
    rows = mining.mine(repository, language, grep, max_functions, rev)
    write_lines(rows, form, path=output)
    tell(f"pairs: {len(rows) // 2:,}, from commits: {len({row['commit'] for row in rows}):,}")
