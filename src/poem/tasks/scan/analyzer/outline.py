"""A file's functions, declarations and directives, as its text shows them before any compiler has read it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from poem.frontend.c.definitions import Definition, definitions
from poem.frontend.c.lexing import COMMENT_OR_LITERAL, DIRECTIVE, KEYWORDS, lex
from poem.frontend.cpp.definitions import Definitions, plain_name
from poem.tasks.scan.analyzer.edits import Edit

WORD = re.compile(rb"\b[A-Za-z_]\w*")
_MARK = re.compile(rb"[;{}]")
_OPENS_SCOPE = re.compile(rb'(?:\bnamespace\b([\w\s:]*)|\bextern\s*"[^"]*"\s*)\Z')
_BRACES = re.compile(rb"\{[^{}]*\}")
_ENUMERATION = re.compile(rb"\benum\b[^{};]*\{([^{}]*)\}")
_ENUMERATOR = re.compile(rb"(?:^|,)\s*(\w+)")
_PARAMETERS = re.compile(rb"\((?!\s*\*)[^()]*\)|\[[^\[\]]*\]")
_VALUE = re.compile(rb"=[^,;]*")
_DECLARED = re.compile(rb"\b([A-Za-z_]\w*)\s*(?=[,;)@`]|:(?!:))")
_ATTRIBUTE = re.compile(rb"\b__attribute__\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
_QUALIFIERS = re.compile(rb"(?:\w+\s*::\s*)+\Z")
_STATIC = re.compile(rb"\bstatic\b")
_TYPE = re.compile(rb"(?:struct|union)\s+\w+\s*\{.*\}\s*;|[A-Z][A-Z\d_]*\s*\((\w+)[^()]*\)\s*;", re.DOTALL)
_LONGEST_QUALIFIER = 400
_DEEPEST_NESTING = 16


class Item(NamedTuple):
    """A `scope` is one end of a namespace or of `extern "C"`. A class is one declaration, with its methods."""

    kind: Literal["function", "declaration", "directive", "scope"]
    start: int
    end: int
    names: tuple[bytes, ...] = ()  # that it declares
    words: frozenset[bytes] = frozenset()
    size: int = 0  # in bytes, without spaces and comments
    owners: tuple[bytes, ...] = ()  # the namespaces and classes of a function
    is_static: bool = False
    is_type: bool = False  # it defines one, or is a macro that may
    stand_in: Edit | None = None  # in an excerpt, for the body of a function that is too large


class Function(NamedTuple):
    name: str  # as graphs and scans name it
    start: int
    parameters: tuple[int, int]
    body: int
    end: int
    is_old_style: bool
    is_qualified: bool  # defined outside its class or namespace, where it cannot be declared


class Outline(NamedTuple):
    items: Sequence[Item]
    functions: Sequence[Function]


def without_comments(text: bytes) -> bytes:
    """Every byte stays where it is, but the line breaks within comments go."""
    return COMMENT_OR_LITERAL.sub(lambda found: b" " * len(found[0]) if found[0][:1] == b"/" else found[0], text)


def outline(text: bytes, *, is_cpp: bool) -> tuple[Outline, bytes]:
    """With the code: the text without comments, directives and the insides of literals."""
    code = bytes(lex(text, is_cpp=is_cpp).code)
    found = Definitions(code).functions if is_cpp else list(definitions(code))
    items = sorted([*_items(code, found), *_directives(text)], key=lambda item: item.start)
    return Outline(items, [_function(text, code, one) for one in found]), code


def words_in(code: bytes) -> frozenset[bytes]:
    return frozenset(WORD.findall(code)) - KEYWORDS


def _function(text: bytes, code: bytes, found: Definition) -> Function:
    name, is_qualified = plain_name(text[slice(*found.name)]), bool(_qualifiers(code, found))
    return Function(name, found.start, found.parameters, found.body, found.end, found.old_style, is_qualified)


def _qualifiers(code: bytes, found: Definition) -> list[bytes]:
    written = code[max(found.start, found.name[0] - _LONGEST_QUALIFIER) : found.name[1]]
    if b"::" not in written:
        return []
    qualifiers = _QUALIFIERS.search(written[: written.rindex(b"::") + 2])
    is_adjacent = len(WORD.findall(written.rpartition(b"::")[2])) == 1
    return WORD.findall(qualifiers[0]) if qualifiers and is_adjacent else []


def _directives(text: bytes) -> Iterator[Item]:
    for found in DIRECTIVE.finditer(b"\n" + without_comments(text)):
        words = WORD.findall(found[1]) if found[2] == b"define" else []
        yield Item("directive", found.start(1) - 1, found.end() - 1, tuple(words[1:2]), frozenset(words[2:]))


def _items(code: bytes, functions: Sequence[Definition]) -> Iterator[Item]:
    by_body = {function.body: function for function in functions}
    old_style = {function.start: function for function in functions if function.old_style}
    scopes: list[list[bytes] | None] = []  # None for a namespace without a name
    start = position = depth = 0
    while mark := _MARK.search(code, position):
        position = mark.end()
        if not depth:
            start = position - len(code[start:position].lstrip())
        if not depth and (function := by_body.get(mark.start()) or old_style.get(start)):
            yield _function_item(code, function, scopes)
            start = position = function.end
        elif mark[0] == b"{" and not depth and (scope := _OPENS_SCOPE.search(code, start, mark.start())):
            scopes.append([] if scope[1] is None else WORD.findall(scope[1]) or None)
            yield Item("scope", start, position)
            start = position
        elif mark[0] == b"{":
            depth += 1
        elif mark[0] == b"}" and depth:
            depth -= 1
        elif mark[0] == b"}":
            if scopes:
                scopes.pop()
                yield Item("scope", mark.start(), position)
            start = position
        elif not depth:
            yield _declaration_item(code[start:position], start, is_private=None in scopes)
            start = position


def _declaration_item(written: bytes, start: int, *, is_private: bool) -> Item:
    is_static = is_private or bool(_STATIC.search(written.partition(b"{")[0]))
    defined = _TYPE.fullmatch(written)
    names = (defined[1],) if defined and defined[1] else _declared(written)
    end = start + len(written)
    return Item("declaration", start, end, names, words_in(written), _size(written), (), is_static, bool(defined))


def _function_item(code: bytes, function: Definition, scopes: Sequence[list[bytes] | None]) -> Item:
    written = code[function.start : function.end]
    owners = (*(name for scope in scopes for name in scope or ()), *_qualifiers(code, function))
    is_static = bool(_STATIC.search(code, function.start, function.name[0])) or None in scopes
    names = tuple(WORD.findall(code, *function.name)[-1:])
    return Item("function", function.start, function.end, names, words_in(written), _size(written), owners, is_static)


def _size(code: bytes) -> int:
    return len(code.translate(None, b" \t\r\n"))


def _declared(code: bytes) -> tuple[bytes, ...]:
    names = [name for body in _ENUMERATION.findall(code) for name in _ENUMERATOR.findall(body)]
    code = _ATTRIBUTE.sub(b"", code)
    for pattern, mark in ((_BRACES, b"@"), (_PARAMETERS, b"`")):
        for _ in range(_DEEPEST_NESTING):
            code, count = pattern.subn(mark, code)
            if not count:
                break
    names += _DECLARED.findall(_VALUE.sub(b"", code))
    return tuple(name for name in dict.fromkeys(names) if name not in KEYWORDS)
