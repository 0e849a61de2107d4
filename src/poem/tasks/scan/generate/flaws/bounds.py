"""Letting an index or a copy run past the end of its buffer."""

import re
from collections.abc import Iterable, Iterator
from random import Random

from poem.tasks.scan.generate.flaws.code import CALLS, HERE, Code, Flaw

_READ, _WRITE = "CWE-125", "CWE-787"
_TAKES_LENGTH = re.compile(r"mem(?:cpy|set|move)\Z|strncpy\Z|arraycopy\Z")
_TAKES_INDEX = ("charAt", "get", "set", "substring")
_UNBOUNDED = {"snprintf": ("sprintf", 1), "vsnprintf": ("vsprintf", 1), "strncpy": ("strcpy", 2)}
_UNBOUNDED |= {"strlcpy": ("strcpy", 2), "strncat": ("strcat", 2), "strlcat": ("strcat", 2)}


def _first_access(code: Code, index: int, statements: Iterable[int]) -> tuple[int, str] | None:
    """Where `index` first picks an element or sizes a copy, and the CWE if it is too large."""
    tree = code.tree
    for statement in statements:
        for use in code.occurrences(index, code.subtree(statement)):
            outer = tree.parents[use] if code.kind(tree.parents[use]) == "update_expression" else use
            parent = tree.parents[outer]
            if tree.fields[outer] == "index":
                written = tree.fields[parent] == "left" and code.kind(tree.parents[parent]) == "assignment_expression"
                return use, _WRITE if written else _READ
            if code.kind(parent) == "argument_list" and tree.parts[parent][-1] == outer:
                callee = code.callee(tree.parents[parent])
                if _TAKES_LENGTH.match(callee):
                    return use, _WRITE
                if code.language == "java" and callee in _TAKES_INDEX:
                    return use, _READ
        if code.assigns(statement, index):
            return None
    return None


def _upper_limits(code: Code) -> Iterator[tuple[int, int, tuple[int, str]]]:
    """Each early exit for too large a value, with its comparison and the access that it guards."""
    for check in code.find("if_statement"):
        if code.statement_of(check) != check or code.tree.field(check, "alternative") is not None:
            continue
        if _refuses(code, code.field(check, "consequence")):
            for test in code.find("binary_expression", within=code.field(check, "condition")):
                if code.operator(test) in (">", ">=") and code.text(code.field(test, "right")) != "0":
                    access = _first_access(code, code.bare(code.field(test, "left")), code.following(check))
                    if access:
                        yield check, test, access


def _refuses(code: Code, branch: int) -> bool:
    """A branch that computes something before it leaves is a short cut, not a check."""
    computes = any(not _is_constant(code, value) for _, value in code.assignments(branch))
    return code.leaves(branch) and not computes and len(code.find(*CALLS, within=branch)) <= 3


def _is_constant(code: Code, node: int) -> bool:
    return re.fullmatch(r"-?[A-Z_\d]+|false", code.text(node)) is not None


def dropped_bounds_checks(code: Code, random: Random) -> Iterator[Flaw]:
    for check, _, (use, cwe) in _upper_limits(code):
        if not any(code.assignments(code.field(check, "condition"))):
            yield Flaw(cwe, [code.remove(check), code.prefix(use, HERE)])


def shifted_bounds(code: Code, random: Random) -> Iterator[Flaw]:
    for loop in code.find("for_statement", "while_statement"):
        test = code.bare(code.field(loop, "condition"))
        # With `i < n - 1` the last element was left out, so one more is within bounds.
        if code.operator(test) == "<" and code.operator(code.bare(code.field(test, "right"))) != "-":
            access = _first_access(code, code.field(test, "left"), [code.field(loop, "body")])
            if access:
                yield Flaw(access[1], [code.replace(code.field(test, "operator"), HERE + "<=")])
        for index, start in code.assignments(loop) if code.operator(test) == ">=" else ():
            from_last = start < test and code.operator(start) == "-" and code.text(code.field(start, "right")) == "1"
            if from_last and (access := _first_access(code, index, [code.field(loop, "body")])):
                yield Flaw(access[1], [code.replace(start, HERE + code.text(code.field(start, "left")))])
    for _, test, (use, cwe) in _upper_limits(code):
        if code.operator(test) == ">=" and code.tree.fields[use] == "index":
            yield Flaw(cwe, [code.replace(code.field(test, "operator"), HERE + ">")])
    for node in code.find("binary_expression"):
        left, parent = code.text(code.field(node, "left")), code.tree.parents[node]
        if code.text(code.field(node, "right")) == "1":
            ends_array = code.tree.fields[node] == "index" and re.match(r"sizeof\b|.*\.length\Z", left)
            holds_string = left.startswith("strlen") and "alloc" in code.callee(code.tree.parents[parent])
            if (ends_array and code.operator(node) == "-") or (holds_string and code.operator(node) == "+"):
                yield Flaw(_WRITE if code.language == "c" else _READ, [code.replace(node, HERE + left)])


def unbounded_copies(code: Code, random: Random) -> Iterator[Flaw]:
    for call in code.find(*CALLS):
        name, place = _UNBOUNDED.get(code.callee(call), ("", 0))
        given = [code.text(part) for part in code.tree.parts[code.field(call, "arguments")]]
        if name and len(given) > 2 and "sizeof" in given[place]:
            source = given[2 if place == 1 else 1]
            if not source.startswith('"') or ("printf" in name and "%s" in source):
                yield Flaw(
                    _WRITE, [code.replace(call, f"{HERE}{name}({', '.join(given[:place] + given[place + 1 :])})")]
                )
