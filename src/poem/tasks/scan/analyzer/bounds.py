"""Which weakness an access out of bounds is. Clang does not say whether it reads or writes."""

import re

from poem.tasks.scan.analyzer.edits import ASSIGNED
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.paths import FlawPath

_VARIABLE = re.compile(r"(?:of|in) '(\w+)' at")
_AT = re.compile(r"at (?:negative )?(index|byte offset) (-?\d+)")
_HOLDS = re.compile(r"holds only (?:a single |(\d+) )(?:'([^']+)' )?(element|byte)")
_FIELD = re.compile(r"the field '(\w+)'")
_BUFFER = re.compile(r"[\w.>-]*\w")


def describe_access(path: FlawPath) -> tuple[int, str, str]:
    """The weakness, the buffer's name and a message."""
    detail, sink = path.sink.message, path.sink.place
    file, written, access = sink.file, sink.text, sink.edit and sink.edit.access
    named = _BUFFER.search(written)
    buffer = " ".join(access.buffer.split()) if access else named[0] if named else written
    is_write = access.is_write if access else bool(ASSIGNED.match(file.source.text, sink.end))
    is_before = "before the beginning" in detail or ("negative" in detail and "overflowing" not in detail)
    cwe = (124 if is_before else _overflow(detail, file)) if is_write else 127 if is_before else 126
    where = "before its start" if is_before else "past its end"
    if access:
        actor = f"`{access.callee}`" if access.callee else "the loop's last round"
        message = f"{actor} {'writes' if is_write else 'reads'} `{buffer}` {where}"
    else:
        at = _AT.search(detail)
        position = f" at {at[1]} {at[2]}," if at else ""
        message = f"`{buffer}` is {'written' if is_write else 'read'}{position} {where}"
    if holds := _HOLDS.search(detail):
        unit = "byte" if holds[2] == "char" else holds[3]
        message += f": it holds only {holds[1] or 1} {unit}{'s' * bool(holds[1])}"
    return cwe, buffer, message


def is_layout_idiom(path: FlawPath, cwe: int) -> bool:
    """C steps from a field to the record around it, and from a header to the data behind it."""
    sink, field = path.sink.place, _FIELD.search(path.sink.message)
    if cwe in (124, 127):
        return "->" in sink.text and "[" not in sink.text
    if not field or cwe not in (126, 787, 121, 122):
        return False
    places = (sink, *path.sink.calls)
    functions = [(place.file.source.text, place.file.function_at(place.start)) for place in places]
    named = re.compile(rb"(?:\.|->)%s\b" % field[1].encode())
    return not any(named.search(text, one.start, one.end) for text, one in functions if one)


def _overflow(detail: str, file: File) -> int:
    if "heap area" in detail:
        return 122
    variable = _VARIABLE.search(detail)
    is_global = not variable or variable[1].encode() in file.declaring
    return 121 if "'alloca'" in detail or not is_global else 787
