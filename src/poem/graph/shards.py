"""Graphs that stay compressed in memory-mapped files, so that a corpus may be larger than memory."""

import mmap
import tempfile
from dataclasses import fields
from functools import lru_cache
from typing import Any

from poem.graph.program import ARRAY_FIELDS, ProgramGraph
from poem.graph.record import decode_record, encode_record
from poem.support.files import naming

MOST_UNPACKED_NODES = 4_000_000
_SHARD_BYTES = 64 << 20
_OTHERS = [field.name for field in fields(ProgramGraph) if field.name not in ARRAY_FIELDS]


class _Shard:
    def __init__(self, content: bytearray) -> None:
        self.content: bytearray | mmap.mmap = content

    def move_to_disk(self) -> None:
        # It has no name, so it goes however the process ends.
        with naming(tempfile.gettempdir()), tempfile.TemporaryFile() as file:
            file.write(self.content)
            file.flush()
            self.content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


class _Packed(ProgramGraph):
    """It lacks its arrays, and unpacks them when they are read. `dataclasses.replace` gives one that has them."""

    def __getattr__(self, name: str) -> Any:
        if name not in ARRAY_FIELDS:
            raise AttributeError(name)
        return getattr(unpacked(self), name)

    def __len__(self) -> int:
        return int(vars(self).get("size") or super().__len__())

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets this graph's record, and not its whole shard."""
        if "shard" not in vars(self):
            return vars(self)
        return vars(self) | {"shard": _Shard(bytearray(self.shard.content[self.place])), "place": slice(None)}


@lru_cache(maxsize=1)
def unpacked(graph: ProgramGraph) -> ProgramGraph:
    """For code that reads a graph many times."""
    state = vars(graph)
    return decode_record(state["shard"].content[state["place"]]) if "shard" in state else graph


class Corpus:
    """Graphs pass through as they are until it holds too many nodes, and after that are packed."""

    def __init__(self) -> None:
        self._nodes = 0
        self._shard = _Shard(bytearray())

    def keep(self, graph: ProgramGraph) -> ProgramGraph:
        self._nodes += len(graph)
        if self._nodes <= MOST_UNPACKED_NODES:
            return graph
        if len(self._shard.content) >= _SHARD_BYTES:
            self._shard.move_to_disk()
            self._shard = _Shard(bytearray())
        content, packed = self._shard.content, object.__new__(_Packed)
        assert isinstance(content, bytearray)
        start = len(content)
        content += encode_record(graph)
        vars(packed).update({name: getattr(graph, name) for name in _OTHERS})
        vars(packed).update(size=len(graph), shard=self._shard, place=slice(start, len(content)))
        return packed
