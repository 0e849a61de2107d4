"""Preprocessed text, and the way from each of its parts back to the user's own text."""

from bisect import bisect_right
from typing import NamedTuple

from poem.frontend.syntax.tree import Span

# The macro uses in whose arguments some text stands, outermost first. Each has a number for that copy of the argument.
Context = tuple[tuple[Span, int], ...]


class _Piece(NamedTuple):
    start: int
    end: int
    is_copy: bool
    context: Context


class SourceMap:
    """It is written piece by piece, in order."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self.text = bytearray()
        self._offsets: list[int] = []
        self._pieces: list[_Piece] = []

    def copy(self, start: int, end: int, context: Context = ()) -> None:
        last = self._pieces[-1] if self._pieces else None
        if last and last.is_copy and last.end == start and last.context == context:
            self._pieces[-1] = _Piece(last.start, end, True, context)
            self.text[-1:] = self._source[start:end] + b" "
        else:
            self._add(self._source[start:end], _Piece(start, end, True, context))

    def replace(self, start: int, end: int, text: bytes, context: Context = ()) -> None:
        if text:
            self._add(text, _Piece(start, end, False, context))

    def _add(self, text: bytes, piece: _Piece) -> None:
        self._offsets.append(len(self.text))
        self._pieces.append(piece)
        self.text += text + b" "

    def source_span(self, start: int, end: int) -> Span:
        """Text that lies within one argument of a macro has that place, and any other that of the macro's use."""
        if not self._pieces:
            return 0, 0
        left = bisect_right(self._offsets, start) - 1
        first = self._pieces[left]
        if first.is_copy and start <= end <= first.end - (shift := first.start - self._offsets[left]):
            return start + shift, end + shift  # most text lies within one copy
        right = bisect_right(self._offsets, max(start, end - 1)) - 1
        last = self._pieces[right]
        start = min(first.start + start - self._offsets[left], first.end) if first.is_copy else first.start
        end = min(last.start + end - self._offsets[right], last.end) if last.is_copy else last.end
        if first.context != last.context:
            depth = 0
            while first.context[depth : depth + 1] == last.context[depth : depth + 1]:
                depth += 1
            start = first.context[depth][0][0] if first.context[depth:] else start
            end = last.context[depth][0][1] if last.context[depth:] else end
        return start, max(start, end)
