"""`primaryLocationLineHash`, by which GitHub follows an alert from commit to commit.

Its upload action computes the same value and warns if ours differs. It is a polynomial hash of the 100 UTF-16 code
units from the line's start, without spaces and tabs, followed by a count of the lines so far that have this hash.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterator

_WINDOW, _BASE, _MASK = 100, 37, (1 << 64) - 1
_END_OF_FILE = 0xFFFF


class LineHashes:
    def __init__(self, content: bytes) -> None:
        text = re.sub(r"\r\n?", "\n", content.decode(errors="replace")).replace(" ", "").replace("\t", "")
        self._units = array("H", text.encode("utf-16"))[1:]  # in the machine's byte order, less the mark
        self._starts = [0, *(index + 1 for index, unit in enumerate(self._units) if unit == ord("\n"))]
        self._units.extend([_END_OF_FILE, *[0] * _WINDOW])
        self._counts = list(self._count())

    def of(self, line: int) -> str:
        index = min(max(line, 1), len(self._starts)) - 1
        value = 0
        for unit in self._window(self._starts[index]):
            value = (value * _BASE + unit) & _MASK
        return f"{value:x}:{self._counts[index]}"

    def _window(self, start: int) -> "array[int]":
        return self._units[start : start + _WINDOW]

    def _count(self) -> Iterator[int]:
        seen = Counter[bytes]()
        for window in (self._window(start).tobytes() for start in self._starts):
            seen[window] += 1
            yield seen[window]
