"""The graphs of many jobs, all at hand."""

from collections.abc import Iterable

from poem.errors import PoemError
from poem.extract.job import Job
from poem.extract.pool import run_jobs
from poem.graph.program import ProgramGraph, fingerprint
from poem.graph.shards import Corpus


def graphs_by_job(jobs: Iterable[Job], workers: int | None) -> dict[Job, list[tuple[ProgramGraph, str]] | PoemError]:
    """Each graph with its fingerprint. Equal jobs are done once."""
    distinct, corpus = list(dict.fromkeys(jobs)), Corpus()
    return {
        job: outcome if isinstance(outcome, PoemError) else [(corpus.keep(one), fingerprint(one)) for one in outcome]
        for job, outcome in zip(distinct, run_jobs(distinct, workers), strict=True)
    }
