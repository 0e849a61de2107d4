"""Making Clang expand the functions of `#if` branches that it does not take.

Each branch that holds a function defines a macro. After the file's end it is repeated, if that macro is not defined.
So one run of Clang reads each such branch exactly once, and the active code as it would have anyway.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poem.frontend.syntax.grammar import FunctionSpan

_DEEPEST = 8  # a branch is repeated with each branch around it


class Directive(NamedTuple):
    word: bytes
    start: int
    end: int


class Replay(NamedTuple):
    text: bytes
    lines: list[int]  # the user's line for each of its own, from 0
    first_inactive: int  # among its own


def with_inactive_branches(
    lines: Sequence[bytes],
    line_starts: Sequence[int],
    directives: Sequence[Directive],
    functions: Sequence[FunctionSpan],
) -> Replay:
    starts, ends = [function.start for function in functions], [function.end for function in functions]
    names: dict[range, list[str]] = {}  # of the functions in each branch's lines
    for start, end in sorted(_branches(directives)):
        if within := functions[bisect_left(starts, start) : bisect_right(ends, end)]:
            span = range(bisect_right(line_starts, start), bisect_right(line_starts, end) - 1)
            names[span] = [function.name for function in within]
    first_lines = {span.start for span in names}
    written: list[tuple[int, bytes]] = []

    def write(span: range) -> None:
        for line in span:
            if line in first_lines:
                written.append((line, b"#define __poem_branch_%d" % line))
            written.append((line, lines[line]))

    write(range(len(lines)))
    written.append((0, b""))  # the file may end in a backslash
    first_inactive = len(written)
    for span, defined in names.items():
        written.append((span.start, b"#ifndef __poem_branch_%d" % span.start))
        # Where a function is compiled out, a macro of its name often stands in for it.
        written += [(span.start, f"#undef {name}".encode()) for name in defined if not name.isupper()]
        write(span)
        written.append((span.start, b"#endif"))
    return Replay(b"\n".join(text for _, text in written) + b"\n", [line for line, _ in written], first_inactive)


def _branches(directives: Sequence[Directive]) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for word, start, end in directives:
        if opened and word.startswith((b"el", b"endif")):
            branch = opened.pop(), start
            if len(opened) < _DEEPEST:
                yield branch
        if word.startswith((b"if", b"el")):
            opened.append(end)
