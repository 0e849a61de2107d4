"""Joining the procedures' links into pairs of statements: stores rise to callers, and then descend into callees."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from poem.analysis.aliases import sharing_paths
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.edges import PlainSite
from poem.analysis.packing import PlainNodes, PlainPort
from poem.analysis.paths import AccessPath, origin
from poem.analysis.summaries import Port, Summary
from poem.program.call_graph import CallGraph

# That one use is joined to, and that pass through one entry of a summary. A set that cannot be whole keeps few.
MOST_STORES = 64
NEAREST_STORES = 16
CUT = (-1, 0, 0, 0)  # ends a set that is not whole
_SIDE = 1  # of a plain port
Sites: TypeAlias = dict[PlainSite, None]  # a set that keeps its order


class MemoryEdges:
    """`sources` has the stores and releases that each use can see, and `crowded` the procedures where some were cut."""

    def __init__(self, analysis: ProgramAnalysis, call_graph: CallGraph, files: Mapping[str, int]) -> None:
        self._analyses, self._files = analysis.analyses, files
        self._joints = {symbol: packed.joints for symbol, packed in self._analyses.items()}
        self._passing: dict[PlainPort, Sites] = defaultdict(dict)  # out of a write or a release, or into a read
        self._has_grown = False
        self.sources: dict[PlainSite, Sites] = defaultdict(dict)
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
            if port[_SIDE] != "reads" and CUT not in self._passing[port]:
                self._add(self._passing[port], self._sites(symbol, nodes), symbol)

    def _link(self, symbol: str) -> None:
        for location, port, nodes in self._joints[symbol].links:
            sites = self._sites(symbol, nodes)
            if location:
                self._add(self.sources[self._files[symbol], *location], sites, symbol)
            elif port and port[_SIDE] == "reads":
                self._add(self._passing[port], sites, symbol)
            elif port:  # a callee writes to what was released, or frees it
                for site in (site for site in self._passing[port] if site is not CUT):
                    self._add(self.sources[site], sites, symbol)

    def _link_entry_points(self, symbols: Sequence[str], analysis: ProgramAnalysis) -> None:
        """Code outside the program may call them in any order, but nothing follows `main`."""
        written: dict[AccessPath, Sites] = defaultdict(dict)
        read: dict[AccessPath, list[Port]] = defaultdict(list)
        for symbol in symbols:
            summary = self._analyses[symbol].summary or Summary()
            for position, write in enumerate(summary.writes):
                if symbol.rpartition(":")[2] != "main" and origin(write.path.root).kind == "global":
                    self._add(written[write.path], self._passing[Port(symbol, "writes", position)], symbol)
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
        for port, (locations, callee_ports) in self._joints[symbol].ports.items():
            if port[_SIDE] == "reads" and (sites := self._passing.get(port)):
                for location in locations:
                    self._add(self.sources[self._files[symbol], *location], sites, symbol)
                for callee_port in callee_ports:
                    self._add(self._passing[callee_port], sites, symbol)

    def _sites(self, symbol: str, nodes: PlainNodes) -> Sites:
        """The procedure's own come first, so that they are the last to be cut."""
        file, (locations, ports) = self._files[symbol], nodes
        sites: Sites = {(file, *location): None for location in locations}
        for port in ports:
            if CUT in sites or len(sites) > MOST_STORES:
                break
            sites.update(self._passing[port])
        return sites

    def _add(self, sites: Sites, more: Sites, symbol: str) -> None:
        if CUT in sites:
            return
        before = len(sites)
        sites.update(more)
        self._has_grown |= len(sites) > before
        if len(sites) > MOST_STORES or CUT in sites:
            kept = dict.fromkeys(islice((site for site in sites if site is not CUT), NEAREST_STORES))
            sites.clear()
            sites.update(kept | {CUT: None})
            self.crowded.add(symbol)
