"""The graphs of a whole program. Each is unpacked when a search first reaches it."""

from collections import defaultdict
from collections.abc import Mapping

from poem.tasks.scan.findings import Step
from poem.tasks.scan.flow.graph import FlowGraph, Summary


class Graphs(dict[str, FlowGraph]):
    """Attributes:
    callers: by symbol.
    readers, writers: by global.
    methods: by the type of their receiver.
    """

    def __init__(self, summaries: Mapping[str, Summary]) -> None:
        self.summaries = summaries
        self.callers: dict[str, list[str]] = defaultdict(list)
        self.readers: dict[str, list[str]] = defaultdict(list)
        self.writers: dict[str, list[str]] = defaultdict(list)
        self.methods: dict[str, list[str]] = defaultdict(list)
        for symbol, summary in summaries.items():
            owners = [summary.owner] if summary.owner else []
            for table, keys in (
                (self.callers, summary.calls),
                (self.readers, summary.reads),
                (self.writers, summary.writes),
                (self.methods, owners),
            ):
                for key in keys:
                    table[key].append(symbol)
        self._call_sites: dict[str, list[tuple[str, int]]] = {}

    def __missing__(self, symbol: str) -> FlowGraph:
        graph = self[symbol] = self.summaries[symbol].graph()
        return graph

    def call_sites(self, symbol: str) -> list[tuple[str, int]]:
        if symbol not in self._call_sites:
            self._call_sites[symbol] = [
                (caller, node)
                for caller in self.callers.get(symbol, ())
                for node, targets in self[caller].targets.items()
                if symbol in targets
            ]
        return self._call_sites[symbol]

    def step(self, symbol: str, node: int, note: str | None = None) -> Step:
        graph = self[symbol]
        line, start, end, own_note = graph.spots[node]
        return Step(graph.path, line, graph.function, own_note if note is None else note, start, end)
