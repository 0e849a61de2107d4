"""The relations that analysis adds to a graph, between positions in the user's own text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from poem.program.statements import Location

Relation = Literal["Memory", "Call", "TrueBranch", "FalseBranch"]


class Site(NamedTuple):
    """The location of a statement, an argument or a parameter."""

    path: str
    location: Location


class Edge(NamedTuple):
    relation: Relation
    source: Site
    target: Site


class Bound(NamedTuple):
    """A limit that a function reached, so that some of its edges may be missing."""

    path: str
    function: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Facts:
    edges: dict[str, list[Edge]]  # for each file, those that end in it, in a fixed order
    bounds: list[Bound]
