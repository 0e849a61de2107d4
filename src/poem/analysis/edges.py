"""The relations that analysis adds to a graph, between positions in the user's own text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from poem.analysis.sites import SITE, TAG_BYTES, file_tag
from poem.program.statements import Location

Relation = Literal["Memory", "Call", "TrueBranch", "FalseBranch"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)


class Site(NamedTuple):
    """The location of a statement, an argument or a parameter."""

    path: str
    location: Location


class Edge(NamedTuple):
    relation: Relation
    source: Site
    target: Site


class Edges(Mapping[str, list[Edge]]):
    """For each file, those that end in it, in a fixed order. A program has millions, so they are kept as bytes."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths  # by number
        self._tags = {path: file_tag(path) for path in paths}
        self._pairs = {relation: {tag: bytearray() for tag in self._tags.values()} for relation in RELATIONS}
        tags = np.frombuffer(b"".join(map(self._tags.__getitem__, paths)), SITE["tag"])
        self._sorted_tags, self._numbers = np.unique(tags, return_index=True)

    def add(self, relation: Relation, pairs: bytes) -> None:
        """A packed source and target for each edge. The targets are in one file."""
        if pairs:
            self._pairs[relation][pairs[SITE.itemsize : SITE.itemsize + TAG_BYTES]] += pairs

    def rows(self, path: str) -> NDArray[np.int64]:
        """For each edge: its place in RELATIONS, then a file's number and a location for its source and its target.

        An unknown file has none.
        """
        parts = [by_tag.get(self._tags.get(path, b""), b"") for by_tag in self._pairs.values()]
        sites = np.frombuffer(b"".join(parts), SITE).reshape(-1, 2)
        rows = np.empty((len(sites), 9), np.int64)
        rows[:, 0] = np.arange(len(parts)).repeat([len(part) // (2 * SITE.itemsize) for part in parts])
        rows[:, 1::4] = self._numbers[self._sorted_tags.searchsorted(sites["tag"])]
        rows[:, 2:5], rows[:, 6:] = sites["location"][:, 0], sites["location"][:, 1]
        return rows

    def __getitem__(self, path: str) -> list[Edge]:
        if path not in self:
            raise KeyError(path)
        return [
            Edge(RELATIONS[row[0]], self._site(*row[1:5]), self._site(*row[5:])) for row in self.rows(path).tolist()
        ]

    def __contains__(self, path: object) -> bool:
        return path in self._tags

    def __iter__(self) -> Iterator[str]:
        return iter(self._tags)

    def __len__(self) -> int:
        return len(self._tags)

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
