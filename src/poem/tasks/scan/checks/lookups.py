"""Searches in C that give null when they find nothing, and whose result is used without a test.

A program often knows that a search in its own data succeeds. It cannot know that of its input.
"""

import re
from collections.abc import Collection, Iterator

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.paths import starting
from poem.tasks.scan.checks.tracking import Tracker
from poem.tasks.scan.checks.values import RESULT, Event, operands
from poem.tasks.scan.findings import Finding

_ASKS_THE_SYSTEM = re.compile(
    r"(secure_)?getenv|getpw(nam|uid)|getgr(nam|gid)|gethostby(name|addr)|get(serv|proto)byname|opendir|readdir|popen"
    r"|getlogin|ttyname|crypt"
)
_SEARCHES = re.compile(r"(str|wcs|mem)r?chr|(str|wcs)(case)?str|memmem|strpbrk|strtok(_r)?|strsep")
_NEEDS_A_POINTER = re.compile(
    r"str(n?len|n?dup|[nl]?cpy|[nl]?cat|n?(case)?cmp|r?chr|str|c?spn)|ato[ilf]|f?puts|fgets|f?open|readdir|[pf]close"
)
_CONVERTS = re.compile(r"strto(u?ll?|d|f)|sscanf")  # only its first argument must not be null
_SURE, _CANDIDATE = 0.75, 0.5


def failed_lookups(functions: Functions) -> Iterator[Finding]:
    tracker = Tracker(functions, _dereferenced, sees_offsets=True)
    for function in functions.of("c"):
        calls = function.events("call")
        inputs = _input_values(function)
        for point, event in calls:
            if not (score := _risk(functions, function, event, inputs)):
                continue
            start = starting(function, point, event.value, 0)
            if harm := tracker.follow(function, start, point[1] + 1).surest:
                name = quoted(harm.name)
                is_repeated = any(_is_same_call(function, event, other) for at, other in calls if at < point)
                has_doubts = harm.within or harm.before or is_repeated or _is_guarded(function, event, harm.block)
                first = function.step(event.location, f"`{event.name}` may return null")
                trace = (first, *harm.steps[:-1], harm.steps[-1]._replace(note=f"{name} is dereferenced"))
                message = sentence(f"{name} is dereferenced, but `{event.name}` may have returned null")
                yield Finding(476, _CANDIDATE if has_doubts else score, message, trace, harm.name)


def _input_values(function: Function) -> set[int]:
    """What the function itself has read from outside."""
    calls = ((event.value, event.call) for _, event in function.events("call") if event.call)
    found = {result if at == RESULT else call.arguments[at] for result, call in calls for at in call.inputs}
    if function.graph.function == "main":
        found |= {value for value, definition in function.inputs.items() if definition == ("parameter", 1)}
    return found


def _risk(functions: Functions, function: Function, event: Event, inputs: Collection[int]) -> float:
    call = event.call
    assert call
    if not call.is_own and _ASKS_THE_SYSTEM.fullmatch(event.name):
        return _SURE
    if not inputs:
        return 0
    depends = function.conditions.depends
    if not call.is_own and _SEARCHES.fullmatch(event.name) and call.arguments:
        goes_on = event.name.startswith("strtok") and function.values[call.arguments[0]] == ("literal", 0)
        seeks_the_end = function.values[call.arguments[-1]] == ("literal", 0)
        return _SURE if (goes_on or depends(call.arguments[0], inputs)) and not seeks_the_end else 0
    callee = functions.callee(function, call)
    is_asked_for_input = any(depends(argument, inputs) for argument in call.arguments)
    return _SURE if callee and is_asked_for_input and _ends_with_null(callee) else 0


def _ends_with_null(function: Function) -> bool:
    """As a search does after its loop."""
    returns = sorted((event for _, event in function.events("return")), key=lambda event: event.location)
    return len(returns) > 1 and function.values[returns[-1].value] == ("literal", 0)


def _is_same_call(function: Function, event: Event, earlier: Event) -> bool:
    """As in `if (getenv("A")) puts(getenv("A"))`."""
    return function.values[earlier.value] == function.values[event.value] and not event.name.startswith("strtok")


def _is_guarded(function: Function, event: Event, rank: int) -> bool:
    """Another function may have seen the same text, and approved of it."""
    assert event.call
    given = {value for value in event.call.arguments if function.values[value][0] != "literal"}
    checks = [one.value for _, one in function.events("call") if one.call and not one.call.inputs and one is not event]
    checks = [value for value in checks if function.conditions.depends(value, given)]
    return any(function.conditions.depends(condition, checks) for condition, _ in function.guards(rank))


def _dereferenced(function: Function, event: Event, aliases: Collection[int]) -> int | None:
    call = event.call
    if not call:
        return event.value if event.kind == "use" and event.value in aliases else None
    count = len(call.arguments) if _NEEDS_A_POINTER.fullmatch(event.name) else bool(_CONVERTS.fullmatch(event.name))
    for argument in () if call.is_own else call.arguments[:count]:
        definition = function.values[argument]
        pointer = operands(definition)[0] if definition[0] in ("address", "+") else argument
        if pointer in aliases:
            return pointer
    return None
