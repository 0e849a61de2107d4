"""Doing many jobs on all cores, in child processes that a bad file can crash or hang without harm."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

from poem.errors import PoemError
from poem.extract.compilers import warn_of_missing_compiler
from poem.extract.job import Job
from poem.graph.program import ProgramGraph
from poem.graph.store import from_bytes
from poem.progress import progress
from poem.toolchain.worker import Worker

# A job is a few compiler calls and our own work, which for the largest file allowed takes minutes.
_TIMEOUTS_PER_JOB = 4
_SECONDS_OF_OWN_WORK = 600
_JOBS_AHEAD = 16


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(jobs: Sequence[Job], workers: int | None = None) -> Iterator[list[ProgramGraph] | PoemError]:
    """For each job in order, its graphs or the reason why it has none."""
    for job in {job.language: job for job in jobs}.values():
        warn_of_missing_compiler(job)
    count = max(1, min(workers or core_count(), len(jobs)))
    children = [Worker.of_module("building its graph", "poem.extract.child") for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for child in children:
        idle.put(child)

    def ask(job: Job) -> bytes:
        child = idle.get()
        try:
            return child.ask(job.to_json(), _TIMEOUTS_PER_JOB * job.timeout + _SECONDS_OF_OWN_WORK)
        except PoemError as error:
            return b"-" + str(error).encode()
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(count)
    ahead = count * _JOBS_AHEAD
    try:
        pending: deque[Future[bytes]] = deque(threads.submit(ask, job) for job in jobs[:ahead])
        with progress("graphs", len(jobs)) as advance:
            for index, job in enumerate(jobs):
                reply = pending.popleft().result()
                if index + ahead < len(jobs):
                    pending.append(threads.submit(ask, jobs[index + ahead]))
                advance("")
                if reply.startswith(b"+"):
                    yield [replace(graph, path=job.path) for graph in from_bytes(reply[1:])]
                else:
                    yield PoemError(reply[1:].decode())
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.close()
