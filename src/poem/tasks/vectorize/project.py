"""Which compiler and flags a project builds a file with."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from poem.frontend.compile_commands import CompileCommands
from poem.frontend.compilers import find_clang
from poem.frontend.discovery import language_of
from poem.frontend.flags import ignored_optimising_flags, optimising_flags
from poem.support.errors import PoemError, warn
from poem.tasks.vectorize.vectorizer import Vectorizer
from poem.toolchain.targets import TARGET, family_of, host_target, native_flags, target_of

_CLANG = re.compile(r"clang(?:\+\+)?(?:-\d+)?\Z")
_GCC = re.compile(r"(?:.*-)?g(?:cc|\+\+)(?:-[\d.]+)?(?:\.exe)?\Z")
_SAYS_HOW_TO_BUILD = re.compile(r"-O|-m(?!32|64)")
_CROSS_COMPILER = re.compile(r"(.+)-(?:gcc|g\+\+|cc|clang(?:\+\+)?)(?:-[\d.]+)?(?:\.exe)?\Z")


class Project:
    """Its compiler is the one that the user names, or else that of its compilation database, or else $CC."""

    def __init__(self, compiler: str | None, flags: Sequence[str], database: Path | None, guard: bool) -> None:
        if isinstance(flags, str):
            raise PoemError("flags must be a list of words, not one string")
        if ignored := ignored_optimising_flags(flags):
            warn(f"ignoring flags that do not affect loops: {' '.join(ignored)}")
        self._named = find_clang(compiler)
        self._flags = {language: optimising_flags(flags, Path.cwd(), language) for language in ("c", "cpp")}
        self._database = CompileCommands(database)
        self._guard = guard
        self._is_fused_by_gcc = False

    def compiler_for(self, path: Path) -> Vectorizer:
        language = "cpp" if language_of(path) == "cpp" else "c"
        entry, given = self._database.entry_of(path, language), self._flags[language]
        own, own_flags = (
            (Path(entry.compiler).name, entry.optimising_flags) if entry else self._from_environment(language)
        )
        # A database may come from a stranger, so it can only pick a Clang that is on PATH.
        name = self._named or own
        found = find_clang(name) if shutil.which(name) else None
        is_gcc = any(_GCC.match(Path(command).name) for command in (name, os.path.realpath(found or name)))
        if is_gcc and not self._guard:
            advice = "they are hidden from gcc, and gain nothing there; --guard turns this warning off"
            warn(f"this project builds with gcc, but only Clang heeds these pragmas: {advice}")
        executable = found if (self._named and not is_gcc) or _CLANG.match(Path(name).name) else None
        flags = (*_target_in_name(name), *own_flags, *given)
        if is_gcc and [flag for flag in flags if flag.startswith("-ffp-contract=")][-1:] != ["-ffp-contract=off"]:
            self._is_fused_by_gcc = True
        if not entry and not any(map(_SAYS_HOW_TO_BUILD.match, flags)):
            is_cross = family_of(target_of(flags)) != family_of(host_target())
            flags = (*(("-O3",) if is_cross else native_flags()), *flags)
        level = next((flag for flag in reversed(flags) if flag.startswith("-O")), None)
        if level not in ("-O2", "-O3", "-Ofast"):
            if level or entry:
                warn(f"the build uses {level or 'no -O flag'}; these pragmas are chosen for -O3")
            flags = (*flags, "-O3")
        return self._without_refused_flags(Vectorizer(flags, executable, path.absolute().parent, language=language))

    def warn_of_fusing(self) -> None:
        """Clang fuses by the source's expressions, which reshaping keeps. gcc fuses by what its optimiser makes."""
        if self._is_fused_by_gcc:
            warn(
                "gcc may fuse other multiplications and additions in a reshaped nest, which changes the last bits of "
                "floating-point results; build with -ffp-contract=off to keep every bit"
            )

    def _without_refused_flags(self, compiler: Vectorizer) -> Vectorizer:
        """A CPU that the user names is not passed over, since a slip there would make all the advice wrong."""
        refused = compiler.refused_flags() - {
            flag for flag in self._flags["c"] if flag.startswith(("-march=", "-mcpu="))
        }
        if refused:
            warn(f"Clang does not take {' '.join(sorted(refused))}, so the advice is for a build without")
        return replace(compiler, flags=tuple(flag for flag in compiler.flags if flag not in refused))

    def _from_environment(self, language: str) -> tuple[str, tuple[str, ...]]:
        """In $CC a wrapper such as ccache may precede the compiler, and flags may follow it."""
        variable = "CXX" if language == "cpp" and "CXX" in os.environ else "CC"
        try:
            words = shlex.split("" if self._named else os.environ.get(variable, ""))
        except ValueError as error:
            raise PoemError(f"cannot read ${variable}: {error}") from error
        return ["", *takewhile(lambda word: not word.startswith("-"), words)][-1], optimising_flags(
            words, Path.cwd(), language
        )


def _target_in_name(compiler: str) -> tuple[str, ...]:
    """As in arm-none-eabi-gcc."""
    named = _CROSS_COMPILER.match(Path(compiler).name)
    flag = f"--target={named[1]}" if named else ""
    return (flag,) if TARGET.match(flag) else ()
