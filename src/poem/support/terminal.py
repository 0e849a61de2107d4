"""Users' text, made safe to show."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LAYOUT = re.compile(r"(\r?\n|\t)")


def printable(text: str) -> str:
    """Users' text on one line, with no power over the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """The same, but with its line ends and tabs."""
    return "".join(part if index % 2 else printable(part) for index, part in enumerate(_LAYOUT.split(text)))
