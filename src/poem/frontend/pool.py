"""Doing many jobs on all cores, in child processes that a bad file can crash or hang without harm."""

import json
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from poem.frontend.compilers import warn_of_missing_compiler
from poem.frontend.job import Job
from poem.graph.program import ProgramGraph
from poem.graph.store import from_bytes
from poem.support.cluster import is_connected, remote_results
from poem.support.errors import PoemError, warn
from poem.support.progress import progress
from poem.support.worker import Worker

# A job is a few compiler calls and our own work, which for the largest file allowed takes minutes.
_TIMEOUTS_PER_JOB = 4
_SECONDS_OF_OWN_WORK = 600
_JOBS_AHEAD = 16


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(jobs: Sequence[Job], workers: int | None = None) -> Iterator[list[ProgramGraph] | PoemError]:
    """For each job in order, its graphs or the reason why it has none."""
    for job, outcome in zip(jobs, stored_outcomes(jobs, workers), strict=True):
        yield outcome if isinstance(outcome, PoemError) else graphs_of(job, outcome)


def graphs_of(job: Job, stored: bytes) -> list[ProgramGraph]:
    return [replace(graph, path=job.path) for graph in from_bytes(stored)]


def stored_outcomes(
    jobs: Sequence[Job], workers: int | None, module: str = "poem.frontend.child"
) -> Iterator[bytes | PoemError]:
    """What the child process, which runs `module`, makes of each job."""
    for job in {job.language: job for job in jobs}.values():
        warn_of_missing_compiler(job)
    new_child = partial(_new_child, module)
    replies = _remote_replies(jobs, module) if is_connected() else local_replies(jobs, workers, new_child)
    with closing(replies), progress("graphs", len(jobs)) as advance:
        for reply in replies:
            advance("")
            if reply.startswith(b"+"):
                notes, _, stored = reply[1:].partition(b"\n")
                for note in json.loads(notes):
                    warn(note)
                yield stored
            else:
                yield PoemError(reply[1:].decode())


def local_replies(
    jobs: Sequence[Job], workers: int | None, new_child: Callable[[], Worker]
) -> Generator[bytes, None, None]:
    """For each job in order, what a child answered, or - and why it did not."""
    count = max(1, min(workers or core_count(), len(jobs)))
    children = [new_child() for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for child in children:
        idle.put(child)

    def ask(job: Job) -> bytes:
        child = idle.get()
        try:
            return _reply(child, job)
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(count)
    waiting = iter(jobs)
    try:
        pending = deque(threads.submit(ask, job) for job in islice(waiting, count * _JOBS_AHEAD))
        while pending:
            reply = pending.popleft().result()
            pending.extend(threads.submit(ask, job) for job in islice(waiting, 1))
            yield reply
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.close()


def _remote_replies(jobs: Sequence[Job], module: str) -> Generator[bytes, None, None]:
    placed = [replace(job, path=job.path and str(Path(job.path).absolute())) for job in jobs]
    calls = (partial(_replies_of_node, placed[n : n + _JOBS_AHEAD], module) for n in range(0, len(jobs), _JOBS_AHEAD))
    for replies in remote_results(calls):
        yield from replies


def _replies_of_node(jobs: Sequence[Job], module: str) -> list[bytes]:
    return [_reply(_lasting_child(module), job) for job in jobs]


def _new_child(module: str) -> Worker:
    return Worker.of_module("building its graph", module)


_lasting_child = cache(_new_child)


def _reply(child: Worker, job: Job) -> bytes:
    try:
        return child.ask(job.to_json(), _TIMEOUTS_PER_JOB * job.timeout + _SECONDS_OF_OWN_WORK)
    except PoemError as error:
        return b"-" + str(error).encode()
