"""A C file to a graph for each innermost loop: its instructions, and what they take from its function and leave to it.

Labels keep only what bears on speed, so that real code reads like the generated loops that a model learns from.
"""

import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from poem.frontend.ir.llvm_text import Instruction
from poem.frontend.ir.routine import Routine
from poem.frontend.syntax.source import Source
from poem.graph.program import ProgramGraph, View, join_views
from poem.support.errors import PoemError
from poem.tasks.vectorize.loops.finding import IrFunction, Loop, loops_in
from poem.tasks.vectorize.loops.steps import Steps, opcode_of, size_of, whole_number
from poem.tasks.vectorize.vectorizer import Position, Report, Setting, Vectorizer

# Raise this whenever the same loop would give another graph. Loop models record it.
LOOP_FRONT_END_VERSION = 1
_CPU = re.compile(r'"target-cpu"="([^"]*)"')
_FEATURES = re.compile(r'"target-features"="([^"]*)"')
_PREFERRED_BITS = re.compile(r'"prefer-vector-width"="(\d+)"')
_WHOLE_WIDTH = ("znver", "kn")  # on other CPUs with AVX-512, Clang prefers 256 bits
_MAX_STRIDE = 4
_MAX_TRACE = 8


class Target(NamedTuple):
    cpu: str = "generic"
    vector_bits: int = 128
    has_masks: bool = False  # registers that switch single lanes off, as in AVX-512 and SVE


@dataclass(frozen=True)
class LoopSample:
    graph: ProgramGraph
    default: Setting  # what Clang does with no pragma
    epilogue: int  # the width of the vector loop that then takes what is left over, or 0
    trip_count: int | None  # if the compiler knows it
    uses_fast_math: bool
    target: Target


@dataclass(frozen=True)
class Analysis:
    """Of one file. Loops that Clang unrolls, replaces by a call or drops are only among the `remarks`."""

    loops: Mapping[Position, LoopSample]
    target: Target | None
    remarks: Mapping[Position, Sequence[str]]
    outer_loops: Collection[Position] = ()


def analyse_loops(source: Source, compiler: Vectorizer) -> Analysis:
    return analyse_files(source, compiler, [compiler.file])[compiler.file]


def analyse_files(source: Source, compiler: Vectorizer, files: Sequence[str]) -> dict[str, Analysis]:
    """In one compile. The files are the source itself or its headers, by Clang's names for them."""
    whole = compiler.analyse(source.text)
    if (module := whole.module) is None:
        raise PoemError("Clang did not optimise it; vectorizing needs Clang 14 or later, and -O2 or -O3")
    loops, target = loops_in(module), _target(module)

    def of_file(name: str) -> Analysis:
        report, every = Report(whole.text, name), loops.get(name, {})
        found = {at: loop for at, loop in every.items() if loop.is_innermost}
        epilogues = report.epilogues() if found else {}
        samples = {
            at: _sample(loop, at, report.done_at(at), epilogues.get(at, 0), target) for at, loop in found.items()
        }
        return Analysis(samples, target, report.explanations(), every.keys() - found.keys())

    return {name: of_file(os.path.normpath(name)) for name in files}


def _target(module: str) -> Target | None:
    if not (cpu := _CPU.search(module)):
        return None
    listed, preferred = _FEATURES.search(module), _PREFERRED_BITS.search(module)
    features = set(listed[1].split(",")) if listed else set()
    bits = 512 if "+avx512f" in features else 256 if "+avx" in features else 128
    if preferred or not cpu[1].startswith(_WHOLE_WIDTH):
        bits = min(bits, int(preferred[1]) if preferred else 256)
    return Target(cpu[1], bits, bool(features & {"+avx512f", "+sve", "+v"}))


def _sample(loop: Loop, position: Position, default: Setting, epilogue: int, target: Target | None) -> LoopSample:
    steps = Steps(loop)
    graph = join_views(View(), loop_view(loop, steps, position[0]), language="c", ir_route="llvm", ir_note=None)
    return LoopSample(graph, default, epilogue, steps.trip_count(), loop.uses_fast_math, target or Target())


def loop_view(loop: Loop, steps: Steps, line: int) -> View:
    routine, function = Routine(None), loop.function
    blocks = [function.blocks[name] for name in loop.block_names]
    nodes = [[routine.add(_label(instruction, steps), line) for instruction in block] for block in blocks]
    placed = [pair for block, numbers in zip(blocks, nodes, strict=True) for pair in zip(block, numbers, strict=True)]
    node_of = {instruction.result: node for instruction, node in placed}
    for instruction, node in placed:
        for position, (type_, value) in enumerate(instruction.operands):
            source = (
                node_of[value] if value in node_of else routine.shared(value, _outside(function, type_, value), line)
            )
            routine.data_flow(source, node, position)
        if opcode_of(instruction) in ("load", "store"):
            routine.data_flow(routine.add(_access(instruction, steps), line), node, 2)
        if not function.users.get(instruction.result or "", set()) <= set(loop.block_names):
            routine.data_flow(node, routine.add("used after", line), 0)
    place = {name: index for index, name in enumerate(loop.block_names)}
    successors = [[place.get(target, len(blocks)) for target in block[-1].targets] for block in blocks]
    routine.connect([*nodes, [routine.add("exit", line)]], [*successors, []])
    return routine.view


def _label(instruction: Instruction, steps: Steps) -> str:
    opcode = opcode_of(instruction)
    if instruction.callee:
        return f"call {instruction.callee[6:]}" if instruction.callee.startswith("@llvm.") else "call"
    # Counters and addresses stay scalar, and how they are computed costs next to nothing.
    if opcode == "getelementptr":
        return "address"
    if instruction.result and opcode not in ("load", "trunc") and not math.isnan(steps.of(instruction.result)):
        return "counter" if opcode == "phi" else "linear"
    if opcode == "icmp":
        _, predicate, type_ = instruction.label.split(" ", 2)
        return f"icmp {'equal' if predicate in ('eq', 'ne') else predicate[0]} {type_}"
    return f"fcmp {instruction.label.rpartition(' ')[2]}" if opcode == "fcmp" else instruction.label


def _access(instruction: Instruction, steps: Steps) -> str:
    stride = steps.of(instruction.operands[-1][1]) / size_of(instruction.label.partition(" ")[2])
    if not math.isfinite(stride):
        return "irregular access" if math.isnan(stride) else "stride unknown"
    return f"stride {stride:g}" if stride in range(-1, _MAX_STRIDE + 1) else "stride long"


def _outside(function: IrFunction, type_: str, value: str) -> str:
    if (number := whole_number(value)) is not None:
        is_round = not number & (number - 1) or not number & (number + 1)
        return (
            f"constant {'round ' * is_round}{'-' * (number < 0)}{min(32, 1 << number.bit_length().bit_length())} bits"
        )
    if type_ == "ptr" or type_.endswith("*"):
        return "own array" if _is_own_array(function, value) else "pointer"
    definition = function.definitions.get(value)
    if definition and opcode_of(definition) in ("sext", "zext"):
        return f"outer {type_} from {definition.operands[0][0]}"
    return f"outer {type_}"


def _is_own_array(function: IrFunction, value: str) -> bool:
    """Such an array needs no check for overlap."""
    for _ in range(_MAX_TRACE):
        definition = function.definitions.get(value)
        if definition is None or opcode_of(definition) != "getelementptr":
            return opcode_of(definition) == "alloca" if definition else value[0] == "@" or value in function.noalias
        value = definition.operands[0][1]
    return False
