"""Clang's loop vectorizer: its settings, what it does with a file, and the IR that it starts from."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from poem.support.errors import PoemError
from poem.support.process import DEFAULT_TIMEOUT, run_with_diagnostics
from poem.toolchain.clang import refused_flags, without_line_directives, zig_tool
from poem.toolchain.headers import header_flags, libcxx_flags, with_installed_headers
from poem.toolchain.targets import X86_64, host_target, native_flags, target_of

Position = tuple[int, int]  # line and column


class Setting(NamedTuple):
    vf: int
    interleave: int
    unroll: int = 0  # or 0 to leave that to Clang

    @property
    def pragma(self) -> str:
        unrolling = {0: "", 1: " unroll(disable)"}.get(self.unroll, f" unroll_count({self.unroll})")
        return f"#pragma clang loop vectorize_width({self.vf}) interleave_count({self.interleave}){unrolling}"

    @property
    def is_scalar(self) -> bool:
        """Such a setting keeps the order of all arithmetic, and suits any loop."""
        return self.vf == self.interleave == 1

    def __str__(self) -> str:
        return f"width {self.vf}, interleave {self.interleave}" + f", unroll {self.unroll}" * bool(self.unroll)


SETTINGS = tuple(Setting(vf, count) for vf in (1, 2, 4, 8, 16, 32, 64) for count in (1, 2, 4, 8, 16))
SCALAR = SETTINGS[0]
CHOICES = (*SETTINGS, *(Setting(1, 1, count) for count in (1, 2, 4, 8)))
_LONGEST_STEP, _MOST_INTERLEAVED = 128, 4
STDIN = "<stdin>"

_REPORTING = (
    *("-Wno-everything", "-Wpass-failed", "-fno-caret-diagnostics", "-fno-crash-diagnostics"),
    *("-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize"),
)
_EXPLAINING = ("-Rpass=loop-(vectorize|unroll|idiom|delete)", "-Rpass-analysis=loop-vectorize")
# Without this, a pragma also permits reordering floating-point arithmetic.
_KEEP_ORDER = ("-mllvm", "-hints-allow-reordering=false")
# The first of these is the last pass over the whole module before the vectorizer: inlining and clean-up are done.
_PRINT_IR = (
    "-gline-tables-only",
    "-fdebug-compilation-dir=.",
    "-fno-discard-value-names",
    "-mllvm",
    "-print-after=elim-avail-extern,loop-vectorize",
)
_DUMP = re.compile(r"^;? ?\*\*\* IR Dump After", re.M)
_VECTOR_BLOCK = re.compile(
    r"^(?:vector\.body(\d*)|vec\.epilog\.vector\.body\d*):|%index\.next\d* = add .*?, (\d+)", re.M
)
_REMARK = re.compile(r"^(\S.*?):(\d+):(\d+): (?:remark|warning): ((?:.*\n)??.*?) ?\[-[RW](pass[-\w=]*)\]$", re.M)
_VERDICTS = ("pass=loop-vectorize", "pass-missed=loop-vectorize", "pass-failed=transform-warning")
_INCLUDED = re.compile(r"^\.+ (.*)", re.M)
_DONE = re.compile(r"(?:vectorized|interleaved) .*loop \((?:vectorization width: (\d+), )?interleaved count: (\d+)")
_NOT_LOADABLE = re.compile(r"--target=|-mx?32|-fsanitize=")
_COPY = "poem-header"
_DUMPED_COPY = re.compile(rf'"[^"]*{_COPY}"')
_CPU = re.compile(rb'"-target-cpu" "([^"]+)"')


def plausible_settings(longest_trip_count: float) -> list[Setting]:
    """Not those whose vectors are longer than the loop, which never run, nor those that take longest to compile."""
    longest = min(_LONGEST_STEP, max(1, longest_trip_count))
    fitting = (it for it in CHOICES if it.vf * it.interleave <= longest and it.interleave <= _MOST_INTERLEAVED)
    return [it for it in fitting if it.vf > 1 or it.is_scalar]


class Remark(NamedTuple):
    file: str
    position: Position
    message: str
    source: str  # such as `pass-missed=loop-vectorize`


def _remarks(text: str) -> list[Remark]:
    found = _REMARK.findall(text)
    return [Remark(os.path.normpath(file), (int(line), int(column)), *said) for file, line, column, *said in found]


@dataclass(frozen=True)
class Report:
    text: str
    file: str = STDIN  # positions are in this one

    @cached_property
    def _parts(self) -> list[str]:
        return _DUMP.split(self.text)

    @cached_property
    def remarks(self) -> list[Remark]:
        return _remarks("\n".join(line for line in self.text.splitlines() if ": remark: " in line or "pass" in line))

    @cached_property
    def copies(self) -> Mapping[Position, Sequence[Setting]]:
        """A loop has one for each place where it was inlined."""
        copies: dict[Position, list[Setting]] = {}
        for remark in self.remarks:
            if remark.file == self.file and remark.source in _VERDICTS:
                done = _DONE.match(remark.message)
                setting = Setting(int(done[1] or 1), int(done[2])) if done else SCALAR
                copies.setdefault(remark.position, []).append(setting)
        return copies

    def explanations(self) -> dict[Position, list[str]]:
        """What Clang said of each loop. Its analysis is placed at single instructions, just before the verdict."""
        said, pending = dict[Position, list[str]](), list[str]()
        for remark in self.remarks:
            pending.append(remark.message)
            if not remark.source.startswith(("pass-analysis", "pass=loop-idiom")):
                if remark.file == self.file:
                    said.setdefault(remark.position, []).extend(pending)
                pending = []
        return said

    @property
    def module(self) -> str | None:
        """The IR that the vectorizer starts from, if it was asked for."""
        return next(iter(self._parts[1:]), None)

    def epilogues(self) -> dict[Position, int]:
        """The widths of the narrower vector loops that take over from the main ones. A pragma never gets one."""
        widths: dict[Position, int] = {}
        for before, function in pairwise(self._parts[1:]):
            vectorized = [remark for remark in Report(before).remarks if _DONE.match(remark.message)]
            # Remarks precede their function's IR, in the order in which its blocks were numbered.
            for remark, (_, width) in zip(vectorized, sorted(_epilogue_by_body(function).items()), strict=False):
                if remark.file == self.file:
                    widths.setdefault(remark.position, width)
        return widths

    def done_at(self, position: Position) -> Setting:
        return max(self.copies.get(position, ()), default=SCALAR)

    def obeys(self, position: Position, setting: Setting) -> bool:
        return set(self.copies.get(position, [SCALAR])) == {setting._replace(unroll=0)}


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


class Includer(NamedTuple):
    """A file through which a header is compiled."""

    source: bytes
    spelling: str  # of the header's path


@dataclass(frozen=True)
class Vectorizer:
    """With an `includer`, each source that it is given takes the place of that header."""

    flags: tuple[str, ...] = field(default_factory=native_flags)
    executable: str | None = None
    folder: Path | None = None  # where `#include "..."` starts looking
    timeout: float = DEFAULT_TIMEOUT
    language: str = "c"
    includer: Includer | None = None

    @property
    def file(self) -> str:
        """Clang's name for the source."""
        return self.includer.spelling if self.includer else STDIN

    def headers(self, source: bytes) -> list[str]:
        """All that it includes, as spelled from `folder`."""
        return _INCLUDED.findall(os.fsdecode(self._translate(source, "-E", "-H", "-o", os.devnull)[1]))

    def preprocess(self, source: bytes) -> bytes:
        return self._translate(source, "-E", "-P", "-o", "-")[0]

    def syntax(self, source: bytes, name: str, *flags: str) -> str:
        """As JSON, of each declaration whose name holds this one."""
        action = ("-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", f"-ast-dump-filter={name}")
        dump = self._translate(source, *action, *flags)[0].decode(errors="replace")
        return _DUMPED_COPY.sub(lambda _: json.dumps(self.file), dump)  # the dump names what took a header's place

    def analyse(self, source: bytes) -> Report:
        """With the IR in its text."""
        return self._compile(source, *_EXPLAINING, *_PRINT_IR, "-S", "-emit-llvm", "-o", os.devnull)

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
        target, library = target_of(self.flags), libcxx_flags() if self.language == "cpp" else ()
        return (*zig_tool("clang"), f"--target={target}", *library, *header_flags(None, target))

    def _compile(self, source: bytes, *action: str) -> Report:
        said = self._translate(without_line_directives(source), *action)[1]
        return Report(said.decode(errors="replace"), os.path.normpath(self.file))

    def _translate(self, source: bytes, *action: str) -> tuple[bytes, bytes]:
        with ExitStack() as stack:
            if self.includer:
                copy = Path(stack.enter_context(TemporaryDirectory()), _COPY)
                copy.write_bytes(source)
                action = (*action, "-Xclang", "-remap-file", "-Xclang", f"{self.includer.spelling};{copy}")

            def run(flags: Sequence[str]) -> tuple[bytes, bytes]:
                language = "c++" if self.language == "cpp" else "c"
                command = (*self._driver(), "-x", language, *flags, *_REPORTING, "-", *action)
                return self._run(command, self.includer.source if self.includer else source)

            return with_installed_headers(run, self.flags, target_of(self.flags))

    def _run(self, command: Sequence[str], source: bytes = b"") -> tuple[bytes, bytes]:
        return run_with_diagnostics("clang", command, source, timeout=self.timeout, cwd=self.folder)
