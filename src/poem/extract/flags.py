"""The compiler flags that change how code is read. No other reaches a compiler, so none can run code."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_PATH_FLAGS = ("-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-I")
_MACRO_FLAGS = ("-D", "-U")
_JAVA_PATH_FLAGS = ("-cp", "-classpath", "--class-path", "-sourcepath", "--source-path")
_MACRO = re.compile(r"[A-Za-z_]\w*(?:[(=].*)?\Z", re.DOTALL)
_PLAIN = re.compile(
    r"-(?:std=(?:c|gnu|iso9899:)\d\w*|ansi|trigraphs|pthread|cl-std=\w[\w.]*"
    r"|f(?:no-)?(?:(?:un)?signed-char|short-enums|short-wchar|ms-extensions|gnu89-inline|wrapv|asm|freestanding)"
    r"|march=(?:native|x86-64[-\w]*)|m(?:no-)?(?:s?sse|avx|fma|bmi|aes|pclmul|popcnt|f16c|sha)[\w.]*)\Z"
)
_OPTIMISING = re.compile(
    r"-(?:O(?:[0-3szg]|fast)?|m(?:arch|tune|cpu|prefer-vector-width)=[-\w.+]+|ffp-contract=\w+"
    r"|f(?:no-)?(?:fast-math|math-errno|associative-math|finite-math-only|unsafe-math-optimizations|signed-zeros"
    r"|strict-aliasing|strict-overflow|vectorize|tree-vectorize|unroll-loops|inline|builtin|openmp-simd|PIC|pic))\Z"
)
# These hand the next word to another tool, so it must not be read as a flag of ours.
_FORWARDING = re.compile(r"-X\w+\Z|-mllvm\Z|-wrapper\Z|-include-pch\Z|-o\Z|-M[FTQ]\Z")


def parsing_flags(flags: Iterable[str], language: str, folder: Path) -> tuple[str, ...]:
    """Those of `flags` that apply to `language`, with paths made absolute from `folder`."""
    folder = folder.absolute()  # a path that began with @ would be read as a file of more flags
    kept: list[str] = []
    for flag, value in _paired(flags):
        if language == "java":
            if flag in _JAVA_PATH_FLAGS:
                kept += flag, os.pathsep.join(str(folder / part) for part in value.split(os.pathsep))
        elif flag in _MACRO_FLAGS:
            if _MACRO.match(value) and (language != "swift" or flag == "-D"):
                kept.append(flag + value)
        elif flag in _PATH_FLAGS:
            if language != "swift" or flag == "-I":
                kept += flag, str(folder / value)
        elif language != "swift" and _PLAIN.match(flag) and _suits(flag, language):
            kept.append(flag)
    return tuple(kept)


def optimising_flags(flags: Iterable[str], folder: Path) -> tuple[str, ...]:
    """For C: those that change how it is read, and those that change how its loops are compiled."""
    kept: list[str] = []
    for flag, value in _paired(flags):
        kept += [flag] if _OPTIMISING.match(flag) else parsing_flags([flag, value], "c", folder)
    return tuple(kept)


def ignored_optimising_flags(flags: Iterable[str]) -> list[str]:
    return [f"{flag} {value}".rstrip() for flag, value in _paired(flags) if not optimising_flags([flag, value], Path())]


def ignored_flags(flags: Iterable[str]) -> list[str]:
    return [
        f"{flag} {value}".rstrip()
        for flag, value in _paired(flags)
        if not any(parsing_flags([flag, value], language, Path()) for language in ("c", "opencl", "java"))
    ]


def _suits(flag: str, language: str) -> bool:
    return not flag.startswith(("-std=", "-ansi") if language == "opencl" else "-cl-std=")


def _paired(flags: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, whether that is joined to it or is the next word."""
    words = iter(flags)
    for word in words:
        if word in _JAVA_PATH_FLAGS or _FORWARDING.match(word):
            yield word, next(words, "")
        elif prefix := next((flag for flag in _PATH_FLAGS + _MACRO_FLAGS if word.startswith(flag)), None):
            yield prefix, word.removeprefix(prefix) or next(words, "")
        else:
            yield word, ""
