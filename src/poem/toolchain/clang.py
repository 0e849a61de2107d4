"""Clang, from the ziglang wheel unless the user names another."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from poem.toolchain.process import DEFAULT_TIMEOUT, run_compiler

_INCLUDE = Path(__file__).parent / "include"
OPENCL_PRELUDE = _INCLUDE / "opencl_prelude.h"
_LIBC_FOLDERS = ("x86-linux-gnu", "generic-glibc", "x86-linux-any", "any-linux-any")

_COMMON_FLAGS = (
    "--target=x86_64-linux-gnu",  # one target, so that every machine makes the same graph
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
_LINE_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(?:line\b|\d).*", re.MULTILINE)


def _zig_folder() -> Path:
    spec = find_spec("ziglang")
    assert spec and spec.origin
    return Path(spec.origin).parent


def zig_tool(name: str) -> tuple[str, str]:
    return str(_zig_folder() / ("zig.exe" if sys.platform == "win32" else "zig")), name


def header_flags(executable: str | None) -> tuple[str, ...]:
    """The bundled C library's headers, for x86-64 Linux."""
    zig = _zig_folder()
    libc = [f"-idirafter{zig / 'lib' / 'libc' / 'include' / name}" for name in _LIBC_FOLDERS]
    # Headers such as <immintrin.h> belong to one Clang version, so another Clang keeps its own.
    own = ("-nostdlibinc",) if executable else ("-nostdinc", f"-isystem{zig / 'lib' / 'include'}")
    return ("-D__GLIBC_MINOR__=39", *own, *libc)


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

    def _run(self, action: Sequence[str], source: bytes) -> bytes:
        driver = (self.executable,) if self.executable else zig_tool("clang")
        command = (*driver, *_COMMON_FLAGS, *self._language_flags(), *self.flags, *action, "-o", "-", "-")
        return run_compiler("clang", command, source, timeout=self.timeout, cwd=self.folder or _INCLUDE)

    def _language_flags(self) -> Sequence[str]:
        if self.language == "opencl":
            return (
                *("-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-include", str(OPENCL_PRELUDE)),
                *("-Xclang", "-fdeclare-opencl-builtins", "-Xclang", "-ffake-address-space-map"),
            )
        return ("-x", "c", "-std=gnu17", *header_flags(self.executable))
