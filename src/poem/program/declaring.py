"""The first pass over Java and Swift files, which gathers their declarations. It is also its own child process."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.child import answer
from poem.frontend.job import Job
from poem.frontend.pool import local_replies
from poem.frontend.syntax.source import Source
from poem.program.cache import text_key
from poem.program.declarations import READERS, DeclarationTable, packed_declarations
from poem.program.storage import pack, unpack
from poem.support.collector import collector_paused
from poem.support.progress import progress
from poem.support.worker import Worker, serve

_new_child = partial(Worker.of_module, "reading it", "poem.program.declaring")


def gather_declarations(jobs: Sequence[Job], workers: int | None, *, alone: bool) -> DeclarationTable:
    """Each job holds its text. A file that cannot be read declares nothing, and is reported when it is lowered."""
    counts = Counter(job.language for job in jobs)
    jobs = [job for job in jobs if job.language in READERS and counts[job.language] > 1]
    files = [cache_entry("units", text_key(job)) for job in jobs]
    stored = [read_entry(file) if job.cache else None for job, file in zip(jobs, files, strict=True)]
    misses = [number for number, content in enumerate(stored) if content is None]
    todo = [jobs[number] for number in misses]
    replies = (answer(_declared, job.to_json()) for job in todo) if alone else local_replies(todo, workers, _new_child)
    with closing(replies), progress("declarations", len(todo)) as advance:
        for number, reply in zip(misses, replies, strict=True):
            advance("")
            if reply.startswith(b"+"):
                content = stored[number] = reply.partition(b"\n")[2]
                if jobs[number].cache:
                    write_entry(files[number], content)
    entries: dict[str, list[tuple[str, bytes]]] = defaultdict(list)
    for job, declared in zip(jobs, stored, strict=True):
        path = os.path.realpath(job.path or "")
        for name, declaration in unpack(declared) if declared else ():
            entries[name].append((path, declaration))
    return DeclarationTable(dict(entries))


def _declared(job: Job) -> bytes:
    with collector_paused():
        return pack(packed_declarations(Source(job.read()).text, job.language))


if __name__ == "__main__":
    serve(partial(answer, _declared))
