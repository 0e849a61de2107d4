"""The files whose loops are worked on: those that the user names, and the project's own headers that they include."""

import os
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from poem.frontend.discovery import language_of, source_files
from poem.frontend.job import Job
from poem.program.c.include_folders import HeaderSearch
from poem.support.errors import CompileError, OnError, PoemError, describe, warn, with_path
from poem.support.files import identity
from poem.tasks.vectorize.loops.analysis import Analysis, analyse_files, analyse_loops
from poem.tasks.vectorize.pragmas import LoopFile
from poem.tasks.vectorize.project import Project
from poem.tasks.vectorize.rewriting import take_out_old_trials
from poem.tasks.vectorize.vectorizer import STDIN, Includer, Vectorizer
from poem.toolchain.clang import without_line_directives
from poem.toolchain.headers import zig_folder

_LANGUAGES = ("c", "cpp")
_UNITS = (".c", ".cpp", ".cc", ".cxx", ".c++")
_INCLUDE = re.compile(rb"^[ \t]*#[ \t]*include[ \t]*(?!<)", re.MULTILINE)
_MAX_INCLUDERS = 6  # that are compiled only for a header's sake


@dataclass(eq=False)
class SourceFile:
    path: Path
    loops: LoopFile
    includers: list[tuple["SourceFile", str]] = field(default_factory=list)  # with its name as each spells it
    headers: list[str] = field(default_factory=list)  # the own ones that it includes


@contextmanager
def reporting(path: Path, on_error: OnError) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        on_error(with_path(path, CompileError(str(error), error.output.replace(STDIN, str(path)))))
    except (PoemError, OSError) as error:
        on_error(with_path(path, error) if isinstance(error, PoemError) else PoemError(describe(error)))


class Sources:
    """`will_write` leaves out the links that lead elsewhere."""

    def __init__(self, named: Sequence[Path], project: Project, will_write: bool, on_error: OnError) -> None:
        self._project, self._is_own = project, _own_files(named)
        self._analyses: dict[SourceFile, dict[str, Analysis]] = {}
        self._folders = {Path.cwd(), *(Path(os.path.realpath(it if it.is_dir() else it.parent)) for it in named)}
        self.files: dict[Hashable, SourceFile] = {}
        self._seen: dict[Hashable, SourceFile] = {}  # headers, also those without loops
        paths: dict[Hashable, Path] = {}
        for path in _named_files(named, on_error):
            if will_write and not self._is_own(path):
                warn(f"{path} is left alone: it links to {os.path.realpath(path)}; name that file to change it")
            else:
                paths[identity(path)] = path
        self._search = HeaderSearch([Job("c", str(path)) for path in paths.values()])
        self._compiler_for = cache(self._find_compiler)
        for path in paths.values():
            with reporting(path, on_error):
                loops = self._read(path, language_of(path))
                self.files[identity(path)] = SourceFile(path, loops)
        for unit in [file for file in self.files.values() if file.path.suffix.lower() in _UNITS]:
            with suppress(PoemError, OSError):  # it is told of when it is compiled
                self._add_headers(unit)

    def _read(self, path: Path, language: str | None) -> LoopFile:
        if self._is_own(path):
            take_out_old_trials(path)
        path.stat()  # a link in a loop fails here, with its name
        return LoopFile(Job("c", str(path)).read(), language or "c")

    def _find_compiler(self, file: SourceFile) -> Vectorizer:
        """With the folders of those headers of the project that its flags do not find."""
        compiler = self._project.compiler_for(file.path)
        completed, _ = self._search.completed(Job("c", str(file.path), flags=compiler.flags))
        folders = [flag.removeprefix("-iquote") for flag in completed.flags if flag.startswith("-iquote/")]
        found = (flag + folder for flag in ("-iquote", "-idirafter") for folder in folders)
        return replace(compiler, flags=(*compiler.flags, *found))

    def _add_headers(self, unit: SourceFile) -> None:
        compiler = self._compiler_for(unit)
        if not (_INCLUDE.search(unit.loops.source.text) or any(it.startswith(("-I", "-iq")) for it in compiler.flags)):
            return
        system = tuple(_system_folders(compiler.flags))
        for spelling in dict.fromkeys(compiler.headers(unit.loops.source.text)):
            real = Path(os.path.realpath(unit.path.parent / spelling))
            if str(real).startswith(system) or self._folders.isdisjoint(real.parents) or ";" in spelling:
                continue
            path = real.relative_to(Path.cwd()) if real.is_relative_to(Path.cwd()) else real
            if (key := identity(path)) not in self._seen:
                self._seen[key] = self.files.get(key) or SourceFile(path, self._read(path, unit.loops.language))
            header = self._seen[key]
            if header.loops.language != unit.loops.language and not header.includers:
                header.loops = LoopFile(header.loops.content, unit.loops.language)
            if header.loops.all_sites and header is not unit:
                header.includers.append((unit, spelling))
                unit.headers.append(spelling)
                self.files[key] = header

    def analyse(self, file: SourceFile) -> tuple[Vectorizer, Analysis]:
        """A header is compiled through whichever file keeps most of its loops."""
        if not file.includers:
            return self._compiler_for(file), self._analysed(file)[STDIN]
        likely = sorted(file.includers, key=lambda it: (it[0] not in self._analyses, it[0].path.stem != file.path.stem))
        found, spare = list[tuple[Analysis, SourceFile, str]](), _MAX_INCLUDERS
        for unit, spelling in likely:
            spare -= unit not in self._analyses
            if spare >= 0 and not any(len(it[0].loops) >= len(file.loops.sites) for it in found):
                with suppress(CompileError):
                    found.append((self._analysed(unit)[spelling], unit, spelling))
        if not found:
            compiler = self._compiler_for(file)
            return compiler, analyse_loops(file.loops.source, compiler)
        analysis, unit, spelling = max(found, key=lambda it: len(it[0].loops))
        includer = Includer(without_line_directives(unit.loops.source.text), spelling)
        return replace(self._compiler_for(unit), includer=includer), analysis

    def _analysed(self, unit: SourceFile) -> dict[str, Analysis]:
        if unit not in self._analyses:
            compiler = self._compiler_for(unit)
            self._analyses[unit] = analyse_files(unit.loops.source, compiler, [STDIN, *unit.headers])
        return self._analyses[unit]


def _system_folders(flags: Sequence[str]) -> list[str]:
    named = (value for flag, value in pairwise(flags) if flag in ("-isystem", "-idirafter"))
    return [os.path.realpath(folder) + os.sep for folder in (str(zig_folder()), "/usr/include", "/usr/lib", *named)]


def _own_files(named: Sequence[Path]) -> Callable[[Path], bool]:
    """A link may lead to a named file, or into a named folder. A named link may also stay in the current folder."""
    places = {Path(os.path.realpath(path)) for path in named if path.is_dir() or not path.is_symlink()}

    def is_own(path: Path) -> bool:
        if not (path.is_symlink() and path.exists()):
            return True
        real = path.resolve()
        nearby = {Path.cwd(), path.parent.resolve()} if path in named else set()
        return not (places | nearby).isdisjoint([real, *real.parents])

    return is_own


def _named_files(paths: Sequence[Path], on_error: OnError) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = [file for file in source_files(path, _LANGUAGES, on_error) if file.suffix.lower() in _UNITS]
            if not found:
                on_error(PoemError(f"{path}: no .c or .cpp files in this folder"))
            yield from found
        elif language_of(path) in _LANGUAGES or not path.exists():
            yield path
        else:
            on_error(PoemError(f"{path}: not a C or C++ file"))
