"""Hiding from the parser what it cannot read: unknown macros, annotations, GNU extensions."""

import re

from poem.frontend.c.lexing import (
    ATTRIBUTE_WORDS,
    KEYWORDS,
    QUALIFIERS,
    TAGS,
    TYPE_WORDS,
    blank,
    last_before,
    word_after,
)
from poem.frontend.syntax.tree import Span, Tree

_TOKEN = re.compile(rb"[\w$\x80-\xff]+|\S")
_PARENTHESIS = re.compile(rb"[()]")
_PLAIN_CALL = rb"\((?:[^()]++|\([^()]*+\))*+\)\s*+;"
_STATEMENT_CALL = re.compile(rb"(?:[;{}:)]|e(?<!\we)lse|d(?<!\wd)o)\s*+\b([A-Za-z_]\w*+)\s*+(?=\()(?!%s)" % _PLAIN_CALL)
_NEVER_MACROS = KEYWORDS - ATTRIBUTE_WORDS
_LOOP_NAME = re.compile(rb"(?i)each|loop|iter|while|repeat|(?:^|_)(?:for|rep)(?:$|_|all)")
_BARE_BLOCK_MACRO = re.compile(rb"[;{}]\s*\b([A-Za-z_]\w*)\s*(?=\{)")
_STARTS_STATEMENT = b"if for while do switch return goto break continue".split()
_WORD_BEFORE_STATEMENT = re.compile(rb"[A-Za-z_](?<!\w.)\w*+(?=\s++(?:%s)\b)" % b"|".join(_STARTS_STATEMENT))
_BRACKETING_MACRO = re.compile(rb"\b\w*_(?:BEGIN|END)_[A-Z_]++(?=\s+[A-Za-z_])")
_MACRO_LIKE = re.compile(rb"_\w+\Z|[A-Z][A-Z0-9_]+\Z")
_TYPE_AS_ARGUMENT = re.compile(rb"[(,]\s*((?:(?:const|struct|union|enum|unsigned)\s+)*+)\w+\s*+(\*[\s*]*+)?(?=[,)])")
_COMPUTED_GOTO = re.compile(rb"goto(?<!\wgoto)\s+\*([^;{}]+);")
_CASE_RANGE = re.compile(rb"case(?<!\wcase)\b[^:;]{1,80}?(\.\.\.[^:;]{1,80}):")


class Draft:
    """The text that the parser will get, and the tokens hidden from it. Positions count from its start."""

    def __init__(self, text: bytes | bytearray, code: bytes | bytearray) -> None:
        self.text = bytearray(text)
        self.code = bytearray(code)
        self.masked: list[Span] = []

    def hide_whole(self, start: int, end: int) -> None:
        self.masked.append((start, end))
        blank(self.text, start, end)
        blank(self.code, start, end)

    def hide(self, start: int, end: int) -> None:
        for span in [match.span() for match in _TOKEN.finditer(self.code, start, end)]:
            self.hide_whole(*span)


def settle_statement_macros(draft: Draft, body: int) -> None:
    """Deal with macros that would swallow the statement after them, often with no parse error."""
    code = bytes(draft.code)
    closing = None
    for match in _STATEMENT_CALL.finditer(code, body):
        name = match[1]
        if name in _NEVER_MACROS:
            continue
        if closing is None:
            closing = _closing_parentheses(code)
        end = closing.get(match.end(), len(code)) + 1
        following = word_after(code, end)
        starts_statement = following[:1].isalpha() or following[:1] == b"_"
        is_loop = following == b"{" or (starts_statement and following != b"else" and _LOOP_NAME.search(name))
        if is_loop and len(name) > 1 and name not in KEYWORDS:
            draft.text[slice(*match.span(1))] = b"if".ljust(len(name))  # `restore_keywords` names it again
        elif following in _STARTS_STATEMENT:
            if name in KEYWORDS or draft.text[end : end + 1].strip():
                draft.hide(match.start(1), end)
            else:
                draft.text[end] = ord(";")
    bare = [*_WORD_BEFORE_STATEMENT.finditer(code, body)]
    if b"_BEGIN_" in code or b"_END_" in code:
        bare += _BRACKETING_MACRO.finditer(code, body)
    for match in bare:
        if match[0] not in KEYWORDS:
            draft.hide(*match.span())


def restore_keywords(tree: Tree) -> None:
    """Give back its word to an `if` that stands for `for_each(a, b) { ... }`, and to a `while` for `switch`."""
    for token in tree.find({"if", "while"}):
        is_plain = tree.text.startswith((b"if ", b"if(", b"while ", b"while("), tree.starts[token])
        if not is_plain and (word := _TOKEN.match(tree.text, tree.starts[token])):
            tree.labels[token], tree.ends[token] = word[0].decode(errors="replace"), word.end()
            if word[0] == b"switch" and tree.kinds[statement := tree.parents[token]] == "while_statement":
                tree.kinds[statement] = tree.labels[statement] = "switch_statement"


def _closing_parentheses(code: bytes) -> dict[int, int]:
    closing, opened = {}, []
    for match in _PARENTHESIS.finditer(code):
        if match[0] == b"(":
            opened.append(match.start())
        elif opened:
            closing[opened.pop()] = match.start()
    return closing


def hide_annotations(draft: Draft) -> None:
    """Hide the macro in `char __user *p`, `IN DWORD n` and `int x UNUSED;`."""
    tokens = list(_TOKEN.finditer(bytes(draft.code)))
    words = [*(token[0] for token in tokens), b"", b""]
    macros = set(filter(_MACRO_LIKE.match, set(words) - KEYWORDS))
    before = second_before = b""
    for index, word in enumerate(words):
        if word in macros and _is_annotation(second_before, before, words[index + 1], words[index + 2]):
            draft.hide_whole(*tokens[index].span())
        elif word not in QUALIFIERS:
            second_before, before = before, word


def _is_annotation(second_before: bytes, before: bytes, after: bytes, second_after: bytes) -> bool:
    if before in TAGS:
        return False
    if after in TYPE_WORDS or after in TAGS or after in QUALIFIERS - {b"const", b"volatile"}:
        return True
    if _is_plain(after):
        return before == b"*" or _is_type(before) or _is_plain(second_after) or second_after == b"*"
    if after == b"*":
        return _is_type(before)
    return after in b";=,)" and _is_plain(before) and (second_before == b"*" or _is_type(second_before))


def _is_plain(word: bytes) -> bool:
    return (word[:1].isalpha() or word[:1] == b"_") and word not in KEYWORDS


def _is_type(word: bytes) -> bool:
    return word in TYPE_WORDS or _is_plain(word)


def hide_in_body(draft: Draft, body: int) -> None:
    """Hide types passed to macros, case ranges, addresses after `goto`, and macros such as `TRY {`."""
    code = bytes(draft.code)
    for match in _TYPE_AS_ARGUMENT.finditer(code, body):
        among_arguments = b"," in (code[match.start() : match.start() + 1], code[match.end() : match.end() + 1])
        if among_arguments and code[last_before(code, match.start())] != ord(";"):
            for group in (1, 2):
                if match[group]:
                    draft.hide(*match.span(group))
    for match in _COMPUTED_GOTO.finditer(code, body):
        draft.hide(*match.span(1))
        draft.text[match.start(1) - 1] = ord("x")  # the `*` stands as the label
    for match in _CASE_RANGE.finditer(code, body):
        draft.hide(*match.span(1))
    for match in _BARE_BLOCK_MACRO.finditer(code, body):
        if match[1] not in KEYWORDS:
            draft.hide(*match.span(1))
