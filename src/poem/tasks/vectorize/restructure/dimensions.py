"""The dimensions of a flat array, recovered from subscripts such as `y * w + x`."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from poem.tasks.vectorize.restructure.polynomial import Monomial, Polynomial


class Dimensions(NamedTuple):
    """Two subscripts name one element only if they agree in each dimension, provided that none outgrows its size."""

    sizes: Sequence[Polynomial]  # of all but the outermost, innermost first
    subscripts: Sequence[tuple[Polynomial, ...]]  # innermost first


def delinearize(flat: Sequence[Polynomial], counters: set[str]) -> Dimensions | None:
    factors: dict[Monomial, int] = {(): 1}
    for names, factor in (term for subscript in flat for term in subscript.terms if counters & set(term[0])):
        stride = tuple(name for name in names if name not in counters)
        factors[stride] = math.gcd(factors.get(stride, 0), factor)
    strides = sorted(factors.items(), key=lambda stride: len(stride[0]))
    sizes = [_divided(outer, inner) for inner, outer in pairwise(strides)]
    if None in sizes:
        return None

    def split(subscript: Polynomial) -> tuple[Polynomial, ...]:
        parts = [Polynomial()] * len(strides)
        for term in subscript.terms:
            quotients = [(level, _divided(term, stride)) for level, stride in enumerate(strides)]
            level, quotient = next((level, it) for level, it in reversed(quotients) if it is not None)
            parts[level] += quotient
        return tuple(parts)

    return Dimensions([size for size in sizes if size is not None], list(map(split, flat)))


def _divided(term: tuple[Monomial, int], by: tuple[Monomial, int]) -> Polynomial | None:
    if Counter(by[0]) - Counter(term[0]) or term[1] % by[1]:
        return None
    return Polynomial.sum([(tuple((Counter(term[0]) - Counter(by[0])).elements()), term[1] // by[1])])
