"""C++ that the grammar lacks or cannot tell apart without types, shown to it in a form that it reads rightly.

Labels are read from the real text, so the graph has the real tokens.
"""

import re

from tree_sitter import Node

from poem.frontend.c.forms import GROUP
from poem.frontend.c.lexing import blank
from poem.frontend.c.repair import Draft
from poem.frontend.cpp.definitions import brace_ends
from poem.frontend.syntax.tree import Tree

# C's repairs leave these alone once they look like keywords of C.
_AS_IN_C = {b"catch": b"while", b"auto": b"long", b"try": b"int", b"noexcept": b"unsigned", b"mutable": b"typedef"}
_NOT_IN_C = re.compile(rb"\b(?:%s)\b" % b"|".join(_AS_IN_C))
_LOCAL_CLASS = re.compile(rb"\b(?:struct|class|union)\b[^;(){}=]*+\{")
_COMPARISONS = re.compile(rb"\w\s*+(<)(?![<=])(?=(?:[^;{}<>:&|]|->|&(?!&)|\|(?!\|))++(?:&&|\|\|)\s*+[^\s>,.)])")
_NAME_BEFORE_AN_ANGLE = re.compile(rb"(?<![\w:])(\w++)\s*+(<)(?![<=])")
_USED_AS_A_VALUE = re.compile(rb"(?<![\w:])(\w++)\s*+[-+=;,)\[\]*/%]")
_DECLARED_WITH_PARENTHESES = re.compile(rb"[\w>*&,][\s*&]*+\b(\w++)\s*+\((?=\s*+[A-Za-z_:])")
_CALL = re.compile(rb"(?<![\w.>])(\w++)\s*+\(")
_KEYWORD_AS_A_NAME = re.compile(
    rb"(?:\b(?:int|char|long|short|float|double|struct)\b|[,*.]|(?=(?:new|class)\s*+=))\s*+"
    rb"\b(new|delete|class|friend|template|operator|private|public|try|catch|throw|using|and|or|not|xor|compl)"
    rb"\s*+(?:[,;)\[]|=(?!=))"
)
_LACKING = tuple(
    re.compile(pattern)
    for pattern in (
        rb"[?:]\s*+(throw)\b",  # as an expression
        rb"(=\s*+\{\s*+\})\s*+[,)]",  # as a default argument
        rb"\bnew\s[\w\s:<>,]++(\*++)\s*+\[",
        rb"\(\s*+((?:\w++::)++)\*",  # a pointer to a member
        rb'" *+"\s++([A-Z]\w++)',  # a macro such as PRId64
    )
)
_MEMBER_POINTER = re.compile(rb"->\*")
_MACRO_WITH_STATEMENTS = re.compile(rb"\b[A-Z][A-Z\d_]++\s*+(%s)" % GROUP)
_NAMES = ("type_identifier", "qualified_identifier", "template_type")
_WORDS_FOR_SYMBOLS = {"and": "&&", "or": "||", "not": "!"}


def shield_from_c(code: bytes | bytearray) -> bytearray:
    return bytearray(_NOT_IN_C.sub(lambda word: _AS_IN_C[bytes(word[0])], code))


def shield_local_classes(draft: Draft, body: int) -> None:
    """A constructor there would be taken for a loop macro."""
    code = bytes(draft.code)
    if heads := list(_LOCAL_CLASS.finditer(code, body)):
        ends = brace_ends(code)
        for head in heads:
            blank(draft.code, head.end(), ends[head.end() - 1] - 1)


def disguise_comparisons(draft: Draft, body: int) -> None:
    """`a < b || c > (d)` is no call of a template."""
    for match in _COMPARISONS.finditer(draft.code, body):
        draft.text[match.start(1)] = ord(">")


def disguise_constructions(draft: Draft, root: Node, body: int, added: int) -> bool:
    """In a body, `vector<int> v(n)` declares no function. It is shown with braces. Returns whether there was one."""
    code, found = b" " * added + draft.code, False
    last_call: dict[bytes, int] = {}
    for match in _DECLARED_WITH_PARENTHESES.finditer(code, added + body):
        name = root.descendant_for_byte_range(*match.span(1))
        declarator = name.parent if name else None
        if declarator is None or declarator.type != "function_declarator":
            continue
        arguments = declarator.child_by_field_name("parameters")
        last_call = last_call or {call[1]: call.start() for call in _CALL.finditer(code)}
        if arguments and _constructs(code, declarator, arguments, is_called=last_call.get(match[1], 0) > match.end()):
            draft.text[arguments.start_byte - added], draft.text[arguments.end_byte - added - 1] = b"{}"
            found = True
    return found


def _constructs(code: bytes, declarator: Node, arguments: Node, *, is_called: bool) -> bool:
    declaration = declarator.parent
    while declaration and declaration.type.endswith("_declarator"):
        declaration = declaration.parent
    if declaration is None or declaration.type != "declaration" or not code.endswith(b")", 0, arguments.end_byte):
        return False
    written = declaration.child_by_field_name("type")
    if is_called and written is not None and written.type in ("primitive_type", "sized_type_specifier"):
        return False  # a number cannot be called
    return all(_may_be_a_value(code, argument) for argument in arguments.named_children)


def _may_be_a_value(code: bytes, parameter: Node) -> bool:
    parts = parameter.named_children
    if not parts or parts[0].type not in _NAMES:
        return False
    if parts[-1].type in ("pointer_declarator", "reference_declarator"):  # `a * b`, if b was seen before
        last = parts[-1].children[-1]
        word = re.escape(code[last.start_byte : last.end_byte])
        return re.search(rb"\b%s\b" % word, code[: parameter.start_byte]) is not None
    return len(parts) == 1 or parts[-1].type in ("abstract_array_declarator", "abstract_function_declarator")


def disguise_rejected(draft: Draft, body: int) -> None:
    """For text that did not parse."""
    code = bytes(draft.code)
    values = set(_USED_AS_A_VALUE.findall(code))
    for match in _NAME_BEFORE_AN_ANGLE.finditer(code, body):
        if match[1] in values:
            draft.text[match.start(2)] = ord(">")
    for word in set(_KEYWORD_AS_A_NAME.findall(draft.text)):  # as C may
        for match in re.finditer(rb"\b%s\b" % word, bytes(draft.text)):
            draft.text[match.start()] = ord("_")
    for pattern in _LACKING:
        for match in pattern.finditer(code):
            draft.hide(*match.span(1))
    for match in _MEMBER_POINTER.finditer(code):
        draft.hide_whole(match.end() - 1, match.end())
        draft.text[match.start() : match.end() - 1] = b">>"


def hide_macro_arguments(draft: Draft, body: int) -> None:
    """The last resort: a macro may take types, statements or anything else."""
    for match in _MACRO_WITH_STATEMENTS.finditer(bytes(draft.code), body):
        draft.hide(match.start(1) + 1, match.end(1) - 1)


def restore(tree: Tree) -> None:
    """Undo the disguises that changed a node's kind, and give one form to what has two."""
    for node in tree.find({"initializer_list"}):
        if tree.labels[tree.children[node][0]] == "(":
            tree.kinds[node] = tree.labels[node] = "argument_list"
    for token in tree.find(_WORDS_FOR_SYMBOLS):
        tree.labels[token] = _WORDS_FOR_SYMBOLS[tree.kinds[token]]
    for token in tree.find({"field_identifier"}):
        owner = tree.parents[token]
        if tree.kinds[owner] == "field_initializer" or tree.kinds[tree.parts[owner][0]] == "this":
            tree.kinds[token] = "identifier"  # the same variable as the member's bare name
