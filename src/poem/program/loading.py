"""Source files to a whole program, on all cores. A file is lowered again only if it or what it uses has changed."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from tempfile import NamedTemporaryFile

from poem.frontend.child import answer
from poem.frontend.job import LLVM, Job
from poem.frontend.pool import local_replies
from poem.program.c.include_folders import HeaderSearch
from poem.program.cache import UnitCache
from poem.program.child import lowered
from poem.program.declarations import DeclarationTable
from poem.program.declaring import gather_declarations
from poem.program.program import PackedUnit, Program
from poem.program.storage import pack, unpack
from poem.support.collector import collector_paused
from poem.support.errors import OnError, PoemError, warn
from poem.support.progress import progress
from poem.support.worker import Worker, module_command


def load_program(
    jobs: Sequence[Job], workers: int | None = None, on_error: OnError = warn, *, alone: bool = False
) -> Program:
    """Its units are in the order of `jobs`. `on_error` gets a `PoemError` for each file that gives none.

    `alone` is for many small programs: it starts no child process, and lists no tree to infer include folders.
    """
    search = HeaderSearch([job for job in jobs if job.language == "c" and not alone])
    completed: dict[int, tuple[Job, Sequence[str]]] = {}
    units: dict[int, PackedUnit] = {}
    misses: list[tuple[int, Job, str]] = []
    with collector_paused():
        for number, given in enumerate(jobs):
            try:
                completed[number] = _completed(given, search)
            except (OSError, PoemError) as error:
                on_error(PoemError(f"{given.path}: {getattr(error, 'strerror', None) or error}"))
        declarations = gather_declarations([job for job, _ in completed.values()], workers, alone=alone)
        cache = UnitCache(search, declarations)
        for number, (job, headers) in completed.items():
            key = cache.key(job, headers)
            if unit := job.cache and cache.read(key):
                units[number] = unit
            else:
                misses.append((number, job, key))
        replies = _replies([job for _, job, _ in misses], declarations, workers, alone=alone)
        with closing(replies), progress("reading", len(misses)) as advance:
            for (number, job, key), reply in zip(misses, replies, strict=True):
                advance("")
                if not reply.startswith(b"+"):
                    on_error(PoemError(f"{job.path}: {reply[1:].decode()}"))
                    continue
                index, content, is_repeatable = unpack(reply.partition(b"\n")[2])
                units[number] = cache.packed(key, index, content)
                if job.cache and is_repeatable:
                    cache.write(key, units[number])
        return Program([units[number] for number in sorted(units)])


def _replies(
    jobs: Sequence[Job], declarations: DeclarationTable, workers: int | None, *, alone: bool
) -> Generator[bytes, None, None]:
    if alone or not jobs:
        yield from (answer(partial(lowered, declarations), job.to_json()) for job in jobs)
        return
    with NamedTemporaryFile(prefix="poem-") as file:
        file.write(pack(declarations.entries))
        file.flush()
        command = (*module_command("poem.program.child"), file.name)
        yield from local_replies(jobs, workers, partial(Worker, "reading it", command))


def _completed(job: Job, search: HeaderSearch) -> tuple[Job, Sequence[str]]:
    """With its include folders, and with its text, so that a child lowers just what was hashed. And its headers."""
    if job.language == LLVM:
        raise PoemError("LLVM IR has no source to analyse")
    job = replace(job, code=job.read().decode(errors="surrogateescape"))
    return search.completed(job) if job.language == "c" else (job, [])
