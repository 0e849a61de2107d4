"""The outcome of the search. It stands apart so that a file without nests never waits for isl to load."""

from dataclasses import dataclass

from poem.tasks.vectorize.pragmas import Replacement


@dataclass(frozen=True)
class Reshaping:
    span: tuple[int, int]  # of the nest
    replacement: Replacement
    description: str
    speedup: float  # as estimated
