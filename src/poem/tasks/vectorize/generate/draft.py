"""A function around one loop, while it is written. A family writes the body, and the rest is drawn here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from poem.tasks.vectorize.generate.program import Array, LoopProgram
from poem.tasks.vectorize.generate.values import FLOATS, INTEGER_RANGES, Value, fits, promoted

T = TypeVar("T")
BYTES = ("uint8_t", "uint8_t", "uint8_t", "int8_t")
SHORTS = ("int16_t", "int16_t", "uint16_t")
WORDS = ("int32_t", "int32_t", "uint32_t")
NARROW = BYTES + SHORTS
INTEGERS = (*NARROW, *WORDS, *WORDS, "int64_t", "uint64_t")
ANY = (*INTEGERS, *FLOATS, *FLOATS)

_TRIP_BANDS = ((6, 20), (21, 64), (65, 250), (251, 1000), (1001, 4096))
_KNOWN_TRIPS = (32, 40, 48, 60, 64, 64, 80, 100, 120, 128, 160, 256, 256, 320, 500, 512, 576, 1000, 1024, 2048)
_LONGEST = _TRIP_BANDS[-1][1]
_REACH = 40  # of an offset past the last iteration
_CONTEXT = """#include <stddef.h>
#include <stdint.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int abs(int); long long llabs(long long); float fabsf(float); double fabs(double);
"""


@dataclass(frozen=True)
class Stream:
    """An array, as the loop's body sees it: `stream[k]` is `k` elements past this iteration's first."""

    array: Array
    index: str  # with {} for the offset

    def __getitem__(self, offset: int) -> Value:
        place = self.index.format(f" + {offset}" if offset else "").removeprefix(" + ") or "0"
        return self.at(place)

    def at(self, place: str) -> Value:
        return Value(f"{self.array.name}[{place}]", self.array.type, self.array.low, self.array.high)


class LoopDraft:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.known_trips = self.pick(_KNOWN_TRIPS) if self.chance(0.15) else None
        self.rows = self.pick((2, 4, 8)) if self.chance(0.2) else 1
        self.walks = self.chance(0.25)  # pointers advance, in place of an index
        self.restrict = self.chance(0.25)
        self.overlap: tuple[Stream, Stream] | None = None  # the caller passes the second for both
        self._arrays: list[Array] = []
        self._scalars: list[tuple[str, str, str]] = []  # type, name, argument
        self._in_struct = self.chance(0.15)
        self._before: list[str] = []
        self._body: list[str] = []
        self._advances: list[str] = []
        self._results: list[Value] = []
        self._locals = 0
        self._depth = 0

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def stream(
        self,
        types: Sequence[str],
        step: int = 1,
        *,
        written: bool = False,
        span: tuple[float, float] | None = None,
        index: str | None = None,
    ) -> Stream:
        """`index` is in `i`, and at most `step * n`."""
        type_ = self.pick(types)
        array = self._add(Array("", type_, *(span or self._span(type_)), step, _REACH, written))
        if index is None and self.walks:
            self._advances.append(f"{array.name} += {step};" if step > 1 else f"{array.name}++;")
            return Stream(array, "{}")
        return Stream(array, (index or ("i" if step == 1 else f"{step} * i")) + "{}")

    def output(self, types: Sequence[str], step: int = 1, index: str | None = None) -> Stream:
        return self.stream(types, step, written=True, index=index)

    def table(self, types: Sequence[str], size: int, *, written: bool = False) -> Stream:
        """An array of a fixed size, which every iteration sees whole."""
        type_ = self.pick(types)
        return Stream(self._add(Array("", type_, *self._span(type_), 0, size, written)), "{}")

    def parameter(self, type_: str, low: int, high: int) -> Value:
        """A number that the compiler cannot see."""
        name = f"k{len(self._scalars)}"
        self._scalars.append((type_, name, str(self.between(low, high))))
        return Value(f"state->{name}" if self._in_struct else name, type_, low, high)

    def factor(self, beside: Value, high: int = 200) -> Value:
        """A positive constant or parameter."""
        if self.chance(0.45):
            return self.parameter(
                beside.type if beside.is_float else self.pick(("int32_t", "int32_t", "int16_t")), 1, high
            )
        return beside.like(self.between(2, high) + 0.25 * beside.is_float)

    @property
    def counter(self) -> Value:
        return Value("(int32_t)i", "int32_t", 0, _LONGEST)

    def say(self, statement: str) -> None:
        self._body.append("    " * self._depth + statement)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.say(head + " {")
        self._depth += 1
        yield
        self._depth -= 1
        self.say("}")

    def let(self, value: Value) -> Value:
        """A new local that holds it."""
        name = self._local("t")
        self.say(f"{value.type} {name} = {value.text};")
        return replace(value, text=name, is_atom=True)

    def store(self, target: Value, value: Value) -> None:
        self.say(f"{target.text} = {value.cast(target.type).text};")

    def carried(self, type_: str, start: str = "0") -> Value:
        """A variable that lives across iterations, and is part of the result."""
        name = self._local("s")
        self._before.append(f"{type_} {name} = {start};")
        value = Value(name, type_, *INTEGER_RANGES.get(type_, (-1e9, 1e9)))
        self._results.append(value)
        return value

    def add_up(self, term: Value) -> None:
        self.say(f"{self.carried(self._type_of_total(term))} += {term.text};")

    def _type_of_total(self, term: Value) -> str:
        """One that can hold the sum of `term` over every iteration."""
        if term.is_float:
            return "double" if self.chance(0.2) else term.type
        most = _LONGEST * self.rows
        wanted = promoted(term.type, self.pick(("int32_t", "int32_t", "int32_t", "uint32_t", "int64_t", "uint64_t")))
        may_overflow = wanted.startswith("int") and not fits(term.low * most, term.high * most, wanted)
        return "u" + wanted if may_overflow else wanted

    def finish(self, name: str, family: str) -> LoopProgram:
        result = promoted(*(value.type for value in self._results)) if self._results else "void"
        if len(self._results) > 1 and result not in FLOATS:
            result = "uint64_t"
        count_type = self.pick(("int", "int", "int", "int", "size_t", "unsigned", "long"))
        head, lines = self._signature(result, count_type), [*self._before]
        opening, loop = self._loop(count_type)
        if self.rows > 1:
            starts = [self._row_start(array) for array in self._arrays if array.step]
            lines += ["for (int y = 0; y < rows; y++) {", *_indented([*starts, *opening])]
            line = len(lines)
            lines += [*_indented(loop), "}"]
        else:
            lines += opening
            line = len(lines)
            lines += loop
        if self._results:
            lines.append(f"return {' + '.join(f'({result}){value}' for value in self._results)};")
        members = "".join(f" {type_} {name};" for type_, name, _ in self._scalars)
        return LoopProgram(
            id=name,
            family=family,
            context=_CONTEXT + (f"struct state {{{members} }};\n" if self._has_state else ""),
            code="\n".join([head + " {", *_indented(lines), "}\n"]),
            line=line + 2,
            call=self._call(),
            result=result,
            arrays=tuple(self._arrays),
            trip_counts=(self.known_trips,) if self.known_trips else tuple(map(self._trip_count, _TRIP_BANDS)),
            rows=self.rows,
        )

    @property
    def _has_state(self) -> bool:
        return self._in_struct and bool(self._scalars)

    def _add(self, array: Array) -> Array:
        self._arrays.append(replace(array, name="abcdefghmpqruvwxz"[len(self._arrays)]))
        return self._arrays[-1]

    def _local(self, prefix: str) -> str:
        self._locals += 1
        return f"{prefix}{self._locals}"

    def _span(self, type_: str) -> tuple[float, float]:
        if type_ in FLOATS:
            return self.pick(((-1, 1), (0, 1), (-100, 100)))
        most = self.pick((255, 2047, 32767))
        return max(INTEGER_RANGES[type_][0], -most), min(INTEGER_RANGES[type_][1], most)

    def _trip_count(self, band: tuple[int, int]) -> int:
        """Half are round, as real sizes often are."""
        low, high = band
        count = round(low * (high / low) ** self.random.random())
        unit = 1 << count.bit_length() - self.between(1, 3)
        return max(8, count // unit * unit) if self.chance(0.5) else count

    def _is_row_based(self, array: Array) -> bool:
        return self.rows > 1 and array.step > 0

    def _signature(self, result: str, count_type: str) -> str:
        qualifier = "restrict " * (self.restrict and not self.overlap)
        parts = [
            f"{'const ' * (not array.written)}{array.type} *{qualifier}{array.name}{'0' * self._is_row_based(array)}"
            for array in self._arrays
        ]
        parts += ["const struct state *state"] if self._has_state else [f"{t} {name}" for t, name, _ in self._scalars]
        parts += [f"{count_type} n"] * (not self.known_trips) + ["int rows", "long pitch"] * (self.rows > 1)
        return f"{result} kernel({', '.join(parts)})"

    def _call(self) -> str:
        names = {self.overlap[0].array.name: self.overlap[1].array.name} if self.overlap else {}
        parts = [names.get(array.name, array.name) for array in self._arrays]
        numbers = [argument for _, _, argument in self._scalars]
        parts += [f"&(struct state){{{', '.join(numbers)}}}"] if self._has_state else numbers
        parts += ["n"] * (not self.known_trips) + [str(self.rows), "n"] * (self.rows > 1)
        return f"kernel({', '.join(parts)})"

    def _row_start(self, array: Array) -> str:
        pitch = f"({array.step} * pitch + {array.extra})"
        return f"{'const ' * (not array.written)}{array.type} *{array.name} = {array.name}0 + y * {pitch};"

    def _loop(self, type_: str) -> tuple[list[str], list[str]]:
        """What must directly precede the loop, and the loop. It counts in `type_`."""
        body = _indented([*self._body, *self._advances])
        count = str(self.known_trips or "n")
        opening = [f"const {type_} n = {count};"] * bool(self.known_trips)
        uses_index = not self.walks or any(re.search(r"\bi\b", line) for line in self._body)
        if uses_index or self.chance(0.3):
            return opening, [f"for ({type_} i = 0; i < {count}; i++) {{", *body, "}"]
        opening.append(f"{type_} left = n;")
        head, tail = self.pick(
            (("while (left--) {", "}"), ("for (; left > 0; left--) {", "}"), ("do {", "} while (--left);"))
        )
        return opening, [head, *body, tail]


def _indented(lines: Sequence[str]) -> list[str]:
    return ["    " + line for line in lines]
