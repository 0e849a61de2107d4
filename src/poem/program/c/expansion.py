"""A C file after preprocessing: its own text with macros expanded, and apart from it, what its headers declare."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from poem.frontend.c.lexing import COMMENT_OR_LITERAL, DIRECTIVE, byte_before
from poem.frontend.syntax.grammar import FunctionSpan
from poem.program.c.alignment import Alignment
from poem.program.c.inactive import Directive, with_inactive_branches
from poem.program.c.preprocessor import preprocess
from poem.program.c.source_map import SourceMap
from poem.support.errors import CompileError
from poem.toolchain.clang import Clang, without_line_directives

# The limits on Clang's output and on the file's own part of it. Both grow with the file.
_MOST_OUTPUT, _MOST_OWN_TEXT, _GROWTH = 16 << 20, 2 << 20, 20
_LINE_MARKER = re.compile(rb'\n# (\d+) "(.*)"( [12])?( 3)?.*')
_SPLICE = re.compile(rb"\\(?=\r?\n)")
_PRAGMA = re.compile(rb"\n[ \t]*#.*")
_HEADER_PARTS_KEPT = 4096
_SPACE = b" \t\r\n\f\v"


@dataclass
class Expansion:
    own: SourceMap
    declarations: list[bytes] = field(default_factory=list)  # the headers, cut where one includes another
    inactive_lines: set[int] = field(default_factory=set)  # with code from a branch that was not taken
    headers: Sequence[str] = ()
    missing_headers: Sequence[str] = ()


class _Line(NamedTuple):
    number: int  # in what Clang was given, from 0
    text: bytes
    included: Sequence[bytes] = ()
    is_fragment: bool = False  # it includes a file that is not read on its own, such as `opcodes.def`


def expand(prelude: bytes, source: bytes, functions: Sequence[FunctionSpan], clang: Clang) -> Expansion:
    """Raises `CompileError` past a limit."""
    code = _SPLICE.sub(b" ", spliced := COMMENT_OR_LITERAL.sub(_blank_if_comment, source))
    directives = [Directive(one[2], one.start(1) - 1, one.end() - 1) for one in DIRECTIVE.finditer(b"\n" + spliced)]
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    replay = with_inactive_branches(without_line_directives(source).split(b"\n"), line_starts, directives, functions)
    output = preprocess(clang, prelude, replay.text, _MOST_OUTPUT + _GROWTH * len(source))
    lines = [line for line in _own_lines(output.text) if line.number < len(replay.lines)]
    starts = [line_starts[replay.lines[line.number]] for line in lines]
    barriers = [*(directive.start for directive in directives), len(source)]
    expansion = Expansion(SourceMap(code), headers=output.headers, missing_headers=output.missing_headers)
    own, room, depth = expansion.own, _MOST_OWN_TEXT + _GROWTH * len(source), 0
    for line, start, following in zip(lines, starts, [*starts[1:], 0], strict=False):
        if line.number >= replay.first_inactive:
            expansion.inactive_lines.add(replay.lines[line.number] + 1)
        is_between_declarations = depth <= 0 and line.included and byte_before(own.text, len(own.text)) in b";}"
        if is_between_declarations and not line.is_fragment:
            expansion.declarations += _whole_declarations(line.included)
            continue
        text = line.text or _PRAGMA.sub(b"", b"".join(line.included))
        if len(own.text) + len(text) > room:
            raise CompileError(f"its macros expand to more than {room >> 20} MiB")
        depth += _opened_braces(text)
        if line.included:
            own.replace(start, line_starts[replay.lines[line.number] + 1] - 1, text)
            continue
        # Clang prints a macro's use on its first line, with what follows it.
        end = min(barriers[bisect_left(barriers, start)], following if following > start else len(source))
        if code[start:end].translate(None, _SPACE) == text.translate(None, _SPACE):
            own.copy(start, end)
        else:
            Alignment(code, start, end, text, own).write()
    return expansion


def _blank_if_comment(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0]) if match[0].startswith(b"/") else match[0]


def _opened_braces(text: bytes) -> int:
    if (b"{" in text or b"}" in text) and (b'"' in text or b"'" in text):
        text = COMMENT_OR_LITERAL.sub(b"", text)
    return text.count(b"{") - text.count(b"}")


_opened_in_header = lru_cache(_HEADER_PARTS_KEPT)(_opened_braces)


def _own_lines(output: bytes) -> Iterator[_Line]:
    """Those of the file itself that hold code or include some. Line markers tell which these are."""
    parts = _LINE_MARKER.split(b"\n" + output)[1:]
    included: list[list[bytes]] = []  # cut where one header includes another
    last: _Line | None = None
    is_fragment = False
    for number, path, moves, is_system, text in zip(*(parts[n::5] for n in range(5)), strict=True):
        if path != b"<stdin>":
            if not included:
                is_fragment = not is_system and not path.lower().endswith((b".h", b".c", b">"))
            if moves or not included:
                included.append([text])
            else:
                included[-1].append(text)
            continue
        found = [_Line(max(0, int(number) - 2), b"", [*map(b"".join, included)], is_fragment)] if included else []
        found += [_Line(n, line) for n, line in enumerate(text.split(b"\n"), int(number) - 2) if _is_code(line)]
        included = []
        for line in found:
            if last and last.text and line.text and last.number == line.number:  # `_Pragma` splits a line
                line = _Line(line.number, last.text + b" " + line.text)
            elif last:
                yield last
            last = line
    if last:
        yield last


def _is_code(line: bytes) -> bool:
    return line.lstrip()[:1] not in b"#"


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
