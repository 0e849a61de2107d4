"""Reading tables: CSV or JSON Lines, gzipped or not, Parquet, and rows in memory."""

import csv
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

from poem.errors import PoemError
from poem.files import StrPath
from poem.json_values import json_values

Rows = Iterable[Mapping[str, Any]]
TableSource = StrPath | Rows

_DELIMITED = (".csv", ".tsv")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_PARQUET = (".parquet", ".pq")
_MOST_TITLE_ROWS = 30
_MOST_PARQUET_ROWS = 5_000_000  # a few kilobytes can hold a billion equal ones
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
        return [next((row[one] for one in spellings if one in row), None) for row in self.rows]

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
    content = path.read_bytes()
    try:
        if path.suffix.lower() == ".gz":
            content = gzip.decompress(content)
        if _format(path) in _PARQUET:
            return _table(str(path), path.parent, _parquet_rows(path, content))
        if _format(path) in _JSON_LINES:
            return _table(str(path), path.parent, json_rows(path, content.decode("utf-8-sig")))
        if _format(path) in _DELIMITED:
            return _delimited(path, content.decode("utf-8-sig"), expected)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PoemError(f"{path}: the gzip file is truncated or damaged") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PoemError(f"{path}, line {line}: not UTF-8; save the table as UTF-8") from error
    raise PoemError(f"{path}: a table's name ends in .csv, .tsv, .jsonl or .parquet, with or without .gz")


def _format(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _key(column: str) -> str:
    return _NOT_IN_A_KEY.sub("_", str(column).strip().casefold())


def _table(name: str, folder: Path, rows: Sequence[Any], columns: Sequence[str] | None = None) -> Table:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise PoemError(f"{name}, row {number}: expected an object of columns and values")
    if not rows:
        raise PoemError(f"{name}: the table has no rows")
    return Table(name, folder, columns or list(dict.fromkeys(key for row in rows for key in row)), rows)


def _parquet_rows(path: Path, content: bytes) -> list[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if (count := sum(abs(group.num_rows) for group in groups)) > _MOST_PARQUET_ROWS:
            raise PoemError(f"{path}: {count:,} rows are over the limit of {_MOST_PARQUET_ROWS:,}")
        table = file.read()
        # Python has no type for the nanoseconds that pandas writes.
        columns = [one.cast("string") if pyarrow.types.is_temporal(one.type) else one for one in table.columns]
        return list(pyarrow.table(columns, table.column_names).to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise PoemError(f"{path}: not a Parquet file, or a damaged one") from error


def json_rows(path: Path, text: str) -> list[Any]:
    return [value for _, value in json_values(path, text)]


def _delimited(path: Path, text: str, expected: Sequence[str]) -> Table:
    csv.field_size_limit(2**31 - 1)
    separator, skipped = _find_header(text, expected)
    stream = io.StringIO(text, newline="")
    next(islice(csv.reader(stream, delimiter=separator), skipped, skipped), None)
    header: list[str] = []
    rows: list[dict[str, str]] = []
    try:
        for cells in csv.reader(stream, delimiter=separator, strict=True, skipinitialspace=True):
            if not header:
                header = [name.strip() for name in cells]
                while header and not header[-1]:
                    header.pop()
            elif "".join(cells).strip() and [cell.strip() for cell in cells[: len(header)]] != header:
                if len(cells) < len(header) or "".join(cells[len(header) :]).strip():
                    raise csv.Error(f"{len(cells)} cells where the header has {len(header)}")
                rows.append(dict(zip(header, cells, strict=False)))
    except csv.Error as error:
        raise PoemError(f"{path}, row {len(rows) + 1}: {error}; check its quotes and separators") from error
    return replace(_table(str(path), path.parent, rows, header), separator=separator)


def _find_header(text: str, expected: Sequence[str]) -> tuple[str, int]:
    """The separator, and how many rows stand above the one that has most of the expected names."""
    keys = set(map(_key, expected))
    candidates = []
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text[: 1 << 16], newline=""), delimiter=separator, skipinitialspace=True)
        for index, cells in enumerate(islice(rows, _MOST_TITLE_ROWS)):
            matches = len(keys.intersection(map(_key, cells)))
            candidates.append(((matches, -index, len(cells)), separator, index))
    return max(candidates, key=lambda candidate: candidate[0], default=((), ",", 0))[1:]
