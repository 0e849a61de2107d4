"""Where a project's headers are, as its `#include` lines and its tree tell without a build."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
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
_FUNCTION = re.compile(rb"\)\s*\{")
_MOST_FILES = 500_000  # that are listed of a tree
_is_file = os.path.isfile


class _Found(NamedTuple):
    path: str
    folder: str | None = None  # that must be searched as well, for Clang to find it
    is_installed: bool = False


class _Search(NamedTuple):
    """Where one file looks for its headers."""

    start: str
    given: tuple[str, ...]
    sysroot: str

    @classmethod
    def of(cls, job: Job) -> "_Search":
        given = tuple(folder for flag, folder in pairwise(job.flags) if flag in FOLDER_FLAGS)
        return cls(os.path.realpath(job.folder or os.curdir), given, last_value(job.flags, "--sysroot=") or "/")


class HeaderSearch:
    """For the files of one program, at one moment."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._bundled = [str(folder) for folder in (zig_folder() / "lib" / "include", *libc_folders())]
        self._jobs = jobs
        self._included_by = cache(self._find_included)
        self._find = cache(self._find_header)
        self._installed = cache(lambda root: [str(folder) for folder in installed_folders(Path(root), X86_64)])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for root in _roots({job.folder for job in self._jobs if job.folder}):
            for path in islice(_files_under(root), _MOST_FILES):
                by_name[path.rpartition(os.sep)[2]].append(path)
        return by_name

    def namesakes(self, path: str) -> Sequence[str]:
        """The project's files that an `#include` of it might also mean."""
        return self._by_name.get(path.rpartition(os.sep)[2], ())

    def completed(self, job: Job) -> tuple[Job, list[str]]:
        """With its include folders and its prelude. And the headers that it may include, in any `#if` branch."""
        content, search = job.read(), _Search.of(job)
        found = self._closure(content, search)
        if job.path and all(header.is_installed for header in found) and _FUNCTION.search(content):
            job, outer = self._in_includer(job, os.path.realpath(job.path))
            found += outer
        folders = {header.folder for header in found if header.folder}
        nearest_first = sorted(folders, key=lambda folder: (distance(f"{search.start}/-", f"{folder}/-"), folder))
        # With quotes, the project's own header comes before the system's, and with angle brackets after it.
        flags = [f"{flag}{folder}" for flag in ("-iquote", "-idirafter") for folder in nearest_first]
        if any(header.is_installed for header in found):
            flags += [f"-idirafter{folder}" for folder in self._installed(search.sysroot)]
        return replace(job, flags=(*job.flags, *flags)), sorted({header.path for header in found})

    def _in_includer(self, job: Job, path: str) -> tuple[Job, list[_Found]]:
        """A file that includes nothing of its project may rely on what the file that includes it has declared."""
        if path not in self._includers:
            return job, []
        includer, prelude = self._includers[path]
        search = _Search.of(includer)
        found = self._closure(prelude, search)
        if any(header.path == path for header in found):  # its guard would hide it
            return job, []
        flags = ("-iquote", search.start, *includer.flags)
        return replace(job, flags=flags, prelude=prelude.decode(errors="surrogateescape")), found

    @cached_property
    def _includers(self) -> dict[str, tuple[Job, bytes]]:
        """For each file, a `.c` file that includes it and the lines before that: as few includes as any needs."""
        includers, fewest = {}, dict[str, int]()
        for job in self._jobs:
            if job.path and job.path.endswith(".c"):
                content, search = content_of(job.path), _Search.of(job)
                for count, include in enumerate(_INCLUDE.finditer(content)):
                    header = self._find(*include.groups(), search)
                    if header and count < fewest.get(header.path, count + 1):
                        fewest[header.path] = count
                        includers[header.path] = job, content[: content.rfind(b"\n", 0, include.start()) + 1]
        return includers

    def _closure(self, content: bytes, search: _Search) -> list[_Found]:
        pending = self._headers_in(content, search)
        found = dict.fromkeys(pending)
        while pending:
            header = pending.pop()
            if not header.is_installed:
                new = [one for one in self._included_by(header.path, *search[1:]) if one not in found]
                found.update(dict.fromkeys(new))
                pending += new
        return list(found)

    def _find_included(self, path: str, given: tuple[str, ...], sysroot: str) -> list[_Found]:
        return self._headers_in(content_of(path), _Search(str(Path(path).parent), given, sysroot))

    def _headers_in(self, content: bytes, search: _Search) -> list[_Found]:
        return list(filter(None, (self._find(mark, name, search) for mark, name in _INCLUDE.findall(content))))

    def _find_header(self, mark: bytes, written: bytes, search: _Search) -> _Found | None:
        """None if it is missing, or bundled."""
        name, is_quoted = os.fsdecode(written), mark == b'"'
        if path := _first_file(name, (search.start, *search.given) if is_quoted else search.given):
            return _Found(path)
        is_bundled = _first_file(name, self._bundled)
        if is_bundled and not is_quoted:
            return None
        candidates = [path for path in self.namesakes(name) if path.endswith(os.sep + _without_dots(name))]
        for path in sorted(candidates, key=lambda path: (distance(f"{search.start}/-", path), path)):
            if folder := _folder_that_finds(name, path):
                return _Found(path, folder)
        installed = None if is_bundled else _first_file(name, self._installed(search.sysroot))
        return _Found(installed, is_installed=True) if installed else None


def content_of(path: str) -> bytes:
    """Empty if it cannot be read. That is reported where the file itself is."""
    with suppress(OSError, PoemError):
        return Job("c", path).read()
    return b""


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
