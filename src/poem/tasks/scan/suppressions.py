"""The `poem: ignore` comments of a file."""

import re
from collections.abc import Iterator

from poem.frontend.syntax.source import Source

_COMMENT_OR_LITERAL = re.compile(
    rb'''(/\*.*?(?:\*/|\Z)|//[^\n]*)|""".*?"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])\'''', re.DOTALL
)
_IGNORE = re.compile(rb"(?i)\bpoem\s*:\s*ignore\b")
_BLANK_OR_COMMENTS = re.compile(rb"(?:\s+|/\*.*?\*/|//[^\n]*)*+", re.DOTALL)


def suppressions(source: Source) -> list[int]:
    """The lines of code that a `poem: ignore` speaks of, in order: its own, or the next if it stands alone."""
    return source.lines_at(list(_suppressed_offsets(source.text))) if _IGNORE.search(source.text) else []


def _suppressed_offsets(text: bytes) -> Iterator[int]:
    """It looks at each byte a few times at most, however many comments share a line or follow each other."""
    end, next_code, follows_code = 0, 0, False
    for found in _COMMENT_OR_LITERAL.finditer(text):
        _, newline, before = text[end : found.start()].rpartition(b"\n")
        follows_code = bool(before.strip()) or (follows_code and not newline)
        if found[1] and _IGNORE.search(found[1]):
            if follows_code:
                yield found.start()
            elif found.end() > next_code and (gap := _BLANK_OR_COMMENTS.match(text, found.end())):
                yield (next_code := gap.end())
        end, follows_code = found.end(), not found[1] or (follows_code and b"\n" not in found[1])
