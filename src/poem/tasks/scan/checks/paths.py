"""Walking the paths of one procedure with a value in hand, and leaving out those that contradict themselves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from poem.tasks.scan.checks.conditions import Known
from poem.tasks.scan.checks.function import Function, Point
from poem.tasks.scan.checks.values import Block, Event
from poem.tasks.scan.findings import Step

_MOST_VISITS = 6  # of one block, with different facts


class Choice(NamedTuple):
    """A way out of a block that nothing known decides."""

    block: int
    taken: int
    other: int
    is_exception: bool = False


class Alias(NamedTuple):
    since: int = 0  # the number of choices that were made before it became the value in hand
    merges: tuple[Choice, ...] = ()  # those among them which kept another value from taking its place


@dataclass(slots=True)
class Path:
    block: int
    aliases: dict[int, Alias]  # the values that are the one in hand
    facts: dict[int, Known]
    choices: tuple[Choice, ...] = ()


@dataclass(slots=True)
class Walk:
    """`visit` says whether a path goes on after an event. With `avoids_tests`, an unknown test of the value ends it."""

    function: Function
    visit: Callable[[Event, Path], bool]
    returns: Callable[[Event], bool]
    horizon: float = float("inf")  # the last block of interest
    avoids_tests: bool = False

    def ends(self, start: Path, first_event: int = 0) -> Iterator[Path]:
        """The paths that reach the exit or pass the horizon."""
        function, order = self.function, count()
        seen: dict[int, list[object]] = {}
        pending = [(start.block, 0, next(order), start)]
        while pending:
            path = heappop(pending)[-1]
            if path.block == function.graph.exit or path.block > self.horizon:
                yield path
                continue
            for following in self._through(path, first_event if path is start else 0):
                states, state = seen.setdefault(following.block, []), (set(following.aliases), following.facts)
                if len(states) < _MOST_VISITS and state not in states:
                    states.append(state)
                    heappush(pending, (following.block, len(following.choices), next(order), following))

    def _through(self, path: Path, first_event: int) -> Iterator[Path]:
        block, goes_on = self.function.blocks[path.block], True
        for event in block.events[first_event:]:
            if not self.visit(event, path):
                return
            if event.call and not (goes_on := self.returns(event)):
                break
        if block.handler is not None and (first_event < len(block.events) or not first_event):
            other = next(iter(block.successors), None) or block.handler
            yield entered(
                self.function, path, block.handler, path.facts, Choice(path.block, block.handler, other, True)
            )
        if goes_on:
            yield from self._successors(path, block)

    def _successors(self, path: Path, block: Block) -> Iterator[Path]:
        conditions, condition = self.function.conditions, block.condition
        decided = None if condition is None else conditions.known(condition, path.facts)
        if (
            decided is None
            and condition is not None
            and self.avoids_tests
            and conditions.depends(condition, path.aliases)
        ):
            return
        for side, successor in enumerate(block.successors):
            if successor is None or (decided is not None and bool(decided) != (side == 0)):
                continue
            facts, other = path.facts, block.successors[side - 1]
            if decided is None and condition is not None:
                conditions.assume(condition, side == 0, facts := facts.copy())
            choice = Choice(path.block, successor, other) if decided is None and other and other != successor else None
            yield entered(self.function, path, successor, facts, choice)


def entered(
    function: Function, path: Path, successor: int, facts: dict[int, Known], choice: Choice | None = None
) -> Path:
    choices = (*path.choices, choice) if choice else path.choices
    goes_back, last_tests = successor <= path.block, function.last_tests
    # A loop's next round defines its values anew.
    limit = function.blocks[successor].first_value if goes_back else len(function.values)
    aliases = {value: alias for value, alias in path.aliases.items() if value < limit}
    kept = {
        value: known
        for value, known in facts.items()
        if value in aliases or (value < limit and last_tests.get(value, -1) >= successor)
    }
    for phi, value in function.blocks[path.block].moves.get(successor, ()):
        if alias := path.aliases.get(value):
            fork = function.blocks[successor].dominator
            merges = (choice for choice in choices[alias.since :] if choice.block >= fork)
            aliases[phi] = Alias(len(choices), (*alias.merges, *merges))
        if (phi in aliases or phi in last_tests) and (known := function.conditions.known(value, facts)) is not None:
            kept[phi] = known
    return Path(successor, aliases, kept, choices)


def starting(function: Function, point: Point, value: int, known: Known) -> Path:
    return Path(point[0], {value: Alias()}, function.facts_at(point[0]) | {value: known})


def choice_steps(function: Function, choices: list[Choice]) -> list[Step]:
    steps = []
    for choice in choices:
        block = function.blocks[choice.block]
        if choice.is_exception and block.events:
            steps.append(function.step(block.events[-1].location, f"`{block.events[-1].name}` throws"))
        elif block.branch and block.condition is not None:
            outcome = "true" if block.successors[0] == choice.taken else "false"
            steps.append(function.step(block.branch, f"this condition is {outcome}"))
        elif block.branch and block.successors[0] != choice.taken:
            steps.append(function.step(block.branch, "nothing more is found here"))
    return steps
