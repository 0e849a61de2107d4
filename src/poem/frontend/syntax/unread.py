"""Code that gave no function, or a misread one.

This looks at the text again by simpler means than the parser's, so that it notices a loss whatever its cause.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from poem.frontend.c.lexing import KEYWORDS, TAGS, Lexed, lex
from poem.frontend.syntax.source import Source, with_plain_spaces
from poem.graph.program import ProgramGraph


def _swift_string(depth: int) -> bytes:
    """With interpolations, which hold strings and parentheses in turn."""
    string, group = rb'"[^"\\\n]*+"', rb"\([^()]*+\)"
    for _ in range(depth):
        group = rb'\((?:[^()"]++|%s|%s)*+\)' % (string, group)
        string = rb'"(?:[^"\\\n]++|\\%s|\\[^\n])*+"' % group
    return string


_JAVA_TEXT = re.compile(
    rb'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    rb"""|"(?<!\\")(?:[^"\\\n]++|\\[^\n])*+"|'(?:\\[^\n]|[^'\\\n]){1,8}'""",
    re.DOTALL,
)
_SWIFT_TEXT = re.compile(
    rb"//[^\n]*|/\*(?:[^/*]++|/\*.*?(?:\*/|\Z)|/|\*(?!/))*+(?:\*/|\Z)"
    rb'|\#(?<!\#\#)(\#*+)(?:""".*?(?:"""\#\1|\Z)|"[^\n]*?"\#\1|/.*?(?:/\#\1|\Z))|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    rb"|(?<!\\)%s|/(?<![\w)\]]/)(?![\s)])(?:\\.|[^/\\\n]){1,200}+(?<!\s)/" % _swift_string(4),
    re.DOTALL,
)
_C_LITERAL = re.compile(rb"\" *\"|' +'")  # whose inside the lexer has blanked
_STRAY_QUOTE = re.compile(rb"\"|\\'")

_NAME = rb"(?<![\w$\x80-\xff])([A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)"
_PARAMETERS = rb"\((?:[^(){};]++|\([^(){};]*+\))*+\)"
_C_HEAD = re.compile(rb"%s\s*+%s\s*+(?:const\s*+)?\{" % (_NAME, _PARAMETERS))
_C_HEAD_IN_FIRST_COLUMN = re.compile(rb"\n\}\s*?\n(?:\w++[\s*]++)++%s" % _C_HEAD.pattern)
_CPP_STATEMENT = re.compile(rb"\b(?:return\b|goto\b|(?:if|for|while|switch)\s*\()")  # `{ f(a);` may begin a class
_C_STATEMENT = re.compile(rb"%s|\{\s*+\w++\s*+%s\s*;(?!\s*\}\s*\w*;)" % (_CPP_STATEMENT.pattern, _PARAMETERS))
_BRACE = re.compile(rb"[{}]")
_ENDS_A_TYPE = re.compile(rb"[\w*](?<!\belse)(?<!\bdo)\Z")
_JAVA_HEAD = re.compile(rb"%s\s*+(%s)\s*+(?:throws\s[\w\s.,]++)?\{" % (_NAME, _PARAMETERS))
_JAVA_DECLARES = re.compile(rb"\(\s*\)|[^=]*[\w>\].]\s+[\w$]+[\s\[\]]*\)")
_JAVA_BEFORE_NO_HEAD = re.compile(rb"(?:\bnew\s[^(){};]*|\brecord\s+|[,@.]\s*|\benum\s[^;(){}]*\{\s*)\Z")
_JAVA_STATEMENTS = {b"if", b"for", b"while", b"switch", b"catch", b"try", b"synchronized"}
_SWIFT_HEAD = re.compile(
    rb"(?<![.\w`])(?:func\s++`?([^\s(<`]++)|(init(?=[?!]?[(<])|deinit\b))"
    rb"(?:(?!\b(?:func|var|let|init|subscript|class|struct|enum|extension)\b)[^{}]){0,2000}+\{"
)
_REACH = 200


class Unread(NamedTuple):
    line: int
    function: str | None
    cause: str
    graph: int | None = None  # which one is misread, if there is one

    def __str__(self) -> str:
        return f"{self.line}: {self.function or 'code'} was not read: {self.cause}"


def unread_code(source: Source, language: str, graphs: Sequence[ProgramGraph]) -> list[Unread]:
    """`graphs` are those of the file's functions, in order, or the one of the whole file."""
    spans = [(graph.function, int(graph.spans[0, 0]), int(graph.spans[0, 1])) for graph in graphs]
    return unread_in(source, language, spans)


