"""Reading tables: CSV or JSON Lines, gzipped or not, Parquet, and rows in memory."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, BinaryIO, cast

from poem.support.errors import PoemError
from poem.support.files import StrPath
from poem.support.json_values import json_values
from poem.support.unpacking import Limit, unpacked

Rows = Iterable[Mapping[str, Any]]
TableSource = StrPath | Rows

_DELIMITED = (".csv", ".tsv")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_PARQUET = (".parquet", ".pq")
_MOST_TITLE_ROWS = 30
_HEAD = 1 << 16  # characters in which the header is looked for
_LONGEST_NAME = 200
_NOT_IN_A_KEY = re.compile(r"[\s_-]+")


@dataclass(frozen=True)
class Table:
    """Rows count from 1, without the header and without empty rows."""

    name: str
    folder: Path  # where the paths in it start
    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]
    separator: str | None = None  # `;` hints at a decimal comma

    def find(self, column: str) -> str | None:
        """The table's own spelling of a column's name."""
        matches = [name for name in self.columns if name == column]
        matches = matches or [name for name in self.columns if _key(name) == _key(column)]
        if len(matches) > 1:
            raise PoemError(f"{self.name}: more than one column is named {column!r}")
        return matches[0] if matches else None

    def cells(self, column: str) -> list[Any]:
        name = self.find(column)
        if name is None:
            raise self.lacks(column)
        spellings = [name, *(other for other in self.columns if _key(other) == _key(name))]
        return [next((row[name] for name in spellings if name in row), None) for row in self.rows]

    def lacks(self, *columns: str) -> PoemError:
        present = ", ".join(repr(str(name)[:30]) for name in self.columns[:20])
        return PoemError(f"{self.name}: no column {' or '.join(map(repr, columns))}; it has {present}")

    def error(self, index: int, cause: str) -> PoemError:
        return PoemError(f"{self.name}, row {index + 1}: {cause}")


def is_table(path: StrPath) -> bool:
    return _format(Path(path)) in _DELIMITED + _JSON_LINES + _PARQUET and not Path(path).is_dir()


def read_table(source: TableSource, expected: Sequence[str]) -> Table:
    """The names in `expected` tell a CSV file's header from any title above it, and show its separator."""
    if not isinstance(source, str | os.PathLike):
        records = cast(Any, source).to_dict("records") if hasattr(source, "columns") else source  # a pandas DataFrame
        return _table("table", Path(), list(records))
    path = Path(source)
    if _format(path) not in _DELIMITED + _JSON_LINES + _PARQUET:
        path.stat()  # that it is missing matters more
        raise PoemError(f"{path}: a table's name ends in .csv, .tsv, .jsonl or .parquet, with or without .gz")
    with unpacked(path) as (stream, limit):
        if _format(path) in _PARQUET:
            from poem.experiment.tables.parquet import read_parquet

            columns, rows = read_parquet(stream, limit)
            return _table(str(path), path.parent, rows, columns)
        try:
            return (
                _json(path, stream, limit)
                if _format(path) in _JSON_LINES
                else _delimited(path, stream, expected, limit)
            )
        except UnicodeDecodeError as error:
            stream.seek(0)
            line = next(
                number for number, text in enumerate(stream, 1) if text.decode(errors="ignore").encode() != text
            )
            raise PoemError(f"{path}, line {line}: not UTF-8; save the table as UTF-8") from error


def _format(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _key(column: str) -> str:
    return _NOT_IN_A_KEY.sub("_", str(column).replace("\ufeff", "").strip().casefold())


def _table(name: str, folder: Path, rows: Sequence[Any], columns: Sequence[str] | None = None) -> Table:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise PoemError(f"{name}, row {number}: expected an object of columns and values")
    if not rows:
        raise PoemError(f"{name}: the table has no rows")
    return Table(name, folder, columns or list(dict.fromkeys(key for row in rows for key in row)), rows)


def _json(path: Path, stream: BinaryIO, limit: Limit) -> Table:
    rows = []
    for _, row in json_values(path, stream.read().decode("utf-8-sig")):
        rows.append(row)
        limit.check(rows=len(rows))
    table = _table(str(path), path.parent, rows)
    limit.check(columns=len(table.columns))
    return table


def _delimited(path: Path, stream: BinaryIO, expected: Sequence[str], limit: Limit) -> Table:
    csv.field_size_limit(2**31 - 1)
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    rows: list[dict[str, str]] = []
    try:
        separator, skipped = _find_header(text.read(_HEAD), expected)
        text.seek(0)
        next(islice(csv.reader(text, delimiter=separator), skipped, skipped), None)
        lines = csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True)
        filled = (cells for cells in lines if any(map(str.strip, cells)))
        header = [name.strip() for name in next(filled, ())]
        while header and not header[-1]:
            header.pop()
        limit.check(columns=len(header))
        for row in _rows(header, filled):
            rows.append(row)
            limit.check(rows=len(rows))
    except csv.Error as error:
        raise PoemError(f"{path}, row {len(rows) + 1}: {error}; check its quotes and separators") from error
    finally:
        text.detach()  # or it would close the stream
    return replace(_table(str(path), path.parent, rows, header), separator=separator)


def _rows(header: Sequence[str], lines: Iterable[list[str]]) -> Iterator[dict[str, str]]:
    """Where files were joined, the header comes again, perhaps in another order."""
    spelling = {_key(name[:_LONGEST_NAME]): name for name in header}
    for cells in lines:
        if len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            raise csv.Error(f"{len(cells)} cells where the header has {len(header)}")
        del cells[len(header) :]
        keys = list(takewhile(spelling.__contains__, (_key(cell[:_LONGEST_NAME]).strip('"') for cell in cells)))
        if len(keys) < len(header) or len(set(keys)) < len(spelling):
            yield dict(zip(header, cells, strict=True))
        elif len(spelling) == len(header):
            header = [spelling[key] for key in keys]


def _find_header(text: str, expected: Sequence[str]) -> tuple[str, int]:
    """The separator, and how many rows stand above the one that has most of the expected names."""
    keys = set(map(_key, expected))
    candidates = []
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for index, cells in enumerate(islice(rows, _MOST_TITLE_ROWS)):
            matches = len(keys.intersection(map(_key, cells)))
            candidates.append(((matches, -index, len(cells)), separator, index))
    return max(candidates, key=lambda candidate: candidate[0], default=((), ",", 0))[1:]
