"""C text with comments, literals and directives blanked, so that brackets can be matched safely.

Every change keeps each byte's position.
"""

import re
from dataclasses import dataclass, field

from poem.frontend.c.spelling import SPLICE, respell, with_tight_splices
from poem.frontend.syntax.source import with_plain_spaces
from poem.frontend.syntax.tree import Span

COMMENT_OR_LITERAL = re.compile(
    rb"/%(splices)s\*(?:[^*]++|\*(?!%(splices)s/))*+(?:\*%(splices)s/|(?P<unended>\Z))"
    rb"|/%(splices)s/(?:[^\\\n]++|\\\r?\n|\\)*+"
    rb'|"(?<!\\")(?:[^"\\\n]++|\\\r?\n|\\.)*+"'
    rb"|'(?<![^u]\d')(?<![\dA-Fa-fxX'][A-Fa-f]')(?:\\\r?\n|\\.|[^'\\\n]){1,12}'"  # but not in 1'000 or 0xFF'FF
    % {b"splices": b"(?:%s)*+" % SPLICE},
    re.DOTALL,
)
_RAW_STRING = rb'"(?<=R")(?P<delimiter>[^\s()\\"]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)'
_CPP_COMMENT_OR_LITERAL = re.compile(_RAW_STRING + b"|" + COMMENT_OR_LITERAL.pattern, re.DOTALL)
DIRECTIVE = re.compile(rb"\n[ \t\f\r]*+(#(?:[ \t\r]|\\\r?\n)*+(\w*)(?:[^\\\n]++|\\\r?\n|\\)*+)")
_NEVER_TRUE = re.compile(rb"#\s*if\s+0\s*\Z|#\s*if(?:def|\s+defined)[\s(]+__cplusplus[\s)]*\Z")
_CPP_NEVER_TRUE = re.compile(rb"#\s*if\s+0\s*\Z|#\s*if(?:ndef|\s*!\s*defined)[\s(]+__cplusplus[\s)]*\Z")
_TESTS_MACRO = re.compile(rb"#\s*if(n)?def\s+(\w+)")
_OPENS = (b"if", b"ifdef", b"ifndef")
_CONTINUES = (b"elif", b"elifdef", b"elifndef", b"else")
_BRACKET = re.compile(rb"[(){}]")
_NEXT_WORD = re.compile(rb"\s*(\w+|\S?)")
_Assumed = dict[bytes, bool] | None  # whether each macro is defined, if branches are to agree on that

TYPE_WORDS = frozenset(b"void char short int long float double signed unsigned _Bool bool _Complex".split())
TAGS = frozenset((b"struct", b"union", b"enum"))
QUALIFIERS = frozenset(
    b"const volatile restrict static extern inline register auto typedef _Noreturn _Atomic _Thread_local "
    b"__inline __inline__ __restrict __restrict__ __extension__".split()
)
STATEMENT_WORDS = frozenset(b"if else for while do switch case default return goto break continue sizeof".split())
ATTRIBUTE_WORDS = frozenset(
    b"__attribute__ __attribute __declspec asm __asm __asm__ typeof __typeof __typeof__ _Alignas".split()
)
KEYWORDS = TYPE_WORDS | TAGS | QUALIFIERS | STATEMENT_WORDS | ATTRIBUTE_WORDS


def blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = b" " * (end - start)


def last_before(code: bytes | bytearray, position: int) -> int:
    """Where the last visible byte before `position` is, or -1."""
    while position > 0:
        start = max(0, position - 256)
        if visible := len(code[start:position].rstrip()):
            return start + visible - 1
        position = start
    return -1


def byte_before(code: bytes | bytearray, position: int) -> bytes:
    index = last_before(code, position)
    return bytes(code[index : index + 1]) if index >= 0 else b""


def word_after(code: bytes | bytearray, position: int) -> bytes:
    match = _NEXT_WORD.match(code, position)
    return bytes(match[1]) if match else b""


@dataclass
class Lexed:
    text: bytearray  # without comments and without the `#if` branches that were dropped
    code: bytearray  # also without directives and the insides of literals
    conditionals: list[Span] = field(default_factory=list)  # `#if` lines that enclose whole statements
    misplaced: list[Span] = field(default_factory=list)  # directives where the grammar has no place for one
    # With their starts: `#else` branches that were dropped, and a comment that never ends.
    passed_over: list[tuple[int, bytes]] = field(default_factory=list)
    is_cpp: bool = False


def lex(source: bytes, *, is_cpp: bool = False) -> Lexed:
    source = with_tight_splices(source)
    lexed = _lex(source, None, is_cpp)
    # The first branches of `#ifdef A` and `#ifndef A` may together leave a brace unmatched.
    if lexed.misplaced and _open_braces(lexed.code) and not _open_braces((other := _lex(source, {}, is_cpp)).code):
        return other
    return lexed


