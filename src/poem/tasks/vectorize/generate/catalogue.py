"""Loops from every family in turn."""

from itertools import islice
from random import Random

from poem.support.families import by_name, distinct_programs
from poem.tasks.vectorize.generate import carried, elementwise, strided
from poem.tasks.vectorize.generate.draft import LoopDraft
from poem.tasks.vectorize.generate.program import LoopProgram

FAMILIES = by_name((*elementwise.FAMILIES, *strided.FAMILIES, *carried.FAMILIES))


def generate_loops(number: int, seed: int) -> list[LoopProgram]:
    """All different. A larger number starts with the same loops."""
    return list(islice(distinct_programs(FAMILIES, seed, _loop, lambda loop: loop.source), number))


def _loop(name: str, family: str, random: Random) -> LoopProgram:
    draft = LoopDraft(random)
    FAMILIES[family](draft)
    return draft.finish(name, family)
