"""A nest's iterations and parameters as isl sets."""

import re
from collections.abc import Iterable, Sequence

import islpy as isl

from poem.tasks.vectorize.restructure.nest import Header
from poem.tasks.vectorize.restructure.polynomial import Polynomial

_PARAMETER = re.compile(r"\bp\d\w*")


def _with_parameters(body: str) -> str:
    return f"[{', '.join(sorted(set(_PARAMETER.findall(body))))}] -> {{ {body} }}"


def relation(pieces: Iterable[str]) -> isl.UnionMap:
    return isl.UnionMap(_with_parameters("; ".join(pieces)))


def parameters_where(constraints: Iterable[str], counters: Iterable[str] = ()) -> isl.Set:
    """Those for which some values of the counters meet the constraints, and perhaps a few more."""
    body = f"[{', '.join(counters)}] : {all_of(constraints)}"
    return isl.Set(_with_parameters(body)).params().remove_divs().coalesce()


def all_of(constraints: Iterable[str]) -> str:
    return " and ".join(constraints) or "true"


def within(header: Header, value: Polynomial | None = None) -> str:
    """That the loop's counter, or this value, is one of its iterations."""
    value = Polynomial.of(header.counter) if value is None else value
    low, high = header.bounds
    return f"{low} <= {value} <= {high} and ({value - header.first}) mod {abs(header.step)} = 0"


def counters_of(headers: Sequence[Header]) -> list[str]:
    return [header.counter for header in headers]
