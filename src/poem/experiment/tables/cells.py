"""A column's cells as labels, names or numbers, however they were typed."""

import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence, Sized
from dataclasses import replace
from numbers import Number
from typing import Any, cast

import numpy as np

from poem.experiment.tables.table import Table
from poem.graph.program import ProgramGraph

_BYTES = (bytes, bytearray, memoryview)
_AN_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")  # how Python prints an object that has no text
_GUARD = re.compile(r"\A'(?=\s*[=+\-@]|[\t\r])")
_FULL_STOP = re.compile(r"(?<=\w)\.\Z")
_VERDICTS = {"0": False, "false": False, "safe": False, "1": True, "true": True, "vulnerable": True}
_WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,]00?\Z")
_FRACTION = re.compile(r"-?\d+[.,]\d+\Z")
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")  # noqa: RUF001 (Swiss thousands)
_NUMBER = {
    mark: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+|\d*)(?:\{mark}\d*)?(?:[eE][-+]?\d+)?\Z")
    for mark, thousands in (".,", ",.")
}


def as_text(cell: Any) -> str:
    """Empty for a missing value."""
    if isinstance(cell, _BYTES):
        return bytes(cell).decode(errors="surrogateescape")
    if isinstance(cell, str):
        return str(cell)
    if isinstance(cell, os.PathLike):
        return os.fsdecode(cell)
    if _is_missing(cell):
        return ""
    return str(cell).lower() if isinstance(cell, bool | np.bool_) else str(cell)


def _is_missing(cell: Any) -> bool:
    is_nan = isinstance(cell, float | np.floating) and math.isnan(cell)
    return cell is None or is_nan or type(cell).__name__ in ("NAType", "NaTType")  # those of pandas


def texts(table: Table, column: str) -> list[str]:
    """A tuple counts as one value, as in a group that is a project and a file."""
    found = []
    for index, cell in enumerate(table.cells(column)):
        is_whole = isinstance(cell, (str, tuple, *_BYTES))
        if not is_whole and isinstance(cell, Sized) and getattr(cell, "shape", None) == ():
            found.append(as_text(cast(Any, cell).item()))  # an array or a tensor of one number
        elif is_whole or not (isinstance(cell, Sized) or _AN_ADDRESS.search(str(cell))):
            found.append(as_text(cell))
        else:
            raise table.error(index, f"{column} must be one value, not a {type(cell).__name__}")
    return found


def code(table: Table, column: str) -> list[str]:
    """Source text or paths, without the quote that keeps a spreadsheet from running a cell such as `@Override`."""
    for index, cell in enumerate(table.cells(column)):
        if not isinstance(cell, (str, os.PathLike, Number, *_BYTES)) and not _is_missing(cell):
            raise table.error(index, f"{column} must be source text or a path, not a {type(cell).__name__}")
    found = texts(table, column)
    return [_GUARD.sub("", text) for text in found] if table.separator else found


def graphs(table: Table, column: str) -> list[ProgramGraph]:
    found = table.cells(column)
    for index, cell in enumerate(found):
        if not isinstance(cell, ProgramGraph):
            raise table.error(index, f"{column} must be a graph, as in row 1, not a {type(cell).__name__}")
    return found


def names(table: Table, column: str) -> list[str]:
    """Cells that must each hold a name, such as a label or a group."""
    found = [text.strip() for text in texts(table, column)]
    for index, text in enumerate(found):
        if not text:
            raise table.error(index, f"{column} is empty")
        if len(text.splitlines()) > 1:
            raise table.error(index, f"{column} runs over several lines; check for a stray quote")
    return [" ".join(text.split()) for text in found]


def one_spelling(labels: Sequence[str]) -> list[str]:
    """`gpu` and `GPU` are one class, in its commonest spelling. So are `1` and `1.0`, and `safe` and `safe.`.

    Whole numbers lose the zeros that a program may have given them, unless they stand beside such as `1.5`.
    """
    counts = Counter(labels)
    plain = {label: whole[1] if (whole := _WHOLE_WITH_ZEROS.match(label)) else label for label in counts}
    has_fractions = any(map(_FRACTION.match, plain.values()))
    key = {label: _FULL_STOP.sub("", unicodedata.normalize("NFKC", plain[label]).casefold()) for label in counts}
    spelling: dict[str, str] = {}
    for label, _ in counts.most_common():
        spelling.setdefault(key[label], label if has_fractions else plain[label])
    return [spelling[key[label]] for label in labels]


def is_vulnerable(table: Table, column: str) -> list[bool]:
    found = []
    for index, text in enumerate(names(table, column)):
        whole = _WHOLE_WITH_ZEROS.match(text)
        if (verdict := _VERDICTS.get(whole[1] if whole else text.lower())) is None:
            raise table.error(index, f"{column} is {text[:40]!r}, not 1 for vulnerable or 0 for safe")
        found.append(verdict)
    return found


def numbers(table: Table, column: str) -> list[float]:
    """A column has one decimal mark: the point, unless some value can only be read with a comma."""
    cells = table.cells(column)
    typed = [_SPACING.sub("", as_text(cell).strip()).replace("\N{MINUS SIGN}", "-") for cell in cells]
    # A real number, from JSON or Parquet, has no other reading.
    with_point, with_comma = (
        [_parse(text, mark if isinstance(cell, str) else ".") for cell, text in zip(cells, typed, strict=True)]
        for mark in ".,"
    )
    for index, text in enumerate(typed):
        if with_point[index] is None and with_comma[index] is None:
            raise table.error(index, f"{column} is {f'{text[:40]!r}' if text else 'empty'}, not a number")
    if None in with_point and None in with_comma:
        index = with_point.index(None)
        raise table.error(index, f"{column} is {typed[index]!r}, but other rows use a decimal point")
    if None not in with_point and None not in with_comma:
        for index, text in enumerate(typed):
            if with_point[index] != with_comma[index] and ("," in text or table.separator == ";"):
                cause = "which could be thousands or decimals; drop the separator, or add a fourth decimal"
                raise table.error(index, f"{column} is {text!r}, {cause}")
    return [value for value in (with_comma if None in with_point else with_point) if value is not None]


def weights(table: Table, column: str) -> list[float]:
    values = numbers(table, column)
    if min(values) < 0:
        raise table.error(values.index(min(values)), f"{column} is {min(values):g}, but a weight is 0 or more")
    return values


def line_numbers(table: Table, column: str) -> list[int]:
    values = numbers(table, column)
    for index, value in enumerate(values):
        if not (1 <= value < 2**31 and value.is_integer()):
            raise table.error(index, f"{column} is {value:g}, but lines count 1, 2, 3 and so on")
    return list(map(int, values))


def optional_numbers(table: Table, column: str) -> list[float | None]:
    """None for an empty cell."""
    cells = table.cells(column)
    is_empty = [not as_text(cell).strip() for cell in cells]
    rows = [{column: 0 if empty else cell} for cell, empty in zip(cells, is_empty, strict=True)]
    values = numbers(replace(table, columns=[column], rows=rows), column)
    return [None if empty else value for value, empty in zip(values, is_empty, strict=True)]


def _parse(text: str, mark: str) -> float | None:
    if not _NUMBER[mark].match(text):
        return None
    try:
        value = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
