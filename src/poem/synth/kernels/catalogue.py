"""Kernels from every family in turn."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random

from poem.synth.kernels import cooperating, independent, matrices
from poem.synth.kernels.draft import Draft
from poem.synth.kernels.program import KernelProgram

FAMILIES = {
    write.__name__.replace("_", "-"): write
    for write in (*independent.FAMILIES, *matrices.FAMILIES, *cooperating.FAMILIES)
}


def generate_kernels(number: int, seed: int) -> list[KernelProgram]:
    """All different. A larger number starts with the same kernels."""
    return list(islice(_distinct_kernels(seed), number))


def _distinct_kernels(seed: int) -> Iterator[KernelProgram]:
    seen = set()
    for turn in count():
        for family, write in FAMILIES.items():
            draft = Draft(Random(f"{seed} {family} {turn}"))
            program = draft.finish(write(draft), f"{family}-{seed}-{turn}", family)
            if program.code not in seen:
                seen.add(program.code)
                yield program
