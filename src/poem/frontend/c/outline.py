"""Parsing C one function at a time, so that an error costs no other function and memory stays small."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from poem.frontend.c import forms, repair
from poem.frontend.c.definitions import Definition, definitions
from poem.frontend.c.lexing import KEYWORDS, Lexed, lex
from poem.frontend.syntax.grammar import FunctionSpan, Outline
from poem.frontend.syntax.source import with_plain_spaces
from poem.frontend.syntax.tree import Piece, Span

_C = Language(tree_sitter_c.language())
_NO_RETURN = re.compile(rb"[nN][oO]_?(?:[rR]eturn|RETURN)")
_CALLED = re.compile(rb"\b(\w+)\s*\(")
_NESTED_CALL_END = re.compile(rb"\)\s*+\)\s*+;")
_CALL_OF_CALL = re.compile(rb"[;{}]\s*+(\w++)\s*+\(\s*+\w++\s*+\([^()]*+\)\s*+\)\s*+;")
_STATEMENT_END = re.compile(rb"[;{}]")
_DECLARATION_REACH = 400
_Disguise = Callable[[repair.Draft], None]


def outline(
    source: bytes, extra_keywords: re.Pattern[bytes] | None = None, disguise: _Disguise = lambda draft: None
) -> Outline:
    """`disguise` may change each piece just before it is parsed."""
    lexed = lex(source)
    text = bytes(lexed.text)
    code = bytes(lexed.code)
    if extra_keywords:
        lexed.misplaced = sorted(lexed.misplaced + [match.span() for match in extra_keywords.finditer(code)])
    found = list(definitions(code))
    functions = [
        FunctionSpan(
            text[slice(*one.name)].decode(errors="replace"),
            one.start,
            one.end,
            partial(_function, lexed, one, disguise),
        )
        for one in found
    ]

    def pieces() -> Iterator[Piece]:
        position = 0
        for definition in found:
            yield _between_functions(lexed, position, definition.start, disguise)
            yield _function(lexed, definition, disguise)
            position = definition.end
        yield _between_functions(lexed, position, len(text), disguise)

    return Outline(text, functions, pieces, set(never_returning(code)))


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, (start, 0)) : bisect_left(spans, (end, 0))]


def draft_of(lexed: Lexed, start: int, end: int, conditionals_end: int) -> repair.Draft:
    draft = repair.Draft(lexed.text[start:end], lexed.code[start:end])
    for first, last in _within(lexed.misplaced, start, end) + _within(lexed.conditionals, start, conditionals_end):
        draft.hide_whole(first - start, last - start)
    forms.disguise_misread(draft)
    return draft


def parse(text: bytes | bytearray, language: Language = _C) -> Node:
    # Comments are blank by now, but the grammar would start one in the string of `#define ALL "/*"`.
    return Parser(language).parse(with_plain_spaces(bytes(text)).replace(b"/*", b"/x") + b"\n").root_node


def piece_of(root: Node, draft: repair.Draft, start: int, added: int = 0) -> Piece:
    masked = [(first + start, last + start) for first, last in draft.masked]
    return Piece(root.children, start, start + len(draft.text), start - added, masked)


def _between_functions(lexed: Lexed, start: int, end: int, disguise: _Disguise) -> Piece:
    if not lexed.text[start:end].strip():
        return Piece((), start, end)
    disguise(draft := draft_of(lexed, start, end, end))
    repair.settle_statement_macros(draft, 0)
    root = parse(draft.text)
    if root.has_error:
        forms.disguise_rejected(draft)
        repair.hide_annotations(draft)
        root = parse(draft.text)
    return piece_of(root, draft, start)


def _function(lexed: Lexed, definition: Definition, disguise: _Disguise) -> Piece:
    start, body = definition.start, definition.body - definition.start
    disguise(draft := draft_of(lexed, start, definition.end, definition.body))
    repair.settle_statement_macros(draft, body)
    unclosed = b"}" * max(0, draft.code.count(b"{") - draft.code.count(b"}"))
    root = parse(shown := draft.text + unclosed)
    if not root.has_error and _is_function(root) and not _declares_a_call(root, draft):
        return piece_of(root, draft, start)
    forms.disguise_rejected(draft)
    repair.hide_annotations(draft)
    repair.hide_in_body(draft, body)
    added = repair_head(draft, definition, parse, _is_function)
    repaired = added + draft.text + unclosed
    return piece_of(root if repaired == shown else parse(repaired), draft, start, len(added))


def _declares_a_call(root: Node, draft: repair.Draft) -> bool:
    """The grammar takes `free(entry_of(p, struct item, link));` for a type."""
    if not _NESTED_CALL_END.search(draft.code):
        return False
    for match in _CALL_OF_CALL.finditer(draft.code):
        name = root.descendant_for_byte_range(*match.span(1))
        if name and name.parent and name.parent.type == "macro_type_specifier":
            return True
    return False


def repair_head(
    draft: repair.Draft, definition: Definition, parse: Callable[[bytes], Node], is_function: Callable[[Node], bool]
) -> bytes:
    """Hide more and more of the head until it parses. Returns the text to put in its place."""
    start = definition.start
    name_start, name_end, opening, closing = (at - start for at in (*definition.name, *definition.parameters))
    body = definition.body - start

    def parses(added: bytes, *, strictly: bool = True) -> bool:
        root = parse(added + draft.text[:body] + b"{}")
        return is_function(root) and not (strictly and root.has_error)

    if parses(b""):
        return b""
    draft.hide(0, name_start)
    draft.hide(name_end, opening)
    if draft.code[opening + 1 : closing].lstrip().startswith(b"("):
        draft.hide(opening, opening + 1)
        draft.hide(closing - 1, closing)
    if definition.old_style and parses(b"int "):
        return b"int "
    draft.hide(closing, body)
    if parses(b"int ", strictly=False):
        return b"int "
    draft.hide(0, body)
    return b"int f()"


def _is_function(root: Node) -> bool:
    nodes = root.named_children
    node = nodes[-1] if nodes and nodes[-1].type == "function_definition" else None
    while node is not None and node.type != "function_declarator":
        node = node.child_by_field_name("declarator")
    return node is not None


def never_returning(code: bytes) -> Iterator[str]:
    for mark in _NO_RETURN.finditer(code):
        before = _STATEMENT_END.split(code[max(0, mark.start() - _DECLARATION_REACH) : mark.start()])[-1]
        after = _STATEMENT_END.split(code[mark.start() : mark.start() + _DECLARATION_REACH])[0]
        names = (name for name in _CALLED.findall(before + after) if name not in KEYWORDS)
        if name := next((name for name in names if not _NO_RETURN.search(name)), None):
            yield name.decode()
