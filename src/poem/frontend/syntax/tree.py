"""A syntax tree as flat lists in pre-order, which Python reads much faster than tree-sitter's nodes."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count
from typing import NamedTuple

from tree_sitter import Node

Span = tuple[int, int]
MASKED = "masked"
_NO_CHILDREN: list[int] = []
_WORD_OR_SYMBOL = re.compile(r'"(?:\\.|[^"\\])*"|\w+|[^\s\\]')
_INDENT = re.compile(r"\n\s*")
_MOST_WORDS = 1 << 16
_words: dict[bytes, str] = {}  # the labels of names and numbers, which recur and are the same for every kind of token


class Piece(NamedTuple):
    """The parse of `source[start:end]`.

    The parser may have been given more text around it, which is left out again, and blanks in place
    of the `masked` tokens, which are put back as leaves. A comment that starts at a key of `inner` stands for that
    piece, which is parsed apart.
    """

    nodes: Sequence[Node]
    start: int
    end: int
    offset: int = 0  # from the parser's positions to the source's
    masked: Sequence[Span] = ()
    inner: Mapping[int, Callable[[], "Piece"]] = {}


# A kind, if it is named, if it is kept as one token, and the text of a keyword or mark. None for what is skipped.
_Symbol = tuple[str, bool, bool, bytes | None] | None


@cache
def _symbols_met(*grammar: str | tuple[str, ...]) -> tuple[dict[int, _Symbol], dict[int, str]]:
    """Kinds and fields, by tree-sitter's number for each. A node would make a new string whenever it is asked."""
    return {}, {}


