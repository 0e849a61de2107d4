"""Printing: results go to stdout or a file, and everything else to stderr."""

import gzip
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import typer

from poem.cli.formats import format_of
from poem.report.tables import as_csv
from poem.support.errors import NoGraphs, OnError, PoemError
from poem.support.files import naming, prepare_output, refuse_to_overwrite, replacing
from poem.support.terminal import printable, printable_lines
from poem.support.unpacking import is_packed

FINDINGS, FAILURE = 1, 2
Lines = Sequence[Mapping[str, Any]]


class HasFindings(Exception):
    """Ends a command with the status `FINDINGS`, which typer also uses for its own failures."""


def tell(message: str) -> None:
    print(f"poem: {printable(message)}", file=sys.stderr)


@contextmanager
def reporting_failures() -> Iterator[OnError]:
    """Tell of each bad input as it comes, go on with the others, and fail at the end."""
    failures = []

    def report(error: PoemError) -> None:
        failures.append(error)
        tell(str(error))

    try:
        yield report
    except NoGraphs:
        if not failures:
            raise
    if failures:
        raise typer.Exit(FAILURE)


@contextmanager
def destination(path: Path | None) -> Iterator[BinaryIO]:
    if path is None or str(path) == "-":
        with naming("stdout"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_packed(path):
        with replacing(path) as stream, gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
            yield cast(BinaryIO, packed)
    else:
        with replacing(path) as stream:
            yield stream


def write_text(pieces: Iterable[str], path: Path | None = None) -> None:
    with destination(path) as stream:
        for piece in map(printable_lines, pieces) if stream.isatty() else pieces:
            stream.write(piece.encode(errors="surrogateescape"))


def write_lines(lines: Lines, form: str, table: Callable[[Lines], str] = as_csv, path: Path | None = None) -> None:
    if form == "json":
        write_text((json.dumps(line) + "\n" for line in lines), path)
    elif form in ("csv", "tsv"):
        write_text([as_csv(lines, "," if form == "csv" else "\t")], path)
    else:
        write_text([table(lines)], path)


def output_format(output: Path | None, inputs: Iterable[Path], *formats: str, chosen: str | None = None) -> str:
    """The one that was chosen, or else that the name asks for, or else the first. It checks the output too."""
    chosen = chosen or format_of(output, *formats)
    check_output(output, inputs)
    return chosen


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """Fail before a long run, and never write over what may be read."""
    from poem.frontend.discovery import language_of

    if output is not None and str(output) != "-":
        refuse_to_overwrite(output, inputs)
        if language_of(output):  # a folder or a table of paths may hold it
            raise PoemError(f"{output} is named like a source file; choose another output")
        prepare_output(output)
