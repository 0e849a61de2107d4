"""Trying the largest value that a test lets through, since the analyzer reports only what is surely out of bounds.

`if (n > 16) return;` becomes `if ((n == 16 ? (void)0 : (void)0, n > 16)) return;`, which gives 16 a path of its own.
"""

import re
from collections.abc import Iterator, Sequence

from poem.frontend.c.lexing import DIRECTIVE
from poem.tasks.scan.analyzer.edits import Edit, Span, is_repeatable, parts_in_brackets
from poem.tasks.scan.analyzer.outline import words_in

BOUNDARY = b" ? (void)0 : (void)0, "
_MOST_IN_A_FUNCTION = 4  # each doubles the paths
_IF = re.compile(rb"\bif\s*\(")
_JOINT = re.compile(rb"&&|\|\|")
_COMPARISON = re.compile(rb"\s*((?:->|[^<>=!?,])+?)\s*(?<!-)([<>]=?)\s*((?:->|[^<>=!?,])+?)\s*")
_NOT_A_VARIABLE = re.compile(rb"\bsizeof\s*(?:\([^()]*\)|\*?[\w.>\[\]-]+)|\b(?:[A-Z][A-Z\d_]+(?:\([^()]*\))?|\w+_t)\b")
_LEAVES = re.compile(rb"\s*(?:\{[^{}]*?)?\b(?:return|goto|break|continue|throw|exit|abort)\b")
_SUBSCRIPT = re.compile(rb"\[([^\[\]]*)\]")


def boundary_edits(text: bytes, code: bytes, body: Span, buffer_calls: Sequence[Span]) -> list[Edit]:
    """For the comparisons with a constant of what is later an index, or an argument of one of the `buffer_calls`."""
    uses = [*(found.span(1) for found in _SUBSCRIPT.finditer(code, *body)), *buffer_calls]
    last_use = {word: start for start, end in sorted(uses) for word in words_in(code[start:end])}
    edits: list[Edit] = []
    for test in _IF.finditer(code, *body) if last_use else ():
        spans = parts_in_brackets(code, test.end() - 1)
        if len(spans) != 1 or DIRECTIVE.search(text, *spans[0]):
            continue
        end = spans[0][1]
        for span, value, largest in _limits(text, code, spans[0], leaves=bool(_LEAVES.match(code, end + 1))):
            if len(edits) < 2 * _MOST_IN_A_FUNCTION and any(last_use.get(word, 0) > end for word in words_in(value)):
                edits += [Edit(span[0], b"((%s) == %s%s" % (value, largest, BOUNDARY)), Edit(span[1], b")")]
    return edits


def _limits(text: bytes, code: bytes, condition: Span, *, leaves: bool) -> Iterator[tuple[Span, bytes, bytes]]:
    """Each comparison, with its value and the largest that passes. `leaves` if a true condition refuses the value."""
    joints = list(_JOINT.finditer(code, *condition))
    starts, ends = [condition[0], *(one.end() for one in joints)], [*(one.start() for one in joints), condition[1]]
    for span in zip(starts, ends, strict=True):
        found = _COMPARISON.fullmatch(code, *span)
        if not found or not is_repeatable(found[1]) or (found[2].startswith(b">") and not leaves):
            continue
        is_whole = all(side.count(b"(") == side.count(b")") for side in (found[1], found[3]))
        if is_whole and found[3] not in (b"0", b"1") and not words_in(_NOT_A_VARIABLE.sub(b"", found[3])):
            value, limit = (text[slice(*found.span(side))] for side in (1, 3))
            yield (found.start(1), found.end(3)), value, b"(%s)%s" % (limit, b" - 1" * (found[2] in (b"<", b">=")))
