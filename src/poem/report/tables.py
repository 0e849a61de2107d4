"""Results as aligned text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

Line = Mapping[str, Any]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LAYOUT = re.compile(r"(\r?\n|\t)")
_LONGEST_QUOTE = 110


def printable(text: str) -> str:
    """Users' text on one line, with no power over the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """The same, but with its line ends and tabs."""
    return "".join(part if index % 2 else printable(part) for index, part in enumerate(_LAYOUT.split(text)))


def quoted(line: int, text: str) -> str:
    shown = " ".join(text.split())
    return printable(f"{line:>7} | {shown[:_LONGEST_QUOTE]}{'...' * (len(shown) > _LONGEST_QUOTE)}")


def aligned(rows: Sequence[Mapping[str, str]]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    grid = [
        [printable(cell) for cell in cells] for cells in (header, *([row.get(n, "") for n in header] for row in rows))
    ]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "".join("  ".join(map(str.ljust, cells, widths)).rstrip() + "\n" for cells in grid)
