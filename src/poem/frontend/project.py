"""Paths that a user gives, to one job for each source file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from poem.frontend.compile_commands import CompileCommands
from poem.frontend.cpp.headers import Headers
from poem.frontend.discovery import (
    LANGUAGE_OF_SUFFIX,
    choose_files,
    code_files,
    distinct_files,
    language_of,
    unread_files,
    unread_note,
)
from poem.frontend.flags import ignored_flags, parsing_flags
from poem.frontend.job import LLVM, Job
from poem.frontend.languages import LANGUAGES
from poem.support.errors import OnError, PoemError, describe, warn
from poem.support.files import StrPath

_LanguageOf = Callable[[Path], str | None]


class JobMaker:
    """Gives each file or piece of code the settings of `template`, its language and its flags."""

    def __init__(self, template: Job, flags: Sequence[str] = (), database: StrPath | None = None) -> None:
        if isinstance(flags, str):
            raise PoemError("flags must be a list of words, not one string")
        self._openmp = template.relations == "extended"
        if flags and (ignored := ignored_flags(flags, openmp=self._openmp)):
            warn(f"ignoring flags that do not affect parsing: {' '.join(ignored)}")
        self.template = template
        self._flags = flags
        self._database = CompileCommands(None if database is None else Path(database))
        self._headers = Headers()

    def for_code(self, code: str, language: str) -> Job:
        return replace(self.template, language=language, code=code, flags=self._flags_for(language))

    def for_file(self, path: Path, language: str | None) -> Job:
        language = language or self._headers.language_of(path)
        if language is None:
            raise _unknown_language(path)
        flags = self._flags_for(language)
        if language in ("c", "cpp") and (self.template.ir != "source" or self.template.relations != "paper"):
            flags = self._database.flags_of(path, language, openmp=self._openmp) + flags
        return replace(self.template, language=language, path=str(path), flags=flags)

    def for_paths(
        self, paths: Iterable[StrPath], language: str | None, on_error: OnError, in_folders: Sequence[str] = ()
    ) -> list[Job]:
        """From folders it takes the files of `language`, or else of those `in_folders`, or else all source, or IR."""
        wanted = [language] if language else in_folders
        named = [Path(path) for path in paths]
        judge = language_of if language not in (None, "cpp") else cache(Headers(named).language_of)
        files = distinct_files(file for path in named for file in _files(path, language, wanted, judge, on_error))
        return [self.for_file(file, language or judge(file)) for file in files]

    def _flags_for(self, language: str) -> tuple[str, ...]:
        return parsing_flags(self._flags, language, Path.cwd(), openmp=self._openmp) if self._flags else ()


def _files(
    path: Path, language: str | None, wanted: Sequence[str], judge: _LanguageOf, on_error: OnError
) -> Iterator[Path]:
    try:
        path.stat()
    except OSError as error:
        on_error(PoemError(describe(error)))
        return
    if path.is_dir():
        yield from _in_folder(path, wanted, judge, on_error)
    elif language or language_of(path):
        yield path
    else:
        on_error(_unknown_language(path))


def _in_folder(folder: Path, wanted: Sequence[str], judge: _LanguageOf, on_error: OnError) -> list[Path]:
    files = distinct_files(code_files(folder, on_error))
    found = choose_files(folder, files, wanted or LANGUAGES, judge)
    if not wanted and (ir := [file for file in files if language_of(file) == LLVM]):
        if not found:
            return choose_files(folder, files, [LLVM])
        # Beside source, IR is most often built from it.
        warn(f"{folder}: source is read, and not the IR beside it ({len(ir):,}); --language llvm reads that")
    if not found:
        cause = f"{folder}: no {' or '.join(wanted or (*LANGUAGES, LLVM))} files in this folder"
        others = unread_files(files, wanted, judge)
        on_error(PoemError(f"{cause}; {unread_note(others)}" if others else cause))
    return found


def _unknown_language(path: Path) -> PoemError:
    return PoemError(f"{path}: not one of {', '.join(LANGUAGE_OF_SUFFIX)}; name its language")
