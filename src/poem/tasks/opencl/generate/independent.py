"""Families of kernels with one work-item for each element of a list."""

from poem.tasks.opencl.generate.draft import KernelDraft


def _item(draft: KernelDraft, body: str, margin: int = 0) -> str:
    """With one of the usual guards. It leaves some items idle, as a size that was rounded up does."""
    random = draft.random
    start = f"{random.choice(('int', 'const int', 'unsigned int', 'size_t'))} i = " + random.choice(
        ("get_global_id(0);", "get_global_id(0);", "get_group_id(0) * get_local_size(0) + get_local_id(0);")
    )
    if not margin and random.random() < 0.3:
        return f"{start}\n{body}"
    draft.scalar("count", f"n - {margin + random.randint(0, 5)}")
    guarded = random.choice((f"if (i >= count) return;\n{body}", f"if (i < count) {{\n{body}\n}}"))
    return f"{start}\n{guarded}"


def elementwise(draft: KernelDraft) -> str:
    names = "abcd"[: draft.random.randint(1, 4)]
    draft.buffers(*names, "out")
    return _item(draft, f"{draft.work(*(f'{name}[i]' for name in names))}\nout[i] = v;")


def update(draft: KernelDraft) -> str:
    draft.buffer("x", "in")
    draft.buffer("y", "inout")
    return _item(draft, f"{draft.work('y[i]', 'x[i]')}\ny[i] = v;")


def vectors(draft: KernelDraft) -> str:
    type_ = f"float{draft.random.choice((2, 4, 8))}"
    draft.over_items(18)
    draft.buffers("a", "out", type_=type_)
    return _item(draft, f"{draft.work('a[i]', type_=type_)}\nout[i] = v;")


def helper(draft: KernelDraft) -> str:
    type_ = draft.type
    draft.helpers = f"{type_} combine({type_} p, {type_} q) {{\n{draft.work('p', 'q')}\nreturn v;\n}}\n"
    draft.buffers("a", "b", "out")
    return _item(
        draft, f"out[i] = {draft.random.choice(('combine(a[i], b[i])', 'combine(combine(b[i], a[i]), a[i])'))};"
    )


def piecewise(draft: KernelDraft) -> str:
    draft.buffers("a", "b", "out")
    test = draft.random.choice(("a[i] > b[i]", "i % 2 == 0", "i < get_global_size(0) / 4"))
    first, second = f"{draft.work('a[i]')}\nout[i] = v;", f"{draft.work('b[i]', light=True)}\nout[i] = v;"
    forms = (f"if ({test}) {{\n{first}\n}} else {{\n{second}\n}}", f"if ({test}) {{\n{first}\nreturn;\n}}\n{second}")
    return _item(draft, draft.random.choice(forms))


def neighbours(draft: KernelDraft) -> str:
    width = draft.random.choice((2, 3, 5, 7))
    draft.buffers("a", "out")
    return _item(draft, f"{draft.work(*(f'a[i + {k}]' for k in range(width)))}\nout[i] = v;", width)


def window(draft: KernelDraft) -> str:
    taps = draft.random.choice((4, 8, 16, 32, 64))
    draft.over_items(18)
    draft.buffer("signal", "in", f"n + {taps}")
    draft.buffer("weights", "in", taps)
    draft.buffer("out", "out")
    step = draft.work("signal[i + k]", "weights[k]", light=True)
    return _item(
        draft, f"{draft.type} sum = 0;\nfor (int k = 0; k < {taps}; k++) {{\n{step}\nsum += v;\n}}\nout[i] = sum;"
    )


def records(draft: KernelDraft) -> str:
    fields = draft.random.choice((2, 3, 4, 8))
    draft.over_items(19)
    draft.buffer("a", "in", f"n * {fields}")
    draft.buffer("out", "out")
    return _item(draft, f"{draft.work(*(f'a[{fields} * i + {k}]' for k in range(fields)))}\nout[i] = v;")


def gather(draft: KernelDraft) -> str:
    size = draft.random.choice(("256", "n", "4 * n"))
    draft.buffer("table", "in", size)
    draft.indexes("where", "n", f"{size} - 1")
    draft.buffer("out", "out")
    return _item(draft, f"{draft.work('table[where[i]]')}\nout[i] = v;")


