"""Making an object safer after a check, together with its parents and what it was made from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from poem.tasks.scan.flow.flags import (
    ABOUT_SIZE,
    COMPARED,
    EXACT,
    LIMITED,
    LOWER,
    NO_BOUND,
    NUMBER,
    PREFIXED,
    SAFE_ADDRESS,
    SAFE_PATH,
    SCALAR,
    SIZED,
    UPPER,
    inspected,
)
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.graph import MARK
from poem.tasks.scan.flow.heap import Value

_DEEPEST = 5
_ABOVE = UPPER | LIMITED | SIZED | COMPARED


class Gain(NamedTuple):
    owner: int
    flags: int
    bound: int = NO_BOUND


def apply_gains(frame: Frame, gains: Iterable[Gain]) -> None:
    merged: dict[int, tuple[int, int]] = {}
    pending = [(gain, 0) for gain in gains]
    for gain, depth in pending:
        flags, bound = merged.get(gain.owner, (0, NO_BOUND))
        if gain.flags & ~flags or gain.bound < bound:
            merged[gain.owner] = flags | gain.flags, min(bound, gain.bound)
            if depth < _DEEPEST:
                pending += [(earlier, depth + 1) for earlier in _passed_back(frame, gain)]
    for owner, (flags, bound) in merged.items():
        _mark(frame, owner, flags, bound)


def _mark(frame: Frame, owner: int, flags: int, bound: int) -> None:
    heap = frame.heap
    nodes = heap.renew(owner, MARK, (flags, bound))
    kind = heap.marks.get(owner, (0, 0))[0]
    is_character = kind & SCALAR and not kind & NUMBER
    if heap.parents.get(owner) and (not is_character or flags & (UPPER | LIMITED)):
        if not nodes:
            nodes = [heap.node(owner, owner=owner)]
            heap.connect((owner,), nodes[0], MARK, (flags, bound))
        heap.replace_in_parents(owner, nodes)


def _passed_back(frame: Frame, gain: Gain) -> list[Gain]:
    if gain.owner not in frame.derivations:
        return []
    way, origin = frame.derivations[gain.owner]
    flags, bound = gain.flags, NO_BOUND
    if way == "whole":
        bound = gain.bound
    elif way == "length":
        is_empty = flags & EXACT and gain.bound == 0
        flags, bound = EXACT if is_empty else LIMITED if flags & EXACT else flags & _ABOVE, gain.bound
    elif way == "number":
        flags, bound = flags & (ABOUT_SIZE | EXACT), gain.bound
    elif way in ("sum", "product"):
        flags = (LIMITED | LOWER if flags & EXACT else 0) | flags & (_ABOVE if way == "sum" else SIZED | COMPARED)
        flags = flags & ~UPPER | LIMITED if flags & UPPER else flags
    elif way == "host":
        flags = SAFE_ADDRESS if flags & EXACT else flags & SAFE_ADDRESS
    elif way == "normalised":
        flags = SAFE_PATH if flags & (PREFIXED | EXACT) else flags & SAFE_PATH
    elif way in ("derived", "appended"):
        flags &= SAFE_PATH | SAFE_ADDRESS if flags & SAFE_PATH or flags & SAFE_ADDRESS == SAFE_ADDRESS else 0
    else:
        return []
    return [Gain(owner, flags, bound) for owner in frame.heap.objects(origin) if flags and owner not in frame.literals]


def inspect(frame: Frame, value: Value, characters: Sequence[str], is_whole: bool = False) -> None:
    """A loop tests the characters of a text, so all of the text counts as inspected. `value` is one of them."""
    heap = frame.heap
    pending = [(node, is_whole, 0) for node in value]
    for node, is_text, depth in pending:
        flags, bound = heap.marks.get(node, (0, NO_BOUND))
        if is_text and not flags & NUMBER:
            heap.marks[node] = flags | inspected(characters), bound
        way, origin = frame.derivations.get(heap.owners[node], ("", ()))
        if depth < _DEEPEST and (way in ("whole", "number") or (not is_text and way in ("element", "derived"))):
            pending += [(earlier, is_text or way in ("element", "derived"), depth + 1) for earlier in origin]
