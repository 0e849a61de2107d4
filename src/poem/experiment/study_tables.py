"""Each study's table, for the terminal and for the page."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from poem.report.tables import Line, score_cells, score_table
from poem.tasks.opencl.studies.tables import coarsening_cells, coarsening_table
from poem.tasks.scan.study.tables import detection_cells, detection_table
from poem.tasks.vectorize.report import speedup_cells, speedup_table


class _Table(NamedTuple):
    cells: Callable[[Sequence[Line]], Iterable[dict[str, str]]]
    text: Callable[[Sequence[Line]], str]


_USUAL = _Table(partial(map, score_cells), score_table)
_OWN = {
    "coarsening": _Table(coarsening_cells, coarsening_table),
    "vectorization": _Table(partial(map, speedup_cells), speedup_table),
    "vulnerability": _Table(partial(map, detection_cells), detection_table),
}


def study_cells(task: str, lines: Sequence[Line]) -> list[dict[str, str]]:
    return list(_OWN.get(task, _USUAL).cells(lines))


def study_tables(task: str, lines: Sequence[Line]) -> str:
    studies = groupby(lines, lambda line: line.get("task", task))
    return "\n".join(_OWN.get(name, _USUAL).text(list(own)) for name, own in studies)
