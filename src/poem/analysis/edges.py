"""The relations that analysis adds to a graph, between positions in the user's own text."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from poem.program.statements import Location

Relation = Literal["Memory", "Call", "TrueBranch", "FalseBranch"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
PlainSite: TypeAlias = tuple[int, int, int, int]  # a file's number, and a location
Row: TypeAlias = tuple[int, int, int, int, int, int, int, int, int]  # a place in RELATIONS, a source and a target


class Site(NamedTuple):
    """The location of a statement, an argument or a parameter."""

    path: str
    location: Location


class Edge(NamedTuple):
    relation: Relation
    source: Site
    target: Site


class Edges(Mapping[str, list[Edge]]):
    """For each file, those that end in it, in a fixed order. A program has millions, so they are kept as numbers."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths  # by number
        self._rows = {path: array("I") for path in paths}

    def add(self, file: int, rows: Iterable[Row]) -> None:
        self._rows[self.paths[file]].extend(chain.from_iterable(rows))

    def rows(self, path: str) -> NDArray[np.int64]:
        """A `Row` for each edge, and none for an unknown file."""
        return np.array(self._rows.get(path, ()), np.int64).reshape(-1, 9)

    def __getitem__(self, path: str) -> list[Edge]:
        if path not in self:
            raise KeyError(path)
        return [
            Edge(RELATIONS[row[0]], self._site(*row[1:5]), self._site(*row[5:])) for row in self.rows(path).tolist()
        ]

    def __contains__(self, path: object) -> bool:
        return path in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _site(self, file: int, line: int, start: int, end: int) -> Site:
        return Site(self.paths[file], Location(line, start, end))


class Bound(NamedTuple):
    """A limit that a function reached, so that some of its edges may be missing."""

    path: str
    function: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Facts:
    edges: Edges
    bounds: list[Bound]
