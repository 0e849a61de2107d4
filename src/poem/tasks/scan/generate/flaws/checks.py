"""Dropping a check for null, where the function alone shows that the value may be null."""

import re
from collections.abc import Iterable, Iterator
from random import Random

from poem.tasks.scan.generate.flaws.code import BLOCKS, HERE, Change, Code, Flaw

_MAY_GIVE_NULL = {
    "c": re.compile(r"(?i)(?!x).*(?:alloc|dup$|_new$|getenv|strr?chr|strstr|strtok|fopen)"),
    "java": re.compile(
        r"(?:get|poll|peek|readLine|listFiles|get(?:Property|env|Parameter|Header|Attribute|Annotation|Cookies"
        r"|ParentFile|Resource|ResourceAsStream|InitParameter))\Z"
    ),
}
_NEEDS_MEMORY = re.compile(r"mem(?:cpy|set|move)\Z|str(?:n|l)?(?:cpy|cat|len|cmp)\Z|sn?printf\Z|f(?:read|write|gets)\Z")
_THROUGH = {
    "c": (("field_expression", "argument"), ("subscript_expression", "argument"), ("pointer_expression", "argument")),
    "java": (("method_invocation", "object"), ("field_access", "object"), ("array_access", "array")),
}


def null_test(code: Code, condition: int) -> tuple[int, bool] | None:
    """What a condition compares with null, and whether it is true for null."""
    node = code.bare(condition)
    if code.kind(node) == "binary_expression" and code.operator(node) in ("==", "!="):
        sides = [code.bare(code.field(node, side)) for side in ("left", "right")]
        others = [side for side in sides if code.text(side) not in ("NULL", "null")]
        return (others[0], code.operator(node) == "==") if len(others) == 1 else None
    if code.language == "c" and code.kind(node) == "unary_expression" and code.operator(node) == "!":
        return code.bare(code.field(node, "argument")), True
    return (node, False) if code.language == "c" and code.kind(node) in ("identifier", "field_expression") else None


def dereferences(code: Code, node: int) -> bool:
    parent = code.tree.parents[node]
    if code.kind(parent) == "argument_list":
        return bool(_NEEDS_MEMORY.match(code.callee(code.tree.parents[parent])))
    through = (code.kind(parent), code.tree.fields[node]) in _THROUGH[code.language]
    unevaluated = "sizeof" in code.text(code.tree.parents[code.tree.parents[parent]])[:6]
    return through and not unevaluated and (code.language == "java" or code.operator(parent) not in ("&", "."))


def dropped_null_checks(code: Code, random: Random) -> Iterator[Flaw]:
    for check in code.find("if_statement"):
        test, body = null_test(code, code.field(check, "condition")), code.field(check, "consequence")
        if not test or code.statement_of(check) != check or code.tree.field(check, "alternative") is not None:
            continue
        (value, when_null), earlier = test, code.preceding(check)[:2]
        if when_null and not code.leaves(body):
            continue
        kept = ""
        if code.kind(value) == "assignment_expression":
            earlier, kept, value = [value], code.text(value) + ";", code.field(value, "left")
        sources = [
            source for one in earlier for to, source in code.assignments(one) if code.text(to) == code.text(value)
        ]
        use = _first_dereference(code, value, code.following(check) if when_null else [body])
        if use is None or not sources or not _MAY_GIVE_NULL[code.language].match(code.callee(sources[0])):
            continue
        if when_null:
            changes = [code.replace(check, kept) if kept else code.remove(check)]
        else:
            changes = _unwrapped(code, check, body, kept)
        yield Flaw("CWE-476", [*changes, code.prefix(use, HERE)])


def _first_dereference(code: Code, value: int, statements: Iterable[int]) -> int | None:
    """Unless the value is assigned or tested again before."""
    for statement in statements:
        for use in code.occurrences(value, code.subtree(statement)):
            if dereferences(code, use):
                return use
            parent = code.tree.parents[use]
            if code.tree.fields[use] == "left" or code.kind(parent) not in ("argument_list", "assignment_expression"):
                return None
    return None


def _unwrapped(code: Code, check: int, body: int, kept: str) -> list[Change]:
    inner = code.tree.parts[body] if code.kind(body) in BLOCKS else [body]
    starts, ends = code.tree.starts, code.tree.ends
    return [Change(starts[check], starts[inner[0]], kept), Change(ends[inner[-1]], ends[check], "")]
