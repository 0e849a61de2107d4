"""How much each value of a loop grows from one iteration to the next."""

import math
import re

from poem.frontend.ir.llvm_text import Instruction
from poem.tasks.vectorize.loops.finding import Loop

# A step is a number, or one of these. Both survive addition and multiplication as they should.
UNKNOWN = math.inf  # the same in every iteration, but not a constant
IRREGULAR = math.nan

_CASTS = ("zext", "sext", "trunc", "freeze", "bitcast")
_FIXED_SIZES = {"half": 2, "float": 4, "double": 8, "ptr": 8}
_ARRAY = re.compile(r"\[(\d+) x (.*)\]")
_MAX_CHAIN = 16
_MAX_BITS, _MAX_DIGITS = 128, 40  # a _BitInt can be too large for a float


def opcode_of(instruction: Instruction) -> str:
    return instruction.label.partition(" ")[0]


def whole_number(value: str) -> int | None:
    return int(value) if value.removeprefix("-").isdecimal() and len(value) <= _MAX_DIGITS else None


def size_of(type_: str) -> float:
    if array := _ARRAY.fullmatch(type_):
        return int(array[1]) * size_of(array[2])
    bits = whole_number(type_.removeprefix("i"))
    return math.ceil(bits / 8) if bits else _FIXED_SIZES.get(type_, UNKNOWN)


class Steps:
    """A pointer's step is in bytes."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._steps: dict[str, float] = {}
        header = {instruction.result for instruction in loop.function.blocks[loop.block_names[0]]}
        for name, instruction in loop.definitions.items():
            is_carried = name in header and opcode_of(instruction) == "phi"
            self._steps[name] = self._of_carried(name, instruction) if is_carried else self._of_derived(instruction)

    def of(self, value: str) -> float:
        return self._steps.get(value, IRREGULAR) if value in self._loop.definitions else 0

    def trip_count(self) -> int | None:
        """If a counter runs from one constant to another."""
        definitions = self._loop.definitions
        branch = self._loop.function.blocks[self._loop.latch][-1]
        test = definitions.get(branch.operands[0][1]) if branch.operands else None
        if test is None or opcode_of(test) != "icmp":
            return None
        (_, counter), (_, limit) = test.operands
        step, end = self.of(counter), whole_number(limit)
        if end is None or not step or not math.isfinite(step):
            return None
        is_before_step = opcode_of(definitions[counter]) == "phi"
        carried = definitions[counter] if is_before_step else definitions.get(definitions[counter].operands[0][1])
        if carried is None or opcode_of(carried) != "phi":
            return None
        starts = [start for _, value in carried.operands if (start := whole_number(value)) is not None]
        # Which side of the limit ends the loop shows in the predicate: `i < 9` goes on once more than `i + 1 < 9`.
        count = math.ceil((end - starts[0]) / step) + is_before_step if starts else 0
        return count if count > 0 else None

    def _of_carried(self, name: str, phi: Instruction) -> float:
        value, total = next((value for _, value in phi.operands if value in self._loop.definitions), name), 0.0
        for _ in range(_MAX_CHAIN):
            if value == name:
                return total
            instruction = self._loop.definitions.get(value)
            if instruction is None or opcode_of(instruction) not in ("add", "getelementptr"):
                break
            (_, value), (_, amount) = instruction.operands[0], instruction.operands[-1]
            if amount in self._loop.definitions:
                break
            scale = size_of(instruction.label.partition(" ")[2]) if opcode_of(instruction) != "add" else 1
            total += scale * (whole_number(amount) or UNKNOWN)
        return IRREGULAR

    def _of_derived(self, instruction: Instruction) -> float:
        opcode, values = opcode_of(instruction), [value for _, value in instruction.operands]
        steps = [self.of(value) for value in values]
        if not any(steps):
            return 0 if opcode != "phi" else IRREGULAR
        constant = whole_number(values[-1])
        if opcode in _CASTS:
            return steps[0]
        if opcode == "add" or (opcode == "or" and constant is not None):
            return _sum(steps)
        if opcode == "sub" or (opcode == "xor" and constant == -1):
            return _sum([steps[0], -steps[1]]) * (-1 if opcode == "xor" else 1)
        if opcode in ("mul", "shl") and not all(steps):
            factor = UNKNOWN if constant is None else constant if opcode == "mul" else 2 ** min(constant, _MAX_BITS)
            return _sum(steps) * factor
        if opcode == "getelementptr":
            type_, parts = instruction.label.partition(" ")[2], steps[:1]
            for step in steps[1:]:
                parts.append(step and step * size_of(type_))
                type_ = array[2] if (array := _ARRAY.fullmatch(type_)) else ""
            return _sum(parts)
        return IRREGULAR


def _sum(steps: list[float]) -> float:
    return sum(UNKNOWN if math.isinf(step) else step for step in steps)
