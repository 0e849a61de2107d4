"""Each file's flags from a compilation database. Its commands are read, never run."""

import json
import os
import shlex
import warnings
from pathlib import Path
from typing import NamedTuple

from poem.errors import PoemError, PoemWarning, describe
from poem.extract.flags import optimising_flags, parsing_flags

FILE_NAME = "compile_commands.json"
_WRAPPERS = ("ccache", "sccache", "distcc")


class Entry(NamedTuple):
    compiler: str
    flags: tuple[str, ...]  # for parsing
    optimising_flags: tuple[str, ...]


class CompileCommands:
    """Uses `database` if given, or else the nearest one above a file, also in a `build` folder."""

    def __init__(self, database: Path | None = None) -> None:
        self._given = None
        if database is not None:
            self._given = read_database(database / FILE_NAME if database.is_dir() else database)
        self._by_folder: dict[Path, dict[str, Entry]] = {}

    def flags_of(self, path: Path) -> tuple[str, ...]:
        entry = self.entry_of(path)
        return entry.flags if entry else ()

    def entry_of(self, path: Path) -> Entry | None:
        real = os.path.realpath(path)
        entries = self._nearest(Path(real).parent) if self._given is None else self._given
        return entries.get(real)

    def _nearest(self, folder: Path) -> dict[str, Entry]:
        if folder not in self._by_folder:
            found = next((one for one in (folder / FILE_NAME, folder / "build" / FILE_NAME) if one.is_file()), None)
            if found:
                try:
                    self._by_folder[folder] = read_database(found)
                except (PoemError, OSError) as error:
                    warnings.warn(f"{describe(error)}; going on without its flags", PoemWarning, stacklevel=1)
                    self._by_folder[folder] = {}
            else:
                is_top = folder == folder.parent or (folder / ".git").exists()
                self._by_folder[folder] = {} if is_top else self._nearest(folder.parent)
        return self._by_folder[folder]


def read_database(path: Path) -> dict[str, Entry]:
    """By each file's real path. A file that is built several ways gets its first entry."""
    flags: dict[str, Entry] = {}
    try:
        entries = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise PoemError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise PoemError(f"{path}: a compilation database is a JSON list")
    for number, entry in enumerate(entries, 1):
        try:
            folder = path.absolute().parent / entry["directory"]
            words = entry["arguments"] if "arguments" in entry else shlex.split(entry["command"] or "")
            compiler = next((Path(word).name for word in words if Path(word).name not in _WRAPPERS), "")
            found = Entry(compiler, parsing_flags(words[1:], "c", folder), optimising_flags(words[1:], folder))
            flags.setdefault(os.path.realpath(folder / entry["file"]), found)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            needs = "directory, file, and arguments or a command with closed quotes"
            raise PoemError(f"{path}: entry {number} needs {needs}") from error
    return flags
