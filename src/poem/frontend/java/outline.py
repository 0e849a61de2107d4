"""Parsing Java files, and members that stand outside any class."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from poem.frontend.java.repair import disguise, misleads_parser, without_unicode_escapes
from poem.frontend.syntax.braces import missing_braces
from poem.frontend.syntax.grammar import FunctionSpan, Outline
from poem.frontend.syntax.nodes import descendants
from poem.frontend.syntax.source import with_plain_spaces
from poem.frontend.syntax.tree import Piece, Span

FUNCTIONS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_JAVA = Language(tree_sitter_java.language())
_PREAMBLE = ("package_declaration", "import_declaration", "line_comment", "block_comment")
_OPENING = b"class Fragment{"


def outline(text: bytes) -> Outline:
    text = without_unicode_escapes(text)
    pieces = parse_pieces(text)
    functions = [
        FunctionSpan(_name(node), *_span(node, piece), partial(_part, piece, node))
        for piece in pieces
        for node in _functions(piece)
    ]
    return Outline(text, functions, lambda: pieces)


def as_compilation_unit(text: bytes) -> bytes:
    """Put bare members in a class, with every line where it was."""
    pieces = parse_pieces(without_unicode_escapes(text))
    nodes = [(node, piece) for piece in pieces for node in piece.nodes if node.is_named and node.type not in _PREAMBLE]
    if not any(node.type in FUNCTIONS for node, _ in nodes):
        return text
    name = next((_name(node) for node, _ in nodes if node.type == "constructor_declaration"), "Fragment")
    start = _span(*nodes[0])[0]
    return b"%sclass %s{%s\n}" % (text[:start], name.encode(), text[start:])


def parse_pieces(text: bytes) -> list[Piece]:
    closed = with_plain_spaces(text) + missing_braces(text)
    root = Parser(_JAVA).parse(closed).root_node
    masked: list[Span] = []
    if root.has_error or misleads_parser(text):
        shown, masked = disguise(with_plain_spaces(text))
        shown += missing_braces(shown)
        if shown != closed:
            closed, root = shown, Parser(_JAVA).parse(shown).root_node
    whole = [Piece(root.children, 0, len(text), masked=masked)]
    if not root.has_error:
        return whole
    # The grammar knows constructors, and some methods, only inside a class.
    start = next((node.start_byte for node in root.children if node.type not in _PREAMBLE), 0)
    wrapped = Parser(_JAVA).parse(_OPENING + closed[start:] + b"}").root_node
    body = wrapped.children[0].child_by_field_name("body")
    if body is None or len(wrapped.children) > 1:
        return whole
    members = Piece(body.children, start, len(text), start - len(_OPENING), _within(masked, start, len(text)))
    if wrapped.has_error and len(_functions(members)) <= len(_functions(whole[0])):
        return whole
    preamble = [node for node in root.children if node.end_byte <= start]
    return [Piece(preamble, 0, start, masked=_within(masked, 0, start)), members]


def _part(piece: Piece, node: Node) -> Piece:
    span = _span(node, piece)
    return Piece([node], *span, piece.offset, _within(piece.masked, *span))


def _within(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]


def _functions(piece: Piece) -> list[Node]:
    found = descendants(piece.nodes, FUNCTIONS)
    return [node for node in found if node.child_by_field_name("body") and node.child_by_field_name("name")]


def _name(function: Node) -> str:
    name = function.child_by_field_name("name")
    return (name.text or b"").decode(errors="replace") if name else ""


def _span(node: Node, piece: Piece) -> tuple[int, int]:
    return node.start_byte + piece.offset, min(node.end_byte + piece.offset, piece.end)
