"""Taking the analyzer to the last round of a loop. By itself it gives up after four.

A short loop gets a literal bound, which the analyzer unrolls. A counted loop that only assigns elements goes from its
first round straight to its last, and the arrays become unknown. Each checks the elements that its last round uses.
"""

import operator
import re
from collections.abc import Iterable, Iterator

from poem.frontend.c.lexing import DIRECTIVE
from poem.tasks.scan.analyzer.edits import ASSIGNED, Access, Edit, Span, is_repeatable, parts_in_brackets
from poem.tasks.scan.analyzer.outline import WORD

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
_LEAVES = re.compile(rb"\b(?:break|return|goto|throw)\b")
_BRANCH = re.compile(rb"\?|&&|\|\||\)\s*[\w{(*]|\b(?:do|sizeof)\b")
_ELEMENT = re.compile(rb"(?<![\w.>&:])(\w+(?:(?:\.|->)\w+)*)\[\s*(\w+)\s*\]")
_CHANGED = re.compile(rb"\b(\w+)\s*(?:[-+*/|&^]?=(?!=)|\+\+|--)|(?:\+\+|--|&)\s*(\w+)\b(?![\[.-])")


def loop_edits(text: bytes, code: bytes, body: Span) -> Iterator[Edit]:
    for loop in _FOR.finditer(code, *body):
        head = parts_in_brackets(code, loop.end() - 1, b";")
        if len(head) != 3:
            continue
        condition, step = _CONDITION.fullmatch(code, *head[1]), _STEP.fullmatch(code, *head[2])
        if not condition or not step or condition[1] != (step[1] or step[4]):
            continue
        counter, bound, way = condition[1], text[slice(*condition.span(3))], (step[2] or step[3], condition[2])
        number, start = _number(bound), head[2][1] + 1
        if number is not None and number <= _MOST_UNROLLED and way[0] == b"++":
            if not bound.strip().isdigit() and bound.count(b"(") == bound.count(b")"):
                yield Edit(condition.start(3), b" %d" % number, len(bound))
        elif way in _LAST and is_repeatable(condition[3]):
            last, arrays = b"(%s)%s" % (bound, _LAST[way]), _assigned_arrays(text, code, start)
            if arrays and not any(array in bound for array in arrays):
                forgetting = b"".join(b"__poem_forget((char *)&%s[0]), " % array for array in arrays)
                skip = b", %s %s %s ? (void)(%s%s = %s) : (void)0"
                yield Edit(head[2][1], skip % (counter, way[1][:1], last, forgetting, counter, last))
            for access in _sure_accesses(text, code, start, counter, bound):
                array = access.buffer.encode()
                yield Edit(head[2][0], b"(void)%s[%s], " % (array, last), access=access)
                if way == (b"++", b"<="):  # in the form in which the size was allocated
                    in_bytes = b"(void)((char *)&%s[0])[%s * sizeof %s[0]], " % (array, last, array)
                    yield Edit(head[2][0], in_bytes, access=access)


def _sure_accesses(text: bytes, code: bytes, start: int, counter: bytes, bound: bytes) -> Iterable[Access]:
    """The elements at the counter that each round uses, if nothing ends the loop early."""
    block = _BLOCK.match(code, start)
    statements = parts_in_brackets(code, block.end() - 1, b";") if block else []
    end = statements[-1][1] if statements else code.find(b";", start)
    if _LEAVES.search(code, start, end) or DIRECTIVE.search(text, start, end):
        return ()
    if not block and b"{" in code[start:end]:
        return ()
    changed = {name for found in _CHANGED.findall(code, start, end) for name in found}
    branch = _BRANCH.search(code, start, end)
    found: dict[bytes, Access] = {}
    for use in _ELEMENT.finditer(code, start, branch.start() if branch else end):
        if use[2] == counter and changed.isdisjoint(WORD.findall(b" ".join((use[1], counter, bound)))):
            found.setdefault(use[1], Access("", use[1].decode(), bool(ASSIGNED.match(code, use.end())), use.span()))
    return found.values()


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
