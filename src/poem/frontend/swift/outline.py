"""Parsing Swift, and finding its functions, initialisers and accessors."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import tree_sitter_swift
from tree_sitter import Language, Node, Parser

from poem.frontend.swift.repair import disguise, functions_by_braces, join_continued_lines
from poem.frontend.swift.simplify import simplify, with_known_accessors
from poem.frontend.syntax.braces import missing_braces
from poem.frontend.syntax.grammar import FunctionSpan, Outline
from poem.frontend.syntax.nodes import descendants
from poem.frontend.syntax.source import with_plain_spaces
from poem.frontend.syntax.tree import Piece

FUNCTIONS = ("function_declaration", "init_declaration", "deinit_declaration")
# To the ending that the compiler gives their names.
ACCESSORS = {
    "computed_getter": "get",
    "computed_setter": "set",
    "computed_modify": "modify",
    "willset_clause": "willset",
    "didset_clause": "didset",
}
_SWIFT = Language(tree_sitter_swift.language())
_NEVER_RETURNS = re.compile(rb"\bfunc\s+(\w+)[^{}]{0,400}?->\s*Never\s*\{")


def outline(text: bytes) -> Outline:
    text = with_known_accessors(join_continued_lines(text))
    shown = disguise(with_plain_spaces(text))
    root = _parse(shown + missing_braces(text))
    if root.has_error:
        whole = descendants(root.children, (*FUNCTIONS, *ACCESSORS, "computed_property"))
        simpler = simplify(shown, [node.byte_range for node in whole if not node.has_error])
        if simpler != shown:
            shown, root = simpler, _parse(simpler + missing_braces(text))
    functions = list(_functions(Piece(root.children, 0, len(text))))
    pieces: list[Piece] = []
    position = 0
    for name, start, end in _lost(text, functions) if root.has_error else ():
        if start >= position:
            alone = Piece(_parse(shown[start:end]).children, start, end, start)
            functions = [
                found
                for found in functions
                if not (start <= found.start < end or (found.name == name and found.start < start < found.end))
            ]
            functions += [found for found in _functions(alone) if found.start > start]
            functions.append(FunctionSpan(name, start, end, alone._replace))
            pieces += Piece(root.children, position, start), alone
            position = end
    pieces.append(Piece(root.children, position, len(text)))
    never_return = {name.decode() for name in _NEVER_RETURNS.findall(text)}
    return Outline(text, sorted(functions, key=lambda found: found.start), lambda: pieces, never_return)


def _parse(text: bytes) -> Node:
    return Parser(_SWIFT).parse(text + b"\n").root_node


def _functions(piece: Piece) -> Iterator[FunctionSpan]:
    for node in descendants(piece.nodes, (*FUNCTIONS, *ACCESSORS, "computed_property", "subscript_declaration")):
        if name := _name(node):
            span = node.start_byte + piece.offset, min(node.end_byte + piece.offset, piece.end)
            yield FunctionSpan(name, *span, partial(Piece, [node], *span, piece.offset))


def _lost(text: bytes, found: Sequence[FunctionSpan]) -> list[tuple[str, int, int]]:
    known = {(function.name, function.end) for function in found}
    return sorted((one for one in functions_by_braces(text) if (one[0], one[2]) not in known), key=lambda one: one[1])


def _name(node: Node) -> str | None:
    """None for what has no body of its own."""
    if node.type in FUNCTIONS:
        return _text(node.child_by_field_name("name"), "deinit") if node.child_by_field_name("body") else None
    if node.type == "subscript_declaration":  # one function, since its accessors share its parameters
        inside = descendants([node], ("statements",))
        return "subscript" if next(inside, None) else None
    if node.type == "computed_property":
        if any(child.type in ACCESSORS for child in node.children):
            return None
        owner, ending = node.parent, "get"
    elif any(child.type == "{" for child in node.children):
        owner, ending = node.parent and node.parent.parent, ACCESSORS[node.type]
    else:
        return None
    if owner is None or owner.type == "subscript_declaration":
        return None
    return f"{_text(owner.child_by_field_name('name'), '')}.{ending}"


def _text(node: Node | None, default: str) -> str:
    return node.text.decode(errors="replace").strip("`") if node and node.text else default
