"""Null dereference in Java, and the forced unwrapping of nil in Swift."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from poem.tasks.scan.checks.calls import Functions, bound_inputs
from poem.tasks.scan.checks.conditions import NULL
from poem.tasks.scan.checks.function import Function, Point
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.origins import Origin, constant_origins, score_of, sure_result, tests_for
from poem.tasks.scan.checks.paths import starting
from poem.tasks.scan.checks.tracking import Outcome, Reach, Tracker
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding, Step

_SOMETIMES, _CANDIDATE = 0.7, 0.5


class Returned(NamedTuple):
    steps: tuple[Step, ...]
    is_always: bool
    is_an_answer: bool  # it does not come from a null that the caller gave, as with `if (text == null) return null`


def null_uses(functions: Functions) -> Iterator[Finding]:
    tracker = Tracker(functions, _dereferenced)
    returned: dict[str, Returned] = {}
    cleared: dict[str, dict[int, Step]] = {}
    unchecked: dict[tuple[str, ...], list[Finding]] = defaultdict(list)
    for function in functions.of("java", "swift"):
        word = "null" if function.graph.language == "java" else "nil"
        yield from _late_tests(function)
        cleared[function.symbol] = _always_cleared(function, word)
        for origin in (*constant_origins(function, NULL, word), *_cleared_by_callees(functions, function, cleared)):
            outcome = tracker.follow(function, origin.start, origin.first_event)
            if harm := outcome.surest:
                yield _finding(score_of(origin, harm), origin, harm, word)
            _note_result(function, origin, outcome, returned)
        for point, event in function.events("call"):
            if origin_and_score := _from_call(functions, function, point, event, returned, word):
                origin, score = origin_and_score
                targets = event.call.targets if event.call and score == _SOMETIMES else ()
                outcome = tracker.follow(function, origin.start, origin.first_event)
                if harm := outcome.surest:
                    doubts = harm.within or harm.before > 1 or _is_guarded(function, event, harm)
                    unchecked[targets].append(
                        _finding(min(score, _CANDIDATE) - 0.1 if doubts else score, origin, harm, word)
                    )
                if score > _CANDIDATE:
                    _note_result(function, origin, outcome, returned)
    for targets, findings in unchecked.items():
        # Where several callers trust a method, they probably know when it gives null.
        is_trusted = targets and len(findings) > 1
        yield from (one._replace(score=min(one.score, _CANDIDATE)) if is_trusted else one for one in findings)


def _late_tests(function: Function) -> Iterator[Finding]:
    """A test for null shows that the author expects it, so a use that always comes first is too early."""
    for test in tests_for(function, NULL) if function.graph.language == "java" else ():
        kind = function.values[test.value][0]
        for rank, use in function.mentions.get(test.value, ()) if kind in ("parameter", "result") else ():
            is_first = use.kind == "use" and use.location < test.location and function.dominates(rank, test.block)
            if is_first and test.value not in function.facts_at(rank) and not _may_skip(function, rank, test.block):
                name = quoted(use.name)
                steps = (
                    function.step(test.location, f"{name} is tested only here"),
                    function.step(use.location, f"{name} is dereferenced"),
                )
                yield Finding(
                    476, 0.7, sentence(f"{name} is dereferenced before it is tested for null"), steps, use.name
                )
                break


def _may_skip(function: Function, use: int, test: int) -> bool:
    """A test in a `finally` or a `catch` is for the paths on which the value was never set."""
    return any(block.handler is not None for rank, block in function.blocks.items() if use <= rank < test)


def _always_cleared(function: Function, word: str) -> dict[int, Step]:
    """The inputs whose fields hold null at every return."""
    memories = [event.memory or {} for _, event in function.events("return")]
    found = {}
    for cell, value in memories[0].items() if memories else ():
        is_input = cell[0] in function.inputs and function.cell_name(cell)
        if is_input and all(cell in one and function.values[one[cell]] == ("literal", None) for one in memories):
            literal = function.mentions[value][0][1]
            found[function.numbers["content", cell]] = function.step(
                literal.location, f"{quoted(literal.name)} is set to {word}"
            )
    return found


def _cleared_by_callees(
    functions: Functions, function: Function, cleared: dict[str, dict[int, Step]]
) -> Iterator[Origin]:
    for point, event in function.events("call"):
        if event.call and (callee := functions.callee(function, event.call)) and cleared.get(callee.symbol):
            bound = bound_inputs(function, event, callee)
            for own, step in cleared[callee.symbol].items():
                value = bound.get(own)
                # The field's old value stands for the null, which is wrong if a local has kept it.
                if value is not None and value not in function.graph.held and function.values[value][0] == "content":
                    steps = (function.step(event.location, f"`{event.name}` is called"), step)
                    yield Origin(starting(function, point, value, NULL), point[1] + 1, steps)


def _note_result(function: Function, origin: Origin, outcome: Outcome, returned: dict[str, Returned]) -> None:
    for result in outcome.results:
        steps = (*origin.steps, result.steps[-1]._replace(note="it is returned"))
        steps = origin.steps if steps[-2].line == steps[-1].line and steps[-2].path == steps[-1].path else steps
        facts = function.facts_at(result.block) | function.facts_at(origin.start.block)
        is_plain = (
            not origin.is_test
            and not result.before
            and all(step.function == function.graph.function or not origin.callee for step in origin.steps)
        )
        is_an_answer = is_plain and not any(
            known == NULL and value in function.inputs for value, known in facts.items()
        )
        new = Returned(steps, not origin.is_test and not origin.callee and sure_result(function, result), is_an_answer)
        returned[function.symbol] = max(returned.get(function.symbol, new), new, key=lambda one: one[1:])


def _from_call(
    functions: Functions, function: Function, point: Point, event: Event, returned: dict[str, Returned], word: str
) -> tuple[Origin, float] | None:
    call = event.call
    assert call
    step = function.step(event.location, f"`{event.name}` may return {word}")
    steps: tuple[Step, ...]
    if call.may_be_null:
        steps, score = (step,), call.may_be_null
    elif (callee := functions.callee(function, call)) and (result := returned.get(callee.symbol)):
        steps = (*result.steps, step)
        score = 0.85 if result.is_always else _SOMETIMES if result.is_an_answer and word == "null" else 0.4
    else:
        return None
    return Origin(starting(function, point, event.value, NULL), point[1] + 1, steps, callee=event.name), score


def _is_guarded(function: Function, event: Event, harm: Reach) -> bool:
    """A test of the call's receiver or arguments, such as `containsKey`, may have ruled null out."""
    assert event.call
    related = set(event.call.arguments)
    return any(function.conditions.depends(condition, related) for condition, _ in function.guards(harm.block))


def _dereferenced(function: Function, event: Event, aliases: Collection[int]) -> int | None:
    kind = "use" if function.graph.language == "java" else "unwrap"
    return event.value if event.kind == kind and event.value in aliases else None


def _finding(score: float, origin: Origin, harm: Reach, word: str) -> Finding:
    name, verb = quoted(harm.name), "dereferenced" if word == "null" else "unwrapped by force"
    if origin.callee:
        message = f"{name} is {verb}, but `{origin.callee}` may have returned {word}"
    elif origin.is_test:
        message = f"{name} is {verb} on a path where a test has found it to be {word}"
    else:
        message = f"{name} is {verb} on a path where it is {word}"
    trace = (*origin.steps, *harm.steps[:-1], harm.steps[-1]._replace(note=f"{name} is {verb}"))
    return Finding(476, round(score, 2), sentence(message), trace, harm.name)
