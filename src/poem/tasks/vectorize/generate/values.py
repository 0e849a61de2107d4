"""C expressions that know their range, and widen themselves where signed arithmetic could overflow."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

INTEGER_RANGES: dict[str, tuple[int, int]] = {
    **{f"int{bits}_t": (-(1 << bits - 1), (1 << bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": (0, (1 << bits) - 1) for bits in (8, 16, 32, 64)},
}
FLOATS = ("float", "double")
_BY_RANK = ("int32_t", "uint32_t", "int64_t", "uint64_t", *FLOATS)


def fits(low: float, high: float, type_: str) -> bool:
    return type_ in FLOATS or (INTEGER_RANGES[type_][0] <= low and high <= INTEGER_RANGES[type_][1])


def promoted(*types: str) -> str:
    return max((one if one in _BY_RANK else "int32_t" for one in types), key=_BY_RANK.index)


@dataclass(frozen=True)
class Value:
    text: str
    type: str
    low: float
    high: float
    is_atom: bool = True  # it needs no parentheses as an operand

    def __str__(self) -> str:
        """As an operand."""
        return self.text if self.is_atom else f"({self.text})"

    @property
    def is_float(self) -> bool:
        return self.type in FLOATS

    def like(self, other: "Value | float") -> "Value":
        """A number as a literal that suits this value's type."""
        if isinstance(other, Value):
            return other
        if self.is_float:
            return Value(f"{float(other)}{'f' * (self.type == 'float')}", self.type, other, other, other >= 0)
        type_ = "int32_t" if fits(other, other, "int32_t") else "uint32_t"
        return Value(f"{int(other)}{'u' * (type_ == 'uint32_t')}", type_, other, other, other >= 0)

    def cast(self, type_: str) -> "Value":
        if type_ == self.type:
            return self
        if self.is_float and not fits(self.low - 1, self.high + 1, type_):  # undefined, unlike an integer that wraps
            least, most = INTEGER_RANGES[type_]
            kept = self.clamp(max(least, -(1 << 23)), min(most, 1 << 23))
            return Value(f"({type_}){kept}", type_, kept.low, kept.high)
        low, high = (self.low, self.high) if type_ in FLOATS else (int(self.low), int(self.high))
        return _wrapped(f"({type_}){self}", type_, low, high, is_atom=True)

    def __add__(self, other: "Value | float") -> "Value":
        return self._arithmetic("+", operator.add, self.like(other))

    def __sub__(self, other: "Value | float") -> "Value":
        return self._arithmetic("-", operator.sub, self.like(other))

    def __mul__(self, other: "Value | float") -> "Value":
        return self._arithmetic("*", operator.mul, self.like(other))

    def __truediv__(self, other: "Value | float") -> "Value":
        divisor = self.like(other)
        assert divisor.low > 0
        left, right, type_ = _converted(self, divisor)
        low, high = min(0, left.low / right.low), max(0, left.high / right.low)
        low, high = (low, high) if type_ in FLOATS else (int(low), int(high))
        return Value(f"{self} / {divisor}", type_, low, high, False)

    def __rshift__(self, bits: "Value | int") -> "Value":
        """For a float, the same scaling."""
        amount = bits if isinstance(bits, Value) else Value(str(bits), "int32_t", bits, bits)
        least = int(amount.low)
        if self.is_float:
            return self * 2.0**-least
        low, high = min(0, int(self.low) >> least), max(0, int(self.high) >> least)
        return Value(f"{self} >> {amount}", promoted(self.type), low, high, False)

    def __lshift__(self, bits: int) -> "Value":
        type_ = promoted(self.type)
        if self.is_float or not (type_.startswith("u") or (self.low >= 0 and fits(0, int(self.high) << bits, type_))):
            return self * (1 << bits)
        return _wrapped(f"{self} << {bits}", type_, int(self.low) << bits, int(self.high) << bits)

    def __and__(self, other: "Value | int") -> "Value":
        result, mask = self._bitwise("&", other), self.like(other)
        return Value(result.text, result.type, 0, mask.high, False) if mask.low >= 0 else result

    def __or__(self, other: "Value | int") -> "Value":
        return self._bitwise("|", other)

    def __xor__(self, other: "Value | int") -> "Value":
        return self._bitwise("^", other)

    def __abs__(self) -> "Value":
        if self.low >= 0:
            return self
        if not fits(0, -self.low, promoted(self.type)):
            return self
        name = {"float": "fabsf", "double": "fabs", "int64_t": "llabs"}.get(self.type, "abs")
        return Value(f"{name}({self.text})", promoted(self.type), 0, max(-self.low, self.high))

    def at_least(self, other: "Value | float") -> "Value":
        left, right, type_ = _converted(self, self.like(other))
        return Value(f"MAX({left.text}, {right.text})", type_, max(left.low, right.low), max(left.high, right.high))

    def at_most(self, other: "Value | float") -> "Value":
        left, right, type_ = _converted(self, self.like(other))
        return Value(f"MIN({left.text}, {right.text})", type_, min(left.low, right.low), min(left.high, right.high))

    def clamp(self, low: float, high: float) -> "Value":
        return self.at_least(max(low, 0) if self.type.startswith("u") else low).at_most(high)

    def where(self, condition: str, otherwise: "Value | float") -> "Value":
        left, right, type_ = _converted(self, self.like(otherwise))
        return Value(
            f"{condition} ? {left} : {right}", type_, min(left.low, right.low), max(left.high, right.high), False
        )

    def _arithmetic(self, symbol: str, apply: Callable[[float, float], float], other: "Value") -> "Value":
        left, right, type_ = _converted(self, other)
        ends = [apply(one, two) for one in (left.low, left.high) for two in (right.low, right.high)]
        if type_.startswith("int") and not fits(min(ends), max(ends), type_):
            return self.cast("int64_t" if type_ == "int32_t" else "uint64_t")._arithmetic(symbol, apply, other)
        return _wrapped(f"{self} {symbol} {other}", type_, min(ends), max(ends))

    def _bitwise(self, symbol: str, other: "Value | int") -> "Value":
        left, right, type_ = _converted(self, self.like(other))
        top = 1 << max(int(end).bit_length() for end in (left.low, left.high, right.low, right.high))
        return _wrapped(f"{left} {symbol} {right}", type_, -top if min(left.low, right.low) < 0 else 0, top - 1)


def _wrapped(text: str, type_: str, low: float, high: float, *, is_atom: bool = False) -> Value:
    low, high = (low, high) if fits(low, high, type_) else INTEGER_RANGES[type_]
    return Value(text, type_, low, high, is_atom)


def _converted(left: Value, right: Value) -> tuple[Value, Value, str]:
    """C's usual arithmetic conversions, which make a negative operand huge beside an unsigned one."""
    type_ = promoted(left.type, right.type)
    first, second = (_wrapped(one.text, type_, one.low, one.high, is_atom=one.is_atom) for one in (left, right))
    return first, second, type_
