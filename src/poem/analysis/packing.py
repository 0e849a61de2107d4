"""An analysis as bytes, for the cache and for other processes. Each part is unpacked only where it is needed."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from poem.analysis import outlines, paths, shapes, summaries
from poem.analysis.paths import AccessPath, Root
from poem.analysis.summaries import Analysis, Node, Port, Summary
from poem.program import statements
from poem.program.statements import Location
from poem.program.storage import classes_of, pack, reducers_of, unpack

# Plain tuples are packed and unpacked several times faster than named ones, and every run unpacks all the joints.
PlainLocation: TypeAlias = tuple[int, int, int]
PlainPort: TypeAlias = tuple[str, str, int]
PlainNodes: TypeAlias = tuple[tuple[PlainLocation, ...], tuple[PlainPort, ...]]


class Joints(NamedTuple):
    """The links and ports of an `Analysis`. A use is a location or a port, and its other half is None."""

    links: Sequence[tuple[PlainLocation | None, PlainPort | None, PlainNodes]]
    ports: dict[PlainPort, PlainNodes]


class PackedAnalysis(NamedTuple):
    packed_summary: bytes
    packed_joints: bytes
    digest: str  # of the summary
    assumed: dict[str, bool]
    bounds: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis) -> "PackedAnalysis":
        summary = analysis.summary
        return cls(packed(summary), packed(_joints(analysis)), digest_of(summary), analysis.assumed, analysis.bounds)

    @property
    def summary(self) -> Summary | None:
        return unpacked_summary(self.packed_summary)

    @property
    def joints(self) -> Joints:
        return Joints(*unpacked(self.packed_joints))

    def whole(self) -> Analysis:
        joints = self.joints
        links = {_node(location or port): _nodes(nodes) for location, port, nodes in joints.links}
        ports = {Port._make(port): _nodes(nodes) for port, nodes in joints.ports.items()}
        return Analysis(self.summary, links, ports, self.assumed, self.bounds)


def _joints(analysis: Analysis) -> Joints:
    plain: Any = cache(tuple)  # so that each is packed once

    def parted(nodes: Sequence[Node]) -> PlainNodes:
        locations = [plain(node) for node in nodes if not isinstance(node, Port)]
        return tuple(locations), tuple([plain(node) for node in nodes if isinstance(node, Port)])

    links = [
        (None, plain(use), parted(nodes)) if isinstance(use, Port) else (plain(use), None, parted(nodes))
        for use, nodes in analysis.links.items()
    ]
    return Joints(links, {plain(port): parted(nodes) for port, nodes in analysis.ports.items()})


def _node(plain: Any) -> Node:
    return Port._make(plain) if isinstance(plain[0], str) else Location._make(plain)


def _nodes(nodes: PlainNodes) -> tuple[Node, ...]:
    return (*map(Location._make, nodes[0]), *map(Port._make, nodes[1]))


_CLASSES = classes_of(outlines, paths, shapes, statements, summaries)
_CLASSES |= {(__name__, kind.__name__): kind for kind in (Joints, PackedAnalysis)}
_REDUCERS = reducers_of(_CLASSES.values())


def packed(value: object) -> bytes:
    return pack(value, _REDUCERS)


def unpacked(content: bytes) -> Any:
    return unpack(content, _CLASSES)


def unpacked_summary(content: bytes) -> Summary | None:
    summary: Summary | None = unpacked(content)
    return summary


def digest_of(value: object) -> str:
    """Equal values have equal digests, which their packed bytes need not."""
    return hashlib.sha256(_as_text(value).encode()).hexdigest()


@lru_cache(maxsize=1 << 15)
def _path_digest(path: AccessPath | Root) -> str:
    """Paths are long, and the same ones recur in many summaries."""
    return digest_of(path.parts)


_as_text = json.JSONEncoder(check_circular=False, default=_path_digest).encode
