"""A syntax tree as flat lists in pre-order, which Python reads much faster than tree-sitter's nodes."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from tree_sitter import Node

Span = tuple[int, int]
MASKED = "masked"
_NO_CHILDREN: list[int] = []
_WORD_OR_SYMBOL = re.compile(r'"(?:\\.|[^"\\])*"|\w+|[^\s\\]')
_LINE_END = re.compile(r"\r?\n\s*")


@dataclass(frozen=True)
class Piece:
    """The parse of `source[start:end]`.

    The parser may have been given more text around it, which is left out again, and blanks in place
    of the `masked` tokens, which are put back as leaves.
    """

    nodes: Sequence[Node]
    start: int
    end: int
    offset: int = 0  # from the parser's positions to the source's
    masked: Sequence[Span] = ()


class Tree:
    """Node 0 is the root. A token's label is its text, and any other node's is its kind."""

    def __init__(
        self, text: bytes, root_kind: str, pieces: Iterable[Piece], tokens: Collection[str], skip: Collection[str]
    ) -> None:
        self.text = text
        self.kinds = [root_kind]
        self.labels = [root_kind]
        self.fields: list[str | None] = [None]
        self.parents = [-1]
        self.starts = [0]
        self.ends = [0]
        self.children: list[list[int]] = [[]]
        self.parts: list[list[int]] = [[]]  # the children that are not punctuation or keywords
        for piece in pieces:
            masked = sorted(piece.masked, reverse=True)
            for node in piece.nodes:
                self._add_subtree(node, piece, masked, tokens, skip)
            self._add_masked(masked, piece.end, 0)
        if self.children[0]:
            self.starts[0], self.ends[0] = self.starts[1], self.ends[self.children[0][-1]]

    def field(self, node: int, name: str) -> int | None:
        fields = self.fields
        for child in self.children[node]:
            if fields[child] == name:
                return child
        return None

    def all_in_field(self, node: int, name: str) -> list[int]:
        return [child for child in self.parts[node] if self.fields[child] == name]

    def of_kind(self, node: int, *kinds: str) -> list[int]:
        return [child for child in self.children[node] if self.kinds[child] in kinds]

    def last_token(self, node: int) -> int:
        while self.children[node]:
            node = self.children[node][-1]
        return node

    def source(self, node: int) -> str:
        return self.text[self.starts[node] : self.ends[node]].decode(errors="replace")

    def _add_subtree(
        self, top: Node, piece: Piece, masked: list[Span], tokens: Collection[str], skip: Collection[str]
    ) -> None:
        text, offset, first, last = self.text, piece.offset, piece.start, piece.end
        children, parts = self.children, self.parts
        cursor = top.walk()
        parent = 0
        while True:
            node = cursor.node
            assert node is not None
            kind, start, end = node.type, node.start_byte + offset, node.end_byte + offset
            if start < end and first < end and start < last and kind not in skip:
                field = cursor.field_name
                if kind not in tokens and cursor.goto_first_child():
                    if masked and masked[-1][0] < start:
                        start = masked[-1][0]
                    parent = self._add(kind, kind, field, parent, max(start, first), min(end, last), True)
                    children[parent], parts[parent] = [], []
                    continue
                if masked and masked[-1][0] < end:
                    self._add_masked(masked, start, parent)
                label = text[start:end].decode(errors="replace")
                if kind[0] == "#" or kind == "preproc_arg":
                    label = _without_layout(label)
                elif "\n" in label:  # in a string of several lines
                    label = _LINE_END.sub("\n", label)
                if kind == "number_literal" and label[0] in "+-":
                    self._add_signed_number(label, field, parent, start, end)
                elif label and not label.isspace():
                    self._add(kind, label, field, parent, start, end, node.is_named)
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                parent = self.parents[parent]

    def _add(self, kind: str, label: str, field: str | None, parent: int, start: int, end: int, named: bool) -> int:
        node = len(self.kinds)
        self.kinds.append(kind)
        self.labels.append(label)
        self.fields.append(field)
        self.parents.append(parent)
        self.starts.append(start)
        self.ends.append(end)
        self.children.append(_NO_CHILDREN)
        self.parts.append(_NO_CHILDREN)
        self.children[parent].append(node)
        if named:
            self.parts[parent].append(node)
        return node

    def _add_masked(self, masked: list[Span], before: int, parent: int) -> None:
        while masked and masked[-1][0] < before:
            start, end = masked.pop()
            label = _without_layout(self.text[start:end].decode(errors="replace"))
            self._add(MASKED, label, None, parent, start, end, False)

    def _add_signed_number(self, label: str, field: str | None, parent: int, start: int, end: int) -> None:
        """The C grammar reads `-1` as one token and `- 1` as two, but spacing must not matter."""
        node = self._add("unary_expression", "unary_expression", field, parent, start, end, True)
        self.children[node], self.parts[node] = [], []
        self._add(label[0], label[0], "operator", node, start, start + 1, False)
        self._add("number_literal", label[1:], "argument", node, start + 1, end, True)


def _without_layout(text: str) -> str:
    return " ".join(_WORD_OR_SYMBOL.findall(text)).replace("# ", "#")
