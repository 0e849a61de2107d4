"""Races on files: a path is checked, and then used as if it still named the same file."""

from collections.abc import Iterator

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding

_CHECKS_RIGHTS = {"access", "_access", "_waccess", "euidaccess", "eaccess"}
_CHECKS = _CHECKS_RIGHTS | {"stat", "stat64", "lstat", "lstat64", "_stat", "_wstat"}
_OPENS = {"open", "open64", "_open", "_wopen", "fopen", "fopen64", "_wfopen", "creat"}
_CHANGES = {"chmod", "chown", "truncate"}
_OTHER_USES = {"unlink", "remove", "rename", "mkdir", "rmdir", "opendir", "chdir", "execv", "execl", "execve"}
_WRITE_MODES, O_CREAT, O_EXCL, _O_NOFOLLOW = 0o3, 0o100, 0o200, 0o400000  # of Linux, for which C is preprocessed


def file_races(functions: Functions) -> Iterator[Finding]:
    for function in functions.of("c", "swift"):
        calls = [(point, event) for point, event in function.events("call") if _path(event) is not None]
        for (rank, _), check in (one for one in calls if one[1].name in _CHECKS):
            if any(event.name.startswith("fstat") for _, event in calls):  # it checks again what it has opened
                break
            for (later, _), use in calls:
                is_use = use.name in _OPENS or use.name in _CHANGES or use.name in _OTHER_USES
                follows = is_use and _path(use) == _path(check) and rank < later and function.dominates(rank, later)
                if follows and _decides(function, check, later):
                    yield _finding(function, check, use)


def _path(event: Event) -> int | None:
    call = event.call
    return call.arguments[0] if call and call.arguments and not call.targets and not call.has_receiver else None


def _decides(function: Function, check: Event, rank: int) -> bool:
    tests = (
        (number, block) for number, block in function.blocks.items() if block.condition is not None and number < rank
    )
    return any(
        function.conditions.depends(block.condition or 0, [check.value])
        and (function.dominates(number, rank) and not _always_leads(function, number, rank))
        for number, block in tests
    )


def _always_leads(function: Function, first: int, second: int) -> bool:
    """No path from the first block ends, or gets past the second, without going through it."""
    pending, seen = [first], {first, second}
    while pending:
        rank = pending.pop()
        successors = [one for one in function.blocks[rank].successors if one is not None]
        if not successors or rank > second:
            return False
        pending += set(successors) - seen
        seen.update(successors)
    return True


def open_mode(function: Function, event: Event) -> int | None:
    """The flags of `open`, or those that the mode of `fopen` stands for. None if they are not known."""
    assert event.call
    if event.name == "creat":
        return 1 | O_CREAT
    given = function.values[event.call.arguments[1]] if event.name in _OPENS and event.call.arguments[1:] else ("",)
    if given[0] != "literal":
        return None
    if not isinstance(mode := given[1], str):
        return mode if isinstance(mode, int) else None
    return (1 | O_CREAT if mode.startswith(("w", "a")) else 2 if "+" in mode else 0) | O_EXCL * ("x" in mode)


def _score(function: Function, check: Event, use: Event) -> float:
    """Most programs that look before they read lose nothing in a race."""
    if use.name in _CHANGES:  # `stat` asks what a file is, but the others are used as a guard
        return 0.6 if check.name.lstrip("_w").startswith("stat") else 0.75
    if use.name not in _OPENS:
        return 0.4
    mode = open_mode(function, use)
    if mode is not None and mode & (O_EXCL | _O_NOFOLLOW):
        return 0.2
    if (mode is not None and mode & _WRITE_MODES) or check.name.startswith("lstat"):
        return 0.75
    assert check.call
    asks_rights = check.name in _CHECKS_RIGHTS and function.values[check.call.arguments[-1]] != ("literal", 0)
    return 0.7 if asks_rights else 0.5


def _finding(function: Function, check: Event, use: Event) -> Finding:
    assert use.call
    name = quoted(use.call.names[0]) if use.call.names[0] else "the path"
    trace = (
        function.step(check.location, f"`{check.name}` checks {name}"),
        function.step(use.location, f"`{use.name}` looks it up again"),
    )
    message = sentence(f"{name} may name another file at `{use.name}` than when `{check.name}` checked it")
    return Finding(367, _score(function, check, use), message, trace, use.call.names[0] or use.name)
