"""A C file after preprocessing: its own text with macros expanded, and apart from it, what its headers declare."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from poem.frontend.c.lexing import COMMENT_OR_LITERAL, DIRECTIVE, byte_before
from poem.frontend.syntax.grammar import FunctionSpan
from poem.program.c.alignment import Alignment
from poem.program.c.inactive import Directive, with_inactive_branches
from poem.program.c.output_lines import opened_braces, own_lines
from poem.program.c.preprocessor import preprocess
from poem.program.c.source_map import SourceMap
from poem.support.errors import CompileError
from poem.toolchain.clang import Clang, without_line_directives

# The limits on Clang's output and on the file's own part of it. Both grow with the file.
_MOST_OUTPUT, _MOST_OWN_TEXT, _GROWTH = 16 << 20, 2 << 20, 20
_SPLICE = re.compile(rb"\\(?=\r?\n)")
_PRAGMA = re.compile(rb"\n[ \t]*#.*")
_SPACE = b" \t\r\n\f\v"


@dataclass
class Expansion:
    own: SourceMap
    declarations: list[bytes] = field(default_factory=list)  # the headers, cut where one includes another
    inactive_lines: set[int] = field(default_factory=set)  # with code from a branch that was not taken
    headers: Sequence[str] = ()
    missing_headers: Sequence[str] = ()


def expand(prelude: bytes, source: bytes, functions: Sequence[FunctionSpan], clang: Clang) -> Expansion:
    """Raises `CompileError` past a limit."""
    code = _SPLICE.sub(b" ", spliced := COMMENT_OR_LITERAL.sub(_blank_if_comment, source))
    directives = [Directive(one[2], one.start(1) - 1, one.end() - 1) for one in DIRECTIVE.finditer(b"\n" + spliced)]
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    replay = with_inactive_branches(without_line_directives(source).split(b"\n"), line_starts, directives, functions)
    output = preprocess(clang, prelude, replay.text, _MOST_OUTPUT + _GROWTH * len(source))
    lines = [line for line in own_lines(output.text) if line.number < len(replay.lines)]
    starts = [line_starts[replay.lines[line.number]] for line in lines]
    barriers = [*(directive.start for directive in directives), len(source)]
    expansion = Expansion(SourceMap(code), headers=output.headers, missing_headers=output.missing_headers)
    own, room, depth = expansion.own, _MOST_OWN_TEXT + _GROWTH * len(source), 0
    for line, start, following in zip(lines, starts, [*starts[1:], 0], strict=False):
        if line.number >= replay.first_inactive:
            expansion.inactive_lines.add(replay.lines[line.number] + 1)
        text, included = line.text, line.included
        if included:
            is_between_declarations = depth <= 0 and byte_before(own.text, len(own.text)) in b";}"
            if is_between_declarations and not included.is_fragment:
                expansion.declarations += included.declarations
                continue
            text = _PRAGMA.sub(b"", b"".join(included.parts))
        if len(own.text) + len(text) > room:
            raise CompileError(f"its macros expand to more than {room >> 20} MiB")
        depth += opened_braces(text)
        if included:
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
