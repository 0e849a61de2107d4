"""Declarations for the names that a missing header would have declared, guessed from how the code uses them."""

import re
import zlib
from typing import NamedTuple

from poem.frontend.c.lexing import KEYWORDS

_UNKNOWN_TYPE = re.compile(r"unknown type name '(\w+)'")
_UNDECLARED = re.compile(r"use of undeclared identifier '(\w+)'")
_INCOMPLETE = re.compile(
    r"(?:has incomplete (?:element |result )?type|to an incomplete type|never completed) "
    r"(?:'[\w ]+' \(aka )?'(?:const )?((struct|union|enum) (\w+))'"
)
_WORD = re.compile(rb"[A-Za-z_]\w*")
_LIKE_A_MACRO = re.compile(rb"[A-Z][A-Z\d_]+|_\w+|PRI\w+")
_BEFORE_A_TYPE = re.compile(
    rb"\w+\s+(?:(?:void|char|short|int|long|float|double|unsigned|struct|enum|static|extern|const)\b|\w+[\s*]+\w)"
)
_AS_A_TYPE = re.compile(rb"\w+(?:[ \t]+[A-Za-z_]|\s*\*[\s*]*(?:[),]|const\b))")
_AS_A_POINTER_TYPE = re.compile(rb"\w+\s*\*[\s*]*\w+\s*[=;,\[]")
_AS_A_CAST = re.compile(rb"\w+\s*\)\s*[\w(]")
_AS_A_STRING = re.compile(rb'\w+\s*"')
_ENDS_A_DECLARATOR = re.compile(rb"\w+\s*(\([^()]*\)\s*)?[;,){=]")


class StandIn(NamedTuple):
    name: str
    text: str


def stand_in_for(message: str, text: bytes | bytearray, offset: int, *, in_function: bool) -> StandIn | None:
    """For an error at `offset` of `text`."""
    after, before = bytes(text[offset : offset + 200]), bytes(text[max(0, offset - 200) : offset]).rstrip()
    if found := _INCOMPLETE.search(message):
        members = f"__poem_{found[3]}" if found[2] == "enum" else "long __poem[64];"
        return StandIn(found[3], f"{found[1]} {{ {members} }};")
    if found := _UNKNOWN_TYPE.match(message):
        return _empty(found[1]) if _is_like_a_macro(found[1]) and _BEFORE_A_TYPE.match(after) else _type(found[1])
    if found := _UNDECLARED.match(message):
        return _undeclared(found[1], before, after, in_function)
    word = _WORD.match(after.lstrip())
    if message.startswith("expected") and word and _is_like_a_macro(name := word[0].decode()):
        if before.endswith(b'"'):
            return _string(name)
        if not in_function and (use := _ENDS_A_DECLARATOR.match(after.lstrip())):
            return _empty(name, "(...)" * bool(use[1]))
    return None


def _undeclared(name: str, before: bytes, after: bytes, in_function: bool) -> StandIn | None:
    if _AS_A_STRING.match(after):
        return _string(name)
    is_cast = before.endswith(b"(") and _AS_A_CAST.match(after) and name.endswith("_t")
    if _AS_A_TYPE.match(after) or is_cast or (before[-1:] in b";{}" and _AS_A_POINTER_TYPE.match(after)):
        return _type(name)
    if not _is_like_a_macro(name) and in_function:
        return None  # more likely a variable whose declaration has failed
    if in_function and not before.endswith((b"case", b"[")):
        return StandIn(name, f"extern const int {name};")
    # Labels must differ, and an array must not be too small.
    return StandIn(name, f"enum {{ {name} = {4096 + zlib.crc32(name.encode()) % 60_000} }};")


def _is_like_a_macro(name: str) -> bool:
    return bool(_LIKE_A_MACRO.fullmatch(name.encode())) and name.encode() not in KEYWORDS


def _type(name: str) -> StandIn:
    return StandIn(name, f"typedef long {name};")


def _string(name: str) -> StandIn:
    return StandIn(name, f'#define {name} ""')


def _empty(name: str, parameters: str = "") -> StandIn:
    return StandIn(name, f"#define {name}{parameters}")
