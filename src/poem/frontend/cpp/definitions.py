"""Finding C++ function definitions by their brackets, also within namespaces and classes.

Each head is first reduced to the C head that is nearest to it, so that C's rules find its name.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from poem.frontend.c.definitions import Definition, definition_at
from poem.frontend.c.forms import GROUP
from poem.frontend.c.lexing import blank, word_after
from poem.frontend.syntax.tree import Span

_BOUNDARY = re.compile(rb"[{};]")
_BRACE = re.compile(rb"[{}]")
_BRACE_OR_INDENT = re.compile(rb"[{}]|\n[ \t]*+")
_AFTER_BRACES_IN_A_HEAD = (b",", b")", b"{", b".", b">", b"&", b"|")  # as in `A(B b = {}) : c{b} {`
_ACCESS = re.compile(rb"\b(?:(?:public|protected|private)\b[\w \t]*+|signals\s*+|Q_SIGNALS\s*+):(?!:)")
_OPERATOR = re.compile(rb"\boperator\b\s*+(?:\(\s*\)|[^(]{0,200}[^(\s])(?=\s*\()|~\s*+\w++(?=\s*\()")
_NO_NAMES = re.compile(rb"\[\[.*?\]\]|\b(?:decltype|noexcept|throw|alignas|explicit|requires)\s*%s" % GROUP, re.DOTALL)
_ANGLE = re.compile(rb"%s|->|<<|<=|>=|[<>]" % GROUP)
_NAMESPACE = re.compile(rb'\bnamespace\b|"\s*\Z')
_CLASS = re.compile(
    rb"(?P<before>(?:[^(=]|%(group)s)*)\b(?<!enum )(?:class|struct|union)\b"
    rb"(?P<macros>(?:\s*+\w++(?:\s*+%(group)s)?(?=\s*+(?!final\b)\w))*+)"
    rb"\s*+(?:\w++\s*+::\s*+)*+\w*+\s*+(?:final\s*+)?(?::(?!:).*)?" % {b"group": GROUP},
    re.DOTALL,
)
_MACRO = rb"\b[A-Z_][A-Z\d_]++\b(?:\s*+%s)?" % GROUP
_MACROS = re.compile(_MACRO)
# After the parameters: qualifiers and macros, and then a return type, constraints or initialisers.
_TAIL = re.compile(
    rb"\)(?P<macros>(?:\s*+(?:const\b|volatile\b|noexcept\b|override\b|final\b|try\b|&|%s))*+)"
    rb"\s*+(?:(?::(?!:)|->|requires\b).*)?\Z" % _MACRO,
    re.DOTALL,
)
_GROUP = re.compile(GROUP)
_CATCH = re.compile(rb"\s*+catch\s*+%s\s*+\{" % GROUP)
_SPACE_BESIDE_A_SYMBOL = re.compile(r"(?<!\w) | (?!\w)")


class Definitions:
    """`functions` are in order. `macros` stand in the heads of classes and namespaces, where they would mislead."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._ends = brace_ends(code)
        self.macros: list[Span] = []
        self.functions = list(self._functions())

    def _functions(self) -> Iterator[Definition]:
        code, starts, position = self._code, [0], 0
        while mark := _BOUNDARY.search(code, position):
            position = mark.end()
            if mark[0] == b";":
                starts.append(position)
                continue
            if mark[0] == b"{":
                end = self._ends[mark.start()]
                if word_after(code, end) in _AFTER_BRACES_IN_A_HEAD:
                    position = end
                    continue
                for access in _ACCESS.finditer(code, starts[-1], position):
                    starts[-1] = access.end()
                head = _without_templates(code[starts[-1] : mark.start()])
                if not self._is_scope(head, starts[-1]):
                    while catch := _CATCH.match(code, end):
                        end = self._ends[catch.end() - 1]
                    if found := self._definition(head, starts, mark.start(), end):
                        yield found
                    position = end
            starts = [position]

    def _is_scope(self, head: bytes, start: int) -> bool:
        if namespace := _NAMESPACE.search(head):
            spans = [(0, namespace.start())]
        elif found := _class_head(head):
            spans = [found.span("before"), found.span("macros")]
        else:
            return False
        self.macros += [(start + first, start + last) for span in spans for first, last in macros_in(head, *span)]
        return True

    def _definition(self, head: bytes, starts: list[int], body: int, end: int) -> Definition | None:
        for group in _GROUP.finditer(head):
            if (tail := _TAIL.match(head, group.end() - 1)) and not _is_macro_before_a_head(head, group, tail):
                head = head[: group.end()].ljust(len(head))
                break
        if b"<" in head:  # a comparison among template arguments left them unmatched
            head = head.replace(b"=", b" ")
        if not head.strip():  # C's old style, with declarations before the body
            return definition_at(self._code, starts, body, end)
        found = definition_at(head.replace(b"&", b"*").replace(b"::", b"  ") + b"{", [0], len(head), len(head))
        if found is None:
            return None
        first = starts[-1]
        start = body - len(self._code[first:body].lstrip())
        name, parameters = ((first + a, first + b) for a, b in (found.name, found.parameters))
        return replace(found, start=start, name=name, parameters=parameters, body=body, end=end)


def plain_name(written: bytes) -> str:
    """`operator ()` and `~ A` as compilers spell them."""
    return _SPACE_BESIDE_A_SYMBOL.sub("", " ".join(written.decode(errors="replace").split()))


def macros_in(code: bytes | bytearray, start: int, end: int) -> list[Span]:
    return [macro.span() for macro in _MACROS.finditer(code, start, end)]


def brace_ends(code: bytes) -> dict[int, int]:
    """Where the block of each `{` ends. If some are never closed, a `}` that starts a line closes those further in."""
    excess = code.count(b"{") - code.count(b"}")
    ends: dict[int, int] = {}
    opened: list[tuple[int, int]] = []
    indent = line_start = 0
    for mark in (_BRACE_OR_INDENT if excess > 0 else _BRACE).finditer(code):
        if mark[0] == b"{":
            opened.append((mark.start(), indent))
        elif mark[0] != b"}":
            indent, line_start = len(mark[0]) - 1, mark.end()
        elif opened:
            while excess > 0 and mark.start() == line_start and opened[1:] and opened[-1][1] > indent:
                ends[opened.pop()[0]] = mark.end()
                excess -= 1
            ends[opened.pop()[0]] = mark.end()
    return ends | {start: len(code) for start, _ in opened}


def _class_head(head: bytes) -> re.Match[bytes] | None:
    return _CLASS.fullmatch(head) if b"class" in head or b"struct" in head or b"union" in head else None


def _is_macro_before_a_head(head: bytes, group: re.Match[bytes], tail: re.Match[bytes]) -> bool:
    """As in `API(int) MAX(int a)`, where only capitals follow."""
    words = head[: group.start()].split()
    return len(words) == 1 and words[0].isupper() and b"(" in tail["macros"]


def _without_templates(head: bytes) -> bytes:
    """Also without attributes and exception lists, and with operators and destructors as plain names."""
    head = _OPERATOR.sub(lambda name: b"x" * len(name[0]), head)
    plain = bytearray(_NO_NAMES.sub(lambda part: b" " * len(part[0]), head))
    opened = []
    for mark in _ANGLE.finditer(bytes(plain)):
        if mark[0] == b"<":
            opened.append(mark.start())
        elif mark[0] == b">" and opened:
            blank(plain, opened.pop(), mark.end())
    return bytes(plain)
