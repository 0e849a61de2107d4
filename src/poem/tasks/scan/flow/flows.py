"""How values pass through a call of a library: as its `[[flow]]` entries say, or by the rule for unmodelled calls."""

import re
from collections.abc import Sequence

from poem.program.places import Address
from poem.program.types import Scalar
from poem.tasks.scan.flow import characters
from poem.tasks.scan.flow.characters import UNKNOWN
from poem.tasks.scan.flow.flags import BEHIND_UNKNOWN, NORMALISED, NUMBER, SAFE_ADDRESS
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.graph import ARITHMETIC, DERIVE, SHIFT
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.flow.invocation import Argument, Invocation, joined
from poem.tasks.scan.flow.value_types import element_of, is_character, is_number, is_text, is_truth, marks_of
from poem.tasks.scan.library.entries import Flow
from poem.tasks.scan.library.positions import NEW_ELEMENT, Position

_READS_A_VALUE = re.compile(r"(?i)parse|read|^get|^to|value|decode|^as|^next|^init|^<init>|^opt|abs")
_CONVERSION = re.compile(r"%%|%(?:\d+\$)?[-+ #0,]*[\d*]*(?:\.[\d*]+)?[lhzjtqL]*[a-zA-Z@\[]|\{\d*\}")
_MOST_DESCRIBED = 4


def append(frame: Frame, node: int, pieces: Sequence[Value], before: str = "") -> str:
    """Join pieces of text in the node. It gives their text, after what stood before."""
    for piece in pieces:
        _place_behind(frame, node, piece, before)
        text = frame.heap.text(piece)
        before += "" if text == UNKNOWN and before.endswith(UNKNOWN) else text
    return before


def _place_behind(frame: Frame, node: int, piece: Value, before: str, flags: int = 0) -> None:
    variable = [one for one in piece if frame.heap.owners[one] not in frame.literals or one != frame.heap.owners[one]]
    flags |= characters.after_prefix(before) | (BEHIND_UNKNOWN if before.startswith(UNKNOWN) else 0)
    is_confined = UNKNOWN not in before and any(separator in before[1:] for separator in "/\\")
    frame.heap.connect(
        variable, node, DERIVE, ("confined" if is_confined else "appended" if before else "first", flags)
    )


def set_text(frame: Frame, node: int, text: str) -> None:
    frame.heap.set_text(node, text)
    if text and UNKNOWN not in text:
        frame.constants[node] = text
    else:
        frame.constants.pop(node, None)


def character_text(frame: Frame, argument: Argument) -> str:
    """A character constant is a number."""
    code = frame.number(argument.operand)
    return chr(code) if code is not None and 0 <= code < 128 else frame.heap.text(argument.value)


