"""Where a flaw starts on its path, and which variable it is about."""

import re

from poem.tasks.scan.analyzer.paths import FlawPath, Place

_LONGEST_NAME = 60
_CAUSES = {
    (415, 416, 910): re.compile(r"Memory is released|Returning; memory was released|Stream closed|Inner buffer of"),
    (401, 761, 762, 775): re.compile(r"Memory is allocated|Stream opened"),
    (457,): re.compile(r".* declared without|Storing uninit"),
    (476, 690): re.compile(
        r"Null pointer value stored|.* initialized to a null|Returning null|Passing null|Storing null"
        r"|Assuming (?:pointer value is null|.* is (?:equal to )?(?:null|NULL))|Assuming that '\w+' fails"
    ),
    (369,): re.compile(r".* initialized to 0|The value 0 is|Returning zero|Passing the value 0|Assuming .* to 0"),
}
_NAMED = re.compile(r"(?:from variable|via field|from field|pointed to by|variable) '([^']+)'")
_NAMED_AT_CAUSE = re.compile(r"^'([^']+)' (?:declared|initialized)|stored to '([^']+)'")
_VARIABLE = r"[A-Za-z_]\w*(?:(?:->|\.)\w+|\[[^\[\]]*\])*"
_CAST = re.compile(r"\([\w\s:]+\*[\s*]*\)\s*")
_RELEASED = re.compile(rf"delete\s*(?:\[\s*\])?\s*({_VARIABLE})")
_LAST_STEP = re.compile(r"(?:->\w+(?:\.\w+)*|\[[^\[\]]*\](?:\.\w+)*)$")
RENAMED = re.compile(r"__poem\d+")


def cause_in(path: FlawPath, cwe: int) -> int | None:
    """The number of the event."""
    pattern = next((pattern for cwes, pattern in _CAUSES.items() if cwe in cwes), None)
    found = [number for number, event in enumerate(path.events) if pattern and pattern.match(event.message)]
    # Any test of a pointer may assume null, but only the one that matters is followed from then on.
    followed = [number for number in found if not path.events[number].message.startswith("Assuming")]
    return followed[0] if followed else found[-1] if found else None


def subject_of(path: FlawPath, cwe: int, message: str) -> str:
    """Empty if it has no short name."""
    sink, cause = path.sink.place, cause_in(path, cwe)
    if sink.edit and sink.edit.access:
        return sink.edit.access.buffer
    if named := _NAMED.search(message):
        name = RENAMED.sub("", named[1])
        whole = re.search(rf"{_VARIABLE}(?:->|\.){re.escape(name)}\b", sink.line) if "field" in named[0] else None
        return whole[0] if whole else name
    if cwe in (401, 775):
        return "" if cause is None else _assigned_at(path.events[cause].place)
    text = _CAST.sub("", sink.text)
    if cwe in (415, 590, 761, 762, 910) and (released := released_at(sink)):
        return released
    if cwe == 416 and not path.sink.in_macro:
        earlier = (released_at(event.place) for event in path.events[cause:][::-1] if "released" in event.message)
        same = next((name for name in earlier if name and re.search(rf"(?<![\w>.]){re.escape(name)}", text)), "")
        text = same or _LAST_STEP.sub("", text.lstrip("*"))
    is_plain = not path.sink.in_macro and not sink.arguments
    if is_plain and re.fullmatch(rf"\**{_VARIABLE}", text) and len(text) <= _LONGEST_NAME:
        return text
    at_cause = (_NAMED_AT_CAUSE.search(event.message) for event in path.events[::-1])
    if found := next(filter(None, at_cause), None):
        return RENAMED.sub("", found[1] or found[2])
    if cwe == 416 and cause is not None:
        return released_at(path.events[cause].place)
    return text if len(text) <= _LONGEST_NAME and re.search(r"\w", text) and not path.sink.in_macro else ""


def released_at(place: Place) -> str:
    found = _RELEASED.match(place.text)
    written = found[1] if found else _CAST.sub("", place.arguments[-1] if place.arguments else place.text)
    return written if re.fullmatch(rf"[*&]?{_VARIABLE}", written) else ""


def _assigned_at(place: Place) -> str:
    found = re.search(rf"({_VARIABLE})\s*=\s*(?:\([^()]*\))?$", place.before)
    return found[1] if found else ""
