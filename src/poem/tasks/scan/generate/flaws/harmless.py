"""Edits that add no flaw but look like those that do, so that an edit alone is no clue."""

import re
from collections.abc import Iterator
from random import Random

from poem.tasks.scan.generate.flaws.checks import null_test
from poem.tasks.scan.generate.flaws.code import BLOCKS, CALLS, Change, Code
from poem.tasks.scan.generate.flaws.lifetimes import frees

_Edits = Iterator[list[Change]]
_LOGS = re.compile(r"(?i).*(?:log|debug|trace|warn|print(?:ln)?\Z)")


def harmless_edit(code: Code, random: Random) -> str:
    kinds = (
        _same_bounds,
        _same_null_tests,
        _dropped_logs,
        _dropped_guards,
        _earlier_frees,
        _frees_of_null,
        _split_frees,
    )
    options = [edits for kind in random.sample(kinds, 3) if (edits := list(kind(code)))]
    return code.changed(random.choice(random.choice(options)) if options else ())


def _same_bounds(code: Code) -> _Edits:
    for loop in code.find("for_statement"):
        test = code.field(loop, "condition")
        if code.operator(test) == "<":
            index, limit = (code.text(code.field(test, side)) for side in ("left", "right"))
            yield [code.replace(test, f"{limit} > {index}")]
            # In C an unsigned limit of 0 would wrap.
            if code.language == "java" or limit.isupper() or limit.isdecimal():
                yield [code.replace(test, f"{index} <= {limit} - 1")]


def _same_null_tests(code: Code) -> _Edits:
    null = "NULL" if code.language == "c" else "null"
    for check in code.find("if_statement"):
        condition = code.field(check, "condition")
        test = null_test(code, condition)
        if test and null in code.text(condition) and code.kind(test[0]) == "identifier":
            name = code.text(test[0])
            yield [code.replace(condition, f"({null} {'==' if test[1] else '!='} {name})")]
            if code.language == "c":
                yield [code.replace(condition, f"({'!' * test[1]}{name})")]


def _dropped_logs(code: Code) -> _Edits:
    for call in code.find(*CALLS):
        statement = code.tree.parents[call]
        in_company = code.statement_of(call) == statement and code.following(statement)
        if in_company and code.kind(statement) == "expression_statement" and _LOGS.match(code.callee(call)):
            yield [code.remove(statement)]


def _dropped_guards(code: Code) -> _Edits:
    """`free` takes null."""
    for statement, pointer in frees(code):
        check = code.tree.parents[statement]
        if code.kind(check) == "if_statement" and code.tree.field(check, "alternative") is None:
            test = null_test(code, code.field(check, "condition"))
            if test and not test[1] and code.text(test[0]) == code.text(pointer):
                yield [code.replace(check, code.text(statement))]


def _earlier_frees(code: Code) -> _Edits:
    """Above an assignment of a constant, which cannot reach the memory under another name."""
    for statement, pointer in frees(code):
        for earlier in code.preceding(statement)[:1] if code.statement_of(statement) == statement else ():
            plain = re.fullmatch(r"(\w+) = -?(?:\d+|[A-Z_]+);", code.text(earlier))
            if plain and plain[1] not in code.text(pointer):
                yield [code.insert_before(earlier, code.text(statement)), code.remove(statement)]


def _frees_of_null(code: Code) -> _Edits:
    for statement, pointer in frees(code):
        if code.statement_of(statement) == statement and code.callee(statement + 1) == "free":
            yield [code.insert_before(statement, code.text(statement), f"{code.text(pointer)} = NULL;")]


def _split_frees(code: Code) -> _Edits:
    """One release in each branch, as in the paper's Figure 8."""
    for statement, _ in frees(code):
        for check in code.preceding(statement)[:1] if code.statement_of(statement) == statement else ():
            arms = [code.tree.field(check, name) for name in ("consequence", "alternative")]
            if code.kind(check) != "if_statement" or code.kind(arms[0]) not in BLOCKS or code.leaves(arms[0] or 0):
                continue
            if arms[1] is None and (inner := code.tree.parts[arms[0] or 0]):
                release = code.text(statement)
                otherwise = code.insert_after(check, "else", "    " + release)
                yield [code.insert_after(inner[-1], release), otherwise, code.remove(statement)]
