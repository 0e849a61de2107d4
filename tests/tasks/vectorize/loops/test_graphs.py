import pytest
from helpers.loops import AVX2, BYTES, FLOAT_SUM

from poem.frontend.syntax.source import Source
from poem.graph.program import fingerprint
from poem.tasks.vectorize.loops.analysis import analyse_loops


def loops_of(code):
    return analyse_loops(Source(code.encode()), AVX2).loops


def loop_of(body, head="for (long i = 0; i < n; i++)"):
    code = f"int f(int *restrict a, int *b, short *c, long n, long k) {{ int s = 0;\n{head} {body}\nreturn s; }}"
    (loop,) = loops_of(code).values()
    return loop


@pytest.mark.parametrize(
    ("index", "label"),
    [
        ("i", "stride 1"),
        ("3 * i + 1", "stride 3"),
        ("n - i", "stride -1"),
        ("100 * i", "stride long"),
        ("k * i", "stride unknown"),
        ("i * i", "irregular access"),
    ],
)
def test_an_access_is_labelled_with_its_stride(index, label):
    labels = loop_of(f"s += b[{index}];").graph.labels
    assert [one for one in labels if one.startswith(("stride", "irregular"))] == [label]
    assert "used after" in labels


def test_the_graph_tells_which_arrays_may_overlap():
    assert {"own array", "pointer"} <= set(loop_of("a[i] = b[i] + 1;").graph.labels)
    assert "own array" not in loop_of("b[i] = c[i] + 1;").graph.labels


@pytest.mark.parametrize(
    ("head", "trips"),
    [
        ("for (int i = 0; i < 300; i++)", 300),
        ("for (int i = 5; i <= 300; i++)", 296),
        ("for (int i = 0; i < 601; i += 2)", 301),
        ("for (int i = 299; i >= 0; i--)", 300),
        ("for (int i = 0; i < n; i++)", None),
    ],
)
def test_a_constant_trip_count_is_found(head, trips):
    assert loop_of("s += b[i];", head).trip_count == trips


def test_names_and_neighbours_do_not_change_a_loop():
    (alone,) = loops_of(BYTES).values()
    among = loops_of(FLOAT_SUM + BYTES.replace("row", "line"))
    assert list(among) == [(3, 5), (8, 5)]
    assert fingerprint(among[8, 5].graph) == fingerprint(alone.graph)


def test_each_loop_gets_its_own_default_and_epilogue():
    bodies = ["b[i] += 7;", "s = s * s + b[i];", "c[i] ^= 9;", "((char *)a)[i] += 1;"]
    alone = [loop_of(body) for body in bodies]
    nest = "".join(f"for (long i = 0; i < n; i++) {body}\n" for body in bodies)
    together = loops_of(f"int f(int *restrict a, int *b, short *c, long n) {{ int s = 0;\n{nest}return s; }}")
    found = [(one.default, one.epilogue) for _, one in sorted(together.items())]
    assert found == [(one.default, one.epilogue) for one in alone]
    assert len(set(found)) == 4 and found[1] == ((1, 1, 0), 0)


def test_a_step_too_large_for_a_float_is_no_fault():
    assert "udiv i4096" in loop_of("a[i] = (int)(((unsigned _BitInt(4096))i << 3000) / b[i]);").graph.labels
