"""Other spellings of the same tokens: continued lines and digraphs. No change here alters the text's length."""

import re

SPLICE = rb"\r*+\\\r?\n"
_SPACED_SPLICE = re.compile(rb"\\([ \t\f\v]++)(?=\r?\n)")
_SPLICE_IN_A_TOKEN = re.compile(rb"\\(?<=[^ \t\n,;(){}]\\)\r?\n(?:%s)*+(?=\S)" % SPLICE)
_REST_OF_TOKEN = re.compile(rb"(?:\w++|%s)++|.=?" % SPLICE)
_JOINS = re.compile(rb"\w\w|[-+*/%&|^<>=!]=|->|([-+&|<>])\1")
_DIGRAPHS = {b"<%": b"{ ", b"%>": b" }", b"<:": b"[ ", b":>": b" ]", b"%:": b"# "}
_DIGRAPH = re.compile(rb"<%|%>|<:(?!:\w)|:>|%:")  # but not C++'s `<::name`


def with_tight_splices(source: bytes) -> bytes:
    """Compilers allow spaces after the backslash. They go before it as CRs, which no label keeps."""
    return _SPACED_SPLICE.sub(lambda match: b"\r" * len(match[1]) + b"\\", source)


def respell(text: bytearray, code: bytearray) -> None:
    """Join split tokens and replace digraphs, wherever `code` shows them to be outside comments and literals."""
    position = 0
    while splice := _SPLICE_IN_A_TOKEN.search(code, position):
        start, end = splice.span()
        while start > position and code[start - 1] == ord("\r"):
            start -= 1
        position = end
        if _JOINS.match(code[start - 1 : start] + code[end : end + 1]) and (rest := _REST_OF_TOKEN.match(code, end)):
            position = rest.end()
            parts = re.split(b"(%s)" % SPLICE, code[start:position])
            text[start:position] = code[start:position] = b"".join(parts[::2] + parts[1::2])
    for match in _DIGRAPH.finditer(bytes(code)):
        text[slice(*match.span())] = code[slice(*match.span())] = _DIGRAPHS[match[0]]
