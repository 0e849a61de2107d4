"""Whether a call is followed into the program, is done as a model says, or repeats an earlier one."""

import re

from poem.program.places import Address, Constant, Temporary
from poem.program.statements import Call
from poem.program.types import Array, Scalar
from poem.tasks.scan.flow import declarations
from poem.tasks.scan.flow.accesses import Accesses, Known
from poem.tasks.scan.flow.arithmetic import check_indexes
from poem.tasks.scan.flow.calls import OwnCalls
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.guards import Guards
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.flow.invocation import Argument
from poem.tasks.scan.flow.library_calls import call_library
from poem.tasks.scan.flow.value_types import is_number
from poem.tasks.scan.library.guessing import guessed_rules
from poem.tasks.scan.library.lookup import NO_RULES, split_name

_GETTER = re.compile(r"(get|is)[A-Z]\w*|toString|toPath|length|size")
_VARIADIC = ("__builtin_va_start", "__builtin_c23_va_start", "va_start")


class Dispatch:
    """Attributes:
    variadic: the node of the procedure's arguments after its parameters, if it reads them.
    """

    def __init__(self, frame: Frame, accesses: Accesses, calls: OwnCalls, guards: Guards) -> None:
        self._frame, self._heap = frame, frame.heap
        self._accesses, self._calls, self._guards = accesses, calls, guards
        self.variadic: int | None = None

    def result(self, call: Call) -> Value:
        frame, heap = self._frame, self._heap
        symbol = call.callee if isinstance(call.callee, str) else ""
        given = [Argument(operand, frame.value(operand), frame.type_of(operand)) for operand in call.arguments]
        for operand in call.arguments:
            if isinstance(operand, Address) and operand.place.path and isinstance(operand.place.type, Scalar):
                check_indexes(frame, operand.place, NOTHING)
        if symbol in _VARIADIC and given:
            self.variadic = heap.node("variadic")
            for owner in heap.objects(given[0].value):
                heap.write(owner, (), frozenset((self.variadic,)), overwrites=True)
            return NOTHING
        key = self._getter_key(call, symbol, given)
        if key and key in heap.state:
            return heap.state[key]
        rules = frame.context.rules("function", symbol) if symbol else NO_RULES
        is_own_method = call.targets and not call.is_library and frame.language != "c"
        is_modelled = (
            rules.sources or rules.sinks or rules.sanitisers or rules.checks or (rules.flows and not is_own_method)
        )
        targets = () if is_modelled else self._calls.targets(call)
        is_inner = "$" in symbol or any(target.startswith(frame.body.procedure.symbol) for target in targets)
        shares = is_inner or any(owner in frame.functions for one in given for owner in heap.objects(one.value))
        if targets:
            self._accesses.export()
        if shares:
            self._accesses.share_captured()
        if targets and not call.is_library:
            value = frozenset((self._calls.follow(call, targets, [one.value for one in given]),))
        else:
            is_unknown = rules is NO_RULES and not call.targets
            guessed = guessed_rules(frame.context.library, symbol) if is_unknown else NO_RULES
            value, tests = call_library(frame, symbol, given, call.has_receiver, call.type, rules, guessed)
            if tests or not call.targets:
                self._guards.tests[call] = tests
            if targets:
                value |= {self._calls.follow(call, targets, [frame.value(operand) for operand in call.arguments])}
        self._note_filling(call, bool(targets))
        if key:
            heap.state[key] = value
        elif call.has_receiver and given and split_name(symbol).member.startswith(("set", "next", "read", "re")):
            self._accesses.forget(given[0].value)
        return value

    def _note_filling(self, call: Call, is_followed: bool) -> None:
        """A callee may fill the buffers that it is given."""
        frame = self._frame
        for operand in call.arguments:
            if isinstance(operand, Address) and is_followed and isinstance(operand.place.type, Array):
                declarations.check_store(frame, operand.place, None, frame.value(operand))
            elif frame.language == "java" and isinstance(operand, Temporary):
                frame.forget_zeros(frame.value(operand))

    def _getter_key(self, call: Call, symbol: str, given: list[Argument]) -> Known | None:
        """A check of a getter's result holds for the next call of it."""
        if not (call.has_receiver and given and _GETTER.fullmatch(split_name(symbol).member)) and symbol != "getenv":
            return None
        rest = call.arguments[call.has_receiver :]
        if (
            not all(isinstance(operand, Constant) for operand in rest)
            or "Next" in symbol
            or is_number(call.type) * rest
        ):
            return None
        return Known((symbol, rest, *(self._heap.objects(given[0].value) if call.has_receiver else ())))
