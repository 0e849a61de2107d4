"""From a sink that must not get a constant, backwards to the constants that it gets. Such sinks are few."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from poem.tasks.scan.flow import graph as edge
from poem.tasks.scan.flow.graph import RESULT, Path, SinkSite, is_any_element, is_element
from poem.tasks.scan.flow.graphs import Graphs
from poem.tasks.scan.flow.labels import MOST_STEPS
from poem.tasks.scan.library.entries import CONSTANT
from poem.tasks.scan.library.lookup import split_name

_MOST_STATES = 1500  # for one sink
_DEEPEST_CALLS = 4
_KEEPS_A_CONSTANT = ("whole", "decoded")
_OF_BYTES = (259, 321, 329, 336, 337, 760, 798, 1204)  # keys, vectors, seeds and salts may be written as lists
_LATER_ELEMENT = re.compile(r"\[([3-9]|\d\d+)\]")  # the first few may be a header before bytes that are not constant
_BYTE = r"^(-?\d{1,3}|.)$"
_INITIALISERS = ("<fields>", "<init>", "init")


class _State(NamedTuple):
    symbol: str
    node: int
    path: Path
    calls: tuple[tuple[str, int], ...] = ()
    is_listed: bool = False  # it is one of the bytes of a list


class ConstantHit(NamedTuple):
    text: str
    history: list[tuple[str, int]]  # from the constant to the sink's node
    site: SinkSite


class ConstantSearch:
    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        self._incoming: dict[str, dict[int, list[tuple[int, int, Any]]]] = {}

    def hits(self) -> Iterator[ConstantHit]:
        for symbol, summary in self._graphs.summaries.items():
            if summary.has_constant_sinks:
                for node, edges in list(self._edges(symbol).items()):
                    site = edges[0][2]
                    is_wanted = edges[0][1] == edge.SINK and CONSTANT in site.kinds
                    if is_wanted and (found := self._search(_State(symbol, node, ()), site)):
                        yield found

    def _search(self, start: _State, site: SinkSite) -> ConstantHit | None:
        following: dict[_State, _State | None] = {start: None}
        pending = deque([start])
        while pending and len(following) < _MOST_STATES:
            state = pending.popleft()
            text = self._graphs[state.symbol].constants.get(state.node)
            wanted = _BYTE if state.is_listed else site.matches or ""
            if text and all(map(is_element, state.path)) and re.search(wanted, text, re.DOTALL):
                nodes = [(state.symbol, state.node)]
                while later := following[state]:
                    nodes.append((later.symbol, later.node))
                    state = later
                return ConstantHit(text, nodes, site)
            for earlier in self._before(state, site):
                if earlier not in following:
                    following[earlier] = state
                    pending.append(earlier)
        return None

    def _edges(self, symbol: str) -> dict[int, list[tuple[int, int, Any]]]:
        if symbol not in self._incoming:
            incoming = self._incoming[symbol] = defaultdict(list)
            for origin, edges in self._graphs[symbol].edges.items():
                for node, operation, argument in edges:
                    incoming[-1 if operation in (edge.EXIT, edge.GLOBAL) else node].append(
                        (origin, operation, argument)
                    )
        return self._incoming[symbol]

    def _leaving(self, symbol: str, wanted: int, key: object) -> list[int]:
        """The nodes that are returned at this position, or written to this global."""
        edges = self._edges(symbol).get(-1, ()) if symbol in self._graphs.summaries else ()
        return [
            origin
            for origin, operation, argument in edges
            if operation == wanted and (argument[0] if wanted == edge.EXIT else argument) == key
        ]

    def _before(self, state: _State, site: SinkSite) -> Iterator[_State]:
        symbol, node, path, calls, is_listed = state
        graph = self._graphs[symbol]
        for origin, operation, argument in self._edges(symbol).get(node, ()):
            if operation == edge.RETURN:
                for target in graph.targets[origin] if len(calls) < _DEEPEST_CALLS else ():
                    for inner in self._leaving(target, edge.EXIT, argument[0]):
                        yield _State(target, inner, path, (*calls, (symbol, origin)))
            elif operation == edge.BYPASS:
                if len(calls) == _DEEPEST_CALLS or any(
                    one not in self._graphs.summaries for one in graph.targets[argument]
                ):
                    yield state._replace(node=origin)
            elif operation == edge.PUSH and not path:
                if site.cwe in _OF_BYTES and _LATER_ELEMENT.fullmatch("".join(argument)):
                    yield _State(symbol, origin, (), calls, is_listed=True)
            elif (earlier := _path_before(operation, argument, path)) is not None:
                yield _State(symbol, origin, earlier, calls, is_listed)
        if node in graph.parameters:
            yield from self._arguments(state, graph.parameters.index(node))
        for name in [name for name, cell in graph.globals.items() if cell == node]:
            for writer in self._graphs.writers.get(name, ()):
                yield from (_State(writer, origin, path) for origin in self._leaving(writer, edge.GLOBAL, name))

    def _arguments(self, state: _State, position: int) -> Iterator[_State]:
        sites = state.calls[-1:] or self._graphs.call_sites(state.symbol)
        for caller, call in sites:
            for origin, operation, argument in self._edges(caller).get(call, ()):
                if operation == edge.CALL and argument == position != RESULT:
                    yield _State(caller, origin, state.path, state.calls[:-1])
        if position == 0 and state.path and not sites:
            for method in self._graphs.methods.get(self._graphs.summaries[state.symbol].owner, ()):
                if split_name(method).member in _INITIALISERS:
                    yield from (_State(method, origin, state.path) for origin in self._leaving(method, edge.EXIT, 0))


def _path_before(operation: int, argument: Any, path: Path) -> Path | None:
    if operation in (edge.COPY, edge.MARK, edge.SINK):
        return path
    if operation == edge.DERIVE:
        return path if argument[0] in _KEEPS_A_CONSTANT else None
    if operation in (edge.POP, edge.REACH):
        return argument + path if len(argument + path) <= MOST_STEPS else None
    if operation == edge.KILL:
        return None if path[: len(argument)] == argument else path
    if operation == edge.PUSH:
        fits = all(
            step == wanted or (is_element(step) and is_element(wanted) and any(map(is_any_element, (step, wanted))))
            for step, wanted in zip(argument, path, strict=False)
        )
        return path[len(argument) :] if fits and len(path) >= len(argument) else None
    return None
