"""A source file's bytes, and the conversion between byte offsets and lines."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from poem.graph.program import as_ints
from poem.support.errors import PoemError

MAX_SOURCE_BYTES = 32 << 20
MAX_NESTING = 5000
_BRACKET_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
_HEAD = 512  # a NUL here marks a binary file; further on, real code has some in strings
_TAIL = b" \t\r\n\0\x1a"  # some editors end a file with NULs or a Ctrl-Z
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_TOKEN = re.compile(rb"\w+|\S")


def check_size(size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise PoemError(f"{size / (1 << 20):.0f} MiB is over the limit of {MAX_SOURCE_BYTES >> 20} MiB for one file")


def with_plain_spaces(text: bytes) -> bytes:
    """For a parser: code pasted from a page has no-break spaces. Labels are read from the real text."""
    return text.replace("\N{NO-BREAK SPACE}".encode(), b"  ")  # two bytes, so that no offset moves


def _check_nesting(text: bytes) -> None:
    """Brackets in comments and strings count too. The limit is far above what those add up to."""
    if len(text) <= MAX_NESTING:
        return
    brackets = np.frombuffer(text.translate(_BRACKET_STEPS, _NOT_BRACKETS), np.int8)
    if brackets.cumsum(dtype=np.int32).max(initial=0) > MAX_NESTING:
        raise PoemError(f"brackets are nested deeper than the limit of {MAX_NESTING:,}")


class Source:
    """`text` has every byte where the file has it, so that spans hold for the file."""

    def __init__(self, content: bytes) -> None:
        check_size(len(content))
        code = content.rstrip(_TAIL)
        if b"\0" in code[:_HEAD] or 2 * content.count(b"\0") > len(content):
            raise PoemError("not source text: it has NUL bytes (if it is UTF-16, save it as UTF-8)")
        content = code + content[len(code) :].replace(b"\x1a", b" ")
        if content.startswith(codecs.BOM_UTF8):
            content = b"   " + content[3:]
        self.text = _LONE_CARRIAGE_RETURN.sub(b"\n", content).replace(b"\0", b" ")
        _check_nesting(self.text)
        # With a newline put first, each one stands where the text's next line starts.
        self._line_starts = (np.frombuffer(b"\n" + self.text, np.uint8) == ord("\n")).nonzero()[0]

    def lines_at(self, offsets: Sequence[int]) -> list[int]:
        lines: list[int] = self._line_starts.searchsorted(as_ints(offsets), side="right").tolist()
        return lines

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_start_list, offset)

    @cached_property
    def _line_start_list(self) -> list[int]:
        """NumPy is slow for one offset at a time."""
        return list(map(int, self._line_starts))

    def offset_of(self, line: int, column: int) -> int:
        return int(self._line_starts.item(min(line, len(self._line_starts)) - 1)) + column - 1

    def token_at(self, line: int, column: int) -> tuple[int, int]:
        """The span of the token at a compiler's position, or -1 twice."""
        if 0 < line <= len(self._line_starts) and column > 0:
            token = _TOKEN.match(self.text, self.offset_of(line, column))
            if token:
                return token.span()
        return -1, -1