def unread_in(source: Source, language: str, functions: Sequence[tuple[str | None, int, int]]) -> list[Unread]:
    """The same from each function's name and span."""
    spans = [(start, end) for _, start, end in functions]
    starts: dict[str | None, list[int]] = {}
    for function, start, _ in functions:
        starts.setdefault(function, []).append(start)
    ends = {(function, start): end for function, start, end in functions}

    def was_found(name: str | None, position: int) -> bool:
        index = bisect_right(starts.get(name, ()), position)
        return index > 0 and position < ends[name, starts[name][index - 1]]

    heads: Iterable[tuple[int, bytes | None]]
    if language in ("c", "cpp", "opencl"):
        lexed = lex(source.text, is_cpp=language == "cpp")
        code = _blanked(_C_LITERAL, bytes(lexed.code))
        heads = _c_heads(code, spans, lexed, {(name or "").encode() for name in starts})
    else:
        code = _blanked(_JAVA_TEXT if language == "java" else _SWIFT_TEXT, with_plain_spaces(source.text))
        heads = _java_heads(code) if language == "java" else _swift_heads(code)

    unread = []
    for index, (start, end) in enumerate(spans):
        if quote := _STRAY_QUOTE.search(code, start, end):
            first, line = source.lines_at([start, quote.start()])
            cause = f"a string on line {line} does not end (if the file is not UTF-8, save it as that)"
            unread.append(Unread(first, functions[index][0], cause, index))
    for position, word in () if None in starts else heads:
        name = word.decode(errors="replace") if word else None
        if not was_found(name, position):
            cause = f"it cannot be parsed as a {language} function"
            unread.append(Unread(source.lines_at([position])[0], name, cause))
    return sorted(unread, key=lambda one: one.line)


def _blanked(pattern: re.Pattern[bytes], text: bytes) -> bytes:
    """A comment that never ends is kept, since it may hide functions."""

    def blanks(match: re.Match[bytes]) -> bytes:
        return match[0] if match[0].startswith(b"/*") and not match[0].endswith(b"*/") else b" " * len(match[0])

    return pattern.sub(blanks, text)


def _c_heads(
    code: bytes, spans: Sequence[Sequence[int]], lexed: Lexed, names: set[bytes]
) -> Iterator[tuple[int, bytes | None]]:
    bounds = [0, *(bound for span in spans for bound in span), len(code)]
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        if heads := [head for head in _C_HEAD.finditer(code, start, end) if _names_c_function(head)]:
            yield from ((head.start(), head[1]) for head in heads)
        elif statement := (_CPP_STATEMENT if lexed.is_cpp else _C_STATEMENT).search(code, start, end):
            yield statement.start(), None
    for start, end in spans:  # taken into the function before
        yield from (
            (head.start(1), head[1])
            for head in _C_HEAD_IN_FIRST_COLUMN.finditer(code, start, end)
            if _names_c_function(head)
        )
    for start, text in lexed.passed_over:
        for head in _C_HEAD.finditer(text):
            is_new = head[1] not in names and _names_c_function(head) and _ENDS_A_TYPE.search(_word_before(head))
            if is_new and _closes(text, head.end()):  # or else it is another head for a body that was read
                yield start + head.start(), head[1]


def _closes(text: bytes, body: int) -> bool:
    return -1 in accumulate(1 if brace[0] == b"{" else -1 for brace in _BRACE.finditer(text, body))


def _names_c_function(head: re.Match[bytes]) -> bool:
    """As against `if (a) {` and `struct ALIGNED(8) {`."""
    return head[1] not in KEYWORDS and _word_before(head) not in TAGS


def _word_before(head: re.Match[bytes]) -> bytes:
    return b"".join(head.string[max(0, head.start(1) - _REACH) : head.start(1)].split()[-1:])


def _java_heads(code: bytes) -> Iterator[tuple[int, bytes]]:
    for head in _JAVA_HEAD.finditer(code):
        start = head.start(1)
        declares = head[1] not in _JAVA_STATEMENTS and _JAVA_DECLARES.fullmatch(head[2])
        if declares and not _JAVA_BEFORE_NO_HEAD.search(code, max(0, start - _REACH), start):
            yield start, head[1]


def _swift_heads(code: bytes) -> Iterator[tuple[int, bytes]]:
    return ((head.start(), head[1] or head[2]) for head in _SWIFT_HEAD.finditer(code))
