"""The graphs of many jobs, all at hand."""

from collections.abc import Iterable

from poem.building.alone import run_alone
from poem.building.together import is_extended, run_together
from poem.experiment.tables.garbling import Garbling
from poem.frontend.job import Job
from poem.frontend.pool import run_jobs
from poem.graph.program import ProgramGraph, fingerprint
from poem.graph.shards import Corpus
from poem.support.errors import PoemError


def graphs_by_job(
    jobs: Iterable[tuple[Job, str]], workers: int | None, *, together: bool = False
) -> dict[Job, list[tuple[ProgramGraph, str]] | PoemError]:
    """Each graph with its fingerprint. A job's place names it in a warning that its code is garbled.

    For extended graphs, the jobs are one program if `together`, and else each is a program by itself.
    """
    places: dict[Job, str] = {}
    for job, place in jobs:  # equal jobs are done once
        places.setdefault(job, place)
    outcomes: dict[Job, list[tuple[ProgramGraph, str]] | PoemError] = {}
    corpus, garbling = Corpus(), Garbling()
    run = run_together if together else run_alone
    built = run(list(places), workers) if is_extended(places) else run_jobs(list(places), workers)
    for job, outcome in zip(places, built, strict=True):
        if isinstance(outcome, PoemError):
            outcomes[job] = outcome
            garbling.see(job, [])
        else:
            outcomes[job] = [(corpus.keep(graph), fingerprint(graph)) for graph in outcome]
            garbling.see(job, outcome)
    garbling.warn(places)
    return outcomes