class Flows:
    """Attributes:
    returned: the objects that the call gives back as they are.
    """

    def __init__(self, frame: Frame, call: Invocation) -> None:
        self._frame, self._heap, self._call = frame, frame.heap, call
        self.returned: list[int] = []
        self._is_derived = False

    def by_default(self) -> None:
        call, type_ = self._call, self._call.result.type
        if is_truth(type_) or (self._frame.language == "c" and not is_text(type_)):
            return
        given = [*([call.receiver] if call.receiver and call.receiver is not call.result else []), *call.arguments]
        if is_number(type_) and not is_character(type_) and not _READS_A_VALUE.search(call.member):
            self.deliver(Position("result"), call.result, self._made("length", given, call.result, ""))
        elif given:
            inputs = [one for one in given if not is_number(one.type)] if not is_number(type_) else given
            self.deliver(Position("result"), call.result, self._made("derived", inputs, call.result, ""))

    def as_modelled(self, flow: Flow) -> None:
        call, heap = self._call, self._heap
        origins = call.read(flow.origin)
        for position in flow.to:
            for target in call.at(position):
                is_fresh = target is call.result and target.operand is None and not position.parts
                if flow.way in ("same", "removed"):
                    value = joined(origins)
                    if is_fresh and not is_number(target.type):
                        self.returned += heap.objects(value)
                        continue
                else:
                    before = "" if flow.overwrites or target is call.result else heap.text(target.value)
                    value = self._made(flow.way, origins, target, before)
                self.deliver(position, target, value, flow.overwrites, flow.way == "same")
        if flow.way == "removed":
            self._remove(flow.origin[0])

    def _remove(self, position: Position) -> None:
        for container in self._call.at(position):
            step, length = self._call.path(position, container)[0][1:-1], self._heap.length(container.value)
            for owner in self._heap.objects(container.value):
                for node in self._heap.renew(owner, SHIFT, int(step) if step.isdecimal() else None):
                    self._heap.set_length(node, length - 1 if length else None)

    def _made(self, way: str, origins: Sequence[Argument], target: Argument, before: str) -> Value:
        frame, heap = self._frame, self._heap
        type_ = element_of(target.type) if isinstance(target.operand, Address) else target.type
        type_ = type_ if not (is_character(type_) and target.operand) else None
        note = "" if way in ("whole", "length", "least", "greatest") else f"passed through `{self._call.shown}`"
        node, text, sources = frame.typed_node(way, type_, note), UNKNOWN, joined(origins)
        if way == "appended":
            text = append(frame, node, [origin.value for origin in origins], before)
        elif way == "formatted" and origins:
            text = self._format(node, origins)
        elif way == "replaced" and len(origins) > 1:
            sources, way = origins[0].value, "derived"
            heap.connect(sources, node, DERIVE, ("derived", characters.replaced(character_text(frame, origins[1]))))
            heap.connect(joined(origins[2:]), node, DERIVE, ("appended", 0))
        elif way in ("least", "greatest"):
            for origin in origins:
                others = [frame.number(other.operand) for other in origins if other is not origin]
                heap.connect(origin.value, node, ARITHMETIC, (way, others[0] if len(others) == 1 else None))
        else:
            heap.connect(sources, node, DERIVE, (way, NORMALISED if way == "normalised" else 0))
            text = heap.text(sources) if way == "whole" and len(origins) == 1 else UNKNOWN
            if way == "derived" and is_number(type_) and len(origins) == 1 and is_number(origins[0].type):
                way = "number"
        frame.derivations[node] = way, sources
        if way in ("appended", "formatted"):
            set_text(frame, node, text)
        else:
            heap.set_text(node, text)
        return frozenset((node,))

    def _format(self, node: int, origins: Sequence[Argument]) -> str:
        format_, values, text, end = self._heap.text(origins[0].value), list(origins[1:]), "", 0
        _place_behind(self._frame, node, origins[0].value, "")
        for found in _CONVERSION.finditer(format_) if format_ != UNKNOWN else ():
            text, end = text + format_[end : found.start()], found.end()
            if found[0] != "%%":
                del values[: found[0].count("*")]
                if values:
                    piece = values.pop(0).value
                    _place_behind(self._frame, node, piece, text, 0 if found[0][-1] in "sSc@}" else NUMBER)
                    text += self._heap.text(piece)
        for rest in values:
            _place_behind(self._frame, node, rest.value, text or UNKNOWN, SAFE_ADDRESS if text else 0)
        return text + format_[end:]

    def deliver(
        self, position: Position, target: Argument, value: Value, overwrites: bool = False, shares: bool = False
    ) -> None:
        frame, heap = self._frame, self._heap
        path = self._call.path(position, target)
        way, origin = frame.derivations.get(min(value), ("", NOTHING)) if len(value) == 1 else ("", NOTHING)
        is_new = target is self._call.result
        overwrites = overwrites or (bool(path) and isinstance(position.parts[-1], int))
        for owner in heap.objects(target.value):
            if owner in frame.literals:
                continue
            length, old_text = heap.length(target.value), heap.text(target.value)
            kills = overwrites and owner not in frame.shifted
            note = f"stored by `{self._call.shown}`" if shares or way == "whole" else ""
            for node in heap.write(owner, path, value, kills, "" if is_new else note):
                if path:
                    heap.set_length(node, length + 1 if length is not None and path == (f"[{length}]",) else None)
                    if position.parts != (NEW_ELEMENT,) and overwrites:
                        heap.set_length(node, length)
                else:
                    heap.set_length(node, None)
                    keeps_text = kills or is_new or way == "appended"
                    heap.set_text(node, heap.text(value) if keeps_text and value else old_text + UNKNOWN * bool(value))
                self._limit_by_capacity(node, owner, target)
            if is_new and not path and way and not self._is_derived:  # checks pass back by the first flow alone
                frame.derivations[owner], self._is_derived = (way, origin), True
            if shares and path:
                for child in heap.objects(value):
                    heap.link(child, owner, path)

    def _limit_by_capacity(self, node: int, owner: int, target: Argument) -> None:
        capacity = self._frame.capacities.get(owner)
        if capacity and capacity.elements and isinstance(element_of(target.type), Scalar) and is_text(target.type):
            self._heap.marks[node] = self._heap.marks.get(node, (0, 0))[0], capacity.elements - 1

    def describe_result(self) -> None:
        frame, call = self._frame, self._call
        given = [*([call.receiver] if call.receiver and call.receiver is not call.result else []), *call.arguments]
        texts = [frame.describe(one.operand, one.value)[:80] for one in given[:_MOST_DESCRIBED]]
        for owner in self._heap.objects(call.result.value):
            if marks_of(call.result.type) is None or frame.language == "c":
                frame.descriptions[owner] = f"{call.shown}({' '.join(texts)})"
