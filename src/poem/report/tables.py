"""Results as aligned text, and as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from poem.support.terminal import printable

Line = Mapping[str, Any]
_MAX_QUOTE_LENGTH = 110
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?\Z")
_SPREAD = {"probabilities": "p", "embedding": "e"}


def quoted(line: int, text: str) -> str:
    shown = " ".join(text.split())
    return printable(f"{line:>7} | {shown[:_MAX_QUOTE_LENGTH]}{'...' * (len(shown) > _MAX_QUOTE_LENGTH)}")


def aligned(rows: Sequence[Mapping[str, str]]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    grid = [
        [printable(cell) for cell in cells] for cells in (header, *([row.get(n, "") for n in header] for row in rows))
    ]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "".join("  ".join(map(str.ljust, cells, widths)).rstrip() + "\n" for cells in grid)


def as_csv(lines: Sequence[Line], separator: str = ",") -> str:
    """Probabilities and embeddings get a column for each value. Text that a spreadsheet would run gets a quote."""
    rows = [dict(_flat(line)) for line in lines]
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(dict.fromkeys(name for row in rows for name in row)), delimiter=separator)
    writer.writerow({name: _inert(name) for name in writer.fieldnames})
    writer.writerows(rows)
    return stream.getvalue()


def _flat(line: Line) -> Iterator[tuple[str, Any]]:
    for name, value in line.items():
        if name in _SPREAD:
            parts = value.items() if isinstance(value, Mapping) else enumerate(value)
            yield from ((f"{_SPREAD[name]}_{key}", number) for key, number in parts)
        else:
            yield name, _inert(value) if isinstance(value, str) else value


def _inert(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not _NUMBER.match(text) else text
