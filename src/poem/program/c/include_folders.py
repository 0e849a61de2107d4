"""Where a project's headers are, as its `#include` lines and its tree tell without a build."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from poem.frontend.arguments import FOLDER_FLAGS
from poem.frontend.job import Job
from poem.program.nearness import distance
from poem.support.errors import PoemError
from poem.toolchain.headers import installed_folders, libc_folders, zig_folder
from poem.toolchain.targets import X86_64, last_value

_INCLUDE = re.compile(rb'(?:#[ \t]*include(?:_next)?|__has_include[ \t]*\()[ \t]*(["<])([^">\n\0]+)[">]')
_MOST_FILES = 500_000  # that are listed of a tree
_is_file = os.path.isfile


class _Found(NamedTuple):
    path: str
    folder: str | None = None  # that must be searched as well, for Clang to find it
    is_installed: bool = False


class Includes(NamedTuple):
    flags: tuple[str, ...]  # to add to the job's own
    paths: list[str]  # of the headers that it may include, in any `#if` branch


class HeaderSearch:
    """For the files of one program, at one moment."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._bundled = [str(folder) for folder in (zig_folder() / "lib" / "include", *libc_folders())]
        self._folders = {job.folder for job in jobs if job.folder}
        self._included_by = cache(self._find_included)
        self._find = cache(self._find_header)
        self._installed = cache(lambda root: [str(folder) for folder in installed_folders(Path(root), X86_64)])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for root in _roots(self._folders):
            for path in islice(_files_under(root), _MOST_FILES):
                by_name[path.rpartition(os.sep)[2]].append(path)
        return by_name

    def namesakes(self, path: str) -> Sequence[str]:
        """The project's files that an `#include` of it might also mean."""
        return self._by_name.get(path.rpartition(os.sep)[2], ())

    def includes(self, job: Job, content: bytes) -> Includes:
        given = tuple(folder for flag, folder in pairwise(job.flags) if flag in FOLDER_FLAGS)
        sysroot = last_value(job.flags, "--sysroot=") or "/"
        start = os.path.realpath(job.folder or os.curdir)
        pending = self._headers_in(content, start, given, sysroot)
        found = dict.fromkeys(pending)
        while pending:
            header = pending.pop()
            if not header.is_installed:
                new = [one for one in self._included_by(header.path, given, sysroot) if one not in found]
                found.update(dict.fromkeys(new))
                pending += new
        folders = {header.folder for header in found if header.folder}
        nearest_first = sorted(folders, key=lambda folder: (distance(f"{start}/-", f"{folder}/-"), folder))
        # With quotes, the project's own header comes before the system's, and with angle brackets after it.
        flags = [f"{flag}{folder}" for flag in ("-iquote", "-idirafter") for folder in nearest_first]
        if any(header.is_installed for header in found):
            flags += [f"-idirafter{folder}" for folder in self._installed(sysroot)]
        return Includes(tuple(flags), sorted({header.path for header in found}))

    def _find_included(self, path: str, given: tuple[str, ...], sysroot: str) -> list[_Found]:
        with suppress(OSError, PoemError):
            return self._headers_in(Job("c", path).read(), str(Path(path).parent), given, sysroot)
        return []

    def _headers_in(self, content: bytes, folder: str, given: tuple[str, ...], sysroot: str) -> list[_Found]:
        named = dict.fromkeys(_INCLUDE.findall(content))
        found = (self._find(os.fsdecode(name), mark == b'"', folder, given, sysroot) for mark, name in named)
        return list(filter(None, found))

    def _find_header(self, name: str, is_quoted: bool, start: str, given: tuple[str, ...], root: str) -> _Found | None:
        """None if it is missing, or bundled."""
        if path := _first_file(name, (start, *given) if is_quoted else given):
            return _Found(path)
        is_bundled = _first_file(name, self._bundled)
        if is_bundled and not is_quoted:
            return None
        candidates = [path for path in self.namesakes(name) if path.endswith(os.sep + _without_dots(name))]
        for path in sorted(candidates, key=lambda path: (distance(f"{start}/-", path), path)):
            if folder := _folder_that_finds(name, path):
                return _Found(path, folder)
        installed = None if is_bundled else _first_file(name, self._installed(root))
        return _Found(installed, is_installed=True) if installed else None


def _first_file(name: str, folders: Sequence[str]) -> str | None:
    path = next(filter(_is_file, (f"{folder}/{name}" if name[0] != "/" else name for folder in folders)), None)
    return path and os.path.realpath(path)


def _without_dots(name: str) -> str:
    return os.path.normpath(name).replace(f"..{os.sep}", "")


def _folder_that_finds(name: str, path: str) -> str | None:
    """For `../lib/a.h`, that is `lib` itself."""
    folder = path.removesuffix(os.sep + _without_dots(name))
    return next((one for one in (folder, str(Path(path).parent)) if _is_file(f"{one}/{name}")), None)


def _roots(folders: set[Path]) -> list[Path]:
    """The repository of each file. Files in none share the folder that holds them all, or that above `src`."""
    repository = cache(lambda folder: (folder / ".git").exists())
    real = {folder.resolve() for folder in folders}
    roots = {folder: next(filter(repository, (folder, *folder.parents)), None) for folder in real}
    found = set(filter(None, roots.values()))
    if loose := [folder for folder, root in roots.items() if root is None]:
        common = Path(os.path.commonpath(loose))
        found |= set(loose) if common == common.parent else {common.parent if common.name == "src" else common}
    return sorted(root for root in found if found.isdisjoint(root.parents))


def _files_under(root: Path) -> Iterator[str]:
    """Also those that git ignores, as it does a generated `config.h`."""
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        yield from (f"{folder}{os.sep}{name}" for name in sorted(names))
