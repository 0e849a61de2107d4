"""Which of a project's functions release an argument, and calls of allocators that may fail."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.frontend.c.lexing import DIRECTIVE
from poem.tasks.scan.analyzer.edits import CALL, Edit, Span, is_call, parts_in_brackets
from poem.tasks.scan.analyzer.outline import WORD, Function

STANDARD_ALLOCATORS = frozenset(b"malloc calloc realloc reallocarray aligned_alloc strdup strndup wcsdup".split())
MAY_FAIL = b"(__poem_fails() ? 0 : "
_STATEMENT = re.compile(
    rb"\b(?:(\w+)\s*\(((?:[^();]|\([\w\s]+\*\s*\))*)\)|(delete)(?:\s*\[\s*\])?\s*\b(\w+))\s*;",
)
_CAST = re.compile(rb"\([^()]*\)")
_LEAVES = re.compile(rb"\b(?:return|goto|throw)\b")
_NULL_TEST = rb"\bif\s*\(\s*(?:!\s*%s|%s\s*==\s*(?:NULL|nullptr|0))\s*\)[\s{]*return\b"


class Handover(NamedTuple):
    """A statement that gives a function's parameter to another function, or to `delete`."""

    function: bytes
    parameter: int
    name: bytes  # of the parameter
    callee: bytes
    argument: int
    start: int
    is_sure: bool  # every call that passes a pointer gets there


def handovers_in(code: bytes, function: Function) -> Iterator[Handover]:
    declared = (WORD.findall(code, *span) for span in parts_in_brackets(code, function.parameters[0]))
    parameters = {words[-1]: number for number, words in enumerate(declared) if words}
    for found in _STATEMENT.finditer(code, function.body, function.end) if parameters else ():
        for argument, written in enumerate(_CAST.sub(b"", found[2] or found[4] or b"").split(b",")):
            if (name := written.strip()) in parameters:
                is_sure = _is_always_reached(code[function.body : found.start()], name)
                own = function.name.rpartition("::")[2].encode()
                yield Handover(own, parameters[name], name, found[1] or found[3], argument, found.start(), is_sure)


def _is_always_reached(before: bytes, name: bytes) -> bool:
    if before.count(b"{") - before.count(b"}") != 1 or not before.rstrip().endswith((b";", b"{", b"}")):
        return False
    if len(_LEAVES.findall(before)) > 1 or re.search(rb"(?<![\w.>])%s\s*[-+]?=(?!=)" % name, before):
        return False
    return not _LEAVES.search(before) or bool(re.search(_NULL_TEST % (name, name), before))


def releases(handovers: Sequence[Handover], known: Mapping[bytes, int]) -> list[Handover]:
    """Those that lead to one of the `known` functions, as the argument that it releases."""
    by_target: dict[tuple[bytes, int], list[Handover]] = {}
    for handover in handovers:
        by_target.setdefault((handover.callee, handover.argument), []).append(handover)
    found, pending = [], [(b"free", 0), (b"delete", 0), *known.items()]
    while pending:
        new = by_target.pop(pending.pop(), [])
        found += new
        pending += [(handover.function, handover.parameter) for handover in new]
    return found


def allocation_edits(
    text: bytes, code: bytes, body: Span, may_fail: Collection[bytes], declared: Collection[bytes] = ()
) -> Iterator[Edit]:
    """The analyzer assumes that allocation succeeds, and that a `declared` allocator initialises nothing."""
    for call in CALL.finditer(code, *body):
        if (call[2] in may_fail or call[2] in declared) and is_call(code, call.start()):
            spans = parts_in_brackets(code, call.end() - 1)
            if not spans or DIRECTIVE.search(text, call.start(), spans[-1][1]):
                continue
            before, after = (MAY_FAIL, b")") if call[2] in may_fail else (b"", b"")
            if call[2] in declared:
                before += b"({ __auto_type __poem = "
                after = b"; __poem_forget((char *)__poem); __poem; })" + after
            yield from (Edit(call.start(), before), Edit(spans[-1][1] + 1, after))