def _open_braces(code: bytearray) -> int:
    return code.count(b"{") - code.count(b"}")


def _lex(source: bytes, assumed: _Assumed, is_cpp: bool) -> Lexed:
    lexed = Lexed(bytearray(source), bytearray(with_plain_spaces(source)), is_cpp=is_cpp)
    for match in (_CPP_COMMENT_OR_LITERAL if is_cpp else COMMENT_OR_LITERAL).finditer(source):
        start, end = match.span()
        if source[start] == ord("/"):
            lexed.text[start:end] = lexed.code[start:end] = b" " * (end - start)
            if match.lastgroup:
                lexed.passed_over.append((start, match[0]))
        else:
            blank(lexed.code, start + 1, end - 1)
    respell(lexed.text, lexed.code)
    if b"#" in lexed.code:
        _settle_directives(lexed, assumed)
    lexed.code = lexed.code.replace(b"\\\n", b" \n").replace(b"\\\r\n", b" \r\n")
    return lexed


def _settle_directives(lexed: Lexed, assumed: _Assumed) -> None:
    found = DIRECTIVE.finditer(b"\n" + lexed.code)  # a search for a newline is much faster than one for `^`
    directives = [(match[2], (match.start(1) - 1, match.end() - 1)) for match in found]
    for _, span in directives:
        blank(lexed.code, *span)
    open_groups: list[list[Span]] = []
    for word, span in directives:
        if word in _OPENS:
            open_groups.append([span])
        elif word in _CONTINUES and open_groups:
            open_groups[-1].append(span)
        elif word == b"endif" and open_groups:
            _settle_conditional(lexed, [*open_groups.pop(), span], assumed)
        elif word in (*_CONTINUES, b"endif", b"embed", b"") or not _between_statements(lexed.code, span[0]):
            lexed.misplaced.append(span)
    lexed.misplaced += [span for group in open_groups for span in group]
    lexed.misplaced = sorted(span for span in lexed.misplaced if lexed.text[span[0]] == ord("#"))
    lexed.conditionals = sorted(span for span in lexed.conditionals if lexed.text[span[0]] == ord("#"))


def _between_statements(code: bytearray, position: int) -> bool:
    return byte_before(code, position) in b";{}:"


def _settle_conditional(lexed: Lexed, lines: list[Span], assumed: _Assumed) -> None:
    """Leave an `#if` group to the parser if each branch holds whole statements. Otherwise pick a branch."""
    code = lexed.code
    branches = [(lines[index][1], lines[index + 1][0]) for index in range(len(lines) - 1)]
    never_true = _CPP_NEVER_TRUE if lexed.is_cpp else _NEVER_TRUE
    if never_true.match(lexed.text[slice(*lines[0])]) or _contradicts(lexed, lines[0], branches, assumed):
        _drop(lexed, branches.pop(0))
    elif (
        _between_statements(code, lines[0][0])
        and word_after(code, lines[-1][1]) != b"else"
        and all(_between_statements(code, end) and word_after(code, start) != b"else" for start, end in branches)
        and all(_balanced(code, *branch) for branch in branches)
    ):
        lexed.conditionals += lines
        return
    lexed.misplaced += lines
    holds_definitions = any(code.find(b"{", *branch) >= 0 for branch in branches[1:])
    if not (holds_definitions and all(_balanced(code, *branch) for branch in branches)):
        for branch in branches[1:]:
            lexed.passed_over.append((branch[0], bytes(code[slice(*branch)])))
            _drop(lexed, branch)


def _contradicts(lexed: Lexed, line: Span, branches: list[Span], assumed: _Assumed) -> bool:
    """For a group whose branches leave different numbers of braces open. The first on each macro is taken to hold."""
    if assumed is None or not (test := _TESTS_MACRO.match(lexed.text, *line)):
        return False
    opened = [_open_braces(lexed.code[start:end]) for start, end in branches]
    if opened[0] == (opened[1] if opened[1:] else 0):
        return False
    return assumed.setdefault(bytes(test[2]), not test[1]) != (not test[1])


def _drop(lexed: Lexed, branch: Span) -> None:
    blank(lexed.text, *branch)
    blank(lexed.code, *branch)
    lexed.text[branch[0]] = lexed.text[branch[1] - 1] = ord("\n")


def _balanced(code: bytearray, start: int, end: int) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(code, start, end):
        depth += 1 if bracket in b"({" else -1
        if depth < 0:
            return False
    return depth == 0
