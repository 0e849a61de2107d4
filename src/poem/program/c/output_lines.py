"""The preprocessor's output, cut by its line markers into the file's own lines and what each `#include` brought."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from poem.frontend.c.lexing import COMMENT_OR_LITERAL

_MARKER = re.compile(rb'\n# \d+ "(.*)"( [12])?( 3)?.*')
_OWN_MARKER = re.compile(rb'\n# (\d+) "<stdin>".*')
_INCLUSIONS_KEPT = 128
_HEADER_PARTS_KEPT = 4096


class Inclusion(NamedTuple):
    parts: Sequence[bytes]  # cut where one header includes another
    declarations: Sequence[bytes]  # the same, but never cut within a declaration
    is_fragment: bool  # a file that is not read on its own, such as `opcodes.def`


class Line(NamedTuple):
    number: int  # in what Clang was given, from 0
    text: bytes
    included: Inclusion | None = None


def own_lines(output: bytes) -> list[Line]:
    """Those of the file itself that hold code or include some."""
    parts = _OWN_MARKER.split(b"\n" + output)
    lines: list[Line] = []
    included = _own_and_included(parts[0])[1]
    for marked, text in zip(map(int, parts[1::2]), parts[2::2], strict=True):
        if included:
            lines.append(Line(max(0, marked - 2), b"", _inclusion(included)))
        own, included = _own_and_included(text)
        for number, line in enumerate(own.split(b"\n"), marked - 2):
            if line.lstrip()[:1] in b"#":
                continue
            if lines and lines[-1].number == number and lines[-1].text:  # `_Pragma` splits a line
                line = lines.pop().text + b" " + line
            lines.append(Line(number, line))
    return lines


def opened_braces(text: bytes) -> int:
    if (b"{" in text or b"}" in text) and (b'"' in text or b"'" in text):
        text = COMMENT_OR_LITERAL.sub(b"", text)
    return text.count(b"{") - text.count(b"}")


_opened_in_header = lru_cache(_HEADER_PARTS_KEPT)(opened_braces)


def _own_and_included(text: bytes) -> tuple[bytes, bytes]:
    marker = _MARKER.search(text)
    return (text[: marker.start()], text[marker.start() :]) if marker else (text, b"")


@lru_cache(_INCLUSIONS_KEPT)
def _inclusion(output: bytes) -> Inclusion:
    """Most of the output is headers, and most files of a project start with the same ones."""
    split = _MARKER.split(output)
    runs: list[list[bytes]] = []
    for moves, text in zip(split[2::4], split[4::4], strict=True):
        if moves or not runs:
            runs.append([])
        runs[-1].append(text)
    parts, path, is_system = [*map(b"".join, runs)], split[1], split[3]
    is_fragment = not is_system and not path.lower().endswith((b".h", b".c", b">"))
    return Inclusion(parts, [*_whole_declarations(parts)], is_fragment)


def _whole_declarations(parts: Sequence[bytes]) -> Iterator[bytes]:
    """A header may include another in the middle of a declaration."""
    pending, depth = [], 0
    for part in filter(None, map(bytes.strip, parts)):
        pending.append(part)
        depth += _opened_in_header(part)
        if depth <= 0 and part.endswith((b";", b"}")):
            yield b"\n".join(pending)
            pending, depth = [], 0
    if pending:
        yield b"\n".join(pending)
