"""Readers that call themselves for as long as their input says so, and count no levels."""

import re
from collections.abc import Iterator, Sequence

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding

_READS = re.compile(r"f?getc(_unlocked)?|getchar|fread|recv|read((Unsigned)?(Byte|Short)|Int|Long|Char|Line|UTF)?")
_LIMITS = re.compile(r"(?i)depth|nest|level|recurs|enter|stack")
_LARGEST_CYCLE = 8


def unbounded_nesting(functions: Functions) -> Iterator[Finding]:
    for cycle in functions.cycles():
        if len(cycle) <= _LARGEST_CYCLE and not any(map(_counts_levels, cycle)):
            findings = (finding for function in cycle for finding in _descents(functions, function, cycle))
            if finding := next(findings, None):
                yield finding


def _counts_levels(function: Function) -> bool:
    """It may, if it bounds anything that it was given, or tests something that it counts up or down."""
    values, inputs = function.values, function.inputs
    steps = {number: one[1] for number, one in enumerate(values) if one[0] in ("+", "-") and one[1] in inputs}
    counted = {*steps, *steps.values()}
    return any(_LIMITS.search(event.name) for _, event in function.events("call")) or any(
        value in counted or (one[0] == "<" and value in inputs)
        for one in values
        if one[0] in ("<", "==")
        for value in one[1:]
    )


def _descents(functions: Functions, function: Function, cycle: Sequence[Function]) -> Iterator[Finding]:
    calls, depends = function.events("call"), function.conditions.depends
    reads = [event for _, event in calls if _reads_given_stream(function, event)]
    for (rank, _), event in calls if reads else ():
        if event.call and functions.callee(function, event.call) in cycle:
            deciding = [*event.call.arguments, *(condition for condition, _ in function.guards(rank))]
            for read in reads:
                if any(depends(value, function.copies([read.value])) for value in deciding):
                    trace = (
                        function.step(read.location, f"`{read.name}` reads what comes next"),
                        function.step(event.location, f"`{event.name}` goes one level deeper"),
                    )
                    name = function.graph.function
                    message = f"`{name}` recurses as deeply as its input is nested, with no limit"
                    yield Finding(674, 0.7, message, trace, event.name)


def _reads_given_stream(function: Function, event: Event) -> bool:
    call = event.call
    if not call or call.is_own or not _READS.fullmatch(event.name):
        return False
    return not call.arguments or any(argument in function.inputs for argument in call.arguments)
