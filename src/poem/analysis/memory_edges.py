"""Joining the procedures' links into pairs of statements: stores rise to callers, and then descend into callees."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import TypeAlias, TypeVar

from poem.analysis.aliases import sharing_paths
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.joints import AT_SITE, INTO_READ, MOST_STORES, Nodes, PortName, port_name
from poem.analysis.paths import AccessPath, origin
from poem.analysis.sites import PackedSite
from poem.analysis.summaries import Port, Summary
from poem.program.call_graph import CallGraph

NEAREST_STORES = 16  # are kept of a set that cannot be whole
CUT = b""  # ends such a set
Sites: TypeAlias = dict[PackedSite, None]  # a set that keeps its order. It is shared, and so never changed.
_NONE: Sites = {}
_Key = TypeVar("_Key")


class MemoryEdges:
    """`sources` has the stores and releases that each use can see, and `crowded` the procedures where some were cut.

    `finished` has each procedure's edges that needed no joining.
    """

    def __init__(self, analysis: ProgramAnalysis, call_graph: CallGraph) -> None:
        self._analyses = analysis.analyses
        self._joints = {symbol: packed.joints for symbol, packed in self._analyses.items()}
        self._passing: dict[PortName, Sites] = {}  # out of a write or a release, or into a read
        self._lowered: dict[PortName, Sites] = {}  # what each read has passed on
        self.finished = {symbol: joints.finished for symbol, joints in self._joints.items()}
        self.sources: dict[PackedSite, Sites] = {}
        self.crowded: set[str] = set()
        for component in call_graph.components:
            self._raise(component[::-1], call_graph.callers)
        for symbol in self._analyses:
            self._link(symbol)
        self._link_entry_points([symbol for symbol, callers in call_graph.callers.items() if not callers], analysis)
        for component in reversed(call_graph.components):
            is_recursive = len(component) > 1 or component[0] in call_graph.callees[component[0]]
            while sum(map(self._lower, component)) and is_recursive:
                pass

    def _raise(self, members: Sequence[str], callers: Mapping[str, Collection[str]]) -> None:
        """In rounds. A member takes part again if the writes of a callee have grown."""
        passing, pending = self._passing, set(members)
        while not pending.isdisjoint(members):
            for symbol in filter(pending.__contains__, members):
                pending.remove(symbol)
                has_grown = False
                for port, nodes in self._joints[symbol].writes:
                    if CUT not in passing.get(port, _NONE):
                        has_grown |= self._add(passing, port, self._sites(nodes), symbol)
                if has_grown:
                    pending.update(callers[symbol])

    def _link(self, symbol: str) -> None:
        sources: dict[PackedSite | PortName, Sites] = self.sources  # type: ignore[assignment]
        passing: dict[PackedSite | PortName, Sites] = self._passing  # type: ignore[assignment]
        for kind, use, nodes in self._joints[symbol].links:
            if kind == AT_SITE:
                self._add(sources, use, self._sites(nodes), symbol)
            elif kind == INTO_READ:
                if CUT not in passing.get(use, _NONE):
                    self._add(passing, use, self._sites(nodes), symbol)
            else:  # a callee writes to what was released, or frees it
                sites = self._sites(nodes)
                for site in filter(None, passing.get(use, _NONE)):
                    self._add(sources, site, sites, symbol)

    def _link_entry_points(self, symbols: Sequence[str], analysis: ProgramAnalysis) -> None:
        """Code outside the program may call them in any order, but nothing follows `main`."""
        written: dict[AccessPath, Sites] = {}
        read: dict[AccessPath, list[Port]] = defaultdict(list)
        for symbol in symbols:
            summary = self._analyses[symbol].summary or Summary()
            for position, write in enumerate(summary.writes):
                if symbol.rpartition(":")[2] != "main" and origin(write.path.root).kind == "global":
                    stores = self._passing.get(port_name(Port(symbol, "writes", position)), _NONE)
                    written.setdefault(write.path, _NONE)
                    self._add(written, write.path, stores, symbol)
            for position, (path, _) in enumerate(summary.reads):
                if origin(path.root).kind == "global":
                    read[path].append(Port(symbol, "reads", position))
        seen: dict[AccessPath, Sites] = {}
        for path, sharing in sharing_paths(read, written, analysis.addressed.__contains__):
            for other in islice(sharing, MOST_STORES + 1):
                self._add(seen, path, written[other], read[path][0].symbol)
            for port in read[path]:
                self._add(self._passing, port_name(port), seen.get(path, _NONE), port.symbol)

    def _lower(self, symbol: str) -> bool:
        """True if one of its reads had more to pass on."""
        passing, lowered, has_grown = self._passing, self._lowered, False
        for port, (loads, callee_ports) in self._joints[symbol].reads:
            if (sites := passing.get(port)) is not lowered.get(port) and sites:
                lowered[port], has_grown = sites, True
                for load in loads:
                    self._add(self.sources, load, sites, symbol)
                for callee_port in callee_ports:
                    self._add(passing, callee_port, sites, symbol)
        return has_grown

    def _sites(self, nodes: Nodes) -> Sites:
        """The procedure's own come first, so that they are the last to be cut."""
        own, ports = nodes
        if not own and len(ports) == 1:
            return self._passing.get(ports[0], _NONE)
        sites = dict.fromkeys(own)
        for port in ports:
            sites.update(self._passing.get(port, _NONE))
            if CUT in sites or len(sites) > MOST_STORES:
                break
        return sites

    def _add(self, sets: dict[_Key, Sites], key: _Key, more: Sites, symbol: str) -> bool:
        """True if the set has grown."""
        before = sets.get(key, _NONE)
        if CUT in before or len(sites := before | more if before else more) == len(before):
            return False
        if CUT in sites or len(sites) > MOST_STORES:
            self.crowded.add(symbol)
            if len(sites) > NEAREST_STORES + 1:
                sites = dict.fromkeys(islice(sites, NEAREST_STORES))
                sites[CUT] = None
        sets[key] = sites
        return True
