"""Clang, from the ziglang wheel unless the user names another."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from poem.support.errors import CompileError
from poem.support.process import DEFAULT_TIMEOUT, run_compiler
from poem.toolchain.headers import header_flags, libcxx_flags, with_installed_headers, zig_folder
from poem.toolchain.targets import X86_64

_INCLUDE = Path(__file__).parent / "include"
OPENCL_PRELUDE = _INCLUDE / "opencl_prelude.h"

_COMMON_FLAGS = (
    f"--target={X86_64}",  # one target, so that every machine makes the same graph
    "-Wno-everything",  # also admits old C: implicit int, undeclared functions
    "-fno-caret-diagnostics",
    "-fno-spell-checking",
    "-fno-crash-diagnostics",
    "-ferror-limit=200",
    # Positions and times must not reach the IR as constants.
    "-D__LINE__=1",
    "-D__builtin_LINE()=1",
    '-D__FILE__=""',
    '-D__DATE__=""',
    '-D__TIME__=""',
    '-D__TIMESTAMP__=""',
)
# -O1 leaves functions open to later passes. Clang's own passes would erase flaws and unroll loops.
_IR_FLAGS = (
    *("-S", "-emit-llvm", "-O1", "-fno-builtin", "-fno-inline", "-femit-all-decls", "-gline-tables-only"),
    *("-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"),
)
_ABOUT_A_FLAG = re.compile(r"error: (?:unknown (?:argument|target CPU)|unsupported (?:option|argument))")
_LINE_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(?:line\b|\d).*", re.MULTILINE)


def zig_tool(name: str) -> tuple[str, str]:
    return str(zig_folder() / ("zig.exe" if sys.platform == "win32" else "zig")), name


@cache
def refused_flags(driver: tuple[str, ...], flags: tuple[str, ...], timeout: float) -> frozenset[str]:
    """Those that this Clang does not have, as they are gcc's or another CPU's. Each is tried after those before it."""

    def accepts(*tried: str) -> bool:
        strictly = ("-Werror=ignored-optimization-argument", "-fno-crash-diagnostics")
        try:
            run_compiler("clang", (*driver, *tried, *strictly, "-fsyntax-only", "-x", "c", "-"), b"", timeout=timeout)
        except CompileError:
            return False
        return True

    if not flags or accepts(*flags) or not accepts():
        return frozenset()
    kept: list[str] = []
    for flag in dict.fromkeys(flags):
        if accepts(*kept, flag):
            kept.append(flag)
    return frozenset(flags) - set(kept)


def without_line_directives(source: bytes) -> bytes:
    """The source's own `#line` would point the compiler's positions at another file."""
    return _LINE_DIRECTIVE.sub(b"", source)


@dataclass(frozen=True)
class Clang:
    language: str
    flags: Sequence[str] = ()
    folder: Path | None = None  # where `#include "..."` starts looking
    executable: str | None = None
    timeout: float = DEFAULT_TIMEOUT

    def emit_llvm(self, source: bytes, preamble: bytes = b"") -> bytes:
        return self._run(_IR_FLAGS, preamble + b"\n#line 1\n" + without_line_directives(source))

    def preprocess(self, source: bytes) -> bytes:
        return self._run(("-E", "-O1", "-fno-inline"), source)

    def command(self, action: Sequence[str]) -> tuple[str, ...]:
        """For a caller that runs it itself. It reads stdin and writes stdout."""
        features = tuple(flag for flag in self.flags if flag.startswith("-m"))
        refused = refused_flags(self._driver(), features, self.timeout)
        flags = (flag for flag in self.flags if flag not in refused)
        return (*self._driver(), *self._language_flags(), *flags, *action, "-o", "-", "-")

    def _run(self, action: Sequence[str], source: bytes) -> bytes:
        run = partial(self._run_with, action, source)
        try:
            return with_installed_headers(run, self.flags, X86_64) if self.language != "opencl" else run(self.flags)
        except CompileError as error:
            if not _ABOUT_A_FLAG.search(error.output):
                raise
            features = tuple(flag for flag in self.flags if flag.startswith("-m"))
            if not (refused := refused_flags(self._driver(), features, self.timeout)):
                raise
        return replace(self, flags=[flag for flag in self.flags if flag not in refused])._run(action, source)

    def _driver(self) -> tuple[str, ...]:
        return (*((self.executable,) if self.executable else zig_tool("clang")), *_COMMON_FLAGS)

    def _run_with(self, action: Sequence[str], source: bytes, flags: Sequence[str]) -> bytes:
        command = (*self._driver(), *self._language_flags(), *flags, *action, "-o", "-", "-")
        return run_compiler("clang", command, source, timeout=self.timeout, cwd=self.folder or _INCLUDE)

    def _language_flags(self) -> Sequence[str]:
        if self.language == "opencl":
            return (
                *("-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-include", str(OPENCL_PRELUDE)),
                *("-Xclang", "-fdeclare-opencl-builtins", "-Xclang", "-ffake-address-space-map"),
            )
        openmp = (f"-idirafter{_INCLUDE / 'openmp'}",) if "-fopenmp" in self.flags else ()
        if self.language == "cpp":
            library = (*libcxx_flags(), f"-idirafter{_INCLUDE / 'cpp'}")
            lines = "-D__LINE__=__COUNTER__"  # the library makes names of it, which must differ
            return ("-x", "c++", "-std=gnu++17", lines, *library, *header_flags(self.executable), *openmp)
        return ("-x", "c", "-std=gnu17", *header_flags(self.executable), *openmp)
