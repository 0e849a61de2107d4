"""Following a value that must not be used, such as a null or a freed pointer, into callees and out through returns."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from poem.program.statements import ENTRY
from poem.tasks.scan.checks.calls import Functions, bound_inputs
from poem.tasks.scan.checks.conditions import Known
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted
from poem.tasks.scan.checks.paths import Alias, Choice, Path, Walk, choice_steps
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Step

_DEEPEST_CALL = 6
_ASSERTS = re.compile(
    r"(require|check|assert|verify|ensure|XCTAssert|precondition|not[A-Z])\w*|isTrue|has(Text|Length)"
)


class Reach(NamedTuple):
    """How the value gets to an event. The numbers count the undecided branches that it needs."""

    event: Event
    name: str
    steps: tuple[Step, ...]  # the last is the event's, and has no note yet
    before: int  # those which keep another value from taking its place
    after: int  # those which lead to the event, if other values get there too
    within: int  # those in callees
    block: int

    @property
    def doubts(self) -> tuple[int, int, int]:
        return self.after + self.within, self.before, len(self.steps)


@dataclass
class Outcome:
    harms: list[Reach] = field(default_factory=list)
    results: list[Reach] = field(default_factory=list)  # the returns that give the value
    returns: bool = False

    @property
    def surest(self) -> Reach | None:
        return min(self.harms, key=lambda reach: reach.doubts, default=None)


@dataclass
class Tracker:
    functions: Functions
    harmed: Callable[[Function, Event, Collection[int]], int | None]  # which of these values the event must not get
    avoids_tests: bool = True
    sees_offsets: bool = False  # `harmed` looks at addresses that are computed from the value, too
    _outcomes: dict[object, Outcome] = field(default_factory=dict)

    def follow(self, function: Function, start: Path, first_event: int = 0, depth: int = 0) -> Outcome:
        # The side of a test may be a block that other paths lead to as well.
        is_origin = not depth and (first_event or len(function.sources[start.block]) == 1)
        outcome, origin = Outcome(), start.block if is_origin else None
        horizon = float("inf") if self.sees_offsets else self._horizon(function, start.aliases, bool(depth))
        if horizon < start.block:
            return Outcome(returns=True)

        def visit(event: Event, path: Path) -> bool:
            if (value := self.harmed(function, event, path.aliases)) is not None:
                outcome.harms.append(_reach(function, path, event, value, origin))
                return False
            if event.kind == "return":
                outcome.returns = True
                if event.value in path.aliases:
                    outcome.results.append(_reach(function, path, event, event.value, origin))
            if not event.call:
                return True
            if self.avoids_tests and not event.call.is_own and _ASSERTS.fullmatch(event.name):
                return not function.conditions.depends(event.value, path.aliases)
            return self._call(function, event, path, outcome, origin, depth)

        for path in Walk(function, visit, self.functions.returns, horizon, self.avoids_tests).ends(start, first_event):
            outcome.returns = outcome.returns or function.can_return(path.block)
        return outcome

    def _horizon(self, function: Function, values: Collection[int], is_callee: bool) -> float:
        """The last block that has to do with the values. One that lies in memory may matter to any call."""
        last = -1
        for value in function.copies(values):
            mentions = function.mentions.get(value, ())
            if function.values[value][0] == "content" or any(event.kind == "store" for _, event in mentions):
                return float("inf")
            last = max(last, *(rank for rank, _ in mentions), *(rank for _, rank in function.phis.get(value, ())), -1)
            last = max(last, function.last_tests.get(value, -2) + 1) if is_callee else last  # a test may throw
        return last

    def _call(
        self, function: Function, event: Event, path: Path, outcome: Outcome, origin: int | None, depth: int
    ) -> bool:
        assert event.call
        holders = function.holders(path.aliases, event.memory or {})
        if not holders and path.aliases.keys().isdisjoint(event.call.arguments):
            return True
        callee = self.functions.callee(function, event.call)
        if callee and depth < _DEEPEST_CALL:
            bound = bound_inputs(function, event, callee)
            if handed := {own: value for own, value in bound.items() if value in path.aliases}:
                known = {own: function.conditions.known(value, path.facts) for own, value in bound.items()}
                facts = {
                    own: one
                    for own, one in known.items()
                    if one is not None and (own in handed or own in callee.last_tests)
                }
                facts |= {base: callee.conditions.not_null for base, _ in callee.holders(handed, {})}
                inner = self._entered(callee, handed, facts, depth + 1)
                if harm := inner.surest:
                    way = _reach(function, path, event, next(iter(handed.values())), origin)
                    note = (
                        f"{quoted(way.name)} is passed to `{event.name}`" if way.name else f"`{event.name}` is called"
                    )
                    steps = (*way.steps[:-1], way.steps[-1]._replace(note=note), *harm.steps)
                    within = harm.before + harm.after + harm.within
                    outcome.harms.append(way._replace(event=harm.event, name=harm.name, steps=steps, within=within))
                if not inner.returns:
                    return False
        return not self.functions.may_change(function, event.call, holders)

    def _entered(self, callee: Function, aliases: Collection[int], facts: dict[int, Known], depth: int) -> Outcome:
        key = callee.symbol, tuple(aliases), tuple(facts.items())
        if key not in self._outcomes:
            self._outcomes[key] = Outcome(returns=True)  # for recursion
            self._outcomes[key] = self.follow(callee, Path(ENTRY, dict.fromkeys(aliases, Alias()), facts), 0, depth)
        return self._outcomes[key]


def _reach(function: Function, path: Path, event: Event, value: int, origin: int | None) -> Reach:
    """`origin` is the block in which the value became unfit, unless that was in a caller."""
    since, before = path.aliases[value]
    after = [choice for choice in path.choices[since:] if _is_needed(function, choice, path.block, value)]
    is_alone = (
        origin is not None
        and not since
        and function.dominates(origin, path.block)
        and _is_first(function, value, origin)
    )
    call, name = event.call, event.name
    if call:
        name = call.names[call.arguments.index(value)] if value in call.arguments else ""
    steps = (*choice_steps(function, [*before, *after][-4:]), function.step(event.location, ""))
    # Which calls can throw what a `catch` takes is not known.
    is_in_catch = any(one.is_exception and function.is_in_catch(path.block, one.taken) for one in before)
    return Reach(event, name, steps, len(before) + is_in_catch, 0 if is_alone else len(after), 0, path.block)


def _is_needed(function: Function, choice: Choice, goal: int, value: int) -> bool:
    if choice.is_exception or not (function.reaches(choice.other, goal) or _ends_loop(function, choice, value)):
        return True
    # It may have decided a later test of the same condition.
    condition, plain = function.blocks[choice.block].condition, function.conditions.plain
    is_repeated = condition is not None and any(plain(guard) == plain(condition) for guard, _ in function.guards(goal))
    return is_repeated and not _ends_loop(function, choice, value)


def _ends_loop(function: Function, choice: Choice, value: int) -> bool:
    """Every loop ends, so that needs no luck, unless another round could have replaced the value."""
    return function.values[value] != ("phi", choice.block) and function.leads_back(choice.other, choice.block)


def _is_first(function: Function, value: int, origin: int) -> bool:
    """It is no phi that has taken the value on after its origin."""
    definition = function.values[value]
    return definition[0] != "phi" or int(definition[1]) <= origin
