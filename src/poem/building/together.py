"""The graphs of files that are one program."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from poem.building.flow import Flow, analyse, summary
from poem.building.sites import SpanEdges, each_with_flow, span_edges, union_with_flow
from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.job import LLVM, Job
from poem.frontend.pool import graphs_of, run_jobs, stored_outcomes
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.unread import unread_code
from poem.graph.program import ProgramGraph
from poem.graph.record import defer_record
from poem.graph.store import from_bytes, to_bytes
from poem.graph.union import union
from poem.support.errors import OnError, PoemError, warn

_JOINING = ("building", "frontend", "graph")

Outcome = list[ProgramGraph] | PoemError


def separate_graphs(jobs: Sequence[Job], workers: int | None, on_error: OnError) -> Iterator[ProgramGraph]:
    """One for each file or function."""
    outcomes = run_together(jobs, workers) if is_extended(jobs) else _run_front_end(jobs, workers)
    return _graphs_in(jobs, outcomes, on_error)


def program_graph(jobs: Sequence[Job], workers: int | None, on_error: OnError) -> Iterator[ProgramGraph]:
    """The one graph of all the files, unless none gives a graph."""
    graphs = list(_graphs_in(jobs, _run_front_end(jobs, workers), on_error))
    if graphs and is_extended(jobs):
        flow = analyse(jobs, workers)
        numbers = {str(graph.path): number for number, graph in enumerate(graphs)}
        _warn_of(flow.gaps + _failures(flow, numbers))
        edges = span_edges(flow.edges, numbers)
        yield union_with_flow(graphs, [numbers[str(graph.path)] for graph in graphs], edges)
    elif graphs:
        yield union(graphs)


def run_together(jobs: Sequence[Job], workers: int | None) -> Iterator[Outcome]:
    """For each job in order, its extended graphs or the reason why it has none."""
    flow = analyse(jobs, workers)
    _warn_of(flow.gaps)
    built = []
    for job, stored in zip(jobs, stored_outcomes(jobs, workers), strict=True):
        if isinstance(stored, PoemError):
            yield stored
        else:
            built.append(path := str(job.path))
            yield _joined(job, stored, span_edges(flow.edges, {path: 0}))
    _warn_of(_failures(flow, built))


def _joined(job: Job, stored: bytes, edges: SpanEdges) -> list[ProgramGraph]:
    """The result is cached too, so that a file whose text and edges are as before is not even decoded."""
    content = _content(job)
    digest = hashlib.sha256(package_digest(_JOINING) + job.to_json())
    for part in (content, stored, edges.tobytes()):
        digest.update(hashlib.sha256(part).digest())
    entry = cache_entry("graphs", digest.hexdigest())
    if not (job.cache and (joined := read_entry(entry))):
        graphs = each_with_flow(graphs_of(job, stored), edges)
        joined = json.dumps(_unread(job, content, graphs)).encode() + b"\n" + to_bytes(graphs)
        if job.cache:
            write_entry(entry, joined)
    unread, _, records = joined.partition(b"\n")
    _warn_of(json.loads(unread))
    return from_bytes(records, defer_record)


def is_extended(jobs: Iterable[Job]) -> bool:
    return any(job.relations == "extended" for job in jobs)


def _run_front_end(jobs: Sequence[Job], workers: int | None) -> Iterator[Outcome]:
    for job, outcome in zip(jobs, run_jobs(jobs, workers), strict=True):
        if not isinstance(outcome, PoemError):
            _warn_of(_unread(job, _content(job), outcome))
        yield outcome


def _graphs_in(jobs: Sequence[Job], outcomes: Iterable[Outcome], on_error: OnError) -> Iterator[ProgramGraph]:
    for job, outcome in zip(jobs, outcomes, strict=True):
        if isinstance(outcome, PoemError):
            on_error(PoemError(f"{job.path}: {outcome}"))
        else:
            yield from outcome


def _content(job: Job) -> bytes:
    with suppress(OSError, PoemError):  # the file may be gone since its graphs were built
        return job.read()
    return b""


def _unread(job: Job, content: bytes, graphs: Sequence[ProgramGraph]) -> list[str]:
    if job.language != LLVM:
        with suppress(PoemError):
            unread = unread_code(Source(content), job.language, graphs)
            return [f"{job.path}:{code}" for code in unread if job.function in (None, code.function)]
    return []


def _failures(flow: Flow, built: Iterable[str]) -> list[str]:
    """A file that gave no graph has been reported already."""
    prefixes = tuple(f"{path}:" for path in built if path not in flow.edges)
    failures = [error for error in flow.failures if str(error).startswith(prefixes)]
    return [summary("edges are missing where analysis failed", "file", failures)] if failures else []


def _warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warn(message)
