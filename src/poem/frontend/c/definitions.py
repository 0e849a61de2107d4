"""Finding C function definitions by their brackets alone, which unknown macros cannot upset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from poem.frontend.c.lexing import KEYWORDS, QUALIFIERS, STATEMENT_WORDS, TAGS, TYPE_WORDS, byte_before, last_before
from poem.frontend.syntax.tree import Span

_BOUNDARY = re.compile(rb"[{};]")
_BRACE = re.compile(rb"[{}]")
_PARENTHESIS = re.compile(rb"[()]")
_ITEM = re.compile(rb"[\w$\x80-\xff]+|\S")
_OLD_STYLE_HEAD = re.compile(rb"\(\s*\w+(?:\s*,\s*\w+)*\s*\)[\s)]*(?:\(\s*\)\s*)?[A-Za-z_]")
_TYPED_PARAMETERS = re.compile(rb"[(\s]*(?:void\s*)?\)|[(\s]*\w+(?:\s+\w|\s*\*)")
_RETURNS_FUNCTION_POINTER = re.compile(rb"\(\s*(?:\w+\s*)?\*[\s*]*(\w+)\s*\(")
_PARENTHESISED_NAME = re.compile(rb"\(\s*(\w+)\s*\)\Z")
_WHOLE_HEAD = re.compile(rb"[A-Z][A-Z\d]*_\w+")  # a macro, such as Flex's YY_DECL
_NOT_IN_A_HEAD = STATEMENT_WORDS | {b"typedef", b"="}
_MOST_OLD_STYLE_DECLARATIONS = 64


@dataclass(frozen=True)
class Definition:
    start: int
    name: Span
    parameters: Span  # with the parentheses
    body: int
    end: int
    old_style: bool


def definitions(code: bytes) -> Iterator[Definition]:
    # With unequal counts (braces in macros, a cut-off fragment), trust a `}` in the first column.
    trust_layout = code.count(b"{") != code.count(b"}")
    starts = [0]  # of each declaration since the last braces
    depth = opening = 0
    position = -1
    while match := (_BRACE if depth else _BOUNDARY).search(code, position + 1):
        mark, position = match[0], match.start()
        if mark == b"{":
            if depth == 0:
                opening = position
                if byte_before(code, position) == b'"':  # extern "C" {
                    starts = [position + 1]
                    continue
            depth += 1
        elif mark == b"}" and depth > 1 and not (trust_layout and code[position - 1] == ord("\n")):
            depth -= 1
        elif mark == b"}":
            if depth and (found := definition_at(code, starts, opening, position + 1)):
                yield found
            depth, starts = 0, [position + 1]
        else:
            starts.append(position + 1)
    if depth and (found := definition_at(code, starts, opening, len(code))):
        yield found


def items(code: bytes | bytearray, start: int, end: int) -> list[Span]:
    """Words, symbols and whole parenthesised groups."""
    found: list[Span] = []
    while item := _ITEM.search(code, start, end):
        start = _group_end(code, item.end(), end) if item[0] == b"(" else item.end()
        found.append((item.start(), start))
    return found


def _group_end(code: bytes | bytearray, start: int, end: int) -> int:
    depth = 1
    for mark in _PARENTHESIS.finditer(code, start, end):
        depth += 1 if mark[0] == b"(" else -1
        if not depth:
            return mark.end()
    return last_before(code, end) + 1


def definition_at(code: bytes, starts: list[int], body: int, end: int) -> Definition | None:
    old_style = byte_before(code, body) == b";"
    start, stop = starts[-1], body
    if old_style:
        recent = starts[-_MOST_OLD_STYLE_DECLARATIONS:]
        for start, stop in zip(recent[-2::-1], recent[:0:-1], strict=True):
            if _OLD_STYLE_HEAD.search(code, start, stop):
                break
        else:
            return None
    spans = items(code, start, stop)
    words = [code[slice(*span)] for span in spans]
    if not _NOT_IN_A_HEAD.isdisjoint(words) or not TAGS.isdisjoint(words[-2:] if not old_style else ()):
        return None
    if len(words) == 1 and _WHOLE_HEAD.fullmatch(words[0]) and code.find(b";", body, end) >= 0:
        return Definition(spans[0][0], spans[0], (spans[0][1], spans[0][1]), body, end, old_style)
    candidates = list(_candidates(code, spans, words))
    if not candidates:
        return None
    # Macros with arguments can stand before and after the real head. Typed parameters tell it from them.
    name, parameters = max(
        reversed(candidates),
        key=lambda pair: (
            bool(_OLD_STYLE_HEAD.match(code, pair[1][0]) if old_style else _TYPED_PARAMETERS.match(code, *pair[1])),
            not code.startswith(b"__", pair[0][0]),
        ),
    )
    return Definition(spans[0][0], name, parameters, body, end, old_style)


def _candidates(code: bytes, spans: list[Span], words: list[bytes]) -> Iterator[tuple[Span, Span]]:
    for index, (span, word) in enumerate(zip(spans, words, strict=True)):
        if not word.startswith(b"("):
            continue
        before = words[index - 1] if index else b""
        inner = _RETURNS_FUNCTION_POINTER.match(code, *span)
        if inner and not inner[0].lstrip(b"( ").startswith(tuple(TYPE_WORDS | QUALIFIERS)):
            yield inner.span(1), items(code, inner.end() - 1, span[1])[0]
        elif before.startswith(b"("):
            if name := _PARENTHESISED_NAME.match(code, *spans[index - 1]):
                yield name.span(1), span
        elif _is_name(before):
            wrapped = word[1:].lstrip().startswith(b"(") and index > 1 and _is_name(words[index - 2])
            yield spans[index - 2 if wrapped else index - 1], span  # as in `f PARAMS((int a))`


def _is_name(word: bytes) -> bool:
    return (word[:1].isalpha() or word[:1] in (b"_", b"$") or word[:1] >= b"\x80") and word not in KEYWORDS
