"""Asking analysis for a program's edges, and saying in a few words what it had to leave out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from poem.frontend.job import LLVM, Job
from poem.support.errors import PoemError

if TYPE_CHECKING:
    from poem.analysis.edges import Edges


class Flow(NamedTuple):
    edges: "Edges"  # of each file that was analysed
    gaps: list[str]  # one message for each kind
    failures: list[PoemError]  # of the other files


def analyse(jobs: Sequence[Job], workers: int | None, *, alone: bool = False) -> Flow:
    from poem.analysis.edges import Edges  # the paper's graphs do not wait for these
    from poem.analysis.facts import flow_facts
    from poem.program.loading import load_program

    sources = [replace(job, per="file", function=None) for job in jobs if job.language != LLVM]
    if not sources:
        return Flow(Edges([]), [], [])
    failures: list[PoemError] = []
    program = load_program(sources, workers, failures.append, alone=alone)
    facts = flow_facts(program, workers, cache=sources[0].cache)
    gaps = []
    if notes := [_at(unit.path, unit.notes[0]) for unit in program.indexes if unit.notes]:
        gaps.append(summary("edges may be missing where code was read only in part", "file", notes))
    if bounded := {(bound.path, bound.line, bound.function) for bound in facts.bounds}:
        functions = f"{len(bounded):,} functions" if len(bounded) > 1 else facts.bounds[0].function
        gaps.append(f"as is usual in large code, the graph leaves out some distant Memory or Call edges of {functions}")
    return Flow(facts.edges, gaps, failures)


def summary(problem: str, noun: str, cases: Sequence[object]) -> str:
    return f"{problem}: {cases[0]}" if len(cases) == 1 else f"{problem} ({len(cases):,} {noun}s). The first: {cases[0]}"


def _at(*parts: object) -> str:
    return ": ".join(str(part) for part in parts if part)
