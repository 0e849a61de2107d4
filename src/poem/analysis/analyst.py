"""Outlining units and analysing procedures on request, in this process or in a child."""

import gc
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from poem.analysis.body import Body, Context
from poem.analysis.outlines import Outline, outline
from poem.analysis.packing import PackedAnalysis, unpacked_summary
from poem.analysis.shapes import Shapes
from poem.analysis.summarising import analyse
from poem.program.program import LinkedUnit
from poem.program.statements import Procedure

_REMEMBERED_SUMMARIES = 2048


class Task(NamedTuple):
    symbol: str
    context: Context
    callees: Mapping[str, bytes]  # their summaries, packed


class Batch(NamedTuple):
    """With the units and the addressed names that the analyst has not been given yet."""

    tasks: Sequence[Task]
    units: Sequence[LinkedUnit]
    addressed: Collection[str]


Request: TypeAlias = Batch | LinkedUnit
Reply: TypeAlias = list[PackedAnalysis] | Outline


class Analyst:
    """It holds each procedure of its units until that has been analysed."""

    def __init__(self) -> None:
        self._procedures: dict[str, tuple[Procedure, Shapes, str]] = {}
        self._addressed: set[str] = set()
        self._summary = lru_cache(_REMEMBERED_SUMMARIES)(unpacked_summary)

    def answer(self, request: Request) -> Reply:
        if isinstance(request, LinkedUnit):
            return outline(request.load())
        self._addressed.update(request.addressed)
        for unit in map(LinkedUnit.load, request.units):
            shapes = Shapes(unit.language, unit.records)
            self._procedures.update((procedure.symbol, (procedure, shapes, unit.path)) for procedure in unit.procedures)
        return [self._analysis(task) for task in request.tasks]

    def _analysis(self, task: Task) -> PackedAnalysis:
        procedure, shapes, path = self._procedures[task.symbol]
        if not task.context.cycle:  # or else another round may follow
            del self._procedures[task.symbol]
        callees = {name: summary for name, packed in task.callees.items() if (summary := self._summary(packed))}
        analysis = analyse(Body(procedure, task.context), shapes, callees, self._addressed)
        packed = PackedAnalysis.of_round(analysis) if task.context.cycle else PackedAnalysis.of(analysis, path)
        del analysis
        gc.collect(0)  # its cells refer to each other, and the collector is paused
        return packed
