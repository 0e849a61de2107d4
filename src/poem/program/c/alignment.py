"""Matching a line that Clang expanded to the line that the user wrote. Clang's output tells only the line.

The user's tokens are a pattern: a name that is gone from the output was a macro, and stands for any tokens.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from poem.program.c.source_map import Context, SourceMap

_TOKEN = re.compile(
    rb"""(?:u8|[LuU])?(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|\.?\d(?:[eEpP][-+]|[\w.])*+|[\w$\x80-\xff]++"""
    rb"|->|\+\+|--|&&|\|\||\.\.\.|(?:<<|>>|[-+*/%&|^<>=!])=?|\S",
    re.DOTALL,
)
_NAME = re.compile(rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
_DEPTH_STEPS = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
# Arguments are not looked for past these, as the search is quadratic at worst.
_LONGEST_EXPANSION = 2000
_DEEPEST_ARGUMENT = 8


class _Item(NamedTuple):
    """Some of the user's tokens, by number: macro uses that follow each other, or what stands between such."""

    start: int
    end: int
    is_use: bool


_Match = list[tuple[_Item, int, int]]  # with the output's tokens for each


class Alignment:
    """Writes `output` to `target`, as what became of `source[start:end]`. The source has no comments."""

    def __init__(self, source: bytes, start: int, end: int, output: bytes, target: SourceMap) -> None:
        tokens = list(_TOKEN.finditer(source, start, end))
        self._spans = [token.span() for token in tokens] or [(start, end)]
        self._words = [token[0] for token in tokens] or [b""]
        self._output: list[bytes] = _TOKEN.findall(output)
        self._macros = set(filter(_NAME.fullmatch, set(self._words).difference(self._output)))
        self._target = target

    def write(self) -> None:
        match = self._match(self._items(0, len(self._words)), 0, len(self._output), is_whole=True)
        self._write(match or self._match_ends(), ())

    def _items(self, start: int, stop: int) -> list[_Item]:
        items: list[_Item] = []
        while start < stop:
            is_use, end = self._words[start] in self._macros, start + 1
            if is_use and end < stop and self._words[end] == b"(":
                end = _group_end(self._words, end, stop)
            while not is_use and end < stop and self._words[end] not in self._macros:
                end += 1
            if is_use and items and items[-1].is_use:
                start = items.pop().start
            items.append(_Item(start, end, is_use))
            start = end
        return items

    def _match(self, items: Sequence[_Item], start: int, stop: int, *, is_whole: bool) -> _Match | None:
        """From the output's token `start`, and if it `is_whole`, right up to `stop`."""
        match = []
        for number, item in enumerate(items):
            rest = items[number + 1 : number + 3]
            end: int | None
            if not item.is_use:
                end = start + item.end - item.start
                if self._output[start:end] != self._words[item.start : item.end]:
                    return None
            elif is_whole and len(rest) < 2:
                end = stop - sum(last.end - last.start for last in rest)
            elif rest:
                following = self._words[rest[0].start : rest[0].end]
                end = self._find(following, start, self._earliest_end(item) if is_whole else start, stop)
            else:
                end = _group_end(self._output, start, stop)  # nothing tells where it ends
            if end is None or not start <= end <= stop:
                return None
            match.append((item, start, end))
            start = end
        return match if start == stop or not is_whole else None

    def _earliest_end(self, use: _Item) -> int:
        """A name among its arguments that the line does not have again is taken to belong to its expansion."""
        last_written, last_expanded = self._last_positions
        names = filter(_NAME.fullmatch, self._words[use.start : use.end])
        return max((last_expanded.get(name, -1) + 1 for name in names if last_written[name] < use.end), default=0)

    @cached_property
    def _last_positions(self) -> list[dict[bytes, int]]:
        return [{word: position for position, word in enumerate(words)} for words in (self._words, self._output)]

    def _find(self, words: list[bytes], start: int, earliest: int, stop: int) -> int | None:
        """Where they first follow an expansion that closes its brackets and is long enough, or else any expansion."""
        depth, first = 0, None
        for position in range(start, stop):
            if self._output[position] == words[0] and self._output[position : position + len(words)] == words:
                if depth == 0 and position >= earliest:
                    return position
                first = position if first is None else first
            depth += _DEPTH_STEPS.get(self._output[position], 0)
        return first

    def _match_ends(self) -> _Match:
        """For a macro that expands to its own name: all between the common start and end counts as its use."""
        words, output = self._words, self._output
        most = min(len(words) - 1, len(output))
        head = next((n for n in range(most) if words[n] != output[n]), most)
        tail = next((n for n in range(most - head) if words[-1 - n] != output[-1 - n]), most - head)
        parts = [
            (_Item(0, head, False), 0, head),
            (_Item(head, len(words) - tail, True), head, len(output) - tail),
            (_Item(len(words) - tail, len(words), False), len(output) - tail, len(output)),
        ]
        return [part for part in parts if part[0].start < part[0].end]

    def _write(self, match: _Match, context: Context) -> None:
        for item, start, stop in match:
            span = self._spans[item.start][0], self._spans[item.end - 1][1]
            if not item.is_use:
                self._target.copy(*span, context)
                continue
            if item.end - item.start > 1 and stop - start <= _LONGEST_EXPANSION and len(context) < _DEEPEST_ARGUMENT:
                for argument in self._copies_of_arguments(item, start, stop):
                    self._target.replace(*span, b" ".join(self._output[start : argument[0][1]]), context)
                    self._write(argument, (*context, (span, len(self._target.text))))
                    start = argument[-1][2]
            self._target.replace(*span, b" ".join(self._output[start:stop]), context)

    def _copies_of_arguments(self, use: _Item, start: int, stop: int) -> Iterator[_Match]:
        patterns = defaultdict(list)
        for items in sorted(self._patterns(use), key=lambda items: items[0].start - items[-1].end):
            patterns[self._words[items[0].start]].append(items)
        while start < stop:
            matches = (self._match(one, start, stop, is_whole=False) for one in patterns.get(self._output[start], ()))
            if match := next(filter(None, matches), None):
                yield match
            start = match[-1][2] if match else start + 1

    def _patterns(self, use: _Item) -> Iterator[list[_Item]]:
        """An argument that starts with a macro cannot be recognised, but that macro's own arguments can."""
        pending = [(use, 0)]
        while pending:
            use, depth = pending.pop()
            for start, stop in _arguments(self._words, use.start, use.end):
                items = self._items(start, stop)
                if not items[0].is_use:
                    yield items
                elif depth < _DEEPEST_ARGUMENT:
                    pending += [(item, depth + 1) for item in items if item.is_use]


def _group_end(words: Sequence[bytes], start: int, stop: int) -> int:
    """Of the token at `start`, or of the brackets that it opens."""
    depth = 0
    for position in range(start, stop):
        depth += _DEPTH_STEPS.get(words[position], 0)
        if depth <= 0:
            return position + 1
    return stop


def _arguments(words: Sequence[bytes], start: int, stop: int) -> Iterator[tuple[int, int]]:
    depth = 0
    for position in range(start, stop):
        word = words[position]
        if depth == 1 and word in (b",", b")") and start < position:
            yield start, position
        if (depth, word) in ((0, b"("), (1, b",")):
            start = position + 1
        depth += (word == b"(") - (word == b")")
