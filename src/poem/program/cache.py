"""Units on disk, under a hash of their text, their flags, their headers and the declarations that they use."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.compilers import external_compiler
from poem.frontend.job import Job
from poem.program.c.include_folders import HeaderSearch
from poem.program.declarations import DeclarationTable
from poem.program.index import UnitIndex
from poem.program.program import PackedUnit
from poem.program.storage import pack, unpack
from poem.support.errors import PoemError

_LOWERING = ("frontend", "program", "toolchain")


def text_key(job: Job) -> str:
    """For what depends on a file's text alone."""
    return hashlib.sha256(package_digest(_LOWERING) + job.language.encode() + b"\0" + job.read()).hexdigest()


class UnitCache:
    """For one run: it reads each header once.

    A key covers the headers that `#include` lines name. Which others Clang reads, as for `#include CONFIG_FILE`, is
    known only afterwards, so an entry is valid while the digest that it holds of all of them is.
    """

    def __init__(self, search: HeaderSearch, declarations: DeclarationTable) -> None:
        self._declarations = declarations
        self._search = search
        self._state_of = cache(self._find_state)

    def key(self, job: Job, headers: Sequence[str]) -> str:
        """The job holds its file's text."""
        lowered = Job(job.language, job.path, job.code, flags=job.flags, prelude=job.prelude)
        compiler = job.clang and external_compiler(replace(job, language="c"))
        setting = job.path and os.path.realpath(job.path), compiler and (compiler, compiler.stat().st_mtime_ns)
        return self._digest(package_digest(_LOWERING) + lowered.to_json() + ascii(setting).encode(), headers)

    def read(self, key: str) -> PackedUnit | None:
        if (stored := read_entry(cache_entry("units", key))) is None:
            return None
        index, content, digest = unpack(stored)
        unit = self.packed(key, index, content)
        return unit if unit.digest == digest else None

    def write(self, key: str, unit: PackedUnit) -> None:
        write_entry(cache_entry("units", key), pack((unit.index, unit.content, unit.digest)))

    def packed(self, key: str, index: UnitIndex, content: bytes) -> PackedUnit:
        headers = (*index.includes, *index.missing_headers)
        used = b"".join(map(self._declarations.digest, index.consulted))
        return PackedUnit(index, content, self._digest(ascii((key, index.notes)).encode() + used, headers))

    def _digest(self, start: bytes, headers: Sequence[str]) -> str:
        return hashlib.sha256(start + b"".join(map(self._state_of, headers))).hexdigest()

    def _find_state(self, header: str) -> bytes:
        """A new file of the same name may take its place."""
        digest = hashlib.sha256(ascii((header, self._search.namesakes(header))).encode())
        if os.path.isabs(header):  # noqa: PTH117 (a missing one has only its name)
            with suppress(OSError, PoemError):
                digest.update(b"\n" + Job("c", header).read())
        return digest.digest()
