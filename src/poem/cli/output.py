"""Printing: results go to stdout or a file, in the format that its name asks for, and everything else to stderr."""

import gzip
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import typer

from poem.report.tables import as_csv
from poem.support.errors import NoGraphs, OnError, PoemError, warn
from poem.support.files import naming, prepare_output, refuse_to_overwrite, replacing
from poem.support.terminal import printable, printable_lines
from poem.support.unpacking import is_packed

FINDINGS, FAILURE = 1, 2
Lines = Sequence[Mapping[str, Any]]
_SUFFIXES = {
    "json": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "sarif": (".sarif",),
    "dot": (".dot", ".gv"),
    "graphml": (".graphml",),
    "html": (".html", ".htm"),
    "store": (".graphs",),
    "code": (".cl",),
}
_MODEL_SUFFIXES = (".poem", ".safetensors")
_NEVER_WRITTEN = (
    *(".parquet", ".pq", ".arrow", ".feather", ".xlsx", ".xls", ".ods", ".db", ".sqlite"),
    *(".xml", ".yaml", ".yml", ".toml", ".gml", ".gexf", ".diff", ".patch"),
    *(".pdf", ".docx", ".svg", ".png", ".jpg", ".jpeg"),
    *(".npy", ".npz", ".h5", ".hdf5", ".pkl", ".pickle", ".pt", ".pth", ".onnx"),
    *(".gz", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"),
)
_OF_SOME_FORMAT = frozenset(_NEVER_WRITTEN).union(_MODEL_SUFFIXES, *_SUFFIXES.values())
ROW_FORMATS = ("json", "csv", "tsv")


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


def format_of(output: Path | None, default: str, *others: str) -> str:
    """A name such as `out` or `out.txt` says no format, and gets the default. A final `.gz` packs it."""
    name = output.name.lower() if output else ""
    suffix = Path(name.removesuffix(".gz")).suffix
    written = {ending: form for form in (default, *others) for ending in _SUFFIXES.get(form, (".txt",))}
    if suffix not in written and suffix in _OF_SOME_FORMAT:
        raise PoemError(f"{output}: this command does not write {suffix}; it writes {', '.join(written)}")
    return written.get(suffix, default)


def check_model_name(model: Path) -> None:
    """Only a warning, here and for folders: scripts give such names, and poem opens what it wrote under any."""
    if model.suffix.lower() in _OF_SOME_FORMAT.difference(_MODEL_SUFFIXES):
        warn(f"{model} will be a .poem model, whatever its name says")


def check_folder_name(folder: Path | None) -> Path | None:
    if folder and folder.suffix.lower() in _OF_SOME_FORMAT and not folder.is_dir():
        warn(f"{folder} will be a folder, whatever its name says")
    return folder
