"""Families of kernels over square matrices."""

from poem.tasks.opencl.generate.draft import KernelDraft


def _cell(draft: KernelDraft, body: str, margin: int = 0) -> str:
    draft.scalar("side", "n")
    x, y = draft.random.choice(("xy", "xy", "yx"))
    inside = f"x >= {margin} && y >= {margin} && " * bool(margin) + f"x < side - {margin} && y < side - {margin}"
    inside = inside.replace(" - 0", "")
    guarded = draft.random.choice((f"if ({inside}) {{\n{body}\n}}", f"if (!({inside})) return;\n{body}"))
    return f"int {x} = get_global_id(0);\nint {y} = get_global_id(1);\n{guarded}"


def _sum(draft: KernelDraft, bound: str, place: str, *inputs: str) -> str:
    step = draft.work(*inputs, light=True)
    if draft.random.random() < 0.4:
        return f"out[{place}] = 0;\nfor (int k = 0; k < {bound}; k++) {{\n{step}\nout[{place}] += v;\n}}"
    return f"{draft.type} sum = 0;\nfor (int k = 0; k < {bound}; k++) {{\n{step}\nsum += v;\n}}\nout[{place}] = sum;"


def image(draft: KernelDraft) -> str:
    draft.over_square(9)
    draft.buffers("a", "out", count="n * n")
    draft.buffer("scale", "in")
    return _cell(draft, f"{draft.work('a[y * side + x]', 'scale[x]')}\nout[y * side + x] = v;")


def transpose(draft: KernelDraft) -> str:
    draft.over_square()
    draft.buffers("a", "out", count="n * n")
    return _cell(draft, f"{draft.work('a[y * side + x]', light=True)}\nout[x * side + y] = v;")


def stencil(draft: KernelDraft) -> str:
    draft.over_square(9)
    draft.buffers("a", "out", count="n * n")
    around = [f"a[(y{dy}) * side + x{dx}]" for dy in (" - 1", "", " + 1") for dx in (" - 1", "", " + 1")]
    points = draft.random.sample(around, draft.random.choice((3, 5, 9)))
    return _cell(draft, f"{draft.work(*points)}\nout[y * side + x] = v;", 1)


def convolve(draft: KernelDraft) -> str:
    width = draft.random.choice((3, 5, 7))
    draft.over_square(9)
    draft.buffers("a", "out", count="n * n")
    draft.buffer("mask", "in", width * width)
    pixel = f"a[(y + k / {width} - {width // 2}) * side + x + k % {width} - {width // 2}]"
    return _cell(draft, _sum(draft, str(width * width), "y * side + x", pixel, "mask[k]"), width // 2)


def product(draft: KernelDraft) -> str:
    draft.over_square(7)
    draft.buffers("a", "b", "out", count="n * n")
    other = draft.random.choice(("b[k * side + x]", "b[x * side + k]"))
    return _cell(draft, _sum(draft, "side", "y * side + x", "a[y * side + k]", other))


def _row(draft: KernelDraft, bound: str, *inputs: str) -> str:
    draft.over_rows()
    draft.buffers("x", "out")
    draft.scalar("side", "n")
    return f"int i = get_global_id(0);\nif (i < side) {{\n{_sum(draft, bound, 'i', *inputs)}\n}}"


def row_sums(draft: KernelDraft) -> str:
    draft.buffers("a", count="n * n")
    return _row(draft, draft.random.choice(("side", "side", "i")), "a[i * side + k]", "x[k]")


def column_sums(draft: KernelDraft) -> str:
    draft.buffers("a", count="n * n")
    return _row(draft, "side", *("a[k * side + i]", "x[k]")[: draft.random.randint(1, 2)])


def all_pairs(draft: KernelDraft) -> str:
    return _row(draft, draft.random.choice(("side", "get_global_size(0)")), "x[k]", "x[i]")


FAMILIES = (image, transpose, stencil, convolve, product, row_sums, column_sums, all_pairs)
