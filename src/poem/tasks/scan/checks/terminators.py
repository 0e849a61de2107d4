"""Memory in C that is measured for some strings, and has no room for what is written with them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding

_BYTES = -1  # in a length, it counts the single bytes; any other key is a string that is counted whole
_ALLOCATES = re.compile(r"(x|g_)?malloc|(__builtin_)?alloca")
_CONVERSION = re.compile(r"(%[^a-zA-Z%]*[hlzjt]*[a-zA-Z%])")


def missing_terminators(functions: Functions) -> Iterator[Finding]:
    for function in functions.of("c"):
        for (rank, _), event in function.events("call"):
            if event.call and len(event.call.arguments) == 1 and _ALLOCATES.fullmatch(event.name):
                room = _length(function, event.call.arguments[0])
                if room and room.keys() - {_BYTES}:
                    yield from _overflow(function, rank, event, room)


def _length(function: Function, value: int) -> Counter[int] | None:
    """None unless it is a sum of numbers and of the lengths of strings."""
    match function.values[value]:
        case ("literal", int(number)):
            return Counter({_BYTES: number})
        case ("result", "strlen", text):
            return _string(function, text)
        case ("*", one, other) if ("literal", 1) in (function.values[one], function.values[other]):
            return _length(function, one if function.values[other] == ("literal", 1) else other)
        case ("+", one, other):
            left, right = _length(function, one), _length(function, other)
            return None if left is None or right is None else left + right
    return None


def _string(function: Function, value: int) -> Counter[int]:
    definition = function.values[value]
    is_written = definition[0] == "literal" and isinstance(definition[1], str)
    return Counter({_BYTES: len(definition[1].partition("\0")[0])} if is_written else {value: 1})


def _overflow(function: Function, rank: int, allocation: Event, room: Counter[int]) -> Iterator[Finding]:
    """It follows the calls that build the string, as long as each comes after the last on every path."""
    needed = Counter[int]()
    for later, event in function.mentions.get(allocation.value, ()):
        call = event.call
        if not call or call.arguments[0] != allocation.value or not call.arguments[1:]:
            continue
        if event.name not in ("strcpy", "strcat", "sprintf") or not function.dominates(rank, later):
            return
        rank, written = later, (_formatted if event.name == "sprintf" else _copied)(function, call.arguments[1:])
        needed = needed + written if event.name == "strcat" else written
        short = needed[_BYTES] + 1 - room[_BYTES]
        if short > 0 and all(needed[text] >= room[text] for text in room.keys() - {_BYTES}):
            name, lack = quoted(call.names[0]), f"{short} byte{'s' * (short > 1)} too small"
            trace = (
                function.step(allocation.location, f"the size is {lack} for the string and its terminator"),
                function.step(event.location, f"`{event.name}` writes past the end"),
            )
            message = sentence(f"`{event.name}` writes {name} past its end: it is {lack}")
            yield Finding(121 if "alloca" in allocation.name else 122, 0.9, message, trace, call.names[0])
            return


def _copied(function: Function, arguments: Sequence[int]) -> Counter[int]:
    return _string(function, arguments[0])


def _formatted(function: Function, arguments: Sequence[int]) -> Counter[int]:
    """At the least."""
    definition, length = function.values[arguments[0]], Counter[int]()
    if definition[0] != "literal" or not isinstance(definition[1], str) or "*" in definition[1]:
        return length
    parts = _CONVERSION.split(definition[1])
    length[_BYTES] = sum(map(len, parts[::2])) + parts.count("%%")
    for conversion, value in zip((one for one in parts[1::2] if one != "%%"), arguments[1:], strict=False):
        length += _string(function, value) if conversion == "%s" else Counter({_BYTES: int(conversion[-1] != "s")})
    return length
