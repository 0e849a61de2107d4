"""The arithmetic in launch descriptions, such as `n * n + 2`. Nothing in it is ever run as code."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

Formula = str | int | float
_OPERATORS: dict[type, Callable[[Any, Any], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_MAX_LENGTH = 200


def value_of(formula: Formula, names: Mapping[str, int]) -> float:
    """Raises ValueError."""

    def evaluate(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name(name) if name in names:
                return names[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -evaluate(operand)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](evaluate(left), evaluate(right))
        raise SyntaxError

    text = str(formula).strip()
    try:
        if len(text) <= _MAX_LENGTH and math.isfinite(value := evaluate(ast.parse(text, mode="eval").body)):
            return value
    except (SyntaxError, ArithmeticError):
        pass
    raise ValueError(f"{text[:40]!r} is not arithmetic on numbers, {' and '.join(names)}")


def count_of(formula: Formula, names: Mapping[str, int]) -> int:
    value = value_of(formula, names)
    if value < 1 or value != int(value):
        raise ValueError(f"{formula!r} is {value:g} at n = {names['n']}, not a whole number above 0")
    return int(value)
