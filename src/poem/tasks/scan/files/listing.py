"""The outlines of many files, from the cache or else from child processes."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial

from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.job import Job
from poem.frontend.pool import local_replies
from poem.support.errors import OnError, PoemError, with_path
from poem.support.progress import progress
from poem.support.worker import Worker
from poem.tasks.scan.files.outline import WITH_OVERLOADS, FileOutline
from poem.tasks.scan.files.targets import Target


def outlines(
    targets: Sequence[Target], with_types: Collection[Target], workers: int | None, on_error: OnError
) -> dict[Target, FileOutline]:
    """The types of parameters are found only for the files `with_types`."""
    found, misses = {}, []
    for target in targets:
        try:
            content = Job(target.language, str(target.path)).read()
        except (PoemError, OSError) as error:
            on_error(with_path(target.path, error))
            continue
        per = "function" if target.language in WITH_OVERLOADS and target in with_types else "file"
        # It holds the text, so that a child outlines just what was hashed. Of the path, only the suffix matters.
        job = Job(target.language, target.path.suffix, content.decode(errors="surrogateescape"), "source", per)
        start = package_digest(("frontend", "graph", "tasks/scan/files"))
        entry = cache_entry("scans", hashlib.sha256(start + job.to_json()).hexdigest())
        if stored := read_entry(entry):
            found[target] = FileOutline.from_json(stored)
        else:
            misses.append((target, job, entry))
    new_child = partial(Worker.of_module, "listing its functions", "poem.tasks.scan.files.outline")
    replies = local_replies([job for _, job, _ in misses], workers, new_child)
    with closing(replies), progress("listing", len(misses)) as advance:
        for (target, _, entry), reply in zip(misses, replies, strict=True):
            advance("")
            if reply.startswith(b"+"):
                write_entry(entry, stored := reply.partition(b"\n")[2])
                found[target] = FileOutline.from_json(stored)
            else:
                on_error(PoemError(f"{target.path}: {reply[1:].decode()}"))
    return {target: found[target] for target in targets if target in found}
