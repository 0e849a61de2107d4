"""Where Clang looks for system headers: in the bundled C library, and then among those that are installed."""

import os
import re
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from poem.support.errors import CompileError
from poem.toolchain.targets import X86_64, family_of, last_value

_INSTALLED = (
    "usr/local/include",
    "usr/include",
    "include",
    "opt/homebrew/include",
    "Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include",
)
# The wheel's libc++ has no __config_site.
_LIBCXX_SETTINGS = """
    ABI_VERSION=1 ABI_NAMESPACE=__1 PSTL_BACKEND_SERIAL HAS_MUSL_LIBC=0 HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0
    HAS_THREADS HAS_MONOTONIC_CLOCK HAS_TERMINAL HAS_FILESYSTEM HAS_RANDOM_DEVICE HAS_LOCALIZATION HAS_UNICODE
    HAS_WIDE_CHARACTERS HAS_TIME_ZONE_DATABASE HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE
    ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE
    ENABLE_CXX17_REMOVED_AUTO_PTR ENABLE_CXX17_REMOVED_BINDERS ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE
    ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION
""".split()
_NOT_FOUND = re.compile(r"error: '(.+)' file not found")
Result = TypeVar("Result")


def zig_folder() -> Path:
    spec = find_spec("ziglang")
    assert spec and spec.origin
    return Path(spec.origin).parent


def libc_folders(target: str = X86_64) -> list[Path]:
    family = family_of(target)
    if re.search("darwin|apple", target):
        names = ["any-darwin-any"]
    elif re.search("windows|mingw", target):
        names = ["any-windows-any"]
    elif family == "wasm":
        names = ["wasm-wasi-musl", "generic-musl"]
    else:
        names = [f"{family}-linux-gnu", "generic-glibc", f"{family}-linux-any", "any-linux-any"]
    return [zig_folder() / "lib" / "libc" / "include" / name for name in names]


def header_flags(executable: str | None, target: str = X86_64) -> tuple[str, ...]:
    """The bundled C library's headers."""
    # Headers such as <immintrin.h> belong to one Clang version, so another Clang keeps its own.
    own = ("-nostdlibinc",) if executable else ("-nostdinc", f"-isystem{zig_folder() / 'lib' / 'include'}")
    return ("-D__GLIBC_MINOR__=39", *own, *(f"-idirafter{folder}" for folder in libc_folders(target)))


def libcxx_flags() -> tuple[str, ...]:
    """The bundled C++ library's headers, which must come before the compiler's own."""
    folders = (zig_folder() / "lib" / name / "include" for name in ("libcxx", "libcxxabi"))
    return (*(f"-isystem{folder}" for folder in folders), *(f"-D_LIBCPP_{setting}" for setting in _LIBCXX_SETTINGS))


def with_installed_headers(run: Callable[[Sequence[str]], Result], flags: Sequence[str], target: str) -> Result:
    """Calls `run` with `flags`, and with more if it misses a header of this machine or of the flags' sysroot.

    Code that compiles without them never sees them, even by `__has_include`, and so is the same on every machine.
    """
    try:
        return run(flags)
    except CompileError as error:
        missing = _NOT_FOUND.search(error.output)
        folders = installed_folders(Path(last_value(flags, "--sysroot=") or "/"), target) if missing else []
        if not missing or not any(map(os.path.isfile, (folder / missing[1] for folder in folders))):
            raise
    return run((*flags, *(f"-idirafter{folder}" for folder in folders)))


def installed_folders(root: Path, target: str) -> list[Path]:
    """Debian keeps the headers that depend on the architecture in a folder for each."""
    own = target.partition("-")[0]
    multiarch = sorted(root.glob("usr/include/*-linux-*"), key=lambda path: (not path.name.startswith(own), path))
    return [*(root / name for name in _INSTALLED), *multiarch]
