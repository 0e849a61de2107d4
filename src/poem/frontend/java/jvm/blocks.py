"""A method's instructions in basic blocks, with exception edges."""

from bisect import bisect_left
from dataclasses import dataclass, field

from poem.frontend.java.jvm.bytecode import JvmInstruction, class_label, decode
from poem.frontend.java.jvm.class_file import ClassFile, JvmMethod


@dataclass
class Block:
    instructions: list[tuple[JvmInstruction, int]] = field(default_factory=list)  # each with its line
    successors: list[int] = field(default_factory=list)
    handlers: list[int] = field(default_factory=list)  # where an exception at its end goes
    caught: dict[str, None] = field(default_factory=dict)  # if it is a handler, of what


def basic_blocks(method: JvmMethod, owner: ClassFile) -> list[Block]:
    decoded = list(decode(method.code, owner))
    offsets = [offset for offset, _ in decoded]
    raises: dict[int, list[int]] = {}  # by instruction, the offsets of its handlers
    settled = set()
    for handler in method.handlers:
        covered = range(bisect_left(offsets, handler.start), bisect_left(offsets, handler.end))
        # A handler that nothing seems to reach must still not be dead code.
        for index in [index for index in covered if decoded[index][1].throws] or covered[:1]:
            if index not in settled:
                raises.setdefault(index, []).append(handler.target)
                if handler.caught in (None, "java/lang/Throwable"):
                    settled.add(index)
    starts = {0, *(handler.target for handler in method.handlers)}
    for index, (_, instruction) in enumerate(decoded):
        starts.update(instruction.targets)
        if instruction.targets or not instruction.falls_through or index in raises:
            starts.update(offsets[index + 1 : index + 2])
    number = {offset: index for index, offset in enumerate(sorted(starts))}
    blocks = [Block() for _ in number]
    current = line = 0
    for index, (offset, instruction) in enumerate(decoded):
        current, line = number.get(offset, current), method.lines.get(offset, line)
        block = blocks[current]
        block.instructions.append((instruction, line))
        block.successors = [current + 1] * instruction.falls_through + [number[to] for to in instruction.targets]
        block.handlers = [number[target] for target in raises.get(index, ())]
    for handler in method.handlers:
        blocks[number[handler.target]].caught[class_label(handler.caught or "any")] = None
    return blocks
