"""Families of kernels whose work-items share local memory and wait at barriers."""

from poem.tasks.opencl.generate.draft import KernelDraft

_WAIT = "barrier(CLK_LOCAL_MEM_FENCE);"


def _staged(draft: KernelDraft, results: str = "n") -> str:
    """Each work-item leaves a value in `shared`."""
    draft.over_items(16)
    draft.buffer("a", "in")
    draft.buffer("out", "out", results)
    draft.buffer("shared", "local", "wgsize")
    ids = "int i = get_global_id(0);\nint own = get_local_id(0);\nint size = get_local_size(0);"
    return f"{ids}\n{draft.work('a[i]')}\nshared[own] = v;\n{_WAIT}"


def group_sum(draft: KernelDraft) -> str:
    merged = draft.random.choice(("shared[own] + shared[own + gap]", "max(shared[own], shared[own + gap])"))
    halving = f"for (int gap = size / 2; gap > 0; gap /= 2) {{\nif (own < gap) shared[own] = {merged};\n{_WAIT}\n}}"
    return f"{_staged(draft, 'n // wgsize')}\n{halving}\nif (own == 0) out[get_group_id(0)] = shared[0];"


def group_scan(draft: KernelDraft) -> str:
    step = f"{draft.type} left = own >= gap ? shared[own - gap] : 0;\n{_WAIT}\nshared[own] += left;\n{_WAIT}"
    return f"{_staged(draft)}\nfor (int gap = 1; gap < size; gap *= 2) {{\n{step}\n}}\nout[i] = shared[own];"


def group_exchange(draft: KernelDraft) -> str:
    partner = draft.random.choice(("size - 1 - own", "own ^ 1", "(own + 3) % size"))
    return f"{_staged(draft)}\nout[i] = shared[{partner}] - v;"


FAMILIES = (group_sum, group_scan, group_exchange)
