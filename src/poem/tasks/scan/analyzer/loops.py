"""Taking the analyzer to the last round of a loop. By itself it gives up after four, and never sees what follows.

A counted loop that only assigns elements goes from its first round straight to its last, and the arrays become
unknown. A short loop gets a literal bound, which the analyzer unrolls.
"""

import operator
import re
from collections.abc import Iterator

from poem.frontend.c.lexing import DIRECTIVE
from poem.tasks.scan.analyzer.edits import Edit, Span, is_repeatable, parts_in_brackets

_MOST_UNROLLED = 12
_FOR = re.compile(rb"\bfor\s*\(")
_STEP = re.compile(rb"\s*(?:(\w+)\s*(\+\+|--)|(\+\+|--)\s*(\w+))\s*")
_CONDITION = re.compile(rb"\s*(\w+)\s*([<>]=?)(?![<>])((?:->|[^&|?<>=,])+)")
_NUMBERS = re.compile(rb"[\s(]*(\d{1,9})\s*(?:([-+*/])\s*([1-9]\d{0,8}))?[\s)]*")
_OPERATORS = {b"+": operator.add, b"-": operator.sub, b"*": operator.mul, b"/": operator.floordiv}
_LAST = {(b"++", b"<"): b" - 1", (b"++", b"<="): b"", (b"--", b">"): b" + 1", (b"--", b">="): b""}
_ASSIGNMENT = re.compile(
    rb"\s*(\w+(?:(?:\.|->)\w+)*)\s*(\[[^=;]*\](?:\.\w+)*)\s*(?:[-+*/|&^]|<<|>>)?=(?!=)(.*)", re.DOTALL
)
_BLOCK = re.compile(rb"\s*\{")


def loop_edits(text: bytes, code: bytes, body: Span) -> Iterator[Edit]:
    for loop in _FOR.finditer(code, *body):
        head = parts_in_brackets(code, loop.end() - 1, b";")
        if len(head) != 3:
            continue
        condition, step = _CONDITION.fullmatch(code, *head[1]), _STEP.fullmatch(code, *head[2])
        if not condition or not step or condition[1] != (step[1] or step[4]):
            continue
        counter, bound, way = condition[1], text[slice(*condition.span(3))], (step[2] or step[3], condition[2])
        number = _number(bound)
        if number is not None and number <= _MOST_UNROLLED and way[0] == b"++":
            if not bound.strip().isdigit() and bound.count(b"(") == bound.count(b")"):
                yield Edit(condition.start(3), b" %d" % number, len(bound))
        elif way in _LAST and is_repeatable(condition[3]) and (arrays := _assigned_arrays(text, code, head[2][1] + 1)):
            if not any(array in bound for array in arrays):
                last = b"(%s)%s" % (bound, _LAST[way])
                forgetting = b"".join(b"__poem_forget((void *)&%s[0]), " % array for array in arrays)
                skip = b", %s %s %s ? (void)(%s%s = %s) : (void)0"
                yield Edit(head[2][1], skip % (counter, way[1][:1], last, forgetting, counter, last))


def _number(written: bytes) -> int | None:
    if not (found := _NUMBERS.fullmatch(written)):
        return None
    return int(_OPERATORS[found[2]](int(found[1]), int(found[3]))) if found[2] else int(found[1])


def _assigned_arrays(text: bytes, code: bytes, start: int) -> list[bytes]:
    """Empty if the statement at `start` does anything else."""
    if block := _BLOCK.match(code, start):
        statements = parts_in_brackets(code, block.end() - 1, b";")
        if not statements or code[slice(*statements.pop())].strip():
            return []
    else:
        statements = [(start, code.find(b";", start))]
    found = [_ASSIGNMENT.fullmatch(code, *span) for span in statements]
    arrays = [one[1] for one in found if one and is_repeatable(one[2]) and is_repeatable(one[3])]
    is_plain = arrays and len(arrays) == len(found) and not DIRECTIVE.search(text, start, statements[-1][1])
    return list(dict.fromkeys(arrays)) if is_plain else []
