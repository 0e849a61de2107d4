"""What a branch tells about untrusted values: which comparisons and checks have passed on each of its sides."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple, TypeAlias

from poem.program.places import Constant, Operand, Temporary, Variable
from poem.program.statements import Assign, Branch, Call, Load, Statement, Store
from poem.program.types import Pointer, Type
from poem.tasks.scan.flow.flags import (
    CHARACTERS,
    COMPARED,
    EXACT,
    FLOOR,
    LIMITED,
    LOWER,
    NO_BOUND,
    NONZERO,
    NUMBER,
    SCALAR,
    UPPER,
)
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.gains import Gain, inspect
from poem.tasks.scan.flow.graph import ANY_OUTCOME, ARITHMETIC, NEGATIVE, POSITIVE, TRUE, ZERO
from poem.tasks.scan.flow.heap import NOTHING, Value
from poem.tasks.scan.flow.value_types import is_number, is_text, is_truth, is_unsigned

_NEGATED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SWAPPED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_DEEPEST = 8
_MOST_CHOICES = 6  # the state of a machine has dozens, and each leads to more
_LONGEST_CHAIN = 6


class Outcome(NamedTuple):
    """A function of the program has returned a result with one of these signs."""

    call: Call
    outcomes: int


class Test(NamedTuple):
    """What a library's check tells, by the sign of its result."""

    holds: int
    fails: int
    if_so: list[Gain]
    if_not: list[Gain]


Facts: TypeAlias = list[Gain | Outcome]


