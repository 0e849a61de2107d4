"""Division by a value that the code itself has made zero, or has found to be zero, in Java and Swift."""

from collections.abc import Collection, Iterator

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.origins import Origin, constant_origins, score_of, sure_result
from poem.tasks.scan.checks.paths import starting
from poem.tasks.scan.checks.tracking import Tracker
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding, Step


def zero_divisors(functions: Functions) -> Iterator[Finding]:
    tracker = Tracker(functions, _divisor)
    returned: dict[str, tuple[Step, ...]] = {}  # by the procedures that give nothing but zero
    dividing: set[str] = set()
    for function in functions.of("java", "swift"):
        calls = (event.call for _, event in function.events("call") if event.call)
        if (
            function.events("divide")
            or function.events("divide float")
            or any(dividing.intersection(call.targets) for call in calls)
        ):
            dividing.add(function.symbol)
        elif len(function.events("return")) != 1 or function.values[function.events("return")[0][1].value][0] not in (
            "literal",
            "result",
        ):
            continue
        for origin in (*constant_origins(function, 0, "zero"), *_results(functions, function, returned)):
            outcome = tracker.follow(function, origin.start, origin.first_event)
            if any(sure_result(function, result) for result in outcome.results) and not origin.is_test:
                returned[function.symbol] = origin.steps
            if harm := outcome.surest:
                score, name = score_of(origin, harm), quoted(harm.name)
                if harm.event.kind == "divide float":  # it gives an infinity, which may be meant
                    score -= 0.15
                trace = (*origin.steps, *harm.steps[:-1], harm.steps[-1]._replace(note=f"{name} is the divisor"))
                message = sentence(f"{name} is a divisor on a path where it is zero")
                yield Finding(369, round(score, 2), message, trace, harm.name)


def _results(functions: Functions, function: Function, returned: dict[str, tuple[Step, ...]]) -> Iterator[Origin]:
    for point, event in function.events("call"):
        if event.call and (callee := functions.callee(function, event.call)) and callee.symbol in returned:
            steps = (*returned[callee.symbol], function.step(event.location, f"`{event.name}` returns zero"))
            yield Origin(starting(function, point, event.value, 0), point[1] + 1, steps)


def _divisor(_: Function, event: Event, aliases: Collection[int]) -> int | None:
    return event.value if event.value in aliases and event.kind.startswith("divide") else None
