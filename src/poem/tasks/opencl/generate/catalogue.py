"""Kernels from every family in turn."""

from itertools import islice
from random import Random

from poem.support.families import by_name, distinct_programs
from poem.tasks.opencl.generate import cooperating, independent, matrices
from poem.tasks.opencl.generate.draft import KernelDraft
from poem.tasks.opencl.generate.program import KernelProgram

FAMILIES = by_name((*independent.FAMILIES, *matrices.FAMILIES, *cooperating.FAMILIES))


def generate_kernels(number: int, seed: int) -> list[KernelProgram]:
    """All different. A larger number starts with the same kernels."""
    return list(islice(distinct_programs(FAMILIES, seed, _kernel, lambda kernel: kernel.code), number))


def _kernel(name: str, family: str, random: Random) -> KernelProgram:
    draft = KernelDraft(random)
    return draft.finish(FAMILIES[family](draft), name, family)
