"""A syntax tree as flat lists in pre-order, which Python reads much faster than tree-sitter's nodes."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from tree_sitter import Node

Span = tuple[int, int]
MASKED = "masked"
_PLAIN, _NAMED, _INNER = range(3)  # punctuation or a keyword, another token, or a node with children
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
        self._rows: list[tuple[str, str, str | None, int, int, int, int]] = []  # nodes not yet in the lists
        for piece in pieces:
            masked = sorted(piece.masked, reverse=True)
            for node in piece.nodes:
                self._add_subtree(node, piece, masked, tokens, skip)
            self._add_masked(masked, piece.end, 0)
            self._take_rows()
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
        rows, base, cursor = self._rows, len(self.kinds), top.walk()
        parent, ancestors = 0, []
        while True:
            node = cursor.node
            assert node is not None
            kind, start, end = node.type, node.start_byte + offset, node.end_byte + offset
            if start < end and first < end and start < last and kind not in skip:
                field = cursor.field_name
                if kind not in tokens and cursor.goto_first_child():
                    if masked and masked[-1][0] < start:
                        start = masked[-1][0]
                    rows.append(
                        (
                            kind,
                            kind,
                            field,
                            parent,
                            start if start > first else first,
                            end if end < last else last,
                            _INNER,
                        )
                    )
                    ancestors.append(parent)
                    parent = base + len(rows) - 1
                    continue
                if masked and masked[-1][0] < end:
                    self._add_masked(masked, start, parent)
                label = text[start:end].decode("utf-8", "replace")
                if kind[0] == "#" or kind == "preproc_arg":
                    label = _without_layout(label)
                elif "\n" in label:  # in a string of several lines
                    label = _LINE_END.sub("\n", label)
                if kind == "number_literal" and label[0] in "+-":
                    self._add_signed_number(label, field, parent, start, end)
                elif label and not label.isspace():
                    rows.append((kind, label, field, parent, start, end, _NAMED if node.is_named else _PLAIN))
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                parent = ancestors.pop()

    def _take_rows(self) -> None:
        """One tuple for each node, turned into columns at once, is much faster than appending to each column."""
        if not self._rows:
            return
        base, (kinds, labels, fields, parents, starts, ends, sorts) = len(self.kinds), zip(*self._rows, strict=True)
        self._rows.clear()
        self.kinds += kinds
        self.labels += labels
        self.fields += fields
        self.parents += parents
        self.starts += starts
        self.ends += ends
        children, parts = self.children, self.parts
        children += [[] if sort == _INNER else _NO_CHILDREN for sort in sorts]
        parts += [[] if sort == _INNER else _NO_CHILDREN for sort in sorts]
        for node, parent, sort in zip(count(base), parents, sorts):
            children[parent].append(node)
            if sort != _PLAIN:
                parts[parent].append(node)

    def _add_masked(self, masked: list[Span], before: int, parent: int) -> None:
        while masked and masked[-1][0] < before:
            start, end = masked.pop()
            label = _without_layout(self.text[start:end].decode(errors="replace"))
            self._rows.append((MASKED, label, None, parent, start, end, _PLAIN))

    def _add_signed_number(self, label: str, field: str | None, parent: int, start: int, end: int) -> None:
        """The C grammar reads `-1` as one token and `- 1` as two, but spacing must not matter."""
        node = len(self.kinds) + len(self._rows)
        self._rows += [
            ("unary_expression", "unary_expression", field, parent, start, end, _INNER),
            (label[0], label[0], "operator", node, start, start + 1, _PLAIN),
            ("number_literal", label[1:], "argument", node, start + 1, end, _NAMED),
        ]


def _without_layout(text: str) -> str:
    return " ".join(_WORD_OR_SYMBOL.findall(text)).replace("# ", "#")
