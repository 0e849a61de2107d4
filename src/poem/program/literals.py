"""The values of numbers, characters and strings, as C, Java and Swift write them."""

import re

_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0o[0-7]+|\d+)[a-z]*")
_FLOAT_SUFFIX = re.compile(r"(?<=[\d.])(?:[dfhlq]|f\d+x?)\Z")
_QUOTED = re.compile(r'\w*#*("""|["\'])(.*)\1#*', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|u\{?([0-9a-fA-F]{4})\}?|(\r?\n|.))")
_ESCAPED = {"a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LONGEST_NUMBER = 200


def number_value(text: str) -> int | float | None:
    """A leading 0 means base 8. None if it is no number."""
    text = text[:_LONGEST_NUMBER].lower().replace("_", "").replace("'", "")
    try:
        if (match := _INTEGER.fullmatch(text)) and (text[1:2] == "x" or text[-1] not in "df"):
            digits = match[1]
            return int(digits, 0 if not digits.isdigit() else 8 if digits[0] == "0" else 10)
        text = _FLOAT_SUFFIX.sub("", text)
        return float.fromhex(text) if text.startswith("0x") else float(text)
    except (ValueError, OverflowError):
        return None


def string_value(text: str) -> str:
    """What stands between the quotes of a string or a character, without escapes."""
    quoted = _QUOTED.fullmatch(text)
    inside = quoted[2] if quoted else text
    return inside if text.startswith("#") or "\\" not in inside else _ESCAPE.sub(_unescaped, inside)


def _unescaped(match: re.Match[str]) -> str:
    octal, hexadecimal, other = match[1], match[2] or match[3], match[4]
    if other:
        return "" if other.endswith("\n") else _ESCAPED.get(other, other)
    code = int(octal, 8) if octal else int(hexadecimal, 16)
    return chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\N{REPLACEMENT CHARACTER}"
