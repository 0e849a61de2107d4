"""A column's cells as labels, names or numbers, however they were typed."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from poem.data.table import Table

_WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,]00?\Z")
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")  # noqa: RUF001 (Swiss thousands)
_NUMBER = {
    mark: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+|\d*)(?:\{mark}\d*)?(?:[eE][-+]?\d+)?\Z")
    for mark, thousands in (".,", ",.")
}


def as_text(cell: Any) -> str:
    """Empty for a missing value."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def names(table: Table, column: str) -> list[str]:
    """Cells that must each hold a name, such as a label or a group."""
    found = []
    for index, cell in enumerate(table.cells(column)):
        if isinstance(cell, list | dict):
            raise table.error(index, f"{column} must be one value, not a {type(cell).__name__}")
        text = " ".join(as_text(cell).split())
        if not text:
            raise table.error(index, f"{column} is empty")
        found.append(text)
    return found


def one_spelling(labels: Sequence[str]) -> list[str]:
    """`gpu` and `GPU` are one class, in its commonest spelling. So are `1` and `1.0`."""
    plain = [whole[1] if (whole := _WHOLE_WITH_ZEROS.match(label)) else label for label in labels]
    spelling: dict[str, str] = {}
    for label, _ in Counter(plain).most_common():
        spelling.setdefault(label.casefold(), label)
    return [spelling[label.casefold()] for label in plain]


def numbers(table: Table, column: str) -> list[float]:
    """A column has one decimal mark: the point, unless some value can only be read with a comma."""
    cells = table.cells(column)
    texts = [_SPACING.sub("", as_text(cell).strip()).replace("\N{MINUS SIGN}", "-") for cell in cells]
    with_point, with_comma = ([_parse(text, mark) for text in texts] for mark in ".,")
    for index, text in enumerate(texts):
        if with_point[index] is None and with_comma[index] is None:
            raise table.error(index, f"{column} is {f'{text[:40]!r}' if text else 'empty'}, not a number")
    if None not in with_point:
        for index, text in enumerate(texts) if None not in with_comma else ():
            if "," in text:
                raise table.error(index, f"{column} is {text!r}, where the comma is ambiguous; use a point or none")
    elif None in with_comma:
        index = with_point.index(None)
        raise table.error(index, f"{column} is {texts[index]!r}, but other rows use a decimal point")
    return [value for value in (with_comma if None in with_point else with_point) if value is not None]


def _parse(text: str, mark: str) -> float | None:
    if not _NUMBER[mark].match(text):
        return None
    try:
        value = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
