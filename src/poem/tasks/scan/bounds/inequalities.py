"""Sets of linear inequalities: what follows from one, and how an assignment or a join changes it.

It is a weak form of Cousot and Halbwachs's polyhedra. A proof combines a few inequalities, and a join keeps what
both sides prove. Numbers are taken not to wrap around.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import TypeAlias

from poem.analysis.engine import OutOfWorkError
from poem.tasks.scan.bounds.linear import Linear, Terms, term

Facts: TypeAlias = dict[Terms, int]  # the terms plus the number are at least 0
Range: TypeAlias = tuple[int | None, int | None]
_MOST_FACTS, _MOST_TERMS, _MOST_COMBINED, _MOST_DERIVED = 60, 5, 4, 16
_MOST_STEPS = 400_000  # in one procedure


class Prover:
    def __init__(self, ranges: Mapping[str, Range]) -> None:
        self._ranges, self._steps = ranges, 0

    def least(self, form: Linear, facts: Facts, enough: float = math.inf) -> int | None:
        """A lower bound, if there is one. The search ends at the first that is `enough`."""
        by_sign: dict[tuple[str, bool], list[tuple[Terms, int]]] = defaultdict(list)
        for terms in facts:
            for name, factor in terms:
                by_sign[name, factor > 0].append((terms, factor))
        best = -math.inf

        def search(rest: dict[str, float], bound: float, used: tuple[Terms, ...]) -> None:
            nonlocal best
            self._steps += 1
            if not rest:
                best = max(best, bound)
                return
            name = min(rest, key=lambda one: len(by_sign[one, rest[one] > 0]) + self._has_limit(one, rest[one]))
            factor = rest[name]
            if (limit := self._ranges[name][factor < 0]) is not None:
                search({one: own for one, own in rest.items() if one != name}, bound + factor * limit, used)
            for terms, own in by_sign[name, factor > 0] if len(used) < 2 * _MOST_COMBINED else ():
                if best < enough and terms not in used:
                    times, left = factor / own, rest.copy()
                    for one, amount in terms:
                        left[one] = left.get(one, 0) - times * amount
                    left = {one: amount for one, amount in left.items() if abs(amount) > 1e-9}
                    search(left, bound - times * facts[terms], (*used, terms, _negated(terms)))

        search(dict(form.terms), form.constant, ())
        if self._steps > _MOST_STEPS:
            raise OutOfWorkError
        return None if best == -math.inf else math.ceil(best - 1e-6)

    def proves(self, form: Linear, facts: Facts) -> bool:
        return (least := self.least(form, facts, 0)) is not None and least >= 0

    def _has_limit(self, name: str, factor: float) -> bool:
        return self._ranges[name][factor < 0] is not None

    def joined(self, one: Facts, other: Facts, adds: bool) -> Facts:
        """Unless it `adds`, only inequalities of `one` are kept, so that a loop comes to an end."""
        found = _drifting(one, other) if adds else {}
        for own, rest in ((one, other), (other, one))[: 1 + adds]:
            for terms, constant in own.items():
                if terms in rest and rest[terms] <= constant:
                    found[terms] = constant
                elif terms not in found and (least := self.least(Linear(terms), rest, -constant)) is not None:
                    found[terms] = max(constant, -least)
        return found


def assume(facts: Facts, form: Linear) -> None:
    if 0 < len(form.terms) <= _MOST_TERMS:
        divisor = math.gcd(*(factor for _, factor in form.terms))
        terms, constant = tuple((name, factor // divisor) for name, factor in form.terms), form.constant // divisor
        facts[terms] = min(constant, facts.pop(terms, constant))
        if len(facts) > _MOST_FACTS:
            del facts[next(iter(facts))]


def assume_zero(facts: Facts, form: Linear) -> None:
    assume(facts, form)
    assume(facts, form.times(-1))


def forget(facts: Facts, names: Collection[str]) -> None:
    """What follows without them is kept, by Fourier-Motzkin elimination."""
    for name in sorted({name for terms in facts for name, _ in terms if name in names}):
        taken = _take(facts, name)
        above, below = ([form for form in taken if sign * form.factor(name) > 0] for sign in (1, -1))
        for one, other in [(one, other) for one in above for other in below][:_MOST_DERIVED]:
            assume(facts, one.times(-other.factor(name)).plus(other, one.factor(name)))


def advance(facts: Facts, name: str, amount: Linear) -> None:
    """`name += amount`"""
    for form in _take(facts, name):
        assume(facts, form.replaced(name, term(name).minus(amount)))


def _take(facts: Facts, name: str) -> list[Linear]:
    return [Linear(terms, facts.pop(terms)) for terms in list(facts) if Linear(terms).factor(name)]


def _drifting(one: Facts, other: Facts) -> Facts:
    """What a loop changes in step with a counter keeps its distance from it, as in Karr's analysis."""
    steps = {
        terms: other[terms] - constant for terms, constant in one.items() if other.get(terms, constant) != constant
    }
    exact = [terms for terms in steps if all(side.get(_negated(terms)) == -side[terms] for side in (one, other))]
    found: Facts = {}
    if counter := min((terms for terms in exact if steps[terms] > 0), key=len, default=None):
        for terms, step in steps.items():
            assume(found, Linear(terms, one[terms]).times(steps[counter]).plus(Linear(counter, one[counter]), -step))
    return found


def _negated(terms: Terms) -> Terms:
    return tuple((name, -factor) for name, factor in terms)
