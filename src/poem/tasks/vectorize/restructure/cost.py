"""Roughly how many cycles a shape takes: each inner loop is bound by a chain of results, or else by throughput.

The costs are those of a recent x86-64 or Arm core whose data comes from the L2 cache.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from poem.tasks.vectorize.restructure.nest import Access, Copy, Header, Item, Loop, Nest, Statement
from poem.tasks.vectorize.restructure.polynomial import Polynomial

_USUAL_TRIPS = 100
_LATENCY, _DIVISION, _CALL, _ENTRY = 4, 5, 20, 8
_PER_CYCLE = 2  # loads, and operations
_BYTES_PER_CYCLE = 16
_FAR_ACCESS, _CACHE_LINE = 1.5, 64
_NEAR = 4  # the longest stride that vector code still serves


@dataclass(frozen=True)
class Costs:
    nest: Nest
    vector_bytes: int
    trip_counts: Mapping[int, float]  # by the offset of a loop

    def of(self, items: Sequence[Item]) -> float:
        return self._cycles(items, None)

    def trips(self, header: Header) -> float:
        if known := self.trip_counts.get(header.span[0]):
            return known
        values = {name: Polynomial.of(it.value) for name, it in self.nest.parameters.items() if it.value is not None}
        low, high = header.bounds
        length = (high - low).substituted(values).constant
        return _USUAL_TRIPS if length is None else max(1, length // abs(header.step) + 1)

    def _cycles(self, items: Sequence[Item], jammed: Header | None) -> float:
        total = 0.0
        for item in items:
            if isinstance(item, Copy):
                total += _scalar_cycles(item.statement)
                continue
            trips, shifted = self.trips(item.header), item.header if item.role == "jammed" else jammed
            if item.role != "whole":
                left = (
                    trips % item.amount if trips < _USUAL_TRIPS and trips == int(trips) else min(trips, item.amount / 2)
                )
                trips = {"jammed": (trips - left) / item.amount, "rest": left, "tail": item.amount}[item.role]
            each = self._cycles(item.body, shifted) if item.inner else self._iteration(item, shifted, trips)
            total += _ENTRY * (item.role != "tail") + trips * each
        return total

    def _iteration(self, loop: Loop, jammed: Header | None, trips: float) -> float:
        copies = [item for item in loop.body if isinstance(item, Copy) and not item.statement.is_definition]
        counter, work = loop.header.counter, [copy.statement.work for copy in copies]
        accesses = [[_shifted(it, jammed, copy.shift) for it in copy.statement.accesses] for copy in copies]
        moving = dict.fromkeys(
            it for some in accesses for it in some if it.base.kind != "scalar" and _stride(it, counter) != 0
        )
        far = {_line_of(it) for it in moving if _stride(it, counter) is None}
        latency = _latency(copies, accesses, counter)
        size = max((it.type.size for it in moving), default=4)
        is_scalar = latency or far or any(it.calls for it in work) or trips < self.vector_bytes / size
        lanes = 1 if is_scalar else self.vector_bytes / size
        stores = sum(it.is_write for it in moving)
        if is_scalar:  # a sum in memory is stored each time, since other arrays may hold it
            stores += len(
                {it for some in accesses for it in some if it.is_write and it.base.kind != "scalar"} - set(moving)
            )
        busy = max(
            sum(not it.is_write for it in moving) / _PER_CYCLE + stores / _PER_CYCLE,
            stores,
            sum(it.operations for it in work) / _PER_CYCLE / 2,  # a product and a sum are one instruction
            sum(it.divisions for it in work) * _DIVISION,
            1,
        )
        streams = {(_line_of(it), it.type.size * (_stride(it, counter) or 0)) for it in moving}
        memory = sum(size for _, size in streams) / _BYTES_PER_CYCLE + _FAR_ACCESS * len(far)
        return max(latency, busy / lanes + memory / 2, memory) + _CALL * sum(it.calls for it in work)


def _scalar_cycles(statement: Statement) -> float:
    work = statement.work
    return len(statement.accesses) / _PER_CYCLE + _DIVISION * work.divisions + _CALL * work.calls


def _shifted(access: Access, jammed: Header | None, shift: int) -> Access:
    values = {jammed.counter: Polynomial.of(jammed.counter) + shift * jammed.step} if jammed and shift else {}
    subscripts = access.subscripts and tuple(it.substituted(values) for it in access.subscripts)
    return replace(access, subscripts=subscripts, conditions=(), is_conditional=False)


def _stride(access: Access, counter: str) -> int | None:
    """In elements, or None if it is long or irregular."""
    if access.subscripts is None:
        return None
    *outer, last = [subscript.coefficient(counter) for subscript in access.subscripts] or [Polynomial()]
    return None if any(outer) or last.constant is None or abs(last.constant) > _NEAR else abs(last.constant)


def _line_of(access: Access) -> object:
    """The same for accesses that mostly share a cache line."""
    if not access.subscripts:
        return access.base.key, access.is_write
    *outer, last = access.subscripts
    offset = dict(last.terms).get((), 0)
    return access.base.key, access.is_write, *outer, last - offset, round(offset * access.type.size / _CACHE_LINE / 2)


def _latency(copies: Sequence[Copy], accesses: Sequence[Sequence[Access]], counter: str) -> float:
    """Of the longest chain from one iteration to the next. A sum of integers is none: it may be reordered."""
    chains: dict[object, float] = {}
    reads = [it for some in accesses for it in some if not it.is_write]
    for copy, own in zip(copies, accesses, strict=True):
        for write in (it for it in own if it.is_write):
            same = [read for read in reads if read.base == write.base]
            if _stride(write, counter) == 0:
                is_carried = any(read.subscripts == write.subscripts for read in same) and not write.type.is_integer
                cycles = float(_LATENCY)
            else:
                is_carried = any(_follows(read, write, counter) for read in same)
                cycles = _LATENCY * (1 + copy.statement.work.operations / 3 + 3 * copy.statement.work.divisions)
            if is_carried:
                chains[write.base, write.subscripts] = chains.get((write.base, write.subscripts), 0) + cycles
    return max(chains.values(), default=0)


def _follows(read: Access, write: Access, counter: str) -> bool:
    """Whether it reads what an iteration nearby writes."""
    if read.subscripts is None or write.subscripts is None or len(read.subscripts) != len(write.subscripts):
        return True
    pairs = [(a - b, b.coefficient(counter)) for a, b in zip(read.subscripts, write.subscripts, strict=True)]
    return any(all(distance == slope * steps for distance, slope in pairs) for steps in (-2, -1, 1, 2))
