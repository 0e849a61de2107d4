"""Polynomials with integer coefficients: subscripts and bounds, in loop counters and parameters."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import product

Monomial = tuple[str, ...]  # the names that are multiplied, sorted


@dataclass(frozen=True, order=True)
class Polynomial:
    terms: tuple[tuple[Monomial, int], ...] = ()  # the highest degree first

    @classmethod
    def sum(cls, terms: Iterable[tuple[Monomial, int]]) -> "Polynomial":
        totals = Counter[Monomial]()
        for names, factor in terms:
            totals[tuple(sorted(names))] += factor
        return cls(tuple(sorted((term for term in totals.items() if term[1]), key=lambda t: (-len(t[0]), t))))

    @classmethod
    def of(cls, value: "int | str | Polynomial") -> "Polynomial":
        if isinstance(value, Polynomial):
            return value
        return cls.sum([((value,), 1) if isinstance(value, str) else ((), value)])

    def __add__(self, other: "int | Polynomial") -> "Polynomial":
        return self.sum(self.terms + self.of(other).terms)

    def __sub__(self, other: "int | Polynomial") -> "Polynomial":
        return self + self.of(other) * -1

    def __mul__(self, other: "int | Polynomial") -> "Polynomial":
        return self.sum((a + b, x * y) for (a, x), (b, y) in product(self.terms, self.of(other).terms))

    def __bool__(self) -> bool:
        return bool(self.terms)

    @property
    def names(self) -> set[str]:
        return {name for names, _ in self.terms for name in names}

    @property
    def constant(self) -> int | None:
        return None if self.names else sum(factor for _, factor in self.terms)

    def coefficient(self, name: str) -> "Polynomial":
        """For a name in which it is linear."""
        holding = (term for term in self.terms if name in term[0])
        return self.sum((tuple(it for it in names if it != name), factor) for names, factor in holding)

    def substituted(self, values: Mapping[str, "Polynomial"]) -> "Polynomial":
        if self.names.isdisjoint(values):
            return self
        total = Polynomial()
        for names, factor in self.terms:
            term = self.of(factor)
            for name in names:
                term *= values.get(name, self.of(name))
            total += term
        return total

    def is_linear_in(self, counters: Collection[str]) -> bool:
        return all(sum(name in counters for name in names) <= 1 for names, _ in self.terms)

    def is_affine_in(self, counters: Collection[str]) -> bool:
        """Whether each counter has a constant coefficient."""
        return all(len(names) == 1 or not set(names) & set(counters) for names, _ in self.terms)

    def written(self, term: Callable[[Monomial, int], str]) -> str:
        """`term` gets positive factors only."""
        ordered = sorted(self.terms, key=lambda pair: pair[1] < 0)
        text = "".join(f" {'+-'[factor < 0]} {term(names, abs(factor))}" for names, factor in ordered)
        return text.removeprefix(" + ").strip() or "0"

    def __str__(self) -> str:
        """For isl, to which a product of parameters is one more parameter."""
        return self.written(lambda names, factor: f"{factor}*{'_'.join(names)}" if names else str(factor))