class Guards:
    """Attributes:
    tests: those of each call of a library.
    """

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.tests: dict[Call, list[Test]] = {}

    def implied(self, operand: Operand | None, outcomes: int, depth: int = 0) -> Facts:
        """What holds if the operand has one of these signs. Of several values, it is what all that fit imply."""
        frame = self._frame
        if depth > _DEEPEST or not isinstance(operand, Temporary):
            return []
        owners = frame.heap.objects(self._seen(operand))
        choices: list[Facts] = []
        for owner in owners if len(owners) <= _MOST_CHOICES - depth // 2 else ():
            maker = frame.makers.get(owner)
            if owner in frame.literals and not sign_of(frame.literals[owner]) & outcomes:
                continue
            own = [] if owner in frame.literals else self._of_result(maker, outcomes, depth + 1)
            ways = self._ways_to(maker, owner in frame.literals) if len(owners) > 1 else [[]]
            choices += [self._on_the_way(way, depth + 2) + own for way in ways]
        facts = _shared(choices)
        if depth == 0 and not is_truth(frame.type_of(operand)) and outcomes in (TRUE, ZERO):
            facts += self._bounds(operand, "!=" if outcomes == TRUE else "==", Constant(0))
        return facts

    def _seen(self, operand: Operand | None) -> Value:
        return self._frame.seen.get(operand.number, NOTHING) if isinstance(operand, Temporary) else NOTHING

    def _on_the_way(self, way: list[tuple[Branch, bool]], depth: int) -> Facts:
        return [
            fact for branch, holds in way for fact in self.implied(branch.condition, TRUE if holds else ZERO, depth)
        ]

    def _of_result(self, maker: object, outcomes: int, depth: int) -> Facts:
        if isinstance(maker, Call):
            if maker not in self.tests:
                return [Outcome(maker, outcomes)]
            tests = self.tests[maker]
            passed = [gain for test in tests if not outcomes & test.fails for gain in test.if_so]
            return [*passed, *(gain for test in tests if not outcomes & test.holds for gain in test.if_not)]
        if not isinstance(maker, Assign) or (outcomes & ZERO and outcomes & POSITIVE):
            return []
        holds = not outcomes & ZERO
        if maker.operator == "!":
            return self._compared(maker.operands[0], "==" if holds else "!=", Constant(0), depth)
        if maker.operator in _NEGATED:
            (left, right), operator = maker.operands, maker.operator if holds else _NEGATED[maker.operator]
            self._note_inspection(maker)
            return self._compared(left, operator, right, depth) + self._compared(right, _SWAPPED[operator], left, depth)
        if maker.operator == ("&" if holds else "|") and is_truth(maker.type):
            return [fact for operand in maker.operands for fact in self.implied(operand, outcomes, depth)]
        return []

    def _compared(self, left: Operand, operator: str, right: Operand, depth: int) -> Facts:
        if not isinstance(left, Temporary):
            return []
        number = 0 if right == Constant(None) else self._frame.number(right)
        outcomes = ANY_OUTCOME if number is None else _signs(operator, number)
        facts = self.implied(left, outcomes, depth) if outcomes != ANY_OUTCOME else []
        return facts + self._bounds(left, operator, right)

    def _bounds(self, left: Operand, operator: str, right: Operand) -> Facts:
        frame = self._frame
        type_, owners = frame.type_of(left), frame.heap.objects(self._seen(left))
        number = frame.number(right)
        is_numeric = is_number(type_) or (type_ is None and right != Constant(None))
        if is_truth(type_) or (self._is_counter(right) and operator not in (">", ">=")):
            return []
        flags, bound = COMPARED if is_numeric and number != 0 else 0, NO_BOUND
        if operator == "==":
            is_null = (number == 0 or right == Constant(None)) and len(owners) == 1
            flags = EXACT if is_null or (right != Constant(None) and (is_numeric or self._compares_text(type_))) else 0
        elif not is_numeric:
            return self._offsets(left, operator) if isinstance(type_, Pointer) else []
        elif operator == "!=":
            flags |= NONZERO if number == 0 or right == Constant(0.0) else 0
        elif operator in ("<", "<="):
            flags |= LIMITED if number is None else UPPER | (SCALAR | NUMBER if type_ is None else 0)
            flags |= LOWER if is_unsigned(type_) or is_unsigned(frame.type_of(right)) else 0
            flags |= NONZERO if number is not None and number - (operator == "<") < 0 else 0
            bound = NO_BOUND if number is None else max(number - (operator == "<"), 0)
        else:
            least = None if number is None else number + (operator == ">")
            flags |= LOWER if least is None or least >= 0 else 0
            flags |= NONZERO | FLOOR if least is None or least > 1 else NONZERO if least == 1 else 0
        return [Gain(owner, flags, bound) for owner in owners if flags and owner not in frame.literals]

    def _compares_text(self, type_: Type | None) -> bool:
        return self._frame.language == "swift" or (self._frame.language == "java" and is_text(type_))

    def _offsets(self, pointer: Operand, operator: str) -> Facts:
        """`p + n <= end` limits n."""
        sum_ = self._frame.definition(self._frame.uncast(pointer))
        if operator not in ("<", "<=") or not isinstance(sum_, Assign) or sum_.operator not in ("+", "-"):
            return []
        offset = self._frame.heap.objects(self._seen(sum_.operands[-1]))
        return [*(Gain(owner, LIMITED | LOWER) for owner in offset), *self._offsets(sum_.operands[0], operator)]

    def pass_limit_to_counter(self, branch: Branch) -> None:
        """In `for (i = 0; i < n; i++)`, whoever chooses n chooses how large i gets."""
        frame, test = self._frame, self._frame.definition(branch.condition)
        if isinstance(test, Assign) and test.operator in ("<", "<=") and self._is_counter(test.operands[0]):
            limit = self._seen(test.operands[1])
            if frame.number(test.operands[1]) is None and self._counters[self._variable(test.operands[0])] == 1:
                present = [node for owner in frame.heap.objects(limit) for node in frame.heap.held(owner) or (owner,)]
                for owner in frame.heap.objects(self._seen(test.operands[0])):
                    for node in frame.heap.renew(owner):
                        frame.heap.connect(present, node, ARITHMETIC, ("counter", -(test.operator == "<")))

    def _note_inspection(self, comparison: Assign) -> None:
        if comparison in self._frame.body.repeated:
            for value, other in (comparison.operands, comparison.operands[::-1]):
                code = self._frame.number(other)
                text = other.value if isinstance(other, Constant) else None
                character = chr(code) if code is not None and 0 < code < 128 else text
                if isinstance(character, str) and len(character) == 1:
                    is_range = comparison.operator not in ("==", "!=") and character.isalnum()
                    inspect(self._frame, self._seen(value), CHARACTERS if is_range else [character])

    def _variable(self, operand: Operand | None) -> Variable | None:
        load = self._frame.definition(self._frame.uncast(operand))
        base = load.place.base if isinstance(load, Load) and not load.place.path else None
        return base if isinstance(base, Variable) else None

    def _is_counter(self, operand: Operand) -> bool:
        return bool(self._counters) and self._variable(operand) in self._counters

    @cached_property
    def _counters(self) -> dict[Variable | None, int]:
        """The variables that a loop counts up, and how many comparisons keep each below something."""
        frame, counters = self._frame, dict[Variable | None, int]()
        for statement in frame.body.repeated:
            step = frame.definition(frame.uncast(statement.value)) if isinstance(statement, Store) else None
            if isinstance(step, Assign) and isinstance(statement, Store) and step.operator == "+":
                variable = self._variable(step.operands[0])
                if variable == statement.place.base and isinstance(step.operands[-1], Constant):
                    counters[variable] = 0
        loops = defaultdict(list)
        for statement in frame.body.repeated:
            if isinstance(statement, Assign) and statement.operator in ("<", "<=", ">", ">="):
                loops[self._variable(statement.operands[0]), statement.location.line].append(statement)
        for (variable, _), tests in loops.items():
            if variable in counters:
                counters[variable] = max(counters[variable], len(tests))
        return counters

    def _ways_to(self, maker: object, is_literal: bool) -> list[list[tuple[Branch, bool]]]:
        """The branches that led to a statement. The constant of `a || b` comes straight from a branch."""
        if not isinstance(maker, Statement) or maker not in self._blocks:
            return [[]]
        block = self._blocks[maker]
        if is_literal and isinstance(maker, Assign) and maker.operator == "phi":
            ways = [self._chain(block, before) for before in self._predecessors[block] if self._branch(before)]
            return ways or [[]]
        return [self._chain(block, self._predecessors[block][0])] if len(self._predecessors[block]) == 1 else [[]]

    def _chain(self, block: int, before: int) -> list[tuple[Branch, bool]]:
        way = []
        for _ in range(_LONGEST_CHAIN):
            if branch := self._branch(before):
                way.append((branch, self._frame.body.procedure.blocks[before].successors[0] == block))
            if len(self._predecessors[before]) != 1:
                break
            block, before = before, self._predecessors[before][0]
        return way

    def _branch(self, block: int) -> Branch | None:
        statements = self._frame.body.procedure.blocks[block].statements
        return statements[-1] if statements and isinstance(statements[-1], Branch) else None

    @cached_property
    def _blocks(self) -> dict[Statement, int]:
        blocks = self._frame.body.procedure.blocks
        return {statement: number for number, block in enumerate(blocks) for statement in block.statements}

    @cached_property
    def _predecessors(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for number in self._frame.body.order:
            for successor in self._frame.body.procedure.blocks[number].successors:
                found[successor].append(number)
        return found


def sign_of(literal: int | float | str | None) -> int:
    if isinstance(literal, int | float):
        return POSITIVE if literal > 0 else NEGATIVE if literal < 0 else ZERO
    return ZERO if literal is None else POSITIVE


def _signs(operator: str, number: int) -> int:
    """Those that a value may have if it compares so. -1 and 1 stand for their signs, as they do among results."""
    if operator == "==":
        return sign_of(number)
    if operator == "!=":
        return ANY_OUTCOME & ~sign_of(number) if abs(number) <= 1 else ANY_OUTCOME
    if operator in ("<", "<="):
        most = number - (operator == "<")
        return NEGATIVE | (ZERO if most >= 0 else 0) | (POSITIVE if most > 0 else 0)
    least = number + (operator == ">")
    return POSITIVE | (ZERO if least <= 0 else 0) | (NEGATIVE if least < 0 else 0)


def _shared(choices: list[Facts]) -> Facts:
    if len(choices) <= 1:
        return choices[0] if choices else []
    facts: Facts = [fact for fact in choices[0] if isinstance(fact, Outcome) and all(fact in rest for rest in choices)]
    for owner in dict.fromkeys(fact.owner for fact in choices[0] if isinstance(fact, Gain)):
        flags, bound = -1, 0
        for choice in choices:
            gains = [fact for fact in choice if isinstance(fact, Gain) and fact.owner == owner]
            own = 0
            for gain in gains:
                own |= gain.flags
            if not own & EXACT:
                flags, bound = flags & own, max(bound, min((gain.bound for gain in gains), default=NO_BOUND))
        if flags:
            facts.append(Gain(owner, EXACT) if flags == -1 else Gain(owner, flags, bound))
    return facts
