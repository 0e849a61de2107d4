import pytest
from helpers.flows import summary_of

from poem.analysis.paths import argument


def test_it_says_what_reaches_the_result_and_each_write():
    summary = summary_of(
        "struct s { int x, y; }; int g; int f(int a, int b, struct s *p) { g = p->y; p->x = b; return -a; }"
    )
    assert summary.result.arguments == (0,)
    global_write, field_write = summary.writes
    assert [summary.reads[position].path.steps for position in global_write.value.reads] == [(0, "y")]
    assert (field_write.path.root, field_write.value.arguments, field_write.is_sure) == (argument(2), (1,), True)


def test_it_knows_wrappers_of_malloc_and_free():
    text = """void *malloc(unsigned long); void free(void *);
        void *get(void) { return malloc(8); }  void put(void *p) { if (p) free(p); }
        void *f(int a, char *p) { put(p); return get(); }"""
    summary = summary_of(text)
    assert (summary.allocates, summary.frees, summary.checks) == (True, (argument(1),), (1,))
    assert not summary_of(text, "put").allocates


@pytest.mark.parametrize("body", ["for (;;);", "f();", "abort();", "int on = 1; while (on);"])
def test_it_knows_what_never_returns(body):
    assert not summary_of(f"void f(void) {{ {body} }}").returns


@pytest.mark.parametrize(
    ("body", "constant"),
    [
        ("int a = 6, b = 7; return a * b;", 42),
        ("int a = 1; if (a > 2) a = n; return a;", 1),
        ("int a = 1; while (n--) if (a != 1) a = 2; return a;", 1),
        ("int a = 1; switch (a) { case 1: return 5; default: return n; }", 5),
        ("return five() + 1;", 6),
        ("int a = 1; if (n) a = 2; return a;", None),
        ("int a = 1; change(&a); return a;", None),
        ("int a = 1; while (n--) a++; return a;", None),
        ("int a = 300; unsigned char c = a; return c == 300;", None),
        ("int a = -1; unsigned b = 1; return a < b;", None),
        ("int a = 1; double b = a; return b / 2 * 2;", None),
        ("int a = 0; return 1 / a;", None),
    ],
)
def test_constants(body, constant):
    assert summary_of(f"int five(void) {{ return 5; }} int f(int n) {{ {body} }}").constant == constant
