"""An analysis as bytes, for the cache and for other processes. Each part is unpacked only where it is needed."""

import hashlib
import json
from functools import lru_cache
from typing import Any, NamedTuple

from poem.analysis import outlines, paths, shapes, summaries
from poem.analysis.joints import Joints, joints_of
from poem.analysis.paths import AccessPath, Root
from poem.analysis.summaries import Analysis, Summary
from poem.program import statements
from poem.program.storage import classes_of, pack, reducers_of, unpack


class PackedAnalysis(NamedTuple):
    packed_summary: bytes
    details: bytes  # its joints, or in a round of a recursion its links and ports
    digest: str  # of the summary
    assumed: dict[str, bool]
    bounds: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis, path: str) -> "PackedAnalysis":
        return cls._with(analysis, tuple(joints_of(analysis, path)))

    @classmethod
    def of_round(cls, analysis: Analysis) -> "PackedAnalysis":
        """It has no `joints`, but can be made `whole` again."""
        return cls._with(analysis, (analysis.links, analysis.ports))

    @classmethod
    def _with(cls, analysis: Analysis, details: object) -> "PackedAnalysis":
        summary = analysis.summary
        return cls(packed(summary), packed(details), digest_of(summary), analysis.assumed, analysis.bounds)

    @property
    def summary(self) -> Summary | None:
        return unpacked_summary(self.packed_summary)

    @property
    def joints(self) -> Joints:
        return Joints(*unpacked(self.details))

    def whole(self) -> Analysis:
        links, ports = unpacked(self.details)
        return Analysis(self.summary, links, ports, self.assumed, self.bounds)


_CLASSES = classes_of(outlines, paths, shapes, statements, summaries)
_CLASSES[__name__, PackedAnalysis.__name__] = PackedAnalysis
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
