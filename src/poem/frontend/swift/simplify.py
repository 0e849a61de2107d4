"""Swift that the parser reads in some places and not in others, put more simply where it has failed."""

import re
from collections.abc import Iterable, Iterator

from poem.frontend.swift.repair import code_only
from poem.frontend.syntax.tree import Span

_MODIFIERS = rb"prefix|postfix|infix|optional|required|override|dynamic|lazy|weak|open|final|indirect|package"
# The one group of each is blanked.
_NEEDLESS = (
    rb"\b(__owned|__shared|sending)(?=[ \t]+[A-Z(\[@]|[ \t]+(?:any|some)\b)",
    rb"\b(borrowing|consuming|__consuming)(?=\s+(?:get|set|_modify)\b)",
    rb"[:,][ \t]*(nonisolated)(?=[ \t]+[A-Z])",
    rb"(@(?:abi|storageRestrictions)\((?:[^()]|\([^()]*\))*\))",
    rb"\b(\w++::)(?=\w)",
    rb"\btypealias\b[^\n{}]{1,400}?(\bwhere\b[^\n{}]*)",
    rb"\bcatch\b(?:[^\n{}(),]|\([^()\n]*\)){1,400}+(,(?:(?!\bwhere\b)[^{}]){1,400}+)",  # all bind the same names
)
_BLANKED = re.compile(b"|".join(_NEEDLESS))
_MODIFIER_AS_VARIABLE = re.compile(rb"^[ \t]*(%s)(?=\.\w|[ \t]+[-+*/|&]?=\s)" % _MODIFIERS, re.MULTILINE)
# After one of these words, the parser takes a statement's body for a trailing closure.
_HEAD = re.compile(rb"(?<![.\w])(?:if|switch|while|for)\b[^{}]*")
_EFFECT = re.compile(rb"(?<![.\w])(?:await|unsafe|consume|copy)(?=[ \t]+(?!(?:in|as|is|where)\b)[\w$])")
_CASE = re.compile(rb"(?<![.\w])case\b(?:[^\n:=(){}]|(?<=,)\n|\((?:[^()]|\([^()]*\))*\))*")
_IN_CASE = re.compile(rb"(?<=\w)\(\)|(?<=[\s,])\.(?=\w+\.\.[.<])")  # `.success()` and `.min..<0`
_DIRECTIVE = re.compile(rb"^[ \t]*(#(if|elseif|else|endif)\b[^\n]*)", re.MULTILINE)
_NO_STATEMENTS = re.compile(rb"\s*+(?:case\b|default\b|@unknown\b|(?:@\w+(?:\([^\n]*\))?\s*)+#e)")
_RARE_ACCESSOR = re.compile(  # each starts with its word, which is found many times faster
    rb"_read(?<![.\w]_read)(?=\s*\{.{0,2000}?\byield\b)|init(?<![.\w]init)(?=\s*(?:\(\s*\w+\s*\)\s*)?\{)", re.DOTALL
)


def with_known_accessors(text: bytes) -> bytes:
    """The parser takes `_read` and `init` accessors for calls. They become `get` and `set`, which they resemble."""
    if not _RARE_ACCESSOR.search(text):
        return text
    known = bytearray(text)
    for found in _RARE_ACCESSOR.finditer(code_only(text)):
        known[found.start() : found.end()] = b"get  " if found[0] == b"_read" else b"set "
    return bytes(known)


def simplify(text: bytes, understood: Iterable[Span]) -> bytes:
    """The `understood` parts stay as they are, and every byte keeps its place."""
    code, simpler = code_only(text), bytearray(text)
    for filler, spans in ((b" ", _blanks(code)), (b"x", _names(code))):
        for start, end in spans:
            simpler[start:end] = re.sub(rb"[^\n]", filler, text[start:end])
    for start, end in understood:
        simpler[start:end] = text[start:end]
    return bytes(simpler)


def _blanks(code: bytes) -> Iterator[Span]:
    for found in _BLANKED.finditer(code):
        yield found.span(found.lastindex or 0)
    for head in _HEAD.finditer(code):
        yield from (found.span() for found in _EFFECT.finditer(code, *head.span()))
    yield from _directives_around_no_statements(code)


def _names(code: bytes) -> Iterator[Span]:
    for found in _MODIFIER_AS_VARIABLE.finditer(code):
        yield found.span(1)
    for case in _CASE.finditer(code):
        yield from (found.span() for found in _IN_CASE.finditer(code, *case.span()))


def _directives_around_no_statements(code: bytes) -> Iterator[Span]:
    """Those around cases or attributes. Without them, the cases of all branches are ways that the code can run."""
    is_blanked: list[bool] = []  # for each open `#if`
    for found in _DIRECTIVE.finditer(code):
        if found[2] == b"if":
            is_blanked.append(bool(_NO_STATEMENTS.match(code, found.end())))
        if is_blanked and (is_blanked.pop() if found[2] == b"endif" else is_blanked[-1]):
            yield found.span(1)
