"""Juliet's flaw patterns. Its families are too fine to split on: most differ only in type, source or sink."""

import re

_FAMILY = re.compile(r"(?P<suite>(?:.*/)?)CWE(?P<cwe>\d+)(?P<rest>(?:_\w*)?)", re.IGNORECASE)

# Juliet writes these CWEs from the templates of another, with a different storage, direction, source or sink.
_SAME_FLAW = {
    36: 23,  # absolute and relative paths
    81: 80,  # where in a page the script lands
    83: 80,
    122: 121,  # heap and stack
    127: 124,  # reading and writing before a buffer
    191: 190,  # underflow and overflow
    195: 194,  # a negative short or int as a size
    321: 259,  # a hard-coded key or password
    523: 549,  # one HTML form for a password, with another text
    534: 533,  # which log gets the secret
    535: 533,
    571: 570,  # always true and always false
    598: 549,
    606: 400,  # a loop's count from a string or a number
    775: 772,  # a file or another resource left open
}
_UNCHECKED_INDEX = re.compile(r"_CWE(?:129|839)(?:_|\Z)", re.IGNORECASE)  # one template, under five CWEs

# The only words in a family's name that start a pattern of its own within a CWE.
_PATTERNS = {
    121: ("CWE131", "CWE135", "CWE193", "CWE805", "CWE806", "sizeof", "type_overrun"),
    126: ("CWE170",),
    401: ("malloc_realloc",),
    476: ("binary_if", "deref_after_check", "null_check_after_deref"),
}
_SAME_PATTERN = {"_dest_": "_cwe805_", "_src_": "_cwe806_"}  # the same buffers, with strcpy in place of strncpy


def flaw_pattern(family: str) -> str:
    """The group of a family such as `juliet-c/CWE78_OS_Command_Injection__char_console_execl`. Other names stay."""
    if not (name := _FAMILY.fullmatch(family)):
        return family
    cwe = 129 if _UNCHECKED_INDEX.search(name["rest"]) else int(name["cwe"])
    cwe, words = _SAME_FLAW.get(cwe, cwe), name["rest"].lower() + "_"
    for word, same in _SAME_PATTERN.items():
        words = words.replace(word, same)
    pattern = next((f"__{word}" for word in _PATTERNS.get(cwe, ()) if f"_{word.lower()}_" in words), "")
    return f"{name['suite'].lower()}CWE{cwe}{pattern}"
