"""The `poem: ignore` comments of a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from poem.frontend.syntax.source import Source

_COMMENT_OR_LITERAL = re.compile(
    rb'''(/\*.*?(?:\*/|\Z)|//[^\n]*)|""".*?"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])\'''', re.DOTALL
)
_IGNORE = re.compile(
    rb"(?i)\bpoem\s*:\s*ignore\b(?:[ \t:=(\[]*+(CWE[- ]?\d{1,5}(?:(?:[ \t,;/&]|and)++CWE[- ]?\d{1,5}|, ?\d{1,5}\b)*+))?"
)
_BLANK_OR_COMMENTS = re.compile(rb"(?:\s+|/\*.*?\*/|//[^\n]*)*+", re.DOTALL)


class Suppression(NamedTuple):
    line: int  # of the code that it speaks of: its own, or the next if it stands alone
    weaknesses: tuple[int, ...]  # empty for all


def suppressions(source: Source) -> list[Suppression]:
    """In the order of their lines."""
    found = list(_suppressed_offsets(source.text)) if _IGNORE.search(source.text) else []
    return sorted({Suppression(source.line_at(offset), weaknesses) for offset, weaknesses in found})


def _suppressed_offsets(text: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    """It looks at each byte a few times at most, however many comments share a line or follow each other."""
    end, next_code, follows_code = 0, 0, False
    for found in _COMMENT_OR_LITERAL.finditer(text):
        _, newline, before = text[end : found.start()].rpartition(b"\n")
        follows_code = bool(before.strip()) or (follows_code and not newline)
        for named in _IGNORE.findall(found[1] or b""):
            if not follows_code and found.end() > next_code and (gap := _BLANK_OR_COMMENTS.match(text, found.end())):
                next_code = gap.end()
            yield found.start() if follows_code else next_code, tuple(map(int, re.findall(rb"\d+", named)))
        end, follows_code = found.end(), not found[1] or (follows_code and b"\n" not in found[1])
