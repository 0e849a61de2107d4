"""One run of Clang's analyzer, and what it prints."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from poem.frontend.job import Job
from poem.program.c.include_folders import content_of
from poem.program.c.preprocessor import dependencies_in
from poem.support.children import Child
from poem.support.errors import CompileError
from poem.toolchain.clang import Clang
from poem.toolchain.headers import libc_folders

MEMORY_LIMIT = 1536 << 20
UNIT, STAND_INS, PRELUDE = "<stdin>", "<stand-ins>", "<prelude>"
_WINDOWS = "x86_64-w64-mingw32"
_WINDOWS_HEADERS = frozenset(("windows.h", "winsock2.h", "tchar.h", "wtypes.h"))
# The compiler's intrinsics take longer to read than all of Windows.
_LEAN = ("-D__X86INTRIN_H", "-D__IMMINTRIN_H", "-D_UCRT")
_CHECKERS = """
    core apiModeling cplusplus security.ArrayBound security.VAList security.PutenvStackArray unix.API unix.Malloc
    unix.MallocSizeof unix.MismatchedDeallocator unix.Stream unix.StdCLibraryFunctions unix.cstring
    alpha.unix.cstring.BufferOverlap
""".split()
_OPTIONS = {
    "max-nodes": 2000,  # for each function; with shallow calls they reach as many blocks as 5,000 do with deep ones
    "max-inlinable-size": 40,
    "unroll-loops": "true",
    "suppress-null-return-paths": "false",
    "widen-loops": "true",
    "add-pop-up-notes": "false",
    "prune-paths": "false",  # a score counts all that a path assumes
    "assume-at-least-one-iteration": "true",
    "silence-checkers": "core.FixedAddressDereference;core.NullPointerArithm",
}
_WARNINGS = """
    #pragma-messages implicit-function-declaration fortify-source array-bounds return-stack-address uninitialized
    free-nonheap-object division-by-zero sizeof-pointer-memaccess sizeof-array-argument sizeof-pointer-div
    format-insufficient-args format-overflow mismatched-new-delete dangling delete-non-virtual-dtor shift-count-overflow
    integer-overflow strncat-size memsize-comparison memset-transposed-args
""".split()
_FRONT_END = (
    *("-analyze", "-analyzer-output=text", "-setup-static-analyzer", f"-analyzer-checker={','.join(_CHECKERS)}"),
    *("-analyzer-config", ",".join(f"{name}={value}" for name, value in _OPTIONS.items())),
    "-analyzer-inline-max-stack-depth=3",  # a function without branches does not count
    "-analyzer-inlining-mode=all",  # or a function that one caller has entered would count as done
    "-MG",  # a missing header is listed as a dependency, and read as empty
    *("-fno-diagnostics-use-presumed-location", "-disable-pragma-debug-crash"),
)
_FLAGS = (
    *("-fsyntax-only", "-ferror-limit=2000", "-fdiagnostics-print-source-range-info", "-fmacro-backtrace-limit=2"),
    *(word for flag in _FRONT_END for word in ("-Xclang", flag)),
    *(f"-W{warning}" for warning in _WARNINGS),
    "-D__NO_CTYPE",  # or glibc would turn `isdigit(c)` into a look-up in a table
    "-UNDEBUG",  # assertions tell the analyzer what cannot happen
)
_STANDARD_HEADERS = """
    ASSERT CTYPE DIRENT DLFCN ERRNO FCNTL FLOAT INTTYPES LIMITS LOCALE MATH SIGNAL STDARG STDBOOL STDDEF STDINT STDIO
    STDLIB STRING STRINGS SYS_STAT SYS_TIME SYS_TYPES TIME UNISTD WCHAR
