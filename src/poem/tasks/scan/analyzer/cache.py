"""Readings and outcomes on disk, under a hash of all that they were made from."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.job import Job
from poem.program.c.include_folders import content_of
from poem.program.storage import pack, reducers_of, unpack
from poem.tasks.scan.analyzer.edits import Access, Edit
from poem.tasks.scan.analyzer.files import Reading, read
from poem.tasks.scan.analyzer.invocation import Diagnostic, Note
from poem.tasks.scan.analyzer.mending import Outcome, Request
from poem.tasks.scan.analyzer.outline import Function, Item, Outline
from poem.tasks.scan.analyzer.ownership import Handover
from poem.tasks.scan.analyzer.stand_ins import StandIn
from poem.tasks.scan.analyzer.switches import Switches
from poem.toolchain.headers import zig_folder

_STORED = (Access, Diagnostic, Edit, Function, Item, Handover, Note, Outcome, Outline, Reading, StandIn, Switches)
_CLASSES = {(kind.__module__, kind.__name__): kind for kind in _STORED}
_REDUCERS = reducers_of(_STORED)


class AnalyzerCache:
    """For one run: it reads each header once. Which headers Clang reads is known only afterwards."""

    def __init__(self) -> None:
        self._version = package_digest(("frontend", "toolchain", "tasks/scan/analyzer"))
        self._bundled = str(zig_folder())
        self._state_of = cache(_state_of)

    def reading(self, job: Job, text: bytes) -> Reading:
        entry = self._entry(job.language.encode(), text)
        found: Reading | None = _read(entry) if job.cache else None
        if found is None:
            found = read(text, is_cpp=job.language == "cpp")
            if job.cache:
                write_entry(entry, pack(found, _REDUCERS))
        return found

    def outcome(self, request: Request, named: Sequence[str], compute: Callable[[Request], Outcome]) -> Outcome:
        """`named` are the headers that `#include` lines lead to today, so that a new one is noticed."""
        job = request.job
        setting = job.language, job.folder, job.flags, job.prelude, named, *request[2:]
        entry = self._entry(ascii(setting).encode(), request.text)
        if job.cache and (stored := _read(entry)) and stored[1] == self._digest(job, stored[0].headers):
            return stored[0]  # type: ignore[no-any-return]
        outcome = compute(request)
        outcome = outcome._replace(headers=[name for name in outcome.headers if not name.startswith(self._bundled)])
        if job.cache:
            write_entry(entry, pack((outcome, self._digest(job, outcome.headers)), _REDUCERS))
        return outcome

    def _entry(self, setting: bytes, text: bytes) -> Path:
        return cache_entry("scans", hashlib.sha256(b"\0".join((self._version, setting, text))).hexdigest())

    def _digest(self, job: Job, headers: Sequence[str]) -> bytes:
        folder = str(job.folder or "")
        return hashlib.sha256(b"".join(self._state_of(os.path.join(folder, name)) for name in headers)).digest()  # noqa: PTH118


def _read(entry: Path) -> Any:
    stored = read_entry(entry)
    return stored and unpack(stored, _CLASSES)


def _state_of(header: str) -> bytes:
    return hashlib.sha256(content_of(header)).digest()
