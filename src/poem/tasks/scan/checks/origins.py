"""Where a value is known to be null or zero: at a literal, and on one side of a test."""

from collections.abc import Iterator
from typing import NamedTuple

from poem.program.statements import Location
from poem.tasks.scan.checks.conditions import NULL, Known
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted
from poem.tasks.scan.checks.paths import Alias, Path, entered, starting
from poem.tasks.scan.checks.tracking import Reach
from poem.tasks.scan.findings import Step


class Origin(NamedTuple):
    start: Path
    first_event: int
    steps: tuple[Step, ...]
    is_test: bool = False
    callee: str = ""  # that returned the value


class Test(NamedTuple):
    block: int
    value: int
    side: int  # on which it equals the constant
    condition: int
    location: Location


def constant_origins(function: Function, constant: Known, word: str) -> Iterator[Origin]:
    literal = ("literal", None if constant == NULL else constant)
    for point, event in function.events("literal"):
        if function.values[event.value] == literal:
            note = f"{quoted(event.name)} is set to {word}" if event.name else f"{word} is given here"
            yield Origin(
                starting(function, point, event.value, constant), point[1] + 1, (function.step(event.location, note),)
            )
    for rank, value, side, condition, location in tests_for(function, constant):
        successor, facts = function.blocks[rank].successors[side], function.facts_at(rank)
        if successor is not None and function.conditions.known(condition, facts) is None:
            function.conditions.assume(condition, side == 0, facts)
            step = function.step(location, f"{quoted(function.graph.names[value])} is {word} here")
            yield Origin(entered(function, Path(rank, {value: Alias()}, facts), successor, facts), 0, (step,), True)


def tests_for(function: Function, constant: Known) -> Iterator[Test]:
    literal = ("literal", None if constant == NULL else constant)
    for rank, block in function.blocks.items():
        if block.condition is None or block.branch is None:
            continue
        test, side = function.values[block.condition], 0
        while test[0] == "==" and function.values[test[1]][0] == "==":
            test, side = function.values[test[1]], 1 - side
        if test[0] == "==" and function.values[test[2]] == literal and test[1] in function.graph.names:
            yield Test(rank, test[1], side, block.condition, block.branch)


def score_of(origin: Origin, harm: Reach) -> float:
    if harm.after + harm.within:
        return 0.5 if harm.after + harm.within == 1 else 0.35
    if not harm.before:
        return 0.8 if origin.is_test else 0.9
    return 0.75 if harm.before == 1 and not origin.is_test else 0.6


def sure_result(function: Function, result: Reach) -> bool:
    """The procedure returns nothing else."""
    return len(function.events("return")) == 1 and not result.before and function.values[result.event.value][0] != "phi"
