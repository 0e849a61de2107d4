"""Sums of terms with whole factors. A term is the text of an expression, such as `s->size`."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

Terms: TypeAlias = tuple[tuple[str, int], ...]  # sorted, each with its factor


class Linear(NamedTuple):
    terms: Terms = ()
    constant: int = 0

    def plus(self, other: "Linear", times: int = 1) -> "Linear":
        factors = dict(self.terms)
        for name, factor in other.terms:
            factors[name] = factors.get(name, 0) + factor * times
        terms = tuple(sorted(pair for pair in factors.items() if pair[1]))
        return Linear(terms, self.constant + other.constant * times)

    def minus(self, other: "Linear") -> "Linear":
        return self.plus(other, -1)

    def times(self, factor: int) -> "Linear":
        return ZERO.plus(self, factor)

    def shifted(self, amount: int) -> "Linear":
        return Linear(self.terms, self.constant + amount)

    def factor(self, name: str) -> int:
        for own, factor in self.terms:
            if own == name:
                return factor
        return 0

    def replaced(self, name: str, value: "Linear") -> "Linear":
        factor = self.factor(name)
        return self.plus(value.minus(term(name)), factor) if factor else self

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.terms]

    def __str__(self) -> str:
        parts = [(factor, name if abs(factor) == 1 else f"{abs(factor)} * {name}") for name, factor in self.terms]
        parts.sort(key=lambda part: part[0] < 0)
        if self.constant or not parts:
            parts.append((self.constant, str(abs(self.constant))))
        text = " ".join(f"{'-' if sign < 0 else '+'} {part}" for sign, part in parts)
        return text[2:] if text[0] == "+" else f"-{text[2:]}"


ZERO = Linear()


def term(name: str) -> Linear:
    return Linear(((name, 1),))


def names_in(forms: Iterable[Linear | None]) -> set[str]:
    return {name for form in forms if form for name, _ in form.terms}
