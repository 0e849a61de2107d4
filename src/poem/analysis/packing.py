"""An analysis as bytes, for the cache and for other processes. Each part is unpacked only where it is needed."""

import hashlib
import json
from typing import Any, NamedTuple

from poem.analysis import outlines, paths, shapes, summaries
from poem.analysis.summaries import Analysis, Node, Port, Summary
from poem.program import statements
from poem.program.storage import classes_of, pack, unpack


class Joints(NamedTuple):
    """As in `Analysis`."""

    links: dict[Node, tuple[Node, ...]]
    ports: dict[Port, tuple[Node, ...]]


class PackedAnalysis(NamedTuple):
    packed_summary: bytes
    packed_joints: bytes
    digest: str  # of the summary
    assumed: dict[str, bool]
    bounds: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis) -> "PackedAnalysis":
        summary, links, ports, assumed, bounds = analysis
        return cls(pack(summary), pack(Joints(links, ports)), digest_of(summary), assumed, bounds)

    @property
    def summary(self) -> Summary | None:
        return unpacked_summary(self.packed_summary)

    @property
    def joints(self) -> Joints:
        return Joints(*unpacked(self.packed_joints))

    def whole(self) -> Analysis:
        return Analysis(self.summary, *self.joints, self.assumed, self.bounds)


CLASSES = classes_of(outlines, paths, shapes, statements, summaries)
CLASSES |= {(__name__, kind.__name__): kind for kind in (Joints, PackedAnalysis)}


def unpacked(packed: bytes) -> Any:
    return unpack(packed, CLASSES)


def unpacked_summary(packed: bytes) -> Summary | None:
    summary: Summary | None = unpacked(packed)
    return summary


def digest_of(value: object) -> str:
    """Equal values have equal digests, which their packed bytes need not."""
    return hashlib.sha256(json.dumps(value, check_circular=False).encode()).hexdigest()
