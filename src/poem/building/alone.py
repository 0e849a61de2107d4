"""Extended graphs of jobs that are each a program by itself, as a table's rows are. This is also the child's module."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from poem.building.flow import analyse, summary
from poem.building.sites import each_with_flow, span_edges
from poem.frontend.cache import stored_graphs
from poem.frontend.child import answer
from poem.frontend.job import Job
from poem.frontend.pool import graphs_of, stored_outcomes
from poem.graph.program import ProgramGraph
from poem.graph.store import from_bytes, to_bytes
from poem.support.errors import PoemError, warn
from poem.support.worker import serve


def run_alone(jobs: Sequence[Job], workers: int | None) -> Iterator[list[ProgramGraph] | PoemError]:
    """For each job in order, its graphs or the reason why it has none."""
    gaps = []
    for job, outcome in zip(jobs, stored_outcomes(jobs, workers, __name__), strict=True):
        if isinstance(outcome, PoemError):
            yield outcome
        else:
            own_gaps, _, stored = outcome.partition(b"\n")
            gaps += json.loads(own_gaps)[:1]
            yield graphs_of(job, stored)
    if gaps:
        warn(summary("not all was analysed", "row", gaps))


def with_own_flow(job: Job, graphs: Sequence[ProgramGraph]) -> tuple[list[ProgramGraph], list[str]]:
    """The graphs with their edges, and why some may be missing."""
    flow = analyse([job], workers=1, alone=True)
    edges = span_edges(flow.edges, dict.fromkeys(flow.edges, 0))
    return each_with_flow(graphs, edges), [*(f"analysis failed: {error}" for error in flow.failures), *flow.gaps]


def _build(job: Job) -> bytes:
    graphs, gaps = with_own_flow(job, from_bytes(stored_graphs(job)))
    return json.dumps(gaps).encode() + b"\n" + to_bytes(graphs)


if __name__ == "__main__":
    serve(partial(answer, _build))
