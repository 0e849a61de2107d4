"""Loops from every family in turn."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

from poem.synth.loops import carried, elementwise, strided
from poem.synth.loops.draft import Draft
from poem.synth.loops.program import LoopProgram

FAMILIES = {
    write.__name__.replace("_", "-"): write for write in (*elementwise.FAMILIES, *strided.FAMILIES, *carried.FAMILIES)
}


def generate_loops(number: int, seed: int) -> list[LoopProgram]:
    """All different. A larger number starts with the same loops."""
    return list(islice(_distinct_loops(seed), number))


def _distinct_loops(seed: int) -> Iterator[LoopProgram]:
    seen = set()
    for turn in count():
        for family, write in FAMILIES.items():
            draft = Draft(Random(f"{seed} {family} {turn}"))
            write(draft)
            program = draft.finish(f"{family}-{seed}-{turn}", family)
            if program.source not in seen:
                seen.add(program.source)
                yield program
