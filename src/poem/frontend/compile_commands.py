"""Each file's flags from a compilation database. Its commands are read, never run."""

import json
import os
import shlex
from pathlib import Path
from typing import NamedTuple

from poem.frontend.arguments import read_flags
from poem.frontend.flags import optimising_flags, parsing_flags
from poem.support.errors import PoemError, describe, warn

FILE_NAME = "compile_commands.json"
_WRAPPERS = ("ccache", "sccache", "distcc", "icecc", "buildcache")


class Entry(NamedTuple):
    compiler: str
    flags: tuple[str, ...]  # for parsing
    optimising_flags: tuple[str, ...]


class _Command(NamedTuple):
    """It is split into flags only when its file is asked for: a large project has tens of thousands."""

    place: str
    folder: Path
    arguments: str | list[str]

    def entry(self, language: str, openmp: bool) -> Entry:
        words = shlex.split(self.arguments) if isinstance(self.arguments, str) else list(self.arguments)
        if any(b"\0" in os.fsencode(word) for word in (str(self.folder), *words)):
            raise ValueError("it has a NUL")
        if len(words) < 2:
            raise ValueError("it needs a compiler and a file, with plain spaces between its words")
        compiler = next((Path(word).name for word in words if Path(word).name not in _WRAPPERS), "")
        for flag, _ in read_flags(words[1:], self.folder):
            if flag.startswith("@"):
                _warn(f"cannot read the response file {self.folder / flag[1:]}")
        flags = parsing_flags(words[1:], language, self.folder, openmp=openmp)
        return Entry(compiler, flags, optimising_flags(words[1:], self.folder, language))


class CompileCommands:
    """Uses `database` if given, or else the nearest one above a file, also in a `build` folder."""

    def __init__(self, database: Path | None = None) -> None:
        self._given = None
        if database is not None:
            self._given = _read_database(database / FILE_NAME if database.is_dir() else database)
        self._by_folder: dict[Path, dict[str, _Command]] = {}

    def flags_of(self, path: Path, language: str = "c", *, openmp: bool = False) -> tuple[str, ...]:
        entry = self.entry_of(path, language, openmp=openmp)
        return entry.flags if entry else ()

    def entry_of(self, path: Path, language: str = "c", *, openmp: bool = False) -> Entry | None:
        real = os.path.realpath(path)
        commands = self._nearest(Path(real).parent) if self._given is None else self._given
        if (command := commands.get(real)) is None:
            return None
        try:
            return command.entry(language, openmp)
        except (TypeError, ValueError) as error:
            _warn(f"{command.place} is no command: {error}")
            return None

    def _nearest(self, folder: Path) -> dict[str, _Command]:
        if folder not in self._by_folder:
            found = next((one for one in (folder / FILE_NAME, folder / "build" / FILE_NAME) if one.is_file()), None)
            if found:
                try:
                    self._by_folder[folder] = _read_database(found)
                except (PoemError, OSError) as error:
                    _warn(describe(error))
                    self._by_folder[folder] = {}
            else:
                is_top = folder == folder.parent or (folder / ".git").exists()
                self._by_folder[folder] = {} if is_top else self._nearest(folder.parent)
        return self._by_folder[folder]


def _warn(cause: str) -> None:
    warn(f"{cause}; going on without its flags")


def _read_database(path: Path) -> dict[str, _Command]:
    """By each file's real path. A file that is built several ways gets its first entry."""
    try:
        entries = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise PoemError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise PoemError(f"{path}: a compilation database is a JSON list")
    commands: dict[str, _Command] = {}
    for number, entry in enumerate(entries, 1):
        place = f"{path}: entry {number}"
        try:
            folder = path.absolute().parent / entry["directory"]
            real = os.path.realpath(folder / entry["file"])
            arguments = entry.get("arguments") or entry["command"]
        except (KeyError, TypeError, ValueError) as error:
            raise PoemError(f"{place} needs directory, file, and arguments or a command") from error
        commands.setdefault(real, _Command(place, folder, arguments))
    return commands
