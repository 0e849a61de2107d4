"""A kernel with all that is needed to launch it. See docs/opencl.md."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

_BYTES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}
_TYPE = re.compile(r"(u?(?:char|short|int|long)|float|double)(2|4|8|16)?\Z")
_TRANSFERS = {"in": 1, "out": 1, "inout": 2, "local": 0}  # by a buffer's use
_MAX_BYTES = 1 << 29
_MAX_LAUNCHES = 256
Formula = str | int | float
_OPERATORS: dict[type, Callable[[Any, Any], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_MAX_FORMULA_LENGTH = 200


@dataclass(frozen=True)
class Argument:
    """A scalar has a `value`, and a buffer has a `count` of elements, drawn from `low` to `high`."""

    type: str
    value: Formula | None = None
    count: Formula | None = None
    use: str = "inout"
    low: Formula = 0
    high: Formula = 1
    ascending: bool = False

    @property
    def element(self) -> tuple[str, int]:
        """`float4` is 4 of `float`."""
        if not (match := _TYPE.match(self.type)):
            raise ValueError(f"unknown type {self.type!r}")
        return match[1], int(match[2] or 1)

    def size(self, names: Mapping[str, int]) -> int:
        """A buffer's bytes."""
        scalar, lanes = self.element
        return 0 if self.count is None else count_of(self.count, names) * lanes * _BYTES[scalar.removeprefix("u")]

    def check(self, names: Mapping[str, int]) -> None:
        if (self.value is None) == (self.count is None):
            raise ValueError("an argument has either a value or a count")
        if self.use not in _TRANSFERS:
            raise ValueError(f"use is {self.use!r}, not one of {', '.join(_TRANSFERS)}")
        scalar, _ = self.element
        bounds = [value_of(bound, names) for bound in ((self.low, self.high) if self.value is None else (self.value,))]
        if bounds != sorted(bounds):
            raise ValueError("low is above high")
        if scalar not in ("float", "double"):
            span = 256 ** _BYTES[scalar.removeprefix("u")]
            least = 0 if scalar.startswith("u") else -span // 2
            for bound in bounds:
                if bound != int(bound) or not least <= bound < least + span:
                    raise ValueError(f"{bound:g} is no {scalar}")


class Launch(NamedTuple):
    n: int
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]

    @property
    def names(self) -> dict[str, int]:
        return {"n": self.n, "wgsize": math.prod(self.local_size)}

    def allows(self, factor: int) -> bool:
        """Work-groups must stay whole."""
        return self.global_size[0] % (factor * self.local_size[0]) == 0

    def coarsened(self, factor: int) -> tuple[int, ...]:
        return self.global_size[0] // factor, *self.global_size[1:]


@dataclass(frozen=True)
class KernelProgram:
    id: str
    family: str
    code: str
    kernel: str
    sizes: tuple[int, ...]  # the values of `n`
    global_size: tuple[Formula, ...]
    local_sizes: tuple[tuple[int, ...], ...]
    arguments: tuple[Argument, ...]

    def launches(self) -> Iterator[Launch]:
        """Each size with each work-group shape that divides it."""
        for n in self.sizes:
            for local in self.local_sizes:
                size = tuple(count_of(formula, Launch(n, (), local).names) for formula in self.global_size)
                if all(whole % part == 0 for whole, part in zip(size, local, strict=True)):
                    yield Launch(n, size, local)

    def transfer(self, launch: Launch) -> int:
        """The bytes that go to the device and come back."""
        return sum(argument.size(launch.names) * _TRANSFERS[argument.use] for argument in self.arguments)

    def to_json(self) -> dict[str, Any]:
        defaults = asdict(Argument(""))
        arguments = [{k: v for k, v in asdict(argument).items() if v != defaults[k]} for argument in self.arguments]
        return asdict(self) | {"arguments": arguments}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "KernelProgram":
        """Raises KeyError, TypeError or ValueError."""
        _check_keys(fields, cls)
        for argument in fields["arguments"]:
            _check_keys(argument, Argument)
        lists = {
            "sizes": tuple(_listed(fields["sizes"])),
            "global_size": tuple(_listed(fields["global_size"])),
            "local_sizes": tuple(tuple(_listed(shape)) for shape in _listed(fields["local_sizes"])),
            "arguments": tuple(Argument(**{**argument, "type": argument["type"]}) for argument in fields["arguments"]),
        }
        program = cls(**{**fields, **lists})
        program._check()
        return program

    def _check(self) -> None:
        if not all(isinstance(text, str) and text.strip() for text in (self.id, self.family, self.code, self.kernel)):
            raise TypeError("id, family, code and kernel are text")
        if not all(type(size) is int and size > 0 for sizes in (self.sizes, *self.local_sizes) for size in sizes):
            raise ValueError("sizes and local_sizes hold whole numbers above 0")
        dimensions = len(self.global_size)
        if not 1 <= dimensions <= 3 or any(len(shape) != dimensions for shape in self.local_sizes):
            raise ValueError("global_size and each of local_sizes have the same 1 to 3 dimensions")
        if len(self.sizes) * len(self.local_sizes) > _MAX_LAUNCHES:
            raise ValueError(f"sizes and local_sizes give more than the limit of {_MAX_LAUNCHES} launches")
        if not (launches := list(self.launches())):
            raise ValueError("none of local_sizes divides the global size")
        for launch in launches:
            for argument in self.arguments:
                argument.check(launch.names)
            if sum(argument.size(launch.names) for argument in self.arguments) > _MAX_BYTES:
                raise ValueError(f"at n = {launch.n} its buffers are over the limit of {_MAX_BYTES >> 20} MiB")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _check_keys(fields: Mapping[str, Any], known: type[Argument | KernelProgram]) -> None:
    if unknown := fields.keys() - known.__dataclass_fields__.keys():
        raise ValueError(f"unknown key {min(unknown)!r}; choose from {', '.join(known.__dataclass_fields__)}")


def value_of(formula: Formula, names: Mapping[str, int]) -> float:
    """Of arithmetic such as `n * n + 2`, which is never run as code. Raises ValueError."""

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
    with suppress(SyntaxError, ArithmeticError):
        if len(text) <= _MAX_FORMULA_LENGTH and math.isfinite(value := evaluate(ast.parse(text, mode="eval").body)):
            return value
    raise ValueError(f"{text[:40]!r} is not arithmetic on numbers, {' and '.join(names)}")


def count_of(formula: Formula, names: Mapping[str, int]) -> int:
    value = value_of(formula, names)
    if value < 1 or value != int(value):
        raise ValueError(f"{formula!r} is {value:g} at n = {names['n']}, not a whole number above 0")
    return int(value)
