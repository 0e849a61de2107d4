"""Calls of libraries: their sources, sinks, sanitisers, checks and allocations."""

import re
from math import prod

from poem.program.places import Address
from poem.program.types import Type
from poem.tasks.scan.flow import characters
from poem.tasks.scan.flow.characters import UNKNOWN
from poem.tasks.scan.flow.flags import (
    CHARACTERS,
    EXACT,
    LOWER,
    NO_BOUND,
    NUMBER,
    PREFIXED,
    SAFE_ADDRESS,
    SCALAR,
    SIZED,
    safe_for,
)
from poem.tasks.scan.flow.flows import Flows, character_text
from poem.tasks.scan.flow.frame import Capacity, Frame
from poem.tasks.scan.flow.gains import Gain, apply_gains, inspect
from poem.tasks.scan.flow.graph import (
    ANY_OUTCOME,
    CALL,
    EVERY_PARAMETER,
    ITEM,
    NEGATIVE,
    POSITIVE,
    PROBE,
    RESULT,
    RETURN,
    THE_CALL_ITSELF,
    TRUE,
    ZERO,
    SinkSite,
)
from poem.tasks.scan.flow.guards import Test
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.flow.invocation import Argument, Invocation, joined
from poem.tasks.scan.flow.value_types import BYTE, element_of, is_character, is_number, is_truth, marks_of
from poem.tasks.scan.library.entries import Check, Sink, Source
from poem.tasks.scan.library.lookup import NO_RULES, Rules
from poem.tasks.scan.library.positions import Position

_SIGNS = {"true": (TRUE, ZERO), "zero": (ZERO, TRUE), "nonnegative": (ZERO | POSITIVE, NEGATIVE)}
_READS_A_BYTE = re.compile(r"getc(har)?(_unlocked)?$|^read$")
_OF_SECRETS = re.compile(
    r"(?i)pass(w|ph|code)|pwd|secret|token|credential|signature|\bsign|verif|auth(?!or(?!i))|salt|\bpin"
)
_MAY_BE_A_CHECKSUM = 0.75
_ANY_OF = re.compile(r"pbrk|cspn|Any|CharacterFrom")


def call_library(
    frame: Frame,
    symbol: str,
    given: list[Argument],
    has_receiver: bool,
    type_: Type | None,
    rules: Rules,
    guessed: Rules = NO_RULES,
) -> tuple[Value, list[Test]]:
    """Its result, and what that tells if it is a check."""
    heap = frame.heap
    result = heap.temporaries["result"] = frozenset((frame.typed_node("result", type_),))
    invocation = Invocation(frame, symbol, given, has_receiver, Argument(None, result, type_))
    if invocation.is_constructor and not invocation.arguments:
        for node in invocation.result.value:
            heap.set_length(node, 0)
            heap.set_text(node, "" if "String" in symbol else UNKNOWN)
    call = _LibraryCall(frame, invocation, rules)
    value = call.run(guessed)
    if marks := marks_of(type_):
        for node in value - result:
            heap.marks.setdefault(node, marks)
    if "Unsigned" in invocation.member and invocation.member.startswith(("read", "get")):
        heap.marks |= dict.fromkeys(value, (SCALAR | NUMBER | LOWER, 255 if "Byte" in invocation.member else NO_BOUND))
    del heap.temporaries["result"]
    return value, call.tests


