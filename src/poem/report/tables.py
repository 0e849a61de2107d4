"""Results as aligned text."""

from collections.abc import Mapping, Sequence
from typing import Any

from poem.support.terminal import printable

Line = Mapping[str, Any]
_MAX_QUOTE_LENGTH = 110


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
