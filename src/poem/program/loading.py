"""Source files to a whole program, on all cores. A file is lowered again only if it or a header of its has changed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from poem.frontend.child import answer
from poem.frontend.job import LLVM, Job
from poem.frontend.pool import local_replies
from poem.program.c.include_folders import HeaderSearch
from poem.program.cache import UnitCache
from poem.program.child import lowered
from poem.program.program import PackedUnit, Program
from poem.program.storage import unpack
from poem.support.collector import collector_paused
from poem.support.errors import OnError, PoemError, warn
from poem.support.progress import progress
from poem.support.worker import Worker

_new_child = partial(Worker.of_module, "reading it", "poem.program.child")


def load_program(
    jobs: Sequence[Job], workers: int | None = None, on_error: OnError = warn, *, alone: bool = False
) -> Program:
    """Its units are in the order of `jobs`. `on_error` gets a `PoemError` for each file that gives none.

    `alone` is for many small programs: it starts no child process, and lists no tree to infer include folders.
    """
    search = HeaderSearch([job for job in jobs if job.language == "c" and not alone])
    cache = UnitCache(search)
    units: dict[int, PackedUnit] = {}
    misses: list[tuple[int, Job, str]] = []
    with collector_paused():
        for number, given in enumerate(jobs):
            try:
                job, headers = _completed(given, search)
            except (OSError, PoemError) as error:
                on_error(PoemError(f"{given.path}: {getattr(error, 'strerror', None) or error}"))
                continue
            key = cache.key(job, headers)
            if unit := job.cache and cache.read(key):
                units[number] = unit
            else:
                misses.append((number, job, key))
        todo = [job for _, job, _ in misses]
        replies = (
            (answer(lowered, job.to_json()) for job in todo) if alone else local_replies(todo, workers, _new_child)
        )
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


def _completed(job: Job, search: HeaderSearch) -> tuple[Job, Sequence[str]]:
    """With its include folders, and with its text, so that a child lowers just what was hashed. And its headers."""
    if job.language == LLVM:
        raise PoemError("LLVM IR has no source to analyse")
    job = replace(job, code=job.read().decode(errors="surrogateescape"))
    return search.completed(job) if job.language == "c" else (job, [])
