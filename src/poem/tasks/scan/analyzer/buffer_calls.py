"""Showing the analyzer which bytes a library call touches, since it checks the bounds of subscripts alone.

`memcpy(to, from, n)` becomes `(&to[0], &to[n], &from[0], &from[n], memcpy(to, from, n))`, in bytes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.frontend.c.lexing import DIRECTIVE
from poem.tasks.scan.analyzer.edits import CALL, Access, Edit, Span, is_call, is_repeatable, parts_in_brackets


class _Touch(NamedTuple):
    argument: int
    is_write: bool
    length: str = ""  # of the elements, in which {1} is argument 1 and LENGTH measures a string
    last: str = ""  # or the index of the last one


def _copy(to: int, origin: int, count: str) -> list[_Touch]:
    return [_Touch(to, True, count), _Touch(origin, False, count)]


_NARROW_AND_WIDE: Mapping[tuple[str, str], Sequence[_Touch]] = {
    ("memcpy memmove mempcpy", "wmemcpy wmemmove"): _copy(0, 1, "{2}"),
    ("bcopy", ""): _copy(1, 0, "{2}"),
    ("memset", "wmemset"): [_Touch(0, True, "{2}")],
    ("bzero explicit_bzero snprintf vsnprintf fgets strftime getcwd gethostname", "swprintf vswprintf fgetws"): [
        _Touch(0, True, "{1}")
    ],
    ("memcmp", "wmemcmp"): [_Touch(0, False, "{2}"), _Touch(1, False, "{2}")],
    ("strcpy stpcpy", "wcscpy"): [_Touch(0, True, last="LENGTH({1})"), _Touch(1, False)],
    ("strncpy strlcpy", "wcsncpy"): [_Touch(0, True, "{2}"), _Touch(1, False)],
    ("strcat", "wcscat"): [_Touch(0, True, last="LENGTH({0}) + LENGTH({1})"), _Touch(1, False)],
    ("strncat", "wcsncat"): [_Touch(0, True, last="LENGTH({1}) < {2} ? LENGTH({1}) : {2}"), _Touch(1, False)],
    ("sprintf", ""): [_Touch(0, True, last="FORMATTED")],
    ("strlcat", ""): [_Touch(0, True, "{2}")],
    ("read pread recv recvfrom readlink", ""): [_Touch(1, True, "{2}")],
    ("write pwrite send sendto", ""): [_Touch(1, False, "{2}")],
    ("fread", ""): [_Touch(0, True, "{1} * {2}")],
    ("fwrite", ""): [_Touch(0, False, "{1} * {2}")],
}
_TOUCHES = {
    name.encode(): (touches, bool(is_wide))
    for spellings, touches in _NARROW_AND_WIDE.items()
    for is_wide, names in enumerate(spellings)
    for name in names.split()
}
_COMMON_AS_METHODS = (b"read", b"write", b"send", b"recv")
_RECEIVE = (b"read", b"pread", b"recv", b"recvfrom")
_ALIAS = re.compile(rb"#[ \t]*define[ \t]+(\w+)[ \t]+(\w+)[ \t\r]*$", re.MULTILINE)
_FILLER = re.compile(rb"\s*(?:L?'[^\\']'|[1-9]\d?|0x[1-7][\da-fA-F])\s*")
_ONE_MORE = re.compile(r"\(([^?|&<{}]+?)\s*\+\s*1\)")
_CONVERSION = re.compile(rb"%(?:s|[-0]?\d*[lz]*[cdiuxX])")
_PLAIN_FORMAT = re.compile(rb'"((?:[^"%%\\]|\\[nrt"]|%s)*)"' % _CONVERSION.pattern)
_TERMINATION = rb"\s*;\s*%s\s*\[([^\]]+)\]\s*=\s*(?:L?'\\0'|0)\s*;"


def aliases_in(text: bytes) -> dict[bytes, bytes]:
    """The macros that only give one of these functions another name."""
    return {alias: name for alias, name in _ALIAS.findall(text) if name in _TOUCHES}


def buffer_checks(
    text: bytes, code: bytes, body: Span, aliases: Mapping[bytes, bytes], *, is_cpp: bool
) -> Iterator[Edit]:
    for call in CALL.finditer(code, *body):
        name = aliases.get(call[2], call[2])
        if name not in _TOUCHES or (is_cpp and name in _COMMON_AS_METHODS and not call[1]):
            continue
        spans = parts_in_brackets(code, call.end() - 1)
        if not spans or not is_call(code, call.start()):
            continue
        if DIRECTIVE.search(text, call.start(), spans[-1][1]):
            continue
        whole = call.start(), spans[-1][1] + 1
        arguments = [text[slice(*span)].strip() if is_repeatable(code[slice(*span)]) else None for span in spans]
        if checks := list(_checks(name, arguments, whole)):
            yield from (Edit(whole[0], b"("), *checks, Edit(whole[1], b")"))
        if name in _RECEIVE and len(spans) > 2:  # or the analyzer takes it to keep the buffer, and sees no leak
            yield from (Edit(spans[1][0], b"__poem_forget((char *)("), Edit(spans[1][1], b"))"))
        if name.endswith(b"memset"):
            yield from _length_of_filled(text, name, arguments, whole[1])


def _checks(name: bytes, arguments: Sequence[bytes | None], call: Span) -> Iterator[Edit]:
    touches, is_wide = _TOUCHES[name]
    written = [f"({argument.decode('latin-1')})" if argument else "\0" for argument in arguments] + ["\0"] * 3
    element, length = ("__WCHAR_TYPE__", "__builtin_wcslen") if is_wide else ("char", "__builtin_strlen")
    for touch in touches:
        buffer = written[touch.argument]
        access = Access(name.decode(), buffer[1:-1].encode("latin-1").decode(errors="replace"), touch.is_write, call)
        # The analyzer cannot compare `n + 1` with `n`, which may wrap.
        one_more = len(touch.length) == 3 and _ONE_MORE.fullmatch(touch.length.format(*written))
        # An address may lie just past the end, and so needs no branch for a count of 0.
        for sign, index in (("&", "0"), ("&", touch.length), ("", one_more[1] if one_more else touch.last)):
            plain = _least_formatted(arguments) if index == "FORMATTED" else index
            subscript = plain.replace("LENGTH", length).format(*written)
            check = f"(void){sign}(({element} *){buffer})[{subscript}], "
            if index and "\0" not in check:
                yield Edit(call[0], check.encode("latin-1"), access=access)


def _least_formatted(arguments: Sequence[bytes | None]) -> str:
    """The length of what `sprintf` writes, if each number takes one digit."""
    literal = _PLAIN_FORMAT.fullmatch(b"".join(one or b"" for one in arguments[1:2]))
    if not literal or len(conversions := _CONVERSION.findall(literal[1])) != len(arguments) - 2:
        return "\0"
    strings = [f"LENGTH({{{number}}})" for number, one in enumerate(conversions, 2) if one == b"%s"]
    rest = _CONVERSION.sub(b"0", literal[1].replace(b"%s", b""))
    return " + ".join([*strings, str(len(rest) - rest.count(b"\\"))]) if strings else "\0"


def _length_of_filled(text: bytes, name: bytes, arguments: Sequence[bytes | None], end: int) -> Iterator[Edit]:
    """A buffer that is filled and then terminated holds a string of known length, which the analyzer forgets."""
    if len(arguments) != 3:
        return
    buffer, filler, count = arguments
    if buffer and filler and count and _FILLER.fullmatch(filler):
        ending = re.compile(_TERMINATION % re.escape(buffer)).match(text, end)
        if ending and b"".join(ending[1].split()) == b"".join(count.split()):
            length = b"__builtin_wcslen" if name.startswith(b"w") else b"__builtin_strlen"
            yield Edit(
                ending.end() - 1, b", %s(%s) == (%s) ? (void)0 : __builtin_unreachable()" % (length, buffer, count)
            )
