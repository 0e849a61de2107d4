"""The accesses that were not proved safe, each with the features by which it is ranked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.program.statements import Load, Location, Statement
from poem.program.types import Array, Type
from poem.tasks.scan.bounds.buffers import ALLOCATION, ARRAY
from poem.tasks.scan.bounds.forms import Forms, is_bytes, shown
from poem.tasks.scan.bounds.linear import names_in
from poem.tasks.scan.bounds.proving import Outcome, Proofs
from poem.tasks.scan.bounds.uses import (
    COPY_FROM,
    COPY_TO,
    PASSED,
    PASSED_WITH_SIZE,
    READ,
    STRING,
    SUBTRACTION,
    WRITE,
    Use,
)
from poem.tasks.scan.engine.checker import Subject

_MOST_HANDS = 3  # through which a pointer is followed to the callee that reads it
_NEAR_MISS = 64  # bytes; an array's index that may be further out is more likely bounded by something unseen


class Access(NamedTuple):
    kind: int
    origin: int
    room: int | None
    callee: str
    position: int
    location: Location
    check: Location | None
    first_use: Location | None
    buffer: str
    pointer: str
    size: str
    limit: str
    is_parsed: bool  # its offset or its size is read from bytes


class Summary(NamedTuple):
    """Attributes:
    reads: how many bytes it reads from each parameter that has no limit.
    hands_on: such a parameter, with the callee, the position and the offset at which it is passed on.
    sized: the parameters that are followed by their size.
    """

    path: str
    function: str
    accesses: Sequence[Access]
    reads: Mapping[int, int]
    hands_on: Sequence[tuple[int, str, int, int]]
    sized: Sequence[int]


class Features(NamedTuple):
    kind: int
    origin: int
    shortfall: int  # 0 if nothing bounds the access
    is_checked: bool
    is_parsed: bool
    proved: int  # accesses to the buffer in this function
    regions: int  # of that buffer, that have unproved accesses


class Candidate(NamedTuple):
    summary: Summary
    access: Access  # with the room that is left after what a callee reads
    features: Features


def summarise(subject: Subject) -> Summary | None:
    procedure = subject.body.procedure
    if not any(isinstance(one, Array) or is_bytes(one) for one in _types(subject)):
        return None
    proofs = Proofs(subject)
    reads, hands_on, sized = dict[int, int](), [], sorted(proofs.buffers.sized)
    for position, use in _uses_of_unlimited_parameters(proofs):
        if use.kind == PASSED:
            hands_on.append((position, use.callee, use.position, use.address.constant))
        elif use.kind not in (STRING, PASSED_WITH_SIZE):
            reads[position] = max(reads.get(position, 0), use.address.constant + use.size.constant)
    proofs.run()
    accesses = [_access(proofs.forms, statement, outcome) for (statement, _), outcome in proofs.outcomes.items()]
    if not (accesses or reads or hands_on or sized):
        return None
    return Summary(subject.context.unit.path, procedure.name, accesses, reads, hands_on, sized)


def _uses_of_unlimited_parameters(proofs: Proofs) -> Iterator[tuple[int, Use]]:
    """Those of a constant size at a constant offset. The callers must have made room for them."""
    buffers = proofs.buffers
    for use in buffers.uses:
        start = use.address.shifted(-use.address.constant)
        is_fixed = start in buffers.parameters and not use.size.terms and buffers.changed.isdisjoint(start.names)
        if is_fixed and buffers.of(name := start.names[0]) not in buffers.limits and is_bytes(proofs.forms.types[name]):
            yield buffers.parameters.index(start), use


def _types(subject: Subject) -> Iterator[Type | None]:
    yield from subject.body.procedure.variables.values()
    for made in subject.body.definitions.values():
        yield made.place.type if isinstance(made, Load) else made.type


def _access(forms: Forms, statement: Statement, outcome: Outcome) -> Access:
    use, buffer, limit, room, region = outcome
    pointer = forms.pointer_in(use.address)
    is_parsed = not forms.parsed.isdisjoint(names_in((use.address, use.size)) - {pointer})
    size = limit.size if limit.origin in (ALLOCATION, ARRAY) else f"`{shown(limit.size)}`"
    where = statement.location, region.check, region.first_use
    texts = buffer, shown(pointer or use.address), shown(use.size), size
    return Access(use.kind, limit.origin, room, use.callee, use.position, *where, *texts, is_parsed)


def candidates(summaries: Mapping[str, Summary]) -> Iterator[Candidate]:
    """One for all the unproved accesses that a single check would cover."""
    for summary in summaries.values():
        accesses = [own for access in summary.accesses if (own := _with_callee(access, summaries))]
        regions, proved = defaultdict(list), Counter[str]()
        for access in accesses:
            if access.room is not None and access.room >= 0:
                proved[access.buffer] += 1
            elif _is_suspect(access):
                regions[access.buffer, access.first_use].append(access)
        for (buffer, _), unproved in regions.items():
            first, count = min(unproved, key=lambda one: one.location), sum(other == buffer for other, _ in regions)
            head = first.kind, first.origin, -(first.room or 0), first.check is not None, first.is_parsed
            yield Candidate(summary, first, Features(*head, proved[buffer], count))


def _with_callee(access: Access, summaries: Mapping[str, Summary]) -> Access | None:
    if access.kind == PASSED_WITH_SIZE:
        return access if access.callee in summaries and access.position in summaries[access.callee].sized else None
    if access.kind == PASSED:
        size = _bytes_read(access.callee, access.position, summaries, _MOST_HANDS)
        room = None if access.room is None else access.room - size
        return access._replace(room=room, size=str(size)) if size else None
    return None if access.kind == STRING and access.origin in (ALLOCATION, ARRAY) else access


def _bytes_read(symbol: str, position: int, summaries: Mapping[str, Summary], hands: int) -> int:
    if not (summary := summaries.get(symbol)) or not hands:
        return 0
    passed = [
        offset + size
        for own, callee, at, offset in summary.hands_on
        if own == position and (size := _bytes_read(callee, at, summaries, hands - 1))
    ]
    return max([summary.reads.get(position, 0), *passed])


def _is_suspect(access: Access) -> bool:
    """Most indexes of an array are bounded elsewhere, so those count only if they are parsed or nearly bounded."""
    if access.origin not in (ALLOCATION, ARRAY) or access.kind >= SUBTRACTION:
        return True
    if access.kind in (COPY_FROM, COPY_TO, PASSED_WITH_SIZE) and access.origin == ARRAY:
        return True
    is_near = access.room is not None and access.room >= -_NEAR_MISS and access.kind in (READ, WRITE)
    return is_near or access.is_parsed
