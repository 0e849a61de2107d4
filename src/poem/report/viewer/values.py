"""The steps by which a reader follows a value: through variables and expressions, and into and out of calls.

Calls are matched by name and number of arguments. An extended graph has exact `Call` edges in their place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.walk import Walk
from poem.graph.reaching import NOTHING
from poem.report.viewer.sources import SourceFile

_WITH_GLOBAL_NAMES = ("c", "opencl")  # elsewhere, a name alone does not say which file's function is meant


class Place(NamedTuple):
    graph: int
    file: int
    node: int
    line: int


class _Call(NamedTuple):
    name: str
    owner: str | None
    arguments: Sequence[Place | None]
    result: Place
    is_in_file: bool


class _Callee(NamedTuple):
    place: Place
    owner: str | None
    parameters: Sequence[Place]
    returns: Sequence[Place]


@dataclass
class Steps:
    """Within the functions of one graph."""

    edges: list[tuple[int, int]] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)  # what the reader is shown; operators between are passed over


class ValueFlow:
    """Is given each file of a page, and then joins their calls to their functions."""

    def __init__(self) -> None:
        self._calls: list[_Call] = []
        self._callees: dict[str, list[_Callee]] = defaultdict(list)
        self._extended: set[int] = set()
        self._paths: dict[tuple[int, int], str | None] = {}

    def add(self, file: SourceFile, graph_number: int, file_number: int, steps: Steps) -> None:
        if (walk := file.walk) is None:
            return
        if file.graph.relations == "extended":
            self._extended.add(graph_number)
        self._paths[graph_number, file_number] = file.graph.path
        numbers, lines = file.nodes.tolist(), file.graph.lines.tolist()
        for body in walk.bodies:
            nodes = [_node_of(walk, body, step) for step in range(len(body.labels))]
            places = [Place(graph_number, file_number, numbers[node], lines[node]) for node in nodes]
            _add_steps(body, [place.node for place in places], steps)
            self._calls += _calls_in(body, places, file.graph.language in _WITH_GLOBAL_NAMES)
            if body.name:
                place = Place(graph_number, file_number, numbers[body.node], lines[body.node])
                self._callees[body.name].append(_as_callee(walk, body, place, places))

    def across_calls(self) -> Iterator[tuple[Place, Place]]:
        for call in self._calls:
            for callee in self._callees_of(call):
                if callee.place.graph != call.result.graph or call.result.graph not in self._extended:
                    pairs = zip(call.arguments, callee.parameters, strict=False)
                    yield from ((argument, parameter) for argument, parameter in pairs if argument)
                    yield from ((returned, call.result) for returned in callee.returns)

    def _callees_of(self, call: _Call) -> list[_Callee]:
        named = self._callees.get(call.name, [])
        if not call.is_in_file:
            path = self._paths[call.result[:2]]
            named = [one for one in named if self._paths[one.place[:2]] == path] or named
            return named if len(named) == 1 else []
        named = [one for one in named if one.place[:2] == call.result[:2]]
        named = [one for one in named if one.owner == call.owner] or named
        return [one for one in named if len(one.parameters) == len(call.arguments)] or named


def _node_of(walk: Walk, body: Body, step: int) -> int:
    """An assignment is shown as its target."""
    node = body.nodes[step]
    parts = walk.tree.parts[node]
    return walk.unwrap(parts[0]) if parts and _opcode(body, step) in ("assign", "store") else node


def _opcode(body: Body, step: int) -> str:
    return body.labels[step].partition(" ")[0]


def _add_steps(body: Body, nodes: Sequence[int], steps: Steps) -> None:
    reaching = body.reaching.latest(body.definitions) if body.reads else ()
    definitions = [(source, read) for read, sources in reaching for source in sources if source != NOTHING]
    uses = [(value, user) for user, values in enumerate(body.operands) for value in values if value is not None]
    steps.edges += dict.fromkeys((nodes[a], nodes[b]) for a, b in definitions + uses if nodes[a] != nodes[b])
    acts = (step for step in range(len(nodes)) if _opcode(body, step) in ("call", "ret", "store", "assign"))
    steps.stops += sorted({nodes[step] for step in (*body.reads, *acts, *(source for source, _ in definitions))})


def _calls_in(body: Body, places: Sequence[Place], has_global_names: bool) -> Iterator[_Call]:
    for step, label in enumerate(body.labels):
        if label.startswith("call "):
            operands = [None if value is None else places[value] for value in body.operands[step]]
            if step in body.callees:
                name, arity, owner = body.callees[step]
                yield _Call(name, owner, operands[len(operands) - arity :], places[step], True)
            elif has_global_names:
                yield _Call(label.removeprefix("call "), None, operands, places[step], False)


def _as_callee(walk: Walk, body: Body, place: Place, places: Sequence[Place]) -> _Callee:
    """A closure's parameters and returns are among its function's steps, and are left out."""
    closures = [node for node, label in zip(body.nodes, body.labels, strict=True) if label == "closure"]

    def own(label: str) -> list[int]:
        starts, ends = walk.tree.starts, walk.tree.ends
        found = (step for step, text in enumerate(body.labels) if text == label and step not in body.reads)
        return [step for step in found if not any(starts[n] <= starts[body.nodes[step]] < ends[n] for n in closures)]

    returns = [places[step] for step in own("ret") if any(value is not None for value in body.operands[step])]
    return _Callee(place, body.owner, [places[step] for step in own("param")], returns)
