"""A result that nearly all other callers test, and this one does not (after Engler et al., 2001)."""

from collections import defaultdict
from collections.abc import Iterator

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding

_FEWEST_TESTS, _USUAL_SHARE = 8, 0.9
_SCORE = 0.5  # this caller may know that the call cannot fail


def unusual_trust(functions: Functions) -> Iterator[Finding]:
    tested: dict[str, list[tuple[Function, Event]]] = defaultdict(list)
    trusted: dict[str, list[tuple[Function, Event]]] = defaultdict(list)
    for function in functions.of("c", "java"):
        conditions = (block.condition for block in function.blocks.values() if block.condition is not None)
        deciding = {value for condition in conditions for value in function.conditions.deciders(condition)}
        for _, event in function.events("call"):
            if event.call and event.call.callee and event.call.is_own:
                if not deciding.isdisjoint(copies := function.copies([event.value])):
                    tested[event.call.callee].append((function, event))
                elif _is_relied_on(function, copies):
                    trusted[event.call.callee].append((function, event))
    for callee, exceptions in trusted.items():
        count = len(others := tested[callee])
        if count >= _FEWEST_TESTS and count >= _USUAL_SHARE * (count + len(exceptions)):
            other, example = others[0]
            for function, event in exceptions:
                message = f"The result of `{event.name}` is not tested here, but {count} other calls of it test it"
                steps = (
                    other.step(example.location, "here it is tested"),
                    function.step(event.location, "here it is not"),
                )
                yield Finding(252, _SCORE, message, steps, event.name)


def _is_relied_on(function: Function, copies: set[int]) -> bool:
    """It is dereferenced or dropped. What is returned, stored or passed on may be tested elsewhere."""
    kinds = {event.kind for value in copies for _, event in function.mentions.get(value, ())}
    is_operand = not copies.isdisjoint(function.operands)
    return "use" in kinds or not (kinds or is_operand)
