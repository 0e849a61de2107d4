"""Which weakness an access out of bounds is. Clang does not say whether it reads or writes."""

import re

from poem.tasks.scan.analyzer.edits import Access, Span
from poem.tasks.scan.analyzer.files import File

_ASSIGNED = re.compile(rb"(?:\s*(?:\.\w+|\[[^\]]*\]|\)))*\s*(?:(?:[-+*/%|&^]|<<|>>)?=(?!=)|\+\+|--)")
_VARIABLE = re.compile(r"(?:of|in) '(\w+)' at")
_AT = re.compile(r"at (?:negative )?(index|byte offset) (-?\d+)")
_HOLDS = re.compile(r"holds only (?:a single |(\d+) )(?:'([^']+)' )?(element|byte)")
_BUFFER = re.compile(r"[\w.>-]*\w")


def describe_access(detail: str, file: File, span: Span, access: Access | None) -> tuple[int, str, str]:
    """The weakness, the buffer's name and a message."""
    text = file.source.text
    written = text[slice(*span)].decode(errors="replace")
    named = _BUFFER.search(written)
    buffer = " ".join(access.buffer.split()) if access else named[0] if named else written
    is_write = access.is_write if access else bool(_ASSIGNED.match(text, span[1]))
    is_before = "before the beginning" in detail or ("negative" in detail and "overflowing" not in detail)
    cwe = (124 if is_before else _overflow(detail, file)) if is_write else 127 if is_before else 126
    where = "before its start" if is_before else "past its end"
    if access:
        message = f"`{access.callee}` {'writes' if is_write else 'reads'} `{buffer}` {where}"
    else:
        at = _AT.search(detail)
        position = f" at {at[1]} {at[2]}," if at else ""
        message = f"`{buffer}` is {'written' if is_write else 'read'}{position} {where}"
    if holds := _HOLDS.search(detail):
        unit = "byte" if holds[2] == "char" else holds[3]
        message += f": it holds only {holds[1] or 1} {unit}{'s' * bool(holds[1])}"
    return cwe, buffer, message


def _overflow(detail: str, file: File) -> int:
    if "heap area" in detail:
        return 122
    variable = _VARIABLE.search(detail)
    return 121 if "'alloca'" in detail or (variable and variable[1].encode() not in file.declaring) else 787