def _symbol_of(node: Node, tokens: Collection[str], skip: Collection[str]) -> _Symbol:
    kind = sys.intern(node.type)
    is_fixed = not node.is_named and _token_label(kind, kind.encode()) == kind
    return None if kind in skip else (kind, node.is_named, kind in tokens, kind.encode() if is_fixed else None)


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
        self._symbols, self._field_names = _symbols_met(root_kind, tuple(tokens), tuple(skip))
        self.has_masked = False
        for piece in pieces:
            self._add_piece(piece, 0, tokens, skip)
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

    def first_of_kind(self, node: int, kind: str) -> int | None:
        for child in self.children[node]:
            if self.kinds[child] == kind:
                return child
        return None

    def first_part(self, node: int) -> int | None:
        return self.parts[node][0] if self.parts[node] else None

    def find(self, kinds: Collection[str]) -> Iterator[int]:
        """The nodes of these kinds in the whole tree."""
        return compress(count(), map(kinds.__contains__, self.kinds if kinds else ()))

    def last_token(self, node: int) -> int:
        while self.children[node]:
            node = self.children[node][-1]
        return node

    def source(self, node: int) -> str:
        return self.text[self.starts[node] : self.ends[node]].decode(errors="replace")

    def renumber(self) -> None:
        """Restore pre-order after nodes were added or moved. Those that the root does not lead to are dropped."""
        order, pending = [], [0]
        while pending:
            order.append(pending.pop())
            pending += reversed(self.children[order[-1]])
        number = {-1: -1} | dict(zip(order, count()))
        self.kinds, self.labels = ([column[node] for node in order] for column in (self.kinds, self.labels))
        self.starts, self.ends = ([column[node] for node in order] for column in (self.starts, self.ends))
        self.fields = [self.fields[node] for node in order]
        self.parents = [number[self.parents[node]] for node in order]
        self.children, self.parts = (
            [[number[child] for child in column[node]] for node in order] for column in (self.children, self.parts)
        )

    def _add_piece(self, piece: Piece, parent: int, tokens: Collection[str], skip: Collection[str]) -> None:
        self.has_masked |= bool(piece.masked)
        masked = sorted(piece.masked, reverse=True)
        for node in piece.nodes:
            self._add_subtree(node, parent, piece, masked, tokens, skip)
        self._add_masked(masked, piece.end, parent)

    def _add_subtree(
        self, top: Node, parent: int, piece: Piece, masked: list[Span], tokens: Collection[str], skip: Collection[str]
    ) -> None:
        """The hottest loop in building a graph, so `add` is written out in it."""
        text, offset, first, last = self.text, piece.offset, piece.start, piece.end
        kinds, labels, fields, parents = self.kinds, self.labels, self.fields, self.parents
        starts, ends, children, parts = self.starts, self.ends, self.children, self.parts
        symbols, names, words, cursor = self._symbols, self._field_names, _words, top.walk()
        while True:
            node = cursor.node
            assert node is not None
            try:
                symbol = symbols[node.kind_id]
            except KeyError:
                symbol = symbols[node.kind_id] = _symbol_of(node, tokens, skip)
            start, end = node.start_byte, node.end_byte
            if offset:
                start, end = start + offset, end + offset
            if symbol and start < end and first < end and start < last:
                kind, is_named, is_token, spelling = symbol
                label, field = kind, None
                if number := cursor.field_id:
                    field = names.get(number) or names.setdefault(number, sys.intern(cursor.field_name or ""))
                if is_inner := not is_token and cursor.goto_first_child():
                    if masked and masked[-1][0] < start:
                        start = masked[-1][0]
                else:
                    if masked and masked[-1][0] < end:
                        self._add_masked(masked, start, parent)
                    if (written := text[start:end]) != spelling:
                        label = words.get(written) or _new_label(kind, written)
                        if kind == "number_literal" and label[:1] in ("+", "-"):
                            self._add_signed_number(label, field, parent, start, end)
                            label = ""
                if label:
                    index = len(kinds)
                    kinds.append(kind)
                    labels.append(label)
                    fields.append(field)
                    parents.append(parent)
                    starts.append(start if start > first else first)
                    ends.append(end if end < last else last)
                    children[parent].append(index)
                    if is_inner or is_named:
                        parts[parent].append(index)
                    if is_inner:
                        children.append([])
                        parts.append([])
                        parent = index
                        continue
                    children.append(_NO_CHILDREN)
                    parts.append(_NO_CHILDREN)
            elif not symbol and start in piece.inner:
                self._add_masked(masked, start, parent)
                self._add_piece(piece.inner[start](), parent, tokens, skip)
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                parent = parents[parent]

    def add(self, kind: str, label: str, field: str | None, parent: int, span: Span, *, is_part: bool) -> int:
        node = len(self.kinds)
        self.kinds.append(kind)
        self.labels.append(label)
        self.fields.append(field)
        self.parents.append(parent)
        self.starts.append(span[0])
        self.ends.append(span[1])
        self.children.append([])
        self.parts.append([])
        self.children[parent].append(node)
        if is_part:
            self.parts[parent].append(node)
        return node

    def _add_masked(self, masked: list[Span], before: int, parent: int) -> None:
        while masked and masked[-1][0] < before:
            start, end = masked.pop()
            label = _without_layout(self.text[start:end].decode(errors="replace"))
            self.add(MASKED, label, None, parent, (start, end), is_part=False)

    def _add_signed_number(self, label: str, field: str | None, parent: int, start: int, end: int) -> None:
        """The C grammar reads `-1` as one token and `- 1` as two, but spacing must not matter."""
        node = self.add("unary_expression", "unary_expression", field, parent, (start, end), is_part=True)
        self.add(label[0], label[0], "operator", node, (start, start + 1), is_part=False)
        self.add("number_literal", label[1:], "argument", node, (start + 1, end), is_part=True)


def _new_label(kind: str, text: bytes) -> str:
    if not text.replace(b"_", b"").isalnum():
        return _token_label(kind, text)
    if len(_words) >= _MOST_WORDS:
        _words.clear()
    label = _words[text] = text.decode()
    return label


def _token_label(kind: str, text: bytes) -> str:
    """Empty for a token that is only layout."""
    label = text.decode("utf-8", "replace")
    if kind[:1] == "#" or kind == "preproc_arg":
        return _without_layout(label)
    if label.isspace():
        return ""
    label = label.replace("\r", "")
    return _INDENT.sub("\n", label) if "\n" in label else label  # in a string of several lines


def _without_layout(text: str) -> str:
    return " ".join(_WORD_OR_SYMBOL.findall(text)).replace("# ", "#")
