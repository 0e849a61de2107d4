"""The loops of an optimised module, by where they start in the source."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from poem.frontend.ir.llvm_text import (
    DEFINITION,
    Instruction,
    blocks_of,
    parse_arguments,
    parse_instruction,
    simplify_names,
)
from poem.tasks.vectorize.vectorizer import STDIN

_LOOP_ID = re.compile(r"!llvm\.loop (!\d+)")
_METADATA = re.compile(r"^(!\d+) = (.*)", re.MULTILINE)
_START = re.compile(r"distinct !\{!\d+, (!\d+)")
_LOCATION = re.compile(r"!DILocation\(line: (\d+), column: (\d+), scope: (!\d+)")
_FILE = re.compile(r"\bfile: (!\d+)")
_FILE_NAME = re.compile(r'filename: "([^"]*)", directory: "([^"]*)"')
_NOALIAS = re.compile(r"\bnoalias\b[^%]*(%[-\w$.]+)")
_FAST_MATH = re.compile(r" = (?:tail )?\w+ (?:\w+ )*?(?:fast|reassoc|contract|arcp|afn) ")


class IrFunction:
    def __init__(self, head: str, body: str) -> None:
        self.lines = dict(blocks_of(body))
        self.blocks = {name: list(filter(None, map(parse_instruction, lines))) for name, lines in self.lines.items()}
        self.arguments = {name: type_ for type_, name in parse_arguments(head)}
        self.noalias = set(_NOALIAS.findall(head))
        self.definitions = {inst.result: inst for block in self.blocks.values() for inst in block if inst.result}
        self.users: dict[str, set[str]] = {}  # the blocks that use each value
        self._predecessors: dict[str, list[str]] = {name: [] for name in self.blocks}
        for name, block in self.blocks.items():
            for target in block[-1].targets:
                self._predecessors[target].append(name)
            for instruction in block:
                for _, value in instruction.operands:
                    self.users.setdefault(value, set()).add(name)

    def loop_closed_by(self, latch: str) -> list[str]:
        """Its blocks, with the header first. A target is a header if no other way leads to the latch."""
        found = []
        for header in self.blocks[latch][-1].targets:
            inside, pending = {header}, [latch]
            while pending:
                if (name := pending.pop()) not in inside:
                    inside.add(name)
                    pending += self._predecessors[name]
            if next(iter(self.blocks)) not in inside:
                found.append([header, *(name for name in self.blocks if name in inside and name != header)])
        return min(found, key=len, default=[])


@dataclass(frozen=True)
class Loop:
    function: IrFunction
    block_names: Sequence[str]
    latch: str
    is_inlined: bool
    is_innermost: bool

    @cached_property
    def definitions(self) -> Mapping[str, Instruction]:
        return {inst.result: inst for name in self.block_names for inst in self.function.blocks[name] if inst.result}

    @property
    def uses_fast_math(self) -> bool:
        """As with -ffast-math, where the results already depend on how the loop is compiled."""
        return any(_FAST_MATH.search(line) for name in self.block_names for line in self.function.lines[name])


def loops_in(module: str) -> dict[str, dict[tuple[int, int], Loop]]:
    """By file, line and column. Of a loop's copies, the first innermost one stands for all."""
    module = simplify_names(module)
    metadata, files = dict(_METADATA.findall(module)), dict[str, dict[tuple[int, int], Loop]]()
    for _, head, body in DEFINITION.findall(module):
        if "!llvm.loop" in body:
            for file, position, loop in _loops_of(IrFunction(head, body), metadata):
                found = files.setdefault(file, {})
                if position not in found or _rank(loop) < _rank(found[position]):
                    found[position] = loop
    return files


def _rank(loop: Loop) -> tuple[bool, bool]:
    return not loop.is_innermost, loop.is_inlined


def _loops_of(function: IrFunction, metadata: Mapping[str, str]) -> Iterator[tuple[str, tuple[int, int], Loop]]:
    ids = {name: mark[1] for name, lines in function.lines.items() if (mark := _LOOP_ID.search(lines[-1]))}
    loops = {latch: blocks for latch in ids if (blocks := function.loop_closed_by(latch))}
    for latch, blocks in loops.items():
        start = _START.match(metadata.get(ids[latch], ""))
        location = metadata.get(start[1], "") if start else ""
        place = _LOCATION.search(location)
        file = _FILE.search(metadata.get(place[3], "")) if place else None
        is_innermost = all(loops[name][0] == blocks[0] for name in blocks if name in loops)
        if place and file:
            yield (
                _file_name(metadata[file[1]]),
                (int(place[1]), int(place[2])),
                Loop(function, blocks, latch, "inlinedAt" in location, is_innermost),
            )


def _file_name(description: str) -> str:
    """LLVM writes a byte that is not plain ASCII as a backslash and two digits."""
    name, folder = (unquote(part.replace("%", "%25").replace("\\", "%")) for part in _FILE_NAME.findall(description)[0])
    return STDIN if Path(name).name in (STDIN, "-") else os.path.normpath(Path(folder, name))
