"""Telling the functions that no analysis covered from those that were covered in part."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.frontend.garbled import is_garbled
from poem.frontend.job import Job
from poem.frontend.pool import run_jobs
from poem.support.errors import PoemError
from poem.tasks.scan.files.outline import FileOutline, ListedFunction
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Gap

_AT_LINE = re.compile(r"(\d+): .* (?:was not read: (.*)|this line does not parse)")
_LEFT_OUT = "Clang's analyzer left it out"


class Omission(NamedTuple):
    function: ListedFunction
    cause: str
    gap: Gap  # from which it is known


def omissions(
    gaps: Sequence[Gap], outlines: Mapping[Target, FileOutline], sources: Sources, workers: int | None
) -> dict[Target, list[Omission]]:
    found: dict[Target, list[Omission]] = defaultdict(list)
    with_errors: dict[Target, list[Omission]] = defaultdict(list)
    for gap in gaps:
        if not (target := sources.target(gap.path)) or target not in outlines:
            continue
        functions = outlines[target].functions
        if noted := _AT_LINE.fullmatch(gap.reason):
            around = [one for one in functions if one.line <= int(noted[1]) <= one.last_line][-1:]
            if noted[2]:
                found[target] += [Omission(one, f"was not read: {noted[2]}", gap) for one in around]
            else:
                with_errors[target] += [Omission(one, f"cannot be parsed as {target.language}", gap) for one in around]
        elif _is_total(gap, target.language):
            named = (one for one in functions if one.name == gap.function)
            found[target] += [Omission(one, f"was not analysed: {gap.reason}", gap) for one in named]
    for target, omission in _garbled({target: ones for target, ones in with_errors.items() if ones}, workers):
        found[target].append(omission)
    return {target: sorted(omitted, key=lambda one: one.function.start) for target, omitted in found.items()}


def _is_total(gap: Gap, language: str) -> bool:
    """C has two analyses, C++ only Clang's, and the others only ours. What an `#if` hides is no part of this build."""
    if language == "cpp":
        return gap.reason.startswith(_LEFT_OUT) and "#if hides" not in gap.reason
    return language != "c" and gap.reason == "it is too large to analyse"


def _garbled(doubtful: Mapping[Target, Sequence[Omission]], workers: int | None) -> Iterator[tuple[Target, Omission]]:
    jobs = [
        Job(target.language, str(target.path), None, "source", "function", None if ones[1:] else ones[0].function.name)
        for target, ones in doubtful.items()
    ]
    for (target, ones), graphs in zip(doubtful.items(), run_jobs(jobs, workers) if jobs else (), strict=True):
        if not isinstance(graphs, PoemError):  # the analysis read the file, and its own note on it stands
            garbled = {(graph.function, int(graph.lines[0])) for graph in graphs if is_garbled(graph)}
            yield from ((target, one) for one in ones if (one.function.name, one.function.line) in garbled)
