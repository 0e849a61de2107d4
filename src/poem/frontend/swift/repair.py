"""Help for the parser with Swift that it does not know."""

import re
from collections.abc import Iterator

_BLOCK_COMMENT = rb"/\*(?:[^/*]++|/\*.*?(?:\*/|\Z)|/|\*(?!/))*+\*/"
# Other comments and strings. One that never ends is passed over too, or each `/*` in it would search to the end.
_OTHER_TEXT = (
    rb"""/\*.*|//[^\n]*|\#"[^\n]*?"\#|"{3}.*?"{3}|"(?<!\\")(?:\\\([^)\n]*\)|\\.|[^"\\\n])*+["]"""
    rb"|\#/.*?(?:/\#|\Z)|/(?:(?<=[=,:] /)|(?<=\(/))(?![\s),])(?:\\.|[^/\\\n])++(?<!\s)/"  # regular expressions
)
_AS_NAME = rb"(?:[(,:={\n]|\breturn[ \t]|\bin[ \t])[ \t]*(?P<name>\(\))(?![ \t]*(?:->|throws\b|async\b|in\b))"
_CONDITION = rb"\#(?:else)?if[ \t]++(?P<condition>[^\n/(]*+\([^\n/]*\))"
_UNKNOWN = (
    rb"\b(?P<isolation>nonisolated\((?:unsafe|nonsending)\))"
    rb"|@(?:_specialize|_lifetime)(?P<hint>\((?:[^()\n]|\([^()\n]*\))*\))"
    rb"|(?P<convention>@convention\(\w+\))"
)
_SEMICOLON = rb"(?P<semicolon>;)"  # which the parser takes only in some places
_COMMENT = rb"(?P<comment>%s)" % _BLOCK_COMMENT  # before a statement, it joins that to the one above
_RAW_STRING = rb'(?P<raw>(?P<hashes>\#(?<!\#\#)\#*+)(?P<quotes>"{3}|")(?P<inside>.*?)(?:(?P=quotes)(?P=hashes)|\Z))'
_PARENTHESES = rb"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_FILLER = {"name": b"x", "condition": b"x", "semicolon": b"\n"}
_STRUCTURE = re.compile(
    _BLOCK_COMMENT + b"|" + _OTHER_TEXT + rb"|[{}()]|(?<![.\w`])(?:func\s+([^\s(<]+)|(init(?=[?!]?[(<])|deinit\b))",
    re.DOTALL,
)
_ALL = re.compile(
    b"|".join((_COMMENT, _RAW_STRING, _OTHER_TEXT, _AS_NAME, _CONDITION, _UNKNOWN, _SEMICOLON)), re.DOTALL
)
_TEXT = re.compile(b"|".join((_BLOCK_COMMENT, _RAW_STRING, _OTHER_TEXT)), re.DOTALL)
_CONTINUED_LINE = re.compile(rb"(\\(?<!\\\\)(?:\\\\)*+)\r\n")


def join_continued_lines(text: bytes) -> bytes:
    """In a string, the parser takes a backslash before LF but not before CRLF. So the CR goes before it."""
    return _CONTINUED_LINE.sub(rb"\r\1\n", text)


def disguise(text: bytes) -> bytes:
    """Put names or blanks of the same length in its place. Labels are read from the real text."""
    shown = bytearray(text)
    for match in _ALL.finditer(text):
        if match.lastgroup == "raw":
            shown[match.start() : match.end()] = _as_plain_string(match)
        elif group := match.lastgroup:
            start, end = match.span(group)
            shown[start:end] = re.sub(rb"[^\n]", _FILLER.get(group, b" "), match[group])
    return bytes(shown)


def _as_plain_string(raw: re.Match[bytes]) -> bytes:
    """A raw string is one token, which would hide the code that it interpolates."""
    hashes, quotes = raw["hashes"], raw["quotes"]
    parts = re.split(rb"\\%s(%s)" % (hashes, _PARENTHESES), raw["inside"])
    if len(parts) == 1 or raw.end("inside") == raw.end():
        return raw[0]
    parts[::2] = [re.sub(rb'["\\]', b"x", words) for words in parts[::2]]
    parts[1::2] = [b"x" * len(hashes) + b"\\" + code for code in parts[1::2]]
    return b" " * len(hashes) + quotes + b"".join(parts) + quotes + b" " * len(hashes)


def code_only(text: bytes) -> bytes:
    """With blanks for comments and literals."""
    return _TEXT.sub(lambda match: re.sub(rb"[^\n]", b" ", match[0]), text)


def functions_by_braces(text: bytes) -> Iterator[tuple[str, int, int]]:
    """Each function's name, start and end, for files in which the parser loses its way."""
    opened: list[re.Match[bytes] | None] = []  # for each open brace, the head whose body it starts
    head, parentheses = None, 0
    for match in _STRUCTURE.finditer(text):
        if match.lastindex:
            head, parentheses = match, 0
        elif match[0] in (b"(", b")"):
            parentheses += 1 if match[0] == b"(" else -1
        elif match[0] == b"{":
            opened.append(None if parentheses else head)
            head = head if parentheses else None
        elif match[0] == b"}" and opened:
            head = head if parentheses else None
            if closed := opened.pop():
                yield ((closed[1] or closed[2]).decode(errors="replace").strip("`"), closed.start(), match.end())
