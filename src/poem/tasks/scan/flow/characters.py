"""Which characters make text dangerous, and which of them a check or a replacement rules out."""

import re
import warnings
from functools import cache

from poem.tasks.scan.flow.flags import CHARACTERS, SAFE_ADDRESS, absent, inspected, safe_for

UNKNOWN = "{}"  # in the text of a value
_MARKUP, _QUOTE, _LINE = [["<"]], [["'"]], [["\n"]]
_ADDRESS = [["/", ":"], [".", ":"]]
# Text is safe if it lacks all the characters of one of the lists.
_DANGEROUS = {
    22: [[".."], ["/"]],
    78: [[";", "|", "`", "$"], ["'"]],
    79: _MARKUP,
    89: _QUOTE,
    90: [["*", "("]],
    91: _MARKUP,
    93: _LINE,
    113: _LINE,
    117: _LINE,
    134: [["%"]],
    601: _ADDRESS,
    611: _MARKUP,
    643: _QUOTE,
    918: _ADDRESS,
    943: _QUOTE,
}
_ANY_LANGUAGE = [["(", "$", "<", "'"]]
_FIXES_HOST = re.compile(r"[?#]|^\w+://[^/]+/|^/[^/\\]|^(?!\w+:/|\{\})[^/]+/")
_ATOM = re.compile(r"\[\^?(?:\\.|\[:\w+:\]|[^\]])+\]|\\.|\(\?[a-zA-Z]*[:)=!]|\{[\d,]+\}|.", re.DOTALL)
_NAMED_CLASS = re.compile(r"\\p\{(\w+)\}|\[:(\w+):\]")
_WIDE_CLASSES = {"punct": r"\W", "print": r"\S", "graph": r"\S", "ascii": r"\S", "cntrl": r"\n", "space": r"\s"}


def is_harmless(flags: int, cwe: int) -> bool:
    return bool(flags & safe_for(cwe)) or any(flags & needed == needed for needed in _masks(cwe)[0])


def is_inspected(flags: int, cwe: int) -> bool:
    return any(flags & needed == needed for needed in _masks(cwe)[1])


@cache
def _masks(cwe: int) -> tuple[list[int], list[int]]:
    choices = _DANGEROUS.get(cwe, _ANY_LANGUAGE)
    return [absent(choice) for choice in choices], [inspected(choice) for choice in choices]


def after_prefix(text: str) -> int:
    """The flags of what follows this text."""
    return SAFE_ADDRESS if _FIXES_HOST.search(text) else 0


def _with_dots(found: list[str]) -> int:
    return absent([*found, ".."] if "." in found else found)


def lacking(text: str, is_set: bool) -> int:
    """The flags of a value that does not contain the text, or any of its characters."""
    if text == UNKNOWN:
        return inspected(CHARACTERS)
    if text.strip("/\\") == "..":
        return absent([".."])
    return _with_dots(list(text)) if is_set or len(text) == 1 else 0


@cache
def not_found(pattern: str) -> int:
    """The flags of a value in which the regular expression has no match."""
    if UNKNOWN in pattern:
        return inspected(CHARACTERS)
    compiled = _compiled(pattern)
    return _with_dots([one for one in CHARACTERS if compiled and (found := compiled.search(one)) and found[0]])


def replaced(pattern: str) -> int:
    """The flags of a value in which this text or regular expression was replaced. Removing `../` once is not enough."""
    return absent([pattern]) if pattern in CHARACTERS else not_found(pattern)


@cache
def matching(pattern: str) -> int:
    """The flags of a value that matches from end to end: no atom of the expression takes these characters."""
    if UNKNOWN in pattern:
        return inspected(CHARACTERS)
    atoms = [atom for atom in _ATOM.findall(_translated(pattern)) if atom[0] not in "(){|*+?^$"]
    possible = [_compiled(atom) or re.compile(".", re.DOTALL) for atom in atoms]
    flags = _with_dots([one for one in CHARACTERS if not any(atom.fullmatch(one[0]) for atom in possible)])
    literal = re.match(r"\^?((?:\\\W|[\w:/-])*)", pattern.replace("s?:", "s:"))
    return flags | after_prefix(literal[1].replace("\\", "") if literal else "")


def is_anchored(pattern: str) -> bool:
    return bool(re.fullmatch(r"(?:\(\?\w+\))?(?:\^|\\A).*(?:\$|\\[zZ])", pattern, re.DOTALL))


def _translated(pattern: str) -> str:
    return _NAMED_CLASS.sub(lambda found: _WIDE_CLASSES.get((found[1] or found[2]).lower(), r"\w"), pattern)


def _compiled(pattern: str) -> re.Pattern[str] | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile(_translated(pattern))
        except (re.error, OverflowError):
            return None
