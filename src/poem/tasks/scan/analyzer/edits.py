"""Changes to the text that the analyzer reads. The user's files stay as they are."""

import re
from typing import NamedTuple

_BRACKET_OR_COMMA = re.compile(rb"[()\[\]{},;]")
_EFFECT = re.compile(
    rb"\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=|[{;]|\b(?!(?:sizeof|strlen|wcslen|size|length|c_str|data)\b)\w+\s*\("
    rb"|\b(?:new|delete)\s+\w|[)\]]\s*\((?=[^()]*[,)])(?<!\*\)\()(?<!_t\)\()"
)
ASSIGNED = re.compile(rb"(?:\s*(?:\.\w+|\[[^\]]*\]|\)))*\s*(?:(?:[-+*/%|&^]|<<|>>)?=(?!=)|\+\+|--)")
CALL = re.compile(rb"((?:\bstd\s*)?::\s*)?\b([A-Za-z_]\w*+)\s*+\(")
_NOT_A_CALL_AFTER = re.compile(rb"(?:\.|->|[\w>](?<!return)(?<!else)(?<!\bdo)(?<!\s>))\s*\Z")

Span = tuple[int, int]


class Access(NamedTuple):
    """What a library call does to one of its arguments, or a loop to an array."""

    callee: str  # empty for a loop
    buffer: str  # as it is written
    is_write: bool
    call: Span


class Edit(NamedTuple):
    """`text` stands before the byte at `start`, in place of `length` bytes."""

    start: int
    text: bytes
    length: int = 0
    access: Access | None = None  # that the text checks


def parts_in_brackets(code: bytes, opening: int, separator: bytes = b",") -> list[Span]:
    """Between the bracket at `opening` and its partner, which stands where the last part ends. None if it has none."""
    parts, start, depth = [], opening + 1, 0
    for mark in _BRACKET_OR_COMMA.finditer(code, opening):
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
        if not depth or (depth == 1 and mark[0] == separator):
            parts.append((start, mark.start()))
            start = mark.end()
        if not depth:
            return parts
    return []


def is_repeatable(code: bytes) -> bool:
    """Whether an expression can be evaluated once more, to no effect."""
    return bool(code.strip()) and not _EFFECT.search(code)


def is_call(code: bytes, start: int) -> bool:
    """Whether the name at `start` is neither a member nor being declared."""
    return not _NOT_A_CALL_AFTER.search(code[max(0, start - 80) : start])
