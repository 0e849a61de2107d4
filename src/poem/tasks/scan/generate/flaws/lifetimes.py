"""Releasing memory or a resource never, twice, or before its last use."""

import re
from collections.abc import Iterator
from random import Random

from poem.tasks.scan.generate.flaws.checks import dereferences
from poem.tasks.scan.generate.flaws.code import BLOCKS, CALLS, HERE, Change, Code, Flaw

# Macros and "safe" variants often clear the pointer too, which makes a second call harmless.
_FREES = re.compile(r"(?!.*(?:safe|null|clear|_if))(?:\w*_|[a-z]{0,3})[fF]ree\Z")
_CLOSES = ("close", "fclose", "closedir", "pclose")
_ACQUIRES = {
    "c": re.compile(r"(?i).*(?:[mcz]alloc|dup)\Z|f?open\Z|opendir\Z|popen\Z|socket\Z"),
    "java": re.compile(
        r"(?:File(?:InputStream|OutputStream|Reader|Writer)|RandomAccessFile|(?:Zip|Jar)File|(?:Server)?Socket"
        r"|new(?:Input|Output)Stream|newBuffered\w+|openStream|getResourceAsStream|getConnection|createStatement"
        r"|prepareStatement)\Z"
    ),
}
_NEARBY = 4


def frees(code: Code) -> Iterator[tuple[int, int]]:
    """Each statement such as `free(p);`, with its pointer."""
    for statement, call in _call_statements(code):
        given = code.arguments(call)
        if _FREES.match(code.callee(call)) and len(given) == 1:
            pointer = given[0]
            if code.kind(pointer) in ("identifier", "field_expression") and not code.find(*CALLS, within=pointer):
                yield statement, pointer


def _call_statements(code: Code) -> Iterator[tuple[int, int]]:
    for call in code.find(*CALLS):
        if code.kind(statement := code.tree.parents[call]) == "expression_statement":
            yield statement, call


def _releases(code: Code) -> Iterator[tuple[int, int]]:
    yield from frees(code)
    for statement, call in _call_statements(code):
        if code.callee(call) in _CLOSES:
            yield (
                statement,
                code.field(call, "object") if code.language == "java" else [call, *code.arguments(call)][-1],
            )


def _acquires(code: Code, value: int) -> bool:
    return any(_ACQUIRES[code.language].match(code.callee(node)) for node in code.subtree(value))


def dropped_releases(code: Code, random: Random) -> Iterator[Flaw]:
    """Every release of a local goes, since another might still cover the path of one."""
    for target, value in code.assignments():
        if code.role(target) != "local" or not _acquires(code, value):
            continue
        here, parent = code.prefix(target, HERE), code.tree.parents[target]
        if code.kind(parent) == "resource":
            yield from _without_try_with_resources(code, parent)
            continue
        releases = [statement for statement, what in _releases(code) if code.text(what) == code.text(target)]
        if releases and not _escapes(code, target):
            removals = [_removal(code, statement) for statement in releases]
            if None not in removals:
                yield Flaw("CWE-772", [here, *filter(None, removals)])


def _escapes(code: Code, variable: int) -> bool:
    values = [value for _, value in code.assignments()]
    values += [code.bare(part) for node in code.find("return_statement") for part in code.tree.parts[node]]
    return bool(code.occurrences(variable, values))


def _removal(code: Code, statement: int) -> Change | None:
    """Takes an `if` that holds nothing else with it: an empty block would betray the edit."""
    while code.kind(parent := code.tree.parents[statement]) not in BLOCKS or len(code.tree.parts[parent]) == 1:
        if code.kind(parent) not in (*BLOCKS, "if_statement") or code.tree.field(parent, "alternative") is not None:
            return None
        statement = parent
    return code.remove(statement)


def _without_try_with_resources(code: Code, resource: int) -> Iterator[Flaw]:
    resources = code.tree.parents[resource]
    statement, starts, ends = code.tree.parents[resources], code.tree.starts, code.tree.ends
    inner = code.tree.parts[code.field(statement, "body")]
    if inner and code.statement_of(statement) == statement:
        lines = [(HERE if one == resource else "") + code.text(one) + ";" for one in code.tree.parts[resources]]
        declared = code.insert_before(inner[0], *lines).text
        if code.tree.of_kind(statement, "catch_clause", "finally_clause"):
            yield Flaw("CWE-772", [code.replace(resources, ""), code.prefix(inner[0], declared)])
        else:
            head, tail = (starts[statement], starts[inner[0]]), (ends[inner[-1]], ends[statement])
            yield Flaw("CWE-772", [Change(*head, declared), Change(*tail, "")])


def double_frees(code: Code, random: Random) -> Iterator[Flaw]:
    for statement, pointer in frees(code):
        again = code.text(statement)
        if code.statement_of(statement) == statement:
            for later in code.following(statement)[:_NEARBY]:
                if code.assigns(later, pointer) or code.kind(later) == "labeled_statement" or code.leaves(later):
                    break
                if not code.occurrences(pointer, code.subtree(later)):
                    yield Flaw("CWE-415", [code.insert_after(later, HERE + again)])
        # On a path that goes on to the real release, as in an error branch that ends in `goto out`.
        earlier = [one for one in code.statements() if one < statement and statement not in code.subtree(one)]
        for one in earlier[-2 * _NEARBY :] + [one for one in earlier if code.kind(one) == "goto_statement"]:
            if not code.occurrences(pointer, code.subtree(one)):
                changes = [code.insert_before(one, again), code.prefix(statement, HERE)]
                yield Flaw("CWE-415", changes, holds=_frees_twice)


def _frees_twice(code: Code) -> bool:
    freed = {code.find("identifier", within=pointer)[0]: code.text(pointer) for _, pointer in frees(code)}
    return any(
        first < second and freed[first] == freed.get(second) for second, first in code.last_uses if first in freed
    )


def uses_after_free(code: Code, random: Random) -> Iterator[Flaw]:
    """The release moves up, above a statement that still needs the memory."""
    for statement, pointer in frees(code):
        if code.statement_of(statement) != statement:
            continue
        for earlier in code.preceding(statement)[:_NEARBY]:
            root = code.find("identifier", within=pointer)[0]
            is_loop_macro = any(code.text(keyword) != "if" for keyword in code.find("if", within=earlier))
            if code.assigns(earlier, pointer) or code.assigns(earlier, root) or is_loop_macro:
                break
            if code.kind(earlier) == "labeled_statement":
                break
            released = {what for _, what in frees(code)}
            uses = [use for use in code.occurrences(pointer, code.subtree(earlier)) if use not in released]
            uses = [u for u in uses if dereferences(code, u) or code.kind(code.tree.parents[u]) == "argument_list"]
            if uses:
                moved = code.insert_before(earlier, code.text(statement))
                yield Flaw("CWE-416", [moved, code.prefix(uses[0], HERE), code.remove(statement)])