def scatter(draft: KernelDraft) -> str:
    draft.buffers("a", "out")
    odd = draft.random.randrange(3, 999, 2)
    place = draft.random.choice((f"(i * {odd}) % get_global_size(0)", "get_global_size(0) - 1 - i"))
    return _item(draft, f"{draft.work('a[i]')}\nout[{place}] = v;")


def butterfly(draft: KernelDraft) -> str:
    draft.buffer("a", "inout", "2 * n")
    draft.scalar("span", draft.random.choice((1, 8, "n // 2", "n")))
    pair = "int low = 2 * span * (i / span) + i % span;"
    return _item(draft, f"{pair}\n{draft.work('a[low + span]')}\na[low + span] = a[low] - v;\na[low] += v;")


def grid_stride(draft: KernelDraft) -> str:
    share = draft.random.choice((2, 4, 16))
    draft.over_items(16)
    draft.buffers("a", "out", count=f"{share} * n")
    draft.scalar("total", f"{share} * n - 3")
    step = draft.random.choice(("get_global_size(0)", "get_num_groups(0) * get_local_size(0)"))
    return f"for (int i = get_global_id(0); i < total; i += {step}) {{\n{draft.work('a[i]')}\nout[i] = v;\n}}"


def fill(draft: KernelDraft) -> str:
    draft.buffer("out", "out")
    seed = "(float)i / get_global_size(0)" if draft.type == "float" else "(uint)i * 2654435761u"
    return _item(draft, f"{draft.work(seed)}\nout[i] = v;")


def escape(draft: KernelDraft) -> str:
    draft.over_items(18)
    draft.buffers("a", "b", type_="float")
    draft.buffer("out", "out", type_="uint")
    step = "float t = x * x - y * y + a[i];\ny = 2.0f * x * y + b[i];\nx = t;\nk++;"
    test = f"k < {draft.random.choice((4, 16, 64, 256))} && x * x + y * y < {draft.random.randint(4, 40)}.0f"
    return _item(draft, f"float x = 0.0f, y = 0.0f;\nuint k = 0;\nwhile ({test}) {{\n{step}\n}}\nout[i] = k;")


def search(draft: KernelDraft) -> str:
    draft.over_items(19)
    draft.indexes("sorted", "n", "8 * n", ascending=True)
    draft.indexes("keys", "n", "8 * n")
    draft.buffers("a", "out")
    step = "int middle = (low + high) / 2;\nif (sorted[middle] < keys[i]) low = middle + 1;\nelse high = middle;"
    found = f"int low = 0, high = get_global_size(0) - 1;\nwhile (low < high) {{\n{step}\n}}"
    return _item(draft, f"{found}\n{draft.work('a[low]', light=True)}\nout[i] = v;")


def sparse_rows(draft: KernelDraft) -> str:
    density = draft.random.choice((2, 8, 16))
    draft.over_items(17)
    draft.indexes("starts", "n + 1", f"{density} * n", ascending=True)
    draft.indexes("columns", f"{density} * n", "n - 1")
    draft.buffer("values", "in", f"{density} * n")
    draft.buffers("x", "out")
    step = draft.work("values[k]", "x[columns[k]]", light=True)
    total = f"{draft.type} sum = 0;\nfor (int k = starts[i]; k < starts[i + 1]; k++) {{\n{step}\nsum += v;\n}}"
    return _item(draft, f"{total}\nout[i] = sum;")


def histogram(draft: KernelDraft) -> str:
    bins = draft.random.choice((16, 256, 4096))
    draft.over_items(19)
    draft.buffer("a", "in", type_="uint")
    draft.buffer("bins", "inout", bins, "uint")
    return _item(draft, f"{draft.work('a[i]', type_='uint')}\natomic_inc(&bins[v % {bins}]);")


FAMILIES = (
    *(elementwise, update, vectors, helper, piecewise, neighbours, window, records, gather, scatter, butterfly),
    *(grid_stride, fill, escape, search, sparse_rows, histogram),
)
