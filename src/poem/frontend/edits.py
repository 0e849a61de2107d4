"""Changing parts of a file, and no other byte of it."""

import re
from collections.abc import Iterable

from poem.frontend.syntax.source import Source, with_plain_spaces

Edit = tuple[int, int, bytes]  # a start, an end, and what takes the place of the bytes between them
_LINE_END = re.compile(rb"\r\n?|\n")


def searchable(content: bytes) -> Source:
    """For finding where to edit. Code from web pages has no-break spaces, which Clang takes as spaces."""
    return Source(with_plain_spaces(content))


def edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    """Every offset is one of `content`, whatever the other edits move."""
    result = bytearray(content)
    for start, end, text in sorted(edits, reverse=True):
        result[start:end] = text
    return bytes(result)


def line_end_at(content: bytes, offset: int) -> bytes:
    """For new lines there: that of the line itself, or of the file if the line has none."""
    found = _LINE_END.search(content, offset) or _LINE_END.search(content)
    return found[0] if found else b"\n"
