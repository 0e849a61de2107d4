"""Joining what two rounds over a recursive procedure found.

A summary then only grows, so the rounds end. Its entries keep their positions, so the ports of earlier rounds hold.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from poem.analysis.summaries import Analysis, Flow, Port, Read, Summary, Write

_Item = TypeVar("_Item")


def joined(old: Analysis, new: Analysis) -> Analysis:
    """Both must have a summary."""
    before, now = old.summary, new.summary
    assert before and now
    reads = _numbered(read.path for read in (*before.reads, *now.reads))
    writes = _numbered(write.path for write in (*before.writes, *now.writes))
    frees = _numbered((*before.frees, *now.frees))
    moved = {
        "reads": [reads[read.path] for read in now.reads],
        "writes": [writes[write.path] for write in now.writes],
        "frees": [frees[root] for root in now.frees],
    }
    ports = dict(old.ports)
    for (symbol, side, position), nodes in new.ports.items():
        port = Port(symbol, side, moved[side][position])
        ports[port] = _union(ports.get(port, ()), nodes)
    distances = {read.path: read.distance for read in (*now.reads, *before.reads)}
    summary = Summary(
        tuple(Read(path, distances[path]) for path in reads),
        _writes(before, now, moved["reads"]),
        tuple(frees),
        _flow(before.result, now.result, moved["reads"]),
        now.constant if before.constant == now.constant or not before.returns else None,
        _union(before.checks, now.checks),
        before.returns or now.returns,
        before.is_whole and now.is_whole,
    )
    return Analysis(summary, new.links, ports, old.assumed | new.assumed, _union(old.bounds, new.bounds))


def _writes(before: Summary, now: Summary, reads: Sequence[int]) -> tuple[Write, ...]:
    """One is sure only if it is so in each round that reached the exit."""
    writes = [write._replace(is_sure=False) for write in before.writes]
    were_sure = {write.path for write in before.writes if write.is_sure}
    positions = {write.path: position for position, write in enumerate(before.writes)}
    for write in now.writes:
        position = positions.setdefault(write.path, len(writes))
        if position == len(writes):
            writes.append(Write(write.path, Flow(), False, write.distance))
        is_sure = write.is_sure and (write.path in were_sure or not before.returns)
        old = writes[position]
        writes[position] = old._replace(value=_flow(old.value, write.value, reads), is_sure=is_sure)
    return tuple(writes)


def _flow(before: Flow, now: Flow, reads: Sequence[int]) -> Flow:
    return Flow(
        _union(before.pointers, now.pointers),
        _union(before.arguments, now.arguments),
        _union(before.reads, [reads[position] for position in now.reads]),
        before.marks | now.marks,
    )


def _union(first: Iterable[_Item], second: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys((*first, *second)))


def _numbered(items: Iterable[_Item]) -> Mapping[_Item, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}