class _LibraryCall:
    """Attributes:
    tests: what its result tells, if it is a check.
    """

    def __init__(self, frame: Frame, call: Invocation, rules: Rules) -> None:
        self._frame, self._heap, self._call, self._rules = frame, frame.heap, call, rules
        self._flows = Flows(frame, call)
        self.tests: list[Test] = []

    def run(self, guessed: Rules) -> Value:
        """It gives the result. What is guessed adds to the flows of an unknown function, and takes none away."""
        call, rules, heap = self._call, self._rules, self._heap
        sinks, sources = call.applying(rules.sinks), call.applying(rules.sources)
        for sink in (*sinks, *call.applying(guessed.sinks)):
            self._sink(sink)
        self.tests = [test for check in call.applying(rules.checks) if (test := self._test(check))]
        flows = call.applying(rules.flows)
        for flow in flows:
            self._flows.as_modelled(flow)
        is_input = any(source.kind in ("remote", "stored", "local") for source in sources)
        if not flows and not (is_input and self._frame.language == "c") and not any(one.argument for one in sinks):
            self._flows.by_default()
        self._run_lambdas()
        for source in (*sources, *call.applying(guessed.sources)):
            self._source(source)
        for sanitiser in call.applying(rules.sanitisers):
            self._sanitise(sanitiser.value, safe_for(*sanitiser.cwe))
        self._note_allocation(sinks)
        self._flows.describe_result()
        owners = self._flows.returned or heap.objects(call.result.value)
        if self._flows.returned and (sources or len(flows) > 1):
            owners = [*owners, *heap.objects(call.result.value)]
        return NOTHING.union(*(heap.held(owner) or (owner,) for owner in owners))

    def _sanitise(self, positions: tuple[Position, ...], flags: int) -> None:
        for position in positions:
            if position.base == "result" and self._flows.returned:  # what is given back is safe, and not the original
                returned = NOTHING.union(*(self._heap.held(one) or (one,) for one in self._flows.returned))
                self._flows.returned = []
                self._flows.deliver(position, self._call.result, returned)
            for owner in self._heap.objects(joined(self._call.at(position))):
                derivation = self._frame.derivations.pop(owner, None)
                apply_gains(self._frame, [Gain(owner, flags)])
                if derivation and position.base != "result":
                    self._frame.derivations[owner] = derivation

    def _source(self, source: Source) -> None:
        frame, call = self._frame, self._call
        what = source.what or f"what `{call.shown}` gives"
        for position in source.value:
            for target in call.at(position):
                pointee = element_of(target.type) if isinstance(target.operand, Address) else None
                type_ = None if position.parts or is_character(pointee) else pointee or target.type
                node = frame.source(source.kind, what, type_)
                if is_number(target.type) and _READS_A_BYTE.search(call.member) and target is call.result:
                    self._heap.marks[node] = BYTE
                if lambdas := self._lambdas(target):
                    self._call_lambdas(lambdas, frozenset((node,)))
                else:
                    self._flows.deliver(position, target, frozenset((node,)))

    def _sink(self, sink: Sink) -> None:
        frame, call = self._frame, self._call
        probes = tuple(
            frame.sink(joined(call.read([position])), SinkSite(PROBE, (mark,), 1, "", "", voided_by=safe_for(sink.cwe)))
            for position, mark in sink.requires.items()
        )
        buffers = call.at(sink.buffer) if sink.buffer else []
        capacity = frame.capacity(buffers[0].value) if buffers else None
        room = capacity and (capacity.bytes and capacity.bytes - (sink.cwe == 120))
        site = SinkSite(
            sink.cwe,
            sink.source if sink.argument else (THE_CALL_ITSELF,),
            sink.confidence * (_MAY_BE_A_CHECKSUM if sink.cwe == 328 and not _guards_a_secret(frame) else 1),
            sink.what,
            call.shown,
            room or None,
            sink.matches.pattern if sink.matches else None,
            probes,
        )
        if not sink.argument:
            frame.sink((frame.source(THE_CALL_ITSELF, ""),), site)
        for argument in call.read(sink.argument):
            if buffers and self._is_length_of(argument.value, buffers[0].value):
                continue
            own = frame.capacity(argument.value) if sink.cwe == 120 else None
            if not (own and own.bytes and capacity and capacity.bytes and own.bytes <= capacity.bytes):
                frame.sink(argument.value, site, frame.name(argument.operand))

    def _is_length_of(self, number: Value, buffer: Value) -> bool:
        ways = (self._frame.derivations.get(owner, ("", NOTHING)) for owner in self._heap.objects(number))
        return any(way == "length" and self._heap.objects(of) == self._heap.objects(buffer) for way, of in ways)

    def _note_allocation(self, sinks: list[Sink]) -> None:
        frame, call = self._frame, self._call
        for allocator in call.applying(self._rules.allocators):
            sizes = [frame.number(one.operand) for one in call.read(allocator.size)]
            if sizes and None not in sizes:
                for owner in self._heap.objects(call.result.value):
                    frame.capacities[owner] = Capacity(None, prod(size or 0 for size in sizes))
        for sink in sinks:
            if sink.cwe == 789:
                owners = self._heap.objects(joined(call.read(sink.argument)))
                apply_gains(frame, [Gain(owner, SIZED) for owner in owners if owner not in frame.literals])

    def _test(self, check: Check) -> Test | None:
        frame, call = self._frame, self._call
        value = joined(call.read([check.value]))
        others = call.at(check.other) if check.other else []
        if check.test == "class":
            is_whole = not any(is_number(one.type) for one in call.at(check.value))
            sought = character_text(frame, others[0]) if others else UNKNOWN
            if is_whole or self._heap.site in frame.body.repeated:
                inspect(frame, value, CHARACTERS if UNKNOWN in sought else list(sought), is_whole)
            return None
        text = character_text(frame, others[0]) if others else UNKNOWN
        if_so, if_not = _gains(check, text, bool(_ANY_OF.search(call.member)))
        owners = [owner for owner in self._heap.objects(value) if owner not in frame.literals]
        bound = 0 if text == "" and check.test == "equals" else NO_BOUND
        return Test(
            *_SIGNS[check.holds],
            [Gain(owner, if_so, bound) for owner in owners if if_so],
            [Gain(owner, if_not) for owner in owners if if_not],
        )

    def _lambdas(self, argument: Argument) -> tuple[str, ...]:
        functions = self._frame.functions
        return tuple(functions[owner] for owner in self._heap.objects(argument.value) if owner in functions)

    def _run_lambdas(self) -> None:
        """A library passes a lambda the receiver, or its elements, and gives back what the lambda returns."""
        call = self._call
        for argument in call.arguments if self._frame.language != "c" else ():
            if lambdas := self._lambdas(argument):
                items = self._heap.node("items")
                self._heap.connect(call.receiver.value if call.receiver else (), items, ITEM)
                site = self._call_lambdas(lambdas, frozenset((items,)))
                if not is_truth(call.result.type):
                    returned = self._heap.node("returned")
                    self._heap.connect((site,), returned, RETURN, (RESULT, ANY_OUTCOME, False))
                    self._flows.deliver(Position("result"), call.result, frozenset((returned,)))

    def _call_lambdas(self, lambdas: tuple[str, ...], value: Value) -> int:
        site = self._heap.node("call", f"passed to the function that `{self._call.shown}` is given")
        self._frame.targets[site] = lambdas
        self._heap.connect(value, site, CALL, EVERY_PARAMETER)
        return site


def _guards_a_secret(frame: Frame) -> bool:
    """Most uses of a weak hash name a file or follow a protocol, so only the names around it tell."""
    procedure = frame.body.procedure
    return any(map(_OF_SECRETS.search, (procedure.symbol, *(variable.name for variable in procedure.variables))))


def _gains(check: Check, other: str, is_set: bool) -> tuple[int, int]:
    """The flags that the value gets if the check holds, and if it fails."""
    match check.test:
        case "equals" | "member":
            return EXACT, 0
        case "matches":
            return characters.matching(other), 0
        case "finds" if characters.is_anchored(other):
            return characters.matching(other), 0
        case "finds":
            return 0, characters.not_found(other)
        case "contains":
            return 0, characters.lacking(other, is_set)
        case "prefix":
            address = SAFE_ADDRESS if other.startswith(UNKNOWN) else characters.after_prefix(other)
            return PREFIXED | address, safe_for(601) if other == "//" else PREFIXED if other.startswith("..") else 0
    return safe_for(*check.cwe), 0
