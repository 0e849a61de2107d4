"""Conditional constant propagation, after Wegman and Zadeck: only a branch that can be taken carries values on.

It follows temporaries, and the locals that nothing can point to. What a state does not hold is not constant.
"""

import operator
from collections.abc import Callable, Mapping
from typing import TypeAlias

from poem.analysis.body import Body
from poem.analysis.engine import solve
from poem.analysis.summaries import Summary
from poem.program.places import Constant, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Branch, Call, Load, Return, Statement, Store
from poem.program.types import Scalar, Type

Known: TypeAlias = int | str
_Key: TypeAlias = int | tuple[str, int]  # a temporary's number, or a variable's name and number
_State: TypeAlias = dict[_Key, Known]

_UNARY: Mapping[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_}
_BINARY: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "==": operator.eq,
    "!=": operator.ne,
}
# With a negative operand, the result depends on the language and on conversions that the statement does not show.
_BINARY_IF_NOT_NEGATIVE: Mapping[str, Callable[[int, int], int | None]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "/": lambda left, right: left // right if right else None,
    "%": lambda left, right: left % right if right else None,
    "<<": lambda left, right: left << right if right < 32 else None,
    ">>": lambda left, right: left >> right if right < 32 else None,
}


class Constants:
    """Integers that fit in 32 bits, and strings."""

    def __init__(self, body: Body, callees: Mapping[str, Summary]) -> None:
        self._body, self._callees = body, callees
        self._temporaries: dict[int, Known | None] = {}
        self._returned: dict[Return, Known | None] = {}
        solve(body.procedure.blocks, body.order, self)

    def value(self, operand: Operand | None) -> Known | None:
        return self._temporaries.get(operand.number) if isinstance(operand, Temporary) else _literal(operand)

    def allows(self, branch: Branch, holds: bool) -> bool:
        return _may_be(self.value(branch.condition), holds)

    def result(self) -> Known | None:
        values = set(self._returned.values())
        return values.pop() if len(values) == 1 else None

    def transfer(self, state: _State, statement: Statement) -> bool:
        if isinstance(statement, Load):
            key = self._key(statement.place)
            self._define(state, statement.target, state.get(key) if key else None)
        elif isinstance(statement, Assign):
            operands = [_value(state, operand) for operand in statement.operands]
            value = None if None in operands else _converted(_folded(statement.operator, operands), statement.type)
            self._define(state, statement.target, value)
        elif isinstance(statement, Store):
            self._store(state, statement)
        elif isinstance(statement, Call):
            is_direct = isinstance(statement.callee, str) and not statement.is_virtual and len(statement.targets) == 1
            callee = self._callees.get(statement.targets[0]) if is_direct else None
            self._define(state, statement.target, _converted(callee.constant, statement.type) if callee else None)
            return callee is None or callee.returns
        elif isinstance(statement, Return):
            self._returned[statement] = _value(state, statement.value)
        return True

    def refine(self, state: _State, branch: Branch, holds: bool) -> bool:
        return _may_be(_value(state, branch.condition), holds)

    def join(self, state: _State, other: _State) -> bool:
        lost = [key for key, value in state.items() if other.get(key) != value]
        for key in lost:
            del state[key]
        return bool(lost)

    def _key(self, place: Place) -> _Key | None:
        if place.path or not isinstance(place.base, Variable) or place.base.storage == "global":
            return None
        key = place.base.name, place.base.number
        return None if key in self._body.addressed else key

    def _store(self, state: _State, store: Store) -> None:
        if isinstance(variable := store.place.base, Variable):
            state.pop((variable.name, variable.number), None)
            value = _converted(_value(state, store.value), store.place.type)
            if value is not None and (key := self._key(store.place)):
                state[key] = value

    def _define(self, state: _State, target: Temporary, value: Known | None) -> None:
        self._temporaries[target.number] = value
        if value is None:
            state.pop(target.number, None)
        else:
            state[target.number] = value


def _may_be(condition: Known | None, truth: bool) -> bool:
    return not isinstance(condition, int) or bool(condition) == truth


def _value(state: _State, operand: Operand | None) -> Known | None:
    return state.get(operand.number) if isinstance(operand, Temporary) else _literal(operand)


def _literal(operand: Operand | None) -> Known | None:
    value = operand.value if isinstance(operand, Constant) else None
    return value if isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**31) else None


def _folded(name: str, operands: list[Known | None]) -> Known | None:
    match operands:
        case [only] if name in ("copy", "cast"):
            return only
        case [int(only)] if name in _UNARY:
            return _UNARY[name](only)
        case [int(left), int(right)] if name in _BINARY:
            return _BINARY[name](left, right)
        case [int(left), int(right)] if name in _BINARY_IF_NOT_NEGATIVE and left >= 0 and right >= 0:
            return _BINARY_IF_NOT_NEGATIVE[name](left, right)
    return None


def _converted(value: Known | None, to: Type | None) -> Known | None:
    """None unless the type surely holds the value unchanged."""
    if not isinstance(value, int):
        return value
    if not isinstance(to, Scalar):
        return int(value) if value in (0, 1) else None
    bits = 1 if "bool" in to.name.lower() else min(to.bits - to.is_signed, 31)
    lowest = -(2**bits) if to.is_signed else 0
    return int(value) if not to.is_float and lowest <= value < 2**bits else None
