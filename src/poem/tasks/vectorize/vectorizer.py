"""Clang's loop vectorizer: its settings, what it does with a file, and the IR that it starts from."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from poem.support.errors import PoemError
from poem.support.process import DEFAULT_TIMEOUT, run_with_diagnostics
from poem.toolchain.clang import refused_flags, without_line_directives, zig_tool
from poem.toolchain.headers import header_flags, with_installed_headers
from poem.toolchain.targets import X86_64, host_target, native_flags, target_of

Position = tuple[int, int]  # line and column


class Setting(NamedTuple):
    vf: int
    interleave: int

    @property
    def pragma(self) -> str:
        return f"#pragma clang loop vectorize_width({self.vf}) interleave_count({self.interleave})"


SETTINGS = tuple(Setting(vf, count) for vf in (1, 2, 4, 8, 16, 32, 64) for count in (1, 2, 4, 8, 16))
SCALAR = SETTINGS[0]

_REPORTING = (
    *("-Wno-everything", "-Wpass-failed", "-fno-caret-diagnostics", "-fno-crash-diagnostics"),
    *("-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize"),
)
# Without this, a pragma also permits reordering floating-point arithmetic.
_KEEP_ORDER = ("-mllvm", "-hints-allow-reordering=false")
# The first of these is the last pass over the whole module before the vectorizer: inlining and clean-up are done.
_PRINT_IR = (
    "-gline-tables-only",
    "-fno-discard-value-names",
    "-mllvm",
    "-print-after=elim-avail-extern,loop-vectorize",
)
_DUMP = re.compile(r"^;? ?\*\*\* IR Dump After", re.M)
_VECTOR_BLOCK = re.compile(
    r"^(?:vector\.body(\d*)|vec\.epilog\.vector\.body\d*):|%index\.next\d* = add .*?, (\d+)", re.M
)
_REMARK = re.compile(r"^<stdin>:(\d+):(\d+): (?:remark: (.*)\[-Rpass.*vectorize\]|warning: .*\[-Wpass-failed)", re.M)
_DONE = re.compile(r"(?:vectorized|interleaved) .*loop \((?:vectorization width: (\d+), )?interleaved count: (\d+)")
_NOT_LOADABLE = re.compile(r"--target=|-mx?32|-fsanitize=")
_CPU = re.compile(rb'"-target-cpu" "([^"]+)"')


@dataclass(frozen=True)
class Report:
    copies: Mapping[Position, Sequence[Setting]]  # a loop has one for each place where it was inlined
    text: str

    @property
    def module(self) -> str | None:
        """The IR that the vectorizer starts from, if it was asked for."""
        return next(iter(_DUMP.split(self.text)[1:]), None)

    def epilogues(self) -> dict[Position, int]:
        """The widths of the narrower vector loops that take over from the main ones. A pragma never gets one."""
        widths: dict[Position, int] = {}
        for before, function in pairwise(_DUMP.split(self.text)[1:]):
            vectorized = [
                (int(line), int(column)) for line, column, said in _REMARK.findall(before) if _DONE.match(said)
            ]
            # Remarks precede their function's IR, in the order in which its blocks were numbered.
            for position, (_, width) in zip(vectorized, sorted(_epilogue_by_body(function).items()), strict=False):
                widths.setdefault(position, width)
        return widths

    def done_at(self, position: Position) -> Setting:
        return max(self.copies.get(position, ()), default=SCALAR)

    def obeys(self, position: Position, setting: Setting) -> bool:
        return set(self.copies.get(position, [SCALAR])) == {setting}


def _epilogue_by_body(function: str) -> dict[int, int]:
    widths, body, is_epilogue = {}, 0, False
    for match in _VECTOR_BLOCK.finditer(function):
        if match[1] is not None:
            body, is_epilogue = int(match[1] or 0), False
            widths[body] = 0
        elif match[2] is None:
            is_epilogue = True
        elif is_epilogue:
            widths[body] = int(match[2])
    return widths


@dataclass(frozen=True)
class Vectorizer:
    flags: tuple[str, ...] = field(default_factory=native_flags)
    executable: str | None = None
    folder: Path | None = None  # where `#include "..."` starts looking
    timeout: float = DEFAULT_TIMEOUT

    def analyse(self, source: bytes) -> Report:
        """With the IR in its text."""
        return self._compile(source, *_PRINT_IR, "-S", "-emit-llvm", "-o", os.devnull)

    def report(self, source: bytes, *, keep_order: bool) -> Report:
        return self._compile(source, *(_KEEP_ORDER if keep_order else ()), "-S", "-emit-llvm", "-o", os.devnull)

    def build_object(self, source: bytes, path: Path) -> Report:
        # Aligned functions give equal code equal speed, wherever it lands.
        return self._compile(source, "-fPIC", "-falign-functions=64", "-c", "-o", str(path))

    def link_library(self, objects: Sequence[Path], path: Path) -> None:
        linker = (self.executable, "-lm") if self.executable else (*zig_tool("ld.lld"), "-s")
        self._run((*linker, "-shared", *map(str, objects), "-o", str(path)))

    def check_runs_here(self) -> None:
        if not self.executable and (sys.platform, host_target()) != ("linux", X86_64):
            raise PoemError("the bundled Clang measures only on x86-64 Linux; name this machine's own with --clang")
        if foreign := next(filter(_NOT_LOADABLE.match, self.flags), None):
            raise PoemError(f"loops that are built with {foreign} cannot be loaded here to be measured")

    def refused_flags(self) -> frozenset[str]:
        target = (flag for flag in self.flags if flag.startswith("--target="))
        tried = tuple(flag for flag in self.flags if flag.startswith(("-m", "-f")))
        return refused_flags((*self._driver(), *target), tried, self.timeout)

    def version(self) -> str:
        return self._run((*self._driver(), "--version"))[0].decode(errors="replace").partition("\n")[0].strip()

    def target_cpu(self) -> str:
        """LLVM's name for the CPU that the flags ask for, such as znver3."""
        named = _CPU.search(self._run((*self._driver(), *self.flags, "-###", "-x", "c", "-c", "-"))[1])
        return named[1].decode() if named else "generic"

    def _driver(self) -> tuple[str, ...]:
        if self.executable:
            return (self.executable,)
        target = target_of(self.flags)
        return (*zig_tool("clang"), f"--target={target}", *header_flags(None, target))

    def _compile(self, source: bytes, *action: str) -> Report:
        def run(flags: Sequence[str]) -> bytes:
            command = (*self._driver(), "-x", "c", *flags, *_REPORTING, "-", *action)
            return self._run(command, without_line_directives(source))[1]

        text = with_installed_headers(run, self.flags, target_of(self.flags)).decode(errors="replace")
        copies: dict[Position, list[Setting]] = {}
        for line, column, message in _REMARK.findall(text):
            done = _DONE.match(message)
            setting = Setting(int(done[1] or 1), int(done[2])) if done else SCALAR
            copies.setdefault((int(line), int(column)), []).append(setting)
        return Report(copies, text)

    def _run(self, command: Sequence[str], source: bytes = b"") -> tuple[bytes, bytes]:
        return run_with_diagnostics("clang", command, source, timeout=self.timeout, cwd=self.folder)
