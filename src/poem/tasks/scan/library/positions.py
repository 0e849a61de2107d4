"""How a model names one of a call's values."""

import re
from typing import NamedTuple

_POSITION = re.compile(r"(?:(\d+)(\.\.)?|(receiver|result|last|\w+:))((?:\[(?:\d*|\+|first)\]|\.\w+)*)")
_PART = re.compile(r"\[(\d+)\]|(\[(?:\+|first)?\]|\.\w+)")
ANY_ELEMENT, NEW_ELEMENT = "[]", "[+]"


class Position(NamedTuple):
    base: int | str  # an argument's number, a Swift label with its colon, `receiver`, `result` or `last`
    onwards: bool = False  # and the arguments after it
    parts: tuple[int | str, ...] = ()  # `[]`, `[+]`, `[0]`, `.name`, or the number of the argument that is the key


RECEIVER, RESULT = Position("receiver"), Position("result")


def position(written: object) -> Position:
    found = _POSITION.fullmatch(str(written)) if type(written) in (int, str) else None
    if not found:
        raise ValueError(f'{written!r} is not a value of a call, such as 0, "1..", "receiver" or "result"')
    parts = tuple(int(key) if key else name.replace("[first]", "[0]") for key, name in _PART.findall(found[4]))
    return Position(found[3] or int(found[1]), bool(found[2]), parts)
