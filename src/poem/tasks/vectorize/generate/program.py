"""A loop with all that is needed to run it. See docs/formats.md."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from poem.tasks.vectorize.generate.values import FLOATS, INTEGER_RANGES, fits

MAX_TRIPS = 1 << 20
_MAX_ELEMENTS = 1 << 24


@dataclass(frozen=True)
class Array:
    """Each call gets `rows * (step * n + extra)` elements of its own. With a step of 0, all calls share `extra`."""

    name: str
    type: str
    low: float
    high: float
    step: int = 1
    extra: int = 0
    written: bool = False


@dataclass(frozen=True)
class LoopProgram:
    id: str
    family: str
    context: str  # what precedes the function
    code: str  # a function named `kernel`
    line: int  # of the code, where the loop starts
    call: str  # an expression in the arrays and `n`
    result: str  # the type of the call
    arrays: tuple[Array, ...]
    trip_counts: tuple[int, ...]
    rows: int = 1  # how often one call runs the loop

    @property
    def source(self) -> str:
        return self.context + self.code

    @property
    def position(self) -> tuple[int, int]:
        """The loop's line and column in `source`."""
        text = self.code.split("\n")[self.line - 1]
        return self.context.count("\n") + self.line, len(text) - len(text.lstrip()) + 1

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "LoopProgram":
        """Raises KeyError, TypeError or ValueError."""
        arrays = tuple(Array(**array) for array in fields["arrays"])
        program = cls(**{**fields, "arrays": arrays, "trip_counts": tuple(fields["trip_counts"])})
        program._check()
        return program

    def _check(self) -> None:
        sizes = (self.line, self.rows, *self.trip_counts)
        if not all(isinstance(text, str) for text in (self.id, self.family, self.context, self.code, self.call)):
            raise TypeError("id, family, context, code and call are text")
        if not self.trip_counts or not all(isinstance(size, int) and 0 < size <= MAX_TRIPS for size in sizes):
            raise ValueError(f"line, rows and each of trip_counts must be a whole number from 1 to {MAX_TRIPS:,}")
        if self.line > self.code.count("\n") + 1 or self.context[-1:] not in ("", "\n"):
            raise ValueError("the line must be within the code, and the context must end its last line")
        for type_ in (*(array.type for array in self.arrays), *{self.result} - {"void"}):
            if type_ not in (*INTEGER_RANGES, *FLOATS):
                raise ValueError(f"unknown type {type_!r}")
        for array in self.arrays:
            if not all(isinstance(size, int) and size >= 0 for size in (array.step, array.extra)):
                raise ValueError(f"the step and extra of {array.name} must be whole numbers of 0 or more")
            if not 0 <= array.high - array.low <= sys.float_info.max:
                raise ValueError(f"{array.name} needs a finite low that is not above its high")
            if not fits(array.low, array.high, array.type):
                raise ValueError(f"the low and high of {array.name} must fit {array.type}")
            if not 0 < self.rows * (array.step * max(self.trip_counts) + array.extra) <= _MAX_ELEMENTS:
                raise ValueError(f"{array.name} must have from 1 to {_MAX_ELEMENTS:,} elements")
