"""Where a node of the syntax tree stands in the file."""

import re
from itertools import pairwise

from poem.frontend.c.lexing import COMMENT_OR_LITERAL, blank
from poem.tasks.vectorize.restructure.nest import Span, Unprovable
from poem.tasks.vectorize.restructure.syntax import Node

_PUNCTUATION = re.compile(rb"[][(){};]")
_ARGUMENTS = re.compile(rb"\s*\(")
_OPERAND = re.compile(r"\w+(?:(?:\.|->)\w+(?:\(\))?|\[\w+\])*")
_ENDS_WITH_STATEMENT = ("IfStmt", "ForStmt", "WhileStmt", "SwitchStmt")
IN_MACRO = "a macro hides how its statements begin or end"


class Text:
    """Bytes are read as Latin-1, so that a character's offset is its byte's."""

    def __init__(self, content: bytes) -> None:
        self.content = content.decode("latin-1")
        code = bytearray(content)
        for match in COMMENT_OR_LITERAL.finditer(content):
            is_literal = not match[0].startswith(b"/")
            blank(code, match.start() + is_literal, match.end() - is_literal)
        self.code = bytes(code)  # without comments and the insides of literals

    def __getitem__(self, span: Span) -> str:
        return self.content[slice(*span)]

    def on_one_line(self, span: Span) -> str:
        is_plain = b"'" in self.code[slice(*span)] or b'"' in self.code[slice(*span)]
        return self[span] if is_plain else " ".join(self.code[slice(*span)].decode("latin-1").split())

    def after(self, start: int, ends: bytes) -> int:
        """Past the first of `ends` that leaves no bracket open."""
        depth = 0
        for match in _PUNCTUATION.finditer(self.code, start):
            depth += (match[0] in b"([{") - (match[0] in b")]}")
            if depth < 0:
                break
            if not depth and match[0] in ends:
                return match.end()
        raise Unprovable(IN_MACRO)

    def statement(self, node: Node) -> Span:
        start = node.first.offset
        if start < 0:
            raise Unprovable(IN_MACRO)
        if node.kind in _ENDS_WITH_STATEMENT and not node.first.is_macro:
            return start, self.statement(node.children[-1])[1]
        if node.last.is_macro and _ends_early(node):
            raise Unprovable(IN_MACRO)
        end = self.after(start, b"}" if node.kind == "CompoundStmt" and not node.first.is_macro else b";")
        if node.kind == "DoStmt" and not node.first.is_macro:
            end = self.after(self.statement(node.children[0])[1], b";")
        return start, end

    def expression(self, node: Node) -> Span:
        last = node.last
        end = last.offset + last.length
        if last.is_macro and _ARGUMENTS.match(self.code, end):
            end = self.after(end, b")")
        return node.first.offset, end

    def operand(self, node: Node) -> str:
        """In parentheses, unless no operator could take it apart."""
        text = self.on_one_line(self.expression(node))
        while node.kind == "ImplicitCastExpr":
            node = node.children[0]
        is_primary = node.kind == "ParenExpr" or (_OPERAND.fullmatch(text) and not node.kind.endswith("Operator"))
        return text if is_primary else f"({text})"

    def is_whole(self, node: Node) -> bool:
        """Whether its text means this node and no more, as a part of a macro's expansion does not."""
        macros = {place.offset for place in (node.first, node.last) if place.is_macro}
        if min(node.first.offset, node.last.offset) < 0:
            return False
        outer = node
        while outer.parent and outer.parent.kind == "ImplicitCastExpr":
            outer = outer.parent
        for child, parent in pairwise([outer, *outer.ancestors()]):
            others = [place for other in parent.children if other is not child for place in (other.first, other.last)]
            others += [own for own, its in ((parent.first, child.first), (parent.last, child.last)) if own != its]
            if any(place.is_macro and place.offset in macros for place in others):
                return False
        return True


def _ends_early(statement: Node) -> bool:
    """Whether the macro in which it ends goes on with another statement."""
    for child, parent in pairwise([statement, *statement.ancestors()]):
        if following := parent.children[parent.children.index(child) + 1 :]:
            return following[0].first.offset == statement.last.offset
    return False
