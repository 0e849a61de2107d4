"""How a nest is laid out, and which comments belong to which of its parts."""

import re
from collections import defaultdict
from dataclasses import dataclass

from poem.frontend.c.lexing import COMMENT_OR_LITERAL
from poem.tasks.vectorize.restructure.nest import Header, Item, Loop, Span, Statement, loops_in
from poem.tasks.vectorize.restructure.text import Text

_TAB = 8
_INDENT = re.compile(r"[ \t]*")
_BLOCK = re.compile(rb"^([ \t]*)(?:for|while|if)\b[^\n{]*\)(?:[ \t]*|\s*\n([ \t]*))\{\s*\n([ \t]*)\S", re.MULTILINE)
_BODY = re.compile(rb"^([ \t]*)(?:for|while|if)\b[^\n{]*\)\s*\n([ \t]*)[^\s{]", re.MULTILINE)
Line = tuple[int, str]  # the column where it starts, and its text


def _width(indent: str | bytes) -> int:
    return len(indent.expandtabs(_TAB))


def indent_at(text: Text, offset: int) -> str:
    """Of the line that holds the offset."""
    return str(_INDENT.findall(text.content, text.content.rfind("\n", 0, offset) + 1, offset)[0])


def column_at(text: Text, offset: int) -> int:
    return _width(indent_at(text, offset))


def lines_of(content: str, column: int, new_column: int) -> list[Line]:
    """Moved from a line that starts at `column`."""
    first, *others = re.split(r"\r?\n", content)
    indents = (_width(_INDENT.findall(line)[0]) for line in others)
    moved = [(max(0, new_column + at - column), line.lstrip(" \t")) for at, line in zip(indents, others, strict=True)]
    return [(new_column, first), *moved]


@dataclass(frozen=True)
class Style:
    step: int  # how far a body without braces is indented
    block_step: int
    brace_step: int | None  # for a brace on a line of its own
    uses_tabs: bool

    @classmethod
    def near(cls, text: Text, nest: Span) -> "Style":
        """That of the nest, or else of the nearest code that shows one."""

        def nearest(pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
            found = (it for it in pattern.finditer(text.code) if _width(it[it.re.groups]) > _width(it[1]))
            return min(found, key=lambda it: max(0, nest[0] - it.end(1), it.end(1) - nest[1]), default=None)

        block, body = nearest(_BLOCK), nearest(_BODY)
        brace_step = max(0, _width(block[2]) - _width(block[1])) if block and block[2] is not None else None
        block_step = _width(block[3]) - _width(block[1]) if block else _width(body[2]) - _width(body[1]) if body else 4
        step = _width(body[2]) - _width(body[1]) if body else brace_step or block_step
        return cls(step, block_step, brace_step, "\n\t" in text[nest] or "\t" in indent_at(text, nest[0]))

    def indent(self, column: int) -> str:
        return "\t" * (column // _TAB) + " " * (column % _TAB) if self.uses_tabs else " " * column


class Comments:
    """A comment belongs to what precedes it on its line, and otherwise to what follows."""

    def __init__(self, text: Text, root: Loop) -> None:
        self.above: dict[Header | Statement, list[Span]] = defaultdict(list)
        self.beside: dict[Header | Statement, list[Span]] = defaultdict(list)
        parts: list[tuple[Span, Header | Statement]] = [(loop.header.span, loop.header) for loop in loops_in([root])]
        statements = (item for loop in loops_in([root]) for item in loop.body if not isinstance(item, Loop))
        parts += [(it.statement.span, it.statement) for it in statements]
        ordered = sorted(parts, key=lambda it: it[0])
        content = text.content.encode("latin-1")
        for index, ((_, start), part) in enumerate(ordered):
            (end, _), following = ordered[index + 1] if ordered[index + 1 :] else (root.header.body[::-1], None)
            for comment in COMMENT_OR_LITERAL.finditer(content, start, end):
                if following and b"\n" in content[start : comment.start()]:
                    self.above[following].append(comment.span())
                else:
                    self.beside[part].append(comment.span())


def part_of(item: Item) -> Header | Statement:
    return item.header if isinstance(item, Loop) else item.statement
