"""The compiler flags that change how code is read. No other reaches a compiler, so none can run code."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from poem.frontend.arguments import FILE_FLAGS, FOLDER_FLAGS, JAVA_PATH_FLAGS, MACRO_FLAGS, Flag, read_flags
from poem.toolchain.targets import TARGET, X86_FEATURE

_MACRO = re.compile(r"[A-Za-z_]\w*(?:[(=].*)?\Z", re.DOTALL)
_IN_SYSROOT = re.compile(r"(?:=|\$SYSROOT)/*")
_PLAIN = re.compile(
    r"-(?:std=(?:c|gnu|iso9899:)\d\w*|ansi|trigraphs|pthread|cl-std=\w[\w.]*"
    r"|f(?:no-)?(?:(?:un)?signed-char|short-enums|short-wchar|ms-extensions|gnu89-inline|wrapv|asm|freestanding)"
    rf"|march=(?:native|x86-64[-\w]*))\Z|{X86_FEATURE.pattern}"
)
_ONLY_CPP = re.compile(
    r"-(?:std=(?:c|gnu)\+\+\d\w|f(?:no-)?(?:exceptions|rtti|char8_t|operator-names|access-control|threadsafe-statics))\Z"
)
_OPENMP = re.compile(r"-fopenmp(?:=lib\w+|-simd)?\Z")
_ARITHMETIC = (
    r"f(?:no-)?(?:(?:fast|associative|reciprocal|rounding|trapping)-math|math-errno|finite-math-only|approx-func"
    r"|unsafe-math-optimizations|signed-zeros|honor-(?:nans|infinities)|signaling-nans|protect-parens|float-store"
    r"|cx-(?:limited-range|fortran-rules)|single-precision-constant|trapv|wrapv-pointer"
    r"|strict-(?:float-cast-)?overflow)"
    r"|f(?:fp-(?:contract|model|exception-behavior|eval-method)|excess-precision|denormal-fp-math"
    r"|complex-arithmetic)=[-\w,]+"
)
_MEMORY = (
    r"f(?:no-)?(?:strict-aliasing|pointer-tbaa|delete-null-pointer-checks|sanitize(?:-trap|-recover)?(?:=[-\w,]+)?"
    r"|(?:pack-struct|strict-flex-arrays)(?:=\d+)?)"
)
_PASSES = (
    r"O(?:[0-3szg]|fast)?|fveclib=[-\w]+|f(?:no-)?(?:(?:tree-)?(?:slp-)?vectorize|unroll-loops|finite-loops"
    r"|inline(?:-functions)?|builtin(?:-\w+)?|openmp-simd|PIC|pic|semantic-interposition)"
)
_MACHINE = (
    r"m(?:arch|tune|cpu|fpu|fpmath|abi|float-abi|prefer-vector-width|(?:sve|rvv)-vector-bits)=[-\w.+]+"
    r"|m(?:32|64|x32|arm|thumb|(?:soft|hard)-float|general-regs-only|long-double-\d+|(?:big|little)-endian)"
    r"|m(?:no-)?(?:implicit-float|strict-align|unaligned-access|gather|scatter|altivec|vsx|simd128)"
)
_OPTIMISING = re.compile(rf"-(?:{_ARITHMETIC}|{_MEMORY}|{_PASSES}|{_MACHINE})\Z|{TARGET.pattern}")


def parsing_flags(flags: Iterable[str], language: str, folder: Path, *, openmp: bool = False) -> tuple[str, ...]:
    """Those of `flags` that apply to `language`, with paths made absolute from `folder`."""
    line = _CommandLine(flags, folder, openmp)
    return tuple(word for flag in line.flags for word in line.for_parsing(flag, language))


def optimising_flags(flags: Iterable[str], folder: Path, language: str = "c") -> tuple[str, ...]:
    """Those that change how the code is read, and those that change how its loops are compiled."""
    line = _CommandLine(flags, folder)
    return tuple(word for flag in line.flags for word in line.for_optimising(flag, language))


def ignored_optimising_flags(flags: Iterable[str]) -> list[str]:
    line = _CommandLine(flags, Path())
    return [
        " ".join(flag).rstrip()
        for flag in line.flags
        if not any(line.for_optimising(flag, language) for language in ("c", "cpp"))
    ]


def ignored_flags(flags: Iterable[str], *, openmp: bool = False) -> list[str]:
    line = _CommandLine(flags, Path(), openmp)
    return [
        " ".join(flag).rstrip()
        for flag in line.flags
        if not any(line.for_parsing(flag, language) for language in ("c", "cpp", "opencl", "java"))
    ]


class _CommandLine:
    def __init__(self, words: Iterable[str], folder: Path, openmp: bool = False) -> None:
        self._openmp = openmp
        self._folder = folder.absolute()  # a path that began with @ would be read as a file of more flags
        flags = read_flags(words, self._folder)
        self._sysroot = self._folder / dict(flags).get("-isysroot", "/")
        self.flags = [("-isystem", f"={value}") if name == "-iwithsysroot" else (name, value) for name, value in flags]

    def for_parsing(self, flag: Flag, language: str) -> Sequence[str]:
        name, value = flag
        if language == "java":
            paths = (str(self._folder / part) for part in value.split(os.pathsep))
            return (name, os.pathsep.join(paths)) if name in JAVA_PATH_FLAGS else ()
        if language == "swift" and name not in ("-D", "-I"):
            return ()
        if name in MACRO_FLAGS:
            return (name + value,) if _MACRO.match(value) else ()
        if name in FOLDER_FLAGS:
            return name, str(self._searched_folder(value))
        if name in FILE_FLAGS:
            return self._forced_include(name, value)
        if name == "-isysroot":
            return (f"--sysroot={self._folder / value}",) if value else ()
        if _OPENMP.match(name):  # Clang makes no code for gcc's library
            return (name.partition("=")[0],) if self._openmp and language != "opencl" else ()
        if _ONLY_CPP.match(name):
            return (name,) if language == "cpp" else ()
        return (name,) if _PLAIN.match(name) and _suits(name, language) else ()

    def for_optimising(self, flag: Flag, language: str) -> Sequence[str]:
        if not _OPTIMISING.match(flag[0]):
            return self.for_parsing(flag, language)
        name, _, values = flag[0].partition("=")
        # One by one, so that a check that only gcc has does not take the others with it.
        return [f"{name}={one}" for one in values.split(",")] if values and "sanitize" in name else flag[:1]

    def _searched_folder(self, value: str) -> Path:
        prefix = _IN_SYSROOT.match(value)
        return self._sysroot / value[prefix.end() :] if prefix else self._folder / value

    def _forced_include(self, name: str, value: str) -> Sequence[str]:
        """It is looked for where the command ran and then on the search path, but not beside the source."""
        searched = (self._searched_folder(one) for kind in FOLDER_FLAGS for flag, one in self.flags if flag == kind)
        places = [folder / value for folder in (self._folder, *searched)]
        found = next(filter(os.path.isfile, places), None)
        if found is None:
            if (("-fpch-preprocess", ""), (name, value)) in pairwise(self.flags) or any(map(_is_precompiled, places)):
                return ()  # Meson names a header that exists only precompiled; its sources must do without it
            return name, value if re.match(r"\w", value) else str(places[0])  # it may be a system header
        # Clang's driver would load the precompiled form, which only the compiler that wrote it can read.
        return ("-Xclang", name, "-Xclang", str(found)) if _is_precompiled(found) else (name, str(found))


def _is_precompiled(header: Path) -> bool:
    return any(map(os.path.exists, (f"{header}.gch", f"{header}.pch")))


def _suits(flag: str, language: str) -> bool:
    foreign = {"opencl": ("-std=", "-ansi"), "cpp": ("-std=", "-cl-std=", "-fgnu89-inline")}
    return not flag.startswith(foreign.get(language, ("-cl-std=",)))
