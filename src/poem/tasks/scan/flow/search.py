"""From all sources of one kind to the sinks, by tabulation after Reps, Horwitz and Sagiv.

A callee is searched once for each path and label with which it is entered, and a value that enters by one call leaves
by the same. What starts inside a procedure leaves it by all its calls.
"""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from poem.tasks.scan.flow import graph as edge
from poem.tasks.scan.flow.flags import EXACT, SHARED
from poem.tasks.scan.flow.graph import EVERY_PARAMETER, RESULT, FlowGraph, Path, SinkSite, SourceSite, is_element
from poem.tasks.scan.flow.graphs import Graphs
from poem.tasks.scan.flow.labels import Label, follow, is_whole, typed
from poem.tasks.scan.flow.presumed import CALLER
from poem.tasks.scan.flow.scoring import accepts

FARTHEST = 9  # on real code, longer paths are nearly all false
MOST_ENTRIES = 24  # paths and labels with which one procedure is entered
_MOST_FACTS, _MOST_FACTS_PER_NODE = 15_000, 12  # in one procedure
_MOST_FACTS_IN_ALL = 1_500_000  # they take about 1 GB
_MOST_LABELS = 3


@dataclass(slots=True, eq=False)
class _Entry:
    """A procedure as it is entered with one taint, or, without a position, with what starts inside it."""

    symbol: str
    graph: FlowGraph
    position: int | None = None
    path: Path = ()
    labels: dict[tuple[int, Path], list[Label]] = field(default_factory=dict)
    exits: dict[tuple[object, ...], tuple["Fact", int, int, int]] = field(default_factory=dict)  # by what a caller gets
    waiting: list[tuple["Fact", int, int]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Fact:
    """A taint at a node. `callee` is the last fact inside a call that it came back from."""

    entry: _Entry
    node: int
    path: Path
    label: Label
    previous: "Fact | None"
    source: SourceSite
    distance: int = 0  # how many calls, returns, globals and guessed fields lie between the source and it
    callee: "Fact | None" = None

    def at(self, node: int, entry: _Entry | None = None, further: int = 0) -> "Fact":
        return Fact(entry or self.entry, node, self.path, self.label, self, self.source, self.distance + further)


class Hit(NamedTuple):
    fact: Fact
    node: int
    site: SinkSite


class Search:
    """Attributes:
    cut_short: the procedures in which a bound was hit.
    """

    def __init__(self, graphs: Graphs, kind: str) -> None:
        self._graphs, self._kind = graphs, kind
        self._entries: dict[tuple[object, ...], _Entry] = {}
        self._entry_counts: Counter[str] = Counter()
        self._fact_counts: Counter[str] = Counter()
        self._full: set[str] = set()
        self._shared: set[tuple[str, Path, Label]] = set()
        self._pending: list[deque[Fact]] = [deque() for _ in range(FARTHEST + 1)]
        self.cut_short: set[str] = set()

    def hits(self) -> Iterator[Hit]:
        for symbol, summary in self._graphs.summaries.items():
            for source in summary.sources:
                if source.kind == self._kind:
                    self._add(Fact(self._root(symbol), source.node, (), Label(), None, source))
        for fact in self._nearest_first():
            for node, operation, argument in fact.entry.graph.edges.get(fact.node, ()):
                if operation == edge.COPY:
                    self._add(fact.at(node))
                elif operation < edge.BYPASS:
                    if taint := follow(operation, argument, fact.path, fact.label):
                        distance = fact.distance + (operation == edge.POP and _is_guess(fact, argument))
                        self._add(Fact(fact.entry, node, *taint, fact, fact.source, distance))
                elif operation == edge.BYPASS:
                    if not all(target in self._graphs.summaries for target in fact.entry.graph.targets[argument]):
                        self._add(fact.at(node))
                elif operation == edge.PICK:
                    if self._kind == edge.WEAK_RANDOM:
                        self._add(fact.at(node))
                elif operation == edge.CALL:
                    self._call(fact, node, argument)
                elif operation == edge.EXIT:
                    self._exit(fact, node, *argument)
                elif operation == edge.GLOBAL:
                    self._share_global(fact, argument)
                elif operation == edge.SINK and accepts(argument, self._kind) and is_whole(fact.path):
                    yield Hit(fact, node, argument)
        for entry in self._entries.values():  # facts and entries refer to each other, and the collector is paused
            entry.labels, entry.exits, entry.waiting = {}, {}, []

    def _nearest_first(self) -> Iterator[Fact]:
        for _ in range(_MOST_FACTS_IN_ALL):
            if not (nearest := next(filter(None, self._pending), None)):
                return
            yield nearest.popleft()
        self.cut_short |= {fact.entry.symbol for facts in self._pending for fact in facts}

    def _root(self, symbol: str) -> _Entry:
        if (symbol,) not in self._entries:
            self._entries[symbol,] = _Entry(symbol, self._graphs[symbol])
        return self._entries[symbol,]

    def _add(self, fact: Fact) -> None:
        entry = fact.entry
        if fact.distance > FARTHEST or entry.symbol in self._full:
            return
        if marks := entry.graph.marks.get(fact.node):
            if marks[0] & EXACT:
                return
            fact.label = typed(fact.label, *marks)
        labels = entry.labels.setdefault((fact.node, fact.path), [])
        for label in labels:
            if label.covers(fact.label):
                return
        if fact.path and any(
            not label.holes and label.covers(fact.label) for label in entry.labels.get((fact.node, ()), ())
        ):
            return
        self._fact_counts[entry.symbol] += 1
        if self._fact_counts[entry.symbol] > min(_MOST_FACTS_PER_NODE * (len(entry.graph.spots) + 50), _MOST_FACTS):
            self.cut_short.add(entry.symbol)
            self._full.add(entry.symbol)
            return
        labels[:] = [label for label in labels if not fact.label.covers(label)]
        if len(labels) == _MOST_LABELS:
            fact.label = fact.label.meet(labels.pop())
        labels.append(fact.label)
        self._pending[fact.distance].append(fact)

    def _call(self, fact: Fact, call: int, position: int) -> None:
        for target in fact.entry.graph.targets[call]:
            if target not in self._graphs.summaries:
                continue
            key = target, position, fact.path, fact.label
            entry = self._entries.get(key) or self._enter(key, fact, call, target, position)
            if entry is None:
                self._return(fact, call, position, edge.ANY_OUTCOME, fact, None, False)
                continue
            entry.waiting.append((fact, call, position))
            for last, site, left_at, outcomes in entry.exits.values():
                self._return_to(fact, call, last, site, left_at, outcomes)

    def _enter(self, key: tuple[object, ...], fact: Fact, call: int, target: str, position: int) -> _Entry | None:
        graph = self._graphs[target]
        if position == EVERY_PARAMETER:
            nodes = list(graph.parameters)
        else:
            nodes = [*graph.parameters[position : position + 1]] or ([] if graph.variadic is None else [graph.variadic])
        if not nodes or fact.distance == FARTHEST:
            return None
        if self._entry_counts[target] >= (MOST_ENTRIES if fact.path else 2 * MOST_ENTRIES) or target in self.cut_short:
            self.cut_short.add(target)
            return None
        self._entry_counts[target] += 1
        entry = self._entries[key] = _Entry(target, graph, position, fact.path)
        for node in nodes:
            self._add(fact.at(call).at(node, entry, 1))
        if position >= len(graph.parameters):
            entry.exits[()] = fact, call, position, edge.ANY_OUTCOME
        return entry

    def _exit(self, fact: Fact, site: int, position: int, outcomes: int) -> None:
        entry = fact.entry
        if entry.position is not None:
            if (key := (position, outcomes, fact.path, fact.label)) not in entry.exits:
                entry.exits[key] = fact, site, position, outcomes
                for caller, call, _ in entry.waiting:
                    self._return_to(caller, call, fact, site, position, outcomes)
            return
        last = fact.at(site) if position == RESULT else fact
        if fact.distance == FARTHEST:
            return
        sites = self._graphs.call_sites(entry.symbol)
        for symbol, call in sites:
            back = Fact(self._root(symbol), call, fact.path, fact.label, last, fact.source, fact.distance + 1)
            self._return(back, call, position, outcomes, fact, None, True)
        if position == 0 and fact.path and not is_element(fact.path[0]) and (not sites or self._kind == CALLER):
            self._share_field(fact)

    def _return_to(self, caller: Fact, call: int, last: Fact, site: int, position: int, outcomes: int) -> None:
        entry = last.entry
        if caller.entry.symbol in self._full:
            return
        if entry.position is None or (position == entry.position and last.path == entry.path):
            self._return(caller, call, position, outcomes, last, None, False)
        elif position == RESULT or entry.position != EVERY_PARAMETER:
            inner = last.at(site) if position == RESULT else last
            self._return(
                caller.at(call, further=len(last.path) > len(caller.path)), call, position, outcomes, last, inner, True
            )

    def _return(
        self, caller: Fact, call: int, position: int, outcomes: int, last: Fact, callee: Fact | None, is_changed: bool
    ) -> None:
        for node, _, (wanted, wanted_outcomes, only_changed) in caller.entry.graph.edges.get(call, ()):
            if wanted == position and outcomes & wanted_outcomes and (is_changed or not only_changed):
                self._add(
                    Fact(caller.entry, node, last.path, last.label, caller, caller.source, caller.distance, callee)
                )

    def _share_global(self, fact: Fact, name: str) -> None:
        if (name, fact.path, fact.label) not in self._shared:
            self._shared.add((name, fact.path, fact.label))
            for reader in self._graphs.readers.get(name, ()):
                root = self._root(reader)
                self._add(fact.at(root.graph.globals[name], root, 2))

    def _share_field(self, fact: Fact) -> None:
        """A framework, or a library's user, calls an object's methods in an order that the program does not show."""
        owner = self._graphs.summaries[fact.entry.symbol].owner
        label = fact.label._replace(flags=fact.label.flags | SHARED)
        if owner and (owner, fact.path, label) not in self._shared:
            self._shared.add((owner, fact.path, label))
            for method in self._graphs.methods[owner]:
                if (method not in self._graphs.callers or self._kind == CALLER) and method != fact.entry.symbol:
                    root = self._root(method)
                    self._add(
                        Fact(root, root.graph.parameters[0], fact.path, label, fact, fact.source, fact.distance + 1)
                    )


def _is_guess(fact: Fact, steps: Path) -> bool:
    """Of an object that is untrusted as a whole, not every field need be. In C, its bytes were read from the input."""
    return not fact.path and fact.entry.graph.language != "c" and not all(map(is_element, steps))


def meeting_place(fact: Fact) -> str:
    """The procedure from which the value only goes down into calls. One check there would stop it."""
    while fact.entry.position is not None and fact.previous:
        fact = fact.previous
    return fact.entry.symbol


def direct_way(fact: Fact | None) -> set[str]:
    """The procedures from the source to the fact, without those from which the value came back."""
    symbols = set()
    while fact:
        symbols.add(fact.entry.symbol)
        fact = fact.previous
    return symbols


def history(fact: Fact) -> list[tuple[str, int]]:
    """The procedures and nodes from the source to the fact."""
    nodes: list[tuple[str, int]] = []
    pending: list[tuple[Fact | None, _Entry | None]] = [(fact, None)]
    while pending and len(nodes) < 5000:
        current, inside = pending.pop()
        if current is not None and inside in (None, current.entry):
            nodes.append((current.entry.symbol, current.node))
            pending.append((current.previous, inside))
            if current.callee:
                pending.append((current.callee, current.callee.entry))
    return nodes[::-1]
