"""Calls of the program's own functions. An argument comes back through the callee, which may check or change it."""

from collections.abc import Sequence

from poem.program.statements import Call
from poem.program.types import Pointer, Scalar
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.graph import ANY_OUTCOME, BYPASS, CALL, RESULT, RETURN
from poem.tasks.scan.flow.guards import Outcome
from poem.tasks.scan.flow.heap import Value
from poem.tasks.scan.flow.value_types import is_number, is_text
from poem.tasks.scan.library.lookup import simple_name, split_name

MOST_TARGETS = 6


class OwnCalls:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._made: dict[Call, tuple[int, list[list[int]]]] = {}

    def targets(self, call: Call) -> tuple[str, ...]:
        """An object that this procedure made has a known class."""
        frame = self._frame
        if len(call.targets) > 1 and call.has_receiver:
            owners = [one for one in frame.heap.objects(frame.value(call.arguments[0])) if not frame.is_null(one)]
            if owners and all(owner in frame.functions for owner in owners):
                return tuple(one for one in call.targets if one in map(frame.functions.get, owners))
            if owners and all(owner in frame.classes for owner in owners):
                found = [self._override(frame.classes[owner], call.targets) for owner in owners]
                return tuple(dict.fromkeys(target for target in found if target))
        return call.targets if len(call.targets) <= MOST_TARGETS else ()

    def _override(self, class_: str, targets: Sequence[str]) -> str | None:
        by_owner = {split_name(target).owner: target for target in targets}
        return next((by_owner[name] for name in self._frame.context.ancestors(class_) if name in by_owner), None)

    def follow(self, call: Call, targets: tuple[str, ...], values: Sequence[Value]) -> int:
        """It gives the node of the result."""
        frame, heap = self._frame, self._frame.heap
        name = shown_name(call)
        site = heap.node("call", f"passed to `{name}`")
        frame.targets[site] = targets
        owners = [[one for one in heap.objects(value) if one not in frame.literals] for value in values]
        self._made[call] = site, owners
        for position, value in enumerate(values):
            heap.connect(value, site, CALL, position)
        is_void = isinstance(call.type, Scalar) and call.type.name.lower() == "void"
        for position, argument in enumerate(call.arguments):
            type_ = frame.type_of(argument)
            is_plain = is_number(type_) or (is_text(type_) and not isinstance(type_, Pointer) and frame.language != "c")
            for owner in owners[position]:
                nodes = self._come_back(site, position, ANY_OUTCOME, owner)
                if heap.parents.get(owner) and not is_plain:
                    changed = heap.node("changed")
                    heap.connect((site,), changed, RETURN, (position, ANY_OUTCOME, True))
                    heap.write_parents(owner, (), frozenset((changed,)), overwrites=False)
                elif is_void and heap.parents.get(owner):  # it may be a check that throws
                    heap.replace_in_parents(owner, nodes)
        for owner in {owner for some in owners for owner in some}:
            heap.last_write[owner] = call
        result = frame.typed_node("result", call.type)
        heap.connect((site,), result, RETURN, (RESULT, ANY_OUTCOME, False))
        return result

    def assume(self, outcome: Outcome) -> None:
        """Only what the callee leaves when it returns so remains of the arguments."""
        heap = self._frame.heap
        site, owners = self._made.get(outcome.call, (0, []))
        for position, some in enumerate(owners):
            for owner in some:
                if heap.last_write.get(owner) is outcome.call:
                    type_ = self._frame.type_of(outcome.call.arguments[position])
                    nodes = self._come_back(site, position, outcome.outcomes, owner)
                    if heap.parents.get(owner) and (is_number(type_) or is_text(type_) or type_ is None):
                        if not nodes:
                            nodes = [heap.node(owner, owner=owner)]
                            heap.connect((site,), nodes[0], RETURN, (position, outcome.outcomes, False))
                            heap.connect((owner,), nodes[0], BYPASS, site)
                        heap.replace_in_parents(owner, nodes)

    def _come_back(self, site: int, position: int, outcomes: int, owner: int) -> list[int]:
        heap = self._frame.heap
        nodes = heap.renew(owner, BYPASS, site)
        for node in nodes:
            heap.connect((site,), node, RETURN, (position, outcomes, False))
            if owner in self._frame.capacities or self._frame.language != "c":
                heap.set_length(node, None)
            if (room := self._frame.capacities.get(owner)) and room.elements and room.elements == room.bytes:
                heap.marks[node] = heap.marks.get(node, (0, 0))[0], room.elements - 1
        return nodes


def shown_name(call: Call) -> str:
    if not isinstance(call.callee, str):
        return "a function value"
    name = split_name(call.callee)
    return simple_name(name.owner) if name.member in ("<init>", "init") else name.member
