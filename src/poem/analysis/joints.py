"""The links and ports of an analysis, in the form in which every run joins them into edges."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from poem.analysis.sites import PackedSite, site_packer
from poem.analysis.summaries import Analysis, Node, Port

MOST_STORES = 64  # that one use is joined to, and that pass through one entry of a summary
AT_SITE, INTO_READ, AT_STORES = range(3)  # where a link's stores and releases are seen
# Strings and plain tuples, because they are unpacked and hashed several times faster than named tuples.
PortName: TypeAlias = str
Nodes: TypeAlias = tuple[tuple[PackedSite, ...], tuple[PortName, ...]]


class Joints(NamedTuple):
    """Of one procedure.

    Attributes:
        finished: the source and target of each edge to a use that sees nothing of other procedures. Most are such.
        links: what each other use sees. That is a site, a callee's read, or the stores behind a callee's write.
        writes: the stores or releases behind each entry of its summary.
        reads: the loads behind each.
    """

    finished: bytes
    links: Sequence[tuple[int, PackedSite | PortName, Nodes]]
    writes: Sequence[tuple[PortName, Nodes]]
    reads: Sequence[tuple[PortName, Nodes]]


def port_name(port: Port) -> PortName:
    return f"{port.symbol} {port.side[0]}{port.position}"


def joints_of(analysis: Analysis, path: str) -> Joints:
    site = site_packer(path)
    plain: dict[Node, PackedSite | PortName] = {}  # so that each is made and packed once
    known: dict[tuple[Node, ...], Nodes] = {}

    def name(node: Node) -> PackedSite | PortName:
        return plain.setdefault(node, port_name(node) if isinstance(node, Port) else site(node))

    def parted(nodes: tuple[Node, ...]) -> Nodes:
        if (found := known.get(nodes)) is None:
            sites, ports = [], []
            for node in nodes:
                if isinstance(one := plain.get(node) or name(node), bytes):
                    sites.append(one)
                else:
                    ports.append(one)
            found = known[nodes] = tuple(sites), tuple(ports)
        return found

    writes = [(port_name(port), parted(nodes)) for port, nodes in analysis.ports.items() if port.side != "reads"]
    reads = [(port_name(port), parted(nodes)) for port, nodes in analysis.ports.items() if port.side == "reads"]
    seen_by_callers = set(plain)
    finished: list[bytes] = []
    links: list[tuple[int, PackedSite | PortName, Nodes]] = []
    for use, nodes in analysis.links.items():
        sites, ports = found = parted(nodes)
        if isinstance(use, Port):
            links.append((INTO_READ if use.side == "reads" else AT_STORES, plain.get(use) or name(use), found))
        elif ports or use in seen_by_callers or len(sites) > MOST_STORES:
            links.append((AT_SITE, plain.get(use) or name(use), found))
        else:
            finished.append(site(use).join((*sites, b"")))
    return Joints(b"".join(finished), links, writes, reads)
