"""Methods to routines. Loads, stores and stack shuffles leave no node: data flows straight through them."""

import struct
from collections.abc import Hashable, Iterable

from poem.frontend.ir.routine import Routine
from poem.frontend.java.jvm.blocks import Block, basic_blocks
from poem.frontend.java.jvm.bytecode import JvmInstruction, slots, type_label, types_in
from poem.frontend.java.jvm.class_file import ClassFile, JvmMethod
from poem.graph.reaching import NEAREST, NOTHING, Event, Reaching
from poem.support.errors import CompileError

_LONGEST_COPY_CHAIN = 64


def read_classes(class_files: Iterable[bytes]) -> list[Routine]:
    """The code is not verified, since it comes from javac. A later javac may still write what this cannot read."""
    try:
        owners = map(ClassFile, class_files)
        return [_Lowering(method, owner).routine for owner in owners for method in owner.methods]
    except (LookupError, TypeError, ValueError, struct.error) as error:
        raise CompileError(f"cannot read the class file that javac wrote: {error!r}") from error


def _source_name(method: JvmMethod) -> str | None:
    owner, name, _ = method.member
    if name == "<init>":
        return owner.rpartition("/")[2].rpartition("$")[2].lstrip("0123456789") or name
    if name.startswith("lambda$"):  # named after the method that it is written in
        enclosing = name.split("$")[1]
        return None if enclosing in ("new", "static") else enclosing
    return name


class _Lowering:
    """A value is a node, or below 0, read number n of a local or stack slot written as -1 - n."""

    def __init__(self, method: JvmMethod, owner: ClassFile) -> None:
        self.routine = Routine(method.member, _source_name(method), method.lines.get(0, 0))
        blocks = basic_blocks(method, owner)
        self._events: list[list[Event]] = [[] for _ in range(len(blocks) + 1)]  # the first is before the code
        self._now = self._events[0]
        self._written: list[int] = []  # the value of each write
        self._reads = 0
        self._uses: list[tuple[int, int, int]] = []  # value, user, position
        self._add_parameters(method)
        successors = [block.successors + block.handlers for block in blocks]
        depths, nodes = {0: 0}, []
        for index, block in enumerate(blocks):  # javac reaches each block from one before it, or with an empty stack
            self._now = self._events[index + 1]
            made, depth = self._lower(block, depths.get(index, 0))
            depths.update(dict.fromkeys(block.successors, depth))
            nodes.append(made)
        self.routine.entry = nodes[0][0]
        self.routine.connect(nodes, successors)
        self._resolve(Reaching([[1], *([target + 1 for target in dict.fromkeys(found)] for found in successors)]))

    def _add_parameters(self, method: JvmMethod) -> None:
        local = 0
        for type_ in ([] if method.is_static else [""]) + types_in(method.member.descriptor)[:-1]:
            self._write(local, self.routine.add(f"param {type_label(type_)}" if type_ else "this", self.routine.line))
            local += slots(type_)

    def _read(self, variable: Hashable) -> int:
        self._now.append((variable, self._reads, True, False))
        self._reads += 1
        return -self._reads

    def _write(self, variable: Hashable, value: int) -> None:
        self._now.append((variable, len(self._written), False, True))
        self._written.append(value)

    def _lower(self, block: Block, depth: int) -> tuple[list[int], int]:
        """The block's nodes, and the depth of the stack after it."""
        nodes: list[int] = []
        inherited = [] if block.caught else [self._read(("stack", slot)) for slot in range(depth)]
        stack = inherited.copy()
        if block.caught:
            nodes.append(self.routine.add(" ".join(["catch", *block.caught]), block.instructions[0][1]))
            stack.append(nodes[0])
        for instruction, line in block.instructions:
            self._step(instruction, line, stack, nodes)
        last, line = block.instructions[-1]
        if last.kind != "operation" or (last.falls_through and not last.targets and not block.handlers):
            nodes.append(self.routine.add("goto", line))
        for slot, value in enumerate(stack):
            if inherited[slot : slot + 1] != [value]:
                self._write(("stack", slot), value)
        return nodes, len(stack)

    def _step(self, instruction: JvmInstruction, line: int, stack: list[int], nodes: list[int]) -> None:
        routine, kind, label = self.routine, instruction.kind, instruction.label
        first = len(stack) - sum(instruction.takes)
        taken, stack[first:] = stack[first:], []
        if kind == "shuffle":
            stack += [taken[slot] for slot in instruction.order]
        elif kind == "store":
            self._write(instruction.local, taken[0])
        elif kind == "load":
            stack += [self._read(instruction.local)] * instruction.gives
        elif kind == "constant":
            stack += [routine.shared(label, label, line)] * instruction.gives
        elif kind == "increment":
            nodes.append(node := routine.add("iadd", line))
            self._uses += ((self._read(instruction.local), node, 0), (routine.shared(label, label, line), node, 1))
            self._write(instruction.local, node)
        else:
            nodes.append(node := routine.add(label, line))
            slot = 0
            for position, size in enumerate(instruction.takes):
                self._uses.append((taken[slot], node, position))
                slot += size
            stack += [node] * instruction.gives
            if instruction.callee:
                routine.references.append((node, instruction.callee, f"{label.rpartition(' ')[0]} function", True))

    def _resolve(self, reaching: Reaching) -> None:
        latest = dict(reaching.latest(self._events))
        for value, user, position in self._uses:
            found, sources = [value], []
            for one in found:
                if one >= 0:
                    sources.append(one)
                elif len(found) < _LONGEST_COPY_CHAIN:
                    written = (self._written[event] for event in latest[-1 - one] if event != NOTHING)
                    found += [other for other in dict.fromkeys(written) if other not in found]
            for source in sources[:NEAREST]:
                self.routine.data_flow(source, user, position)
