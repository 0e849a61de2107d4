"""Closing the braces of a fragment that was cut short, so that the parser still sees its function."""

import re

_BRACE_OR_TEXT = re.compile(
    rb'''[{}]|//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?"""|"(?<!\\")(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])\'''', re.DOTALL
)


def missing_braces(text: bytes) -> bytes:
    found = _BRACE_OR_TEXT.findall(text)
    return b"\n" + b"}" * (found.count(b"{") - found.count(b"}"))
