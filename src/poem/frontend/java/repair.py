"""Help for the parser with Java that it does not know. The text keeps its length."""

import re
from collections.abc import Iterator

from poem.frontend.syntax.tree import Span

# An escaped backslash starts no escape, and a pair of surrogates is one character.
_UNICODE_ESCAPE = re.compile(rb"\\\\|(?:\\u+((?i:d[89ab][0-9a-f]{2})))?\\u+((?i:[0-9a-f]{4}))")
# The group is the inside. NULs fill the room that a Unicode escape has left.
_COMMENT_OR_LITERAL = re.compile(
    rb"/\0*/(?P<line>[^\r\n]*)|/\0*\*(?P<block>.*?)(?:\*\0*/|\Z)"
    rb'|"""(?P<text>(?:\\\0*.|[^\\])*?)"""'
    rb'|"(?P<string>(?:\\\0*[^\n]|[^"\\\n])*+)"?'
    rb"|'(?P<character>(?:\\\0*.|[^'\\\n]|.\0){1,12}+)'",
    re.DOTALL,
)
_REST_OF_TOKEN = re.compile(rb"\0[\0\w$\x80-\xff=<>&|+\-*/:.]*")
_STRING_ESCAPE = re.compile(rb"\\.", re.DOTALL)

_NAME = rb"[\w$\x80-\xff]++"
_ANNOTATION = rb"@\s*%s(?:\s*\.\s*%s)*+(?:\s*\((?:[^()]|\([^()]*\))*+\))?" % (_NAME, _NAME)
_TOKEN = re.compile(rb"%s|\S" % _NAME)
_PATTERN_START = re.compile(rb"(?<![\w$])(case|instanceof)(?![\w$])")
_IN_PATTERN = re.compile(
    rb"\s*+(?:(?P<modifier>final(?![\w$])|%s)|(?P<mark>[][<>?.,()])" % _ANNOTATION
    + rb"|(?P<name>(?P<qualifier>(?:%s\s*\.\s*)*)%s)(?P<record>\s*\()?)" % (_NAME, _NAME)
)
_UNKNOWN = re.compile(rb"\bimport\s+(module)\s+(?=%s)|(%s)\s*(?=\.\.\.)" % (_NAME, _ANNOTATION))
_LATE_CONSTRUCTOR_CALL = re.compile(rb"[;}]\s*+(?:(?:%s\s*\.\s*)*|(<[^;(){}]*>)\s*)(this|super)\s*\(" % _NAME)
_QUALIFIED_RECORD_CASE = re.compile(rb"case\s+\w+(?:\.\w+)+\s*\(")


def without_unicode_escapes(text: bytes) -> bytes:
    """Java translates them before all else, so one can spell a name or end a comment. Those in literals stay."""

    def character(escape: re.Match[bytes]) -> bytes:
        if not escape[2]:
            return escape[0]
        units = bytes.fromhex(b"".join(escape.groups(b"")).decode())
        return units.decode("utf-16-be", "replace").encode().ljust(len(escape[0]), b"\0")

    if b"\\u" not in text:
        return text
    translated = _UNICODE_ESCAPE.sub(character, text)
    plain = bytearray(translated)
    for found in _COMMENT_OR_LITERAL.finditer(translated):
        start, end = found.span(found.lastgroup or 0)
        plain[start:end] = text[start:end]
    return _REST_OF_TOKEN.sub(lambda rest: rest[0].replace(b"\0", b"").ljust(len(rest[0])), bytes(plain))


def misleads_parser(text: bytes) -> bool:
    """`case a.B()` is read as a call, with no error."""
    return bool(_QUALIFIED_RECORD_CASE.search(text))


def disguise(text: bytes) -> tuple[bytes, list[Span]]:
    """The text to parse, and the tokens that are blank in it."""
    shown, code = bytearray(text), bytearray(text)
    for found in _COMMENT_OR_LITERAL.finditer(text):
        start, end = found.span(found.lastgroup or 0)
        if found.lastgroup in ("line", "block"):
            code[found.start() : found.end()] = b" " * len(found[0])
        else:
            code[start:end] = b"x" * (end - start)
        if found.lastgroup in ("text", "string"):  # the parser lacks some escapes
            shown[start:end] = _STRING_ESCAPE.sub(b"xx", text[start:end])
    hidden = [found.span(found.lastindex or 0) for found in _UNKNOWN.finditer(code)]
    for found in _LATE_CONSTRUCTOR_CALL.finditer(code):  # the parser takes one only as the first statement
        shown[found.start(2)] = ord("x")
        hidden += [found.span(1)] if found[1] else []
    for found in _PATTERN_START.finditer(code):
        hidden += _unknown_in_pattern(code, found.end(), is_case=found[1] == b"case")
    masked = sorted({token.span() for span in hidden for token in _TOKEN.finditer(code, *span)})
    for start, end in masked:
        shown[start:end] = b" " * (end - start)
    return bytes(shown), masked


def _unknown_in_pattern(code: bytearray, start: int, *, is_case: bool) -> Iterator[Span]:
    """Modifiers, what qualifies a record's name, and all of a case's patterns but the last, which bind nothing."""
    position, depth, words, is_pattern = start, 0, 0, False
    while token := _IN_PATTERN.match(code, position):
        if _PATTERN_START.search(token[0]):  # the next one, in broken code
            return
        position, mark = token.end(), token["mark"]
        if token["modifier"]:
            if is_case or depth:
                yield token.span("modifier")
        elif token["name"]:
            if is_pattern and not depth and token["name"] == b"when":
                return
            words += not depth
            is_pattern |= words > 1 or bool(token["record"])
            if token["record"]:
                depth += 1
                yield token.span("qualifier")
        elif mark in (b"(", b"<"):
            depth += 1
        elif depth:
            depth -= mark in (b")", b">")
        elif mark == b"," and is_case:
            if is_pattern:
                yield start, position
            start, words, is_pattern = position, 0, False
        elif mark not in (b"[", b"]", b"."):
            return
