"""Joining the procedures' links into pairs of statements: stores rise to callers, and then descend into callees."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from poem.analysis.aliases import sharing_paths
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.edges import Site
from poem.analysis.paths import AccessPath, origin
from poem.analysis.summaries import Node, Port
from poem.program.call_graph import CallGraph
from poem.program.statements import Location

# That one use is joined to, and that pass through one entry of a summary. A set that cannot be whole keeps few.
MOST_STORES = 64
NEAREST_STORES = 16
CUT = Site("", Location(0, 0, 0))  # ends a set that is not whole
Sites: TypeAlias = dict[Site, None]  # a set that keeps its order


class MemoryEdges:
    """`sources` has the stores and releases that each use can see, and `crowded` the procedures where some were cut."""

    def __init__(self, analysis: ProgramAnalysis, call_graph: CallGraph, paths: Mapping[str, str]) -> None:
        self._analyses, self._paths = analysis.analyses, paths
        self._joints = {symbol: packed.joints for symbol, packed in self._analyses.items()}
        self._passing: dict[Port, Sites] = defaultdict(dict)  # out of a write or a release, or into a read
        self._has_grown = False
        self.sources: dict[Site, Sites] = defaultdict(dict)
        self.crowded: set[str] = set()
        for component in call_graph.components:
            self._settle(self._raise, component[::-1], call_graph)
        for symbol in self._analyses:
            self._link(symbol)
        self._link_entry_points([symbol for symbol, callers in call_graph.callers.items() if not callers], analysis)
        for component in reversed(call_graph.components):
            self._settle(self._lower, component, call_graph)

    def _settle(self, step: Callable[[str], None], members: Sequence[str], call_graph: CallGraph) -> None:
        is_recursive = len(members) > 1 or members[0] in call_graph.callees[members[0]]
        while True:
            self._has_grown = False
            for symbol in members:
                step(symbol)
            if not (is_recursive and self._has_grown):
                return

    def _raise(self, symbol: str) -> None:
        for port, nodes in self._joints[symbol].ports.items():
            if port.side != "reads" and CUT not in self._passing[port]:
                self._add(self._passing[port], self._sites(symbol, nodes), symbol)

    def _link(self, symbol: str) -> None:
        for use, nodes in self._joints[symbol].links.items():
            sites = self._sites(symbol, nodes)
            if isinstance(use, Port) and use.side != "reads":  # a callee writes to what was released, or frees it
                for site in (site for site in self._passing[use] if site is not CUT):
                    self._add(self.sources[site], sites, symbol)
            else:
                self._add(self._receiver(symbol, use), sites, symbol)

    def _link_entry_points(self, symbols: Sequence[str], analysis: ProgramAnalysis) -> None:
        """Code outside the program may call them in any order, but nothing follows `main`."""
        summaries = {symbol: summary for symbol in symbols if (summary := self._analyses[symbol].summary)}
        written: dict[AccessPath, Sites] = defaultdict(dict)
        for symbol, summary in summaries.items():
            for position, write in enumerate(summary.writes):
                if symbol.rpartition(":")[2] != "main" and origin(write.path.root).kind == "global":
                    self._add(written[write.path], self._passing[Port(symbol, "writes", position)], symbol)
        read: dict[AccessPath, list[Port]] = defaultdict(list)
        for symbol, summary in summaries.items():
            for position, (path, _) in enumerate(summary.reads):
                if origin(path.root).kind == "global":
                    read[path].append(Port(symbol, "reads", position))
        for path, sharing in sharing_paths(read, written, analysis.addressed.__contains__):
            sites: Sites = {}
            for other in islice(sharing, MOST_STORES + 1):
                self._add(sites, written[other], read[path][0].symbol)
            for port in read[path]:
                self._add(self._passing[port], sites, port.symbol)

    def _lower(self, symbol: str) -> None:
        for port, nodes in self._joints[symbol].ports.items():
            if port.side == "reads" and (sites := self._passing.get(port)):
                for node in nodes:
                    self._add(self._receiver(symbol, node), sites, symbol)

    def _receiver(self, symbol: str, node: Node) -> Sites:
        return self._passing[node] if isinstance(node, Port) else self.sources[Site(self._paths[symbol], node)]

    def _sites(self, symbol: str, nodes: Sequence[Node]) -> Sites:
        """The procedure's own come first, so that they are the last to be cut."""
        sites = {Site(self._paths[symbol], node): None for node in nodes if not isinstance(node, Port)}
        for node in nodes:
            if isinstance(node, Port) and CUT not in sites and len(sites) <= MOST_STORES:
                sites.update(self._passing[node])
        return sites

    def _add(self, sites: Sites, more: Sites, symbol: str) -> None:
        before = len(sites)
        if CUT in sites:
            return
        sites.update(more)
        if len(sites) > MOST_STORES or CUT in sites:
            kept = dict.fromkeys(islice((site for site in sites if site is not CUT), NEAREST_STORES))
            sites.clear()
            sites.update(kept | {CUT: None})
            self.crowded.add(symbol)
        self._has_grown |= len(sites) > before or CUT in sites
