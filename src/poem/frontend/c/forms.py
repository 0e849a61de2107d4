"""Standard and GNU C that the grammar lacks, shown to it as the nearest form that it has.

Labels are read from the real text, so the graph has the real tokens.
"""

import re
from collections.abc import Callable

from poem.frontend.c.lexing import byte_before
from poem.frontend.c.repair import Draft

GROUP = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_TYPEOF = rb"\b(?:__)?typeof(?:_unqual)?(?:__)?\s*(?P<group>GROUP)"
_TYPE_NAME = re.compile(rb"\s*+[A-Za-z_][\w\s]*+[*\s]*+")
_NAME = re.compile(rb"\b(?!(?:struct|union|enum|const|volatile|sizeof)\b)\w+")
_TOKEN = re.compile(rb'" *"|\w+|\S')
_AS_TYPE = {b"auto": b"char", b"static": b"double", b"register": b"unsigned"}
_CASE_OR_END = re.compile(rb"\b(?:case\b([^:;{}]*+)|default\s*+):|\bswitch\b|[{}]|;(?!\s*else\b)")

_Match = re.Match[bytes]
_Form = tuple[bytes, re.Pattern[bytes], Callable[[Draft, _Match], None]]  # the first is a quick test for the second


def _hide(draft: Draft, match: _Match) -> None:
    for token in _TOKEN.finditer(match.string, *match.span("hidden")):
        draft.hide_whole(*token.span())


def _as_name(draft: Draft, match: _Match) -> None:
    _show_name(draft, *match.span("name"))


def _show_name(draft: Draft, start: int, end: int) -> None:
    draft.text[start:end] = draft.code[start:end] = b"x" * (end - start)


def _keep_one_name(draft: Draft, start: int, end: int) -> None:
    if name := _NAME.search(bytes(draft.code[start:end])):
        draft.hide(start, start + name.start())
        draft.hide(start + name.end(), end)
        if name[0][:1].isdigit() or name[0] in (b"unsigned", b"signed", b"long", b"short"):
            _show_name(draft, start + name.start(), start + name.end())


def _computed_type(draft: Draft, match: _Match) -> None:
    """The grammar has `macro(type)` as a type, so `typeof(*p)` is shown as `typeof(p)`."""
    start, end = match.start("group") + 1, match.end("group") - 1
    if not _TYPE_NAME.fullmatch(draft.code, start, end):
        _keep_one_name(draft, start, end)


def _inferred_type(draft: Draft, match: _Match) -> None:
    draft.text[slice(*match.span("word"))] = _AS_TYPE[match["word"]]


def _implicit_int(draft: Draft, match: _Match) -> None:
    if byte_before(draft.code, match.start()) in (b";", b"{", b"}"):
        _inferred_type(draft, match)


def _type_argument(draft: Draft, match: _Match) -> None:
    _keep_one_name(draft, *match.span("type"))


def _function_pointer(draft: Draft, match: _Match) -> None:
    draft.hide(*match.span("opening"))
    _hide(draft, match)


def _braceless_switch(draft: Draft, match: _Match) -> None:
    """Shown as a `while`, with labels for cases: a `case` would take in the statements after the switch."""
    draft.text[slice(*match.span("word"))] = b"while "
    depth = 0
    for mark in _CASE_OR_END.finditer(match.string, match.end()):
        depth += (mark[0] == b"{") - (mark[0] == b"}")
        if depth > 0 and mark[0] != b"switch":
            continue
        if not mark[0].endswith(b":"):
            return
        if mark[1]:
            draft.hide(*mark.span(1))
        draft.text[mark.start()] = ord("x")


def _form(sign: bytes, pattern: bytes, show: Callable[[Draft, _Match], None]) -> _Form:
    """In `pattern`, GROUP stands for parentheses with all that they hold."""
    return sign, re.compile(pattern.replace(b"GROUP", GROUP)), show


