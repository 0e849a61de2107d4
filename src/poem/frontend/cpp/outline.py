"""Parsing C++ one function at a time. What is left of the file is parsed once, with a comment in each one's place."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import tree_sitter_cpp
from tree_sitter import Language, Node

from poem.frontend.c import forms as c_forms
from poem.frontend.c import outline as c_outline
from poem.frontend.c import repair
from poem.frontend.c.definitions import Definition
from poem.frontend.c.lexing import Lexed, blank, lex
from poem.frontend.cpp import forms
from poem.frontend.cpp.definitions import Definitions, macros_in, plain_name
from poem.frontend.syntax.grammar import FunctionSpan, Outline
from poem.frontend.syntax.tree import Piece

_parse = partial(c_outline.parse, language=Language(tree_sitter_cpp.language()))
_PLACE_OF_A_FUNCTION = b"//\n"
_FRIEND = re.compile(rb"\bfriend\b")  # which the grammar knows only within a class
_INITIALISERS = re.compile(rb"(?<!:):(?!:)|->")
_MACRO_AFTER_A_MEMBER = re.compile(rb"[\w)\]]\s++([A-Z][A-Z\d]*+_[A-Z\d_]++\s*+%s)\s*+[;={]" % c_forms.GROUP)
_MACRO_ON_ITS_OWN_LINE = re.compile(
    rb"[;{}:]\s*?\n\s*+([A-Z][A-Z\d]*+_[A-Z\d_]++(?:%s)?)[ \t\r]*+(?=\n)" % c_forms.GROUP
)


def outline(source: bytes) -> Outline:
    lexed = lex(source, is_cpp=True)
    text, code = bytes(lexed.text), bytes(lexed.code)
    found = Definitions(code)
    lexed.code = forms.shield_from_c(code)
    functions = [
        FunctionSpan(plain_name(text[slice(*one.name)]), one.start, one.end, partial(_function, lexed, one))
        for one in found.functions
    ]

    def pieces() -> Iterator[Piece]:
        yield _around_functions(lexed, found)._replace(inner={one.start: one.parse for one in functions})

    return Outline(text, functions, pieces, set(c_outline.never_returning(code)))


def _around_functions(lexed: Lexed, found: Definitions) -> Piece:
    text, code = lexed.text.copy(), lexed.code.copy()
    for function in found.functions:
        blank(code, function.start, function.end)
        text[function.start : function.end] = _PLACE_OF_A_FUNCTION.ljust(function.end - function.start)
    misplaced, conditionals = (
        [span for span in spans if text[span[0]] == ord("#")] for spans in (lexed.misplaced, lexed.conditionals)
    )
    rest = replace(lexed, text=text, code=code, misplaced=misplaced, conditionals=conditionals)
    draft = c_outline.draft_of(rest, 0, len(text), len(text))
    for span in found.macros:
        draft.hide(*span)
    root = _parse(draft.text)
    if root.has_error:
        for pattern in (_MACRO_AFTER_A_MEMBER, _MACRO_ON_ITS_OWN_LINE):
            for match in pattern.finditer(bytes(draft.code)):
                draft.hide(*match.span(1))
        forms.disguise_rejected(draft, len(text))
        c_forms.disguise_rejected(draft)
        repair.hide_annotations(draft)
        root = _parse(draft.text)
    return c_outline.piece_of(root, draft, 0)


def _function(lexed: Lexed, definition: Definition) -> Piece:
    start, body = definition.start, definition.body - definition.start
    draft = c_outline.draft_of(lexed, start, definition.end, definition.body)
    unclosed = b"}" * max(0, draft.code.count(b"{") - draft.code.count(b"}"))
    if friend := _FRIEND.search(draft.code, 0, definition.name[0] - start):
        draft.hide(*friend.span())
    forms.shield_local_classes(draft, body)
    repair.settle_statement_macros(draft, body)
    forms.disguise_comparisons(draft, body)
    added = b""
    root = _parse(shown := bytes(draft.text + unclosed))
    for added in _repairs(draft, definition) if not _is_sound(root) else ():
        if shown != (shown := added + draft.text + unclosed) and _is_sound(root := _parse(shown)):
            break
    if forms.disguise_constructions(draft, root, body, len(added)):
        root = _parse(added + draft.text + unclosed)
    return c_outline.piece_of(root, draft, start, len(added))


def _repairs(draft: repair.Draft, definition: Definition) -> Iterator[bytes]:
    """Change the draft more and more. Yields, after each change, the text to put before it."""
    start = definition.start
    name, closing, body = definition.name[0] - start, definition.parameters[1] - start, definition.body - start
    forms.disguise_rejected(draft, body)
    c_forms.disguise_rejected(draft)
    yield b""
    for span in (closing, body), (0, name):
        if not _is_sound(_parse(draft.text[:body] + b"{}")):
            _hide_macros(draft, *span)
    yield b""
    repair.hide_annotations(draft)
    repair.hide_in_body(draft, body)
    yield (added := c_outline.repair_head(draft, definition, _parse, _is_function))
    forms.hide_macro_arguments(draft, body)
    yield added


def _hide_macros(draft: repair.Draft, start: int, end: int) -> None:
    """Those with an underscore, since `T` and `DB` are types."""
    initialisers = _INITIALISERS.search(draft.code, start, end) if start else None
    for span in macros_in(draft.code, start, initialisers.start() if initialisers else end):
        if start or b"_" in draft.code[slice(*span)]:
            draft.hide(*span)


def _is_sound(root: Node) -> bool:
    return not root.has_error and _is_function(root)


def _is_function(root: Node) -> bool:
    node = root
    while node.type in ("translation_unit", "template_declaration", "linkage_specification") and node.named_children:
        node = node.named_children[-1]
    return node.type == "function_definition" and root.named_child_count == 1
