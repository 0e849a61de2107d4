"""What lowering hides from the parser or shows it otherwise, beyond what the front end does.

The parser knows no typedefs, so it takes `(size_t)(p)->n` for a call and `(byte)*p` for a product.
"""

import re
from collections.abc import Callable

from poem.frontend.c.forms import GROUP
from poem.frontend.c.lexing import KEYWORDS, blank, last_before
from poem.frontend.c.repair import Draft

_EXTENSION = re.compile(
    rb"__(?<!\w__)(?:attribute(?:__)?\s*%(group)s|(?:restrict|restrict__|extension__)\b"
    rb"|builtin_offsetof\s*(?P<arguments>%(group)s)|(?P<keyword>signed|const|volatile)(?:__)?\b)" % {b"group": GROUP}
)
_LONE_NAME = re.compile(rb"\(\s*+([A-Za-z_]\w++)\s*+\)(?=\s*+(?:\(|[-+*&](?![-+&=>])))")
_TYPEDEF = re.compile(rb"typedef\b[^;{}]{1,400}?\b(\w++)\s*+(?:;|\)\s*+\()")
_FUNCTION_POINTER = re.compile(rb"(?:[;{}]|\A)\s*+((\w++)\s*+)\(\s*+\*\s*+\w++\s*+\)\s*+\(")
_BEFORE_A_VALUE = re.compile(rb"(?:\W|\b(?:return|case|else|do))\Z")


def disguise(is_typedef: Callable[[str], bool], draft: Draft) -> None:
    code = bytes(draft.code)
    for match in _EXTENSION.finditer(code):
        if match["arguments"]:
            _show(draft, match.start("arguments") + 1, match.end() - 1, b"")
        elif b"noreturn" not in match[0]:
            _show(draft, *match.span(), match["keyword"] or b"")
    for match in _FUNCTION_POINTER.finditer(code):  # `word (*f)(item *p);` would be two calls
        if match[2] not in KEYWORDS and len(match[1]) >= len(b"int"):
            _show(draft, *match.span(1), b"int")
    typedefs = {match[1]: match.end() for match in _TYPEDEF.finditer(code)}  # which nothing has read yet
    for match in _LONE_NAME.finditer(code):
        if typedefs[match[1]] <= match.start() if match[1] in typedefs else is_typedef(match[1].decode()):
            before = last_before(code, match.start()) + 1
            if _BEFORE_A_VALUE.search(code, max(0, before - len(b"return")), before):
                draft.text[match.end(1) - 1] = ord("*")  # `(byt*)` can only be a type


def _show(draft: Draft, start: int, end: int, text: bytes) -> None:
    for shown in (draft.text, draft.code):
        blank(shown, start, end)
        shown[start : start + len(text)] = text