""".split()
_BUILT_IN = "\n".join(
    (
        *(f"#define HAVE_{name}_H 1" for name in _STANDARD_HEADERS),  # as the missing `config.h` would say
        "#define STDC_HEADERS 1",
        "void __poem_escape(void *);",
        "#pragma GCC system_header",  # what it declares is known to keep no pointer, but for a `void *`
        "void *__poem_forget(char *);",
        "int __poem_fails(void);\n",
    )
).encode()
_DIAGNOSTIC = re.compile(
    r"^(?:In file included from (.+):(\d+):"
    r"|(.+?):(\d+):(\d+):(?:\{(\d+):(\d+)-(\d+):(\d+)\}\S*)?"
    r" (?:fatal )?(error|warning|note): (.*?)(?: \[([-\w#.,]+)\])?)$",
    re.MULTILINE,
)


class Note(NamedTuple):
    path: str
    offset: int
    message: str
    start: int = 0  # of the bytes that Clang would underline
    end: int = 0


class Diagnostic(NamedTuple):
    is_error: bool
    name: str  # of the checker or the warning
    main: Note
    notes: list[Note]
    included_at: int | None = None  # for a header: the offset in the unit that leads to it


class Run(NamedTuple):
    diagnostics: list[Diagnostic]
    headers: list[str]  # as Clang names them, with those that are missing


def run_analyzer(job: Job, texts: Mapping[str, bytes], timeout: float) -> Run:
    """`texts` has the unit, its prelude, the stand-ins, and what takes the place of any header."""
    with TemporaryDirectory(prefix="poem-") as scratch:
        copies = {name: Path(scratch, f"{number}.h") for number, name in enumerate(("", *texts))}
        for name, copy in copies.items():
            copy.write_bytes(texts.get(name, _BUILT_IN))
        listing = Path(scratch, "dependencies")
        flags = [*_FLAGS, "-MD", "-MT", "-", "-MF", str(listing), "-include", str(copies[PRELUDE])]
        for name in texts.keys() - {UNIT, STAND_INS, PRELUDE}:
            flags += ["-Xclang", "-remap-file", "-Xclang", f"{name};{copies[name]}"]
        first = ("-include", str(copies[""]), "-include", str(copies[STAND_INS]))
        command = Clang(job.language, (*first, *job.flags)).command(flags)
        status, said = _run(command, copies[UNIT], job.folder, timeout)
        headers = dependencies_in(listing.read_bytes()) if listing.exists() else []
    for name in (STAND_INS, PRELUDE):
        said = said.replace(str(copies[name]), name)
    diagnostics = _Reader(texts, job.folder).diagnostics(said)
    if status not in (0, 1):
        raise CompileError(f"clang crashed, or needed more than {MEMORY_LIMIT >> 20:,} MiB")
    if status and not any(diagnostic.is_error for diagnostic in diagnostics):
        raise CompileError(next((line for line in said.splitlines() if "error" in line), "clang failed"))
    return Run(diagnostics, [header for header in headers if not header.startswith(scratch)])


def for_windows(job: Job, headers: Sequence[str]) -> Job | None:
    """If it has asked for a header that only Windows has."""
    if _WINDOWS_HEADERS.isdisjoint(header.lower() for header in headers):
        return None
    return replace(job, flags=(*job.flags, f"--target={_WINDOWS}", f"-isystem{libc_folders(_WINDOWS)[0]}", *_LEAN))


def _run(command: Sequence[str], source: Path, folder: Path | None, timeout: float) -> tuple[int, str]:
    try:
        with (
            source.open("rb") as fed,
            Child(command, stdin=fed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=folder) as child,
        ):
            child.limit_memory(MEMORY_LIMIT)
            said = child.communicate(timeout=timeout)[1]
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired:
        raise CompileError(f"clang took longer than {timeout:.0f} s") from None
    return child.returncode, os.fsdecode(said)


class _Reader:
    """From lines and columns to offsets."""

    def __init__(self, texts: Mapping[str, bytes], folder: Path | None) -> None:
        self._texts, self._folder = texts, folder
        self._line_starts = lru_cache(None)(self._find_line_starts)
        self._real = lru_cache(None)(self._find_real)

    def diagnostics(self, said: str) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        included_at = None
        for includer, at, name, line, column, *span, level, message, checker in _DIAGNOSTIC.findall(said):
            if includer:
                included_at = self._offset(UNIT, at, "1") if includer == UNIT else included_at
                continue
            path = self._real(name)
            ends = (self._offset(path, *span[:2]), self._offset(path, *span[2:])) if span[0] else (0, 0)
            note = Note(path, self._offset(path, line, column), message, *ends)
            if level != "note":
                found.append(Diagnostic(level == "error", checker, note, [], None if path == UNIT else included_at))
            elif found:
                found[-1].notes.append(note)
        return found

    def _find_real(self, name: str) -> str:
        return name if name.startswith("<") else os.path.realpath(Path(self._folder or "", name))

    def _offset(self, path: str, line: str, column: str) -> int:
        starts = self._line_starts(path)
        return starts[min(int(line), len(starts)) - 1] + int(column) - 1

    def _find_line_starts(self, path: str) -> list[int]:
        text = self._texts[path] if path in self._texts else content_of(path)
        return [0, *accumulate(map(len, text.splitlines(keepends=True)))]