# These can be misread with no parse error.
_ALWAYS = (
    _form(b"typeof", _TYPEOF + rb"(?=\s*[\w*(])", _computed_type),
    _form(b"_BitInt", rb"\b(?P<hidden>(?:un)?signed)\s+_BitInt\b", _hide),
    _form(b"_BitInt", rb"\b_BitInt\s*(?P<group>GROUP)", _computed_type),
    _form(b"_Atomic", rb"\b(?P<name>_Atomic)\s*\((?!\s*\*)", _as_name),
    _form(b"auto", rb"(?:[;{}(:]|\bconst|\bconstexpr|\bstatic)\s*+(?P<word>auto)\b[\s*]++\w+\s*=", _inferred_type),
    _form(b"static", rb"(?P<word>static)\s++\w++\s*+[=;,]", _implicit_int),
    _form(b"register", rb"(?P<word>register)\s++\w++\s*+[=;,]", _implicit_int),
    _form(b"va_arg", rb"va_arg\s*\((?:[^(),]++|GROUP)++,(?P<type>(?:[^()]++|GROUP)++)\)", _type_argument),
    _form(b"_Pragma", rb"\b(?P<hidden>_Pragma\s*GROUP)", _hide),
    _form(b"__attribute", rb"\*\s*+(?P<hidden>__attribute(?:__)?\s*GROUP)\s*+\w+\s*[=;,]", _hide),
    _form(
        b")(",
        rb"[;{}]\s*+(?!(?:void|int|char|long|short|unsigned|float|double|bool|s?size_t|u?int\d+_t|if|while)\b)"
        rb"\w++[\s*]*+(?P<opening>\()\s*\*\s*\w+\s*(?P<hidden>\)GROUP)\s*=(?!=)",
        _function_pointer,
    ),
)
_AFTER_AN_ERROR = (
    _form(b"typeof", rb"\(\s*%s\s*\)" % _TYPEOF, _computed_type),
    _form(b"switch", rb"\b(?P<word>switch)\s*GROUP(?!\s*(?:\{|\Z|\w+\s*\{))", _braceless_switch),
    _form(b"enum", rb"\benum\b\s*+\w*+\s*+(?P<hidden>:\s*+\w++(?:\s++\w++|\s*+GROUP)++)\s*[{;]", _hide),
    _form(b"_", rb"(?P<hidden>_(?<!\w_)(?:Thread_local|Complex|Imaginary|_(?:complex|real|imag)__))\b", _hide),
    _form(b"complex", rb"\b(?:float|double)\s+(?P<hidden>complex)[\s*]+\w", _hide),
    _form(b"static", rb"\(\s*(?P<hidden>static)\b[^(){};]*+\)\s*\{", _hide),
    _form(b"__attribute", rb"(?P<hidden>\b__attribute(?:__)?\s*GROUP)\s*=", _hide),
    _form(b"__attribute", rb"[;{}:]\s*+(?P<hidden>__attribute(?:__)?\s*GROUP)\s*;", _hide),
    _form(b"asm", rb"(?P<hidden>\b(?:__)?asm(?:__)?\s*GROUP)\s*=", _hide),
)
_NUMBER_SUFFIX = re.compile(rb"\d(?<!\w\d)\d*+(?i:(?:\.\d*+)?(?:e[-+]?\d+)?(u?wbu?|[fl]?[ijq]|f(?:16|32|64|128)x?))\b")
_ODD_CONDITION = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:el)?if\b[ \t]*+((?=.*(?:\?|::|__has_include)).*[^\s\\])[ \t\r]*$")


def disguise_misread(draft: Draft) -> None:
    _apply(draft, _ALWAYS)


def disguise_rejected(draft: Draft) -> None:
    """For text that did not parse."""
    _apply(draft, _AFTER_AN_ERROR)
    for match in _NUMBER_SUFFIX.finditer(draft.code):
        draft.text[slice(*match.span(1))] = b"u" * len(match[1])
    if b"#" in draft.text:
        for match in _ODD_CONDITION.finditer(bytes(draft.text)):
            draft.text[slice(*match.span(1))] = b"x" * len(match[1])


def _apply(draft: Draft, forms: tuple[_Form, ...]) -> None:
    for sign, pattern, show in forms:
        if sign in draft.code:
            for match in pattern.finditer(bytes(draft.code)):
                show(draft, match)
