"""Parsing Swift, and finding its functions, initialisers and accessors."""

import re
from functools import partial

import tree_sitter_swift
from tree_sitter import Language, Node, Parser

from poem.syntax.braces import missing_braces
from poem.syntax.grammar import Function, Outline
from poem.syntax.nodes import descendants
from poem.syntax.tree import Piece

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
    root = Parser(_SWIFT).parse(text + missing_braces(text) + b"\n").root_node
    functions = []
    for node in descendants([root], (*FUNCTIONS, *ACCESSORS, "computed_property")):
        if name := _name(node):
            # A subscript's parameters belong to its only body.
            whole = node.parent if node.parent and node.parent.type == "subscript_declaration" else node
            span = whole.start_byte, min(whole.end_byte, len(text))
            functions.append(Function(name, *span, partial(Piece, [whole], *span)))
    never_return = {name.decode() for name in _NEVER_RETURNS.findall(text)}
    return Outline(text, functions, lambda: [Piece(root.children, 0, len(text))], never_return)


def _name(node: Node) -> str | None:
    """None for what has no body of its own."""
    if node.type in FUNCTIONS:
        return _text(node.child_by_field_name("name") or None, "deinit") if node.child_by_field_name("body") else None
    if node.type == "computed_property":
        if any(child.type in ACCESSORS for child in node.children):
            return None
        owner, ending = node.parent, "get"
    elif any(child.type == "{" for child in node.children):
        owner, ending = node.parent and node.parent.parent, ACCESSORS[node.type]
    else:
        return None
    named = owner.child_by_field_name("name") if owner and owner.type == "property_declaration" else None
    return f"{_text(named, 'subscript')}.{ending}"


def _text(node: Node | None, default: str) -> str:
    return node.text.decode(errors="replace").strip("`") if node and node.text else default
