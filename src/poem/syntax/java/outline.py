"""Parsing Java files, and members that stand outside any class."""

from functools import partial

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from poem.syntax.braces import missing_braces
from poem.syntax.grammar import Function, Outline
from poem.syntax.nodes import descendants
from poem.syntax.source import with_plain_spaces
from poem.syntax.tree import Piece

FUNCTIONS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_JAVA = Language(tree_sitter_java.language())
_PREAMBLE = ("package_declaration", "import_declaration", "line_comment", "block_comment")
_OPENING = b"class Fragment{"


def outline(text: bytes) -> Outline:
    pieces = _pieces(text)
    functions = [
        Function(_name(node), *_span(node, piece), partial(Piece, [node], *_span(node, piece), piece.offset))
        for piece in pieces
        for node in _functions(piece)
    ]
    return Outline(text, functions, lambda: pieces)


def as_compilation_unit(text: bytes) -> bytes:
    """Put bare members in a class, with every line where it was."""
    pieces = _pieces(text)
    nodes = [(node, piece) for piece in pieces for node in piece.nodes if node.is_named and node.type not in _PREAMBLE]
    if not any(node.type in FUNCTIONS for node, _ in nodes):
        return text
    name = next((_name(node) for node, _ in nodes if node.type == "constructor_declaration"), "Fragment")
    start = _span(*nodes[0])[0]
    return b"%sclass %s{%s\n}" % (text[:start], name.encode(), text[start:])


def _pieces(text: bytes) -> list[Piece]:
    closed = with_plain_spaces(text) + missing_braces(text)
    root = Parser(_JAVA).parse(closed).root_node
    whole = [Piece(root.children, 0, len(text))]
    if not root.has_error:
        return whole
    # The grammar knows constructors, and some methods, only inside a class.
    start = next((node.start_byte for node in root.children if node.type not in _PREAMBLE), 0)
    wrapped = Parser(_JAVA).parse(_OPENING + closed[start:] + b"}").root_node
    body = wrapped.children[0].child_by_field_name("body")
    if body is None or len(wrapped.children) > 1:
        return whole
    members = Piece(body.children, start, len(text), start - len(_OPENING))
    if wrapped.has_error and len(_functions(members)) <= len(_functions(whole[0])):
        return whole
    return [Piece([node for node in root.children if node.end_byte <= start], 0, start), members]


def _functions(piece: Piece) -> list[Node]:
    found = descendants(piece.nodes, FUNCTIONS)
    return [node for node in found if node.child_by_field_name("body") and node.child_by_field_name("name")]


def _name(function: Node) -> str:
    name = function.child_by_field_name("name")
    return (name.text or b"").decode(errors="replace") if name else ""


def _span(node: Node, piece: Piece) -> tuple[int, int]:
    return node.start_byte + piece.offset, min(node.end_byte + piece.offset, piece.end)
