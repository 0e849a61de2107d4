import pytest
from helpers.projects import callees, write_files
from hypothesis import given
from hypothesis import strategies as st

from poem.frontend.job import Job
from poem.program.c.alignment import Alignment
from poem.program.c.reading import read_c
from poem.program.c.source_map import SourceMap
from poem.program.index import calls_in

MACROS = """\
#define TWICE(x) first(x); second(x)
#define CHECK(c) do { if (!(c)) fail(); } while (0)
#define ID(x) x
#define NONE ((void *)0)
#define EMPTY
#define release drop
#define wrap(x) wrap(inner(x))
"""


@pytest.fixture
def read(tmp_path):
    def read(code, headers=None, **settings):
        write_files(tmp_path, {"a.c": code, **(headers or {})})
        return read_c(Job("c", str(tmp_path / "a.c"), **settings))[0]

    return read


def functions(unit):
    return [procedure for procedure in unit.procedures if not procedure.is_initialiser]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_call_has_its_own_place_or_that_of_its_macro(read, line_end):
    code = """\ufeff#include "macros.h"
        #line 900 "other.y"
        void f(int *p) { /* é */
            plain(p,   /* a
                b */ "//");  TWICE(*p); EMPTY
            CHECK(test(p,
                       NONE) > 0); after(p);
            ID(ID(deep(p))); release(p);
            wrap(p);
            _Pragma("omp barrier") spli\\
ced(p);
        }
    """.replace("\n", line_end).encode()
    (procedure,) = functions(read(code, {"macros.h": MACROS}))
    places = {
        call.callee: (call.location.line, " ".join(code[call.location.start : call.location.end].decode().split()))
        for call in calls_in(procedure)
    }
    assert places.pop("inner")[0] == 9
    assert places.pop("spliced")[0] == 10
    assert places == {
        "plain": (4, 'plain(p, /* a b */ "//")'),
        "first": (5, "TWICE(*p)"),
        "second": (5, "TWICE(*p)"),
        "test": (6, "test(p, NONE)"),
        "fail": (6, "CHECK(test(p, NONE) > 0)"),
        "after": (7, "after(p)"),
        "deep": (8, "deep(p)"),
        "drop": (8, "release(p)"),
        "wrap": (9, "wrap(p)"),
    }
    second = next(call for call in calls_in(procedure) if call.callee == "second")
    assert code[slice(*second.argument_locations[0][1:])] == b"*p"


TOKENS = st.lists(st.sampled_from([b"a", b"b", b"M", b"(", b")", b",", b";", b"+", b"1"]), max_size=12)


@given(TOKENS, TOKENS.filter(bool))
def test_whatever_a_line_becomes_every_token_is_kept_and_placed_within_it(written, expanded):
    source = b" ".join(written)
    target = SourceMap(source)
    Alignment(source, 0, len(source), b" ".join(expanded), target).write()
    assert bytes(target.text).split() == expanded
    for offset in range(len(target.text)):
        start, end = target.source_span(offset, offset + 1)
        assert 0 <= start <= end <= len(source)


def test_a_missing_header_and_an_error_directive_cost_nothing(read):
    code = '#include "no such.h"\n#error run configure\n#include "macros.h"\nvoid f(void) { release(0); }'
    unit = read(code, {"macros.h": MACROS})
    assert (callees(functions(unit)[0]), unit.missing_headers, unit.notes) == (["drop"], ["no such.h"], [])


def test_functions_in_inactive_branches_are_expanded_once_each(read):
    code = """
        #ifdef _WIN32
        #  include "macros.h"
        void both(void) { release(0); }
        #  if OLD
        void nested(void) { TWICE(1); }
        #  endif
        void optional(int n) { work(); }
        #else
        #  define optional(n)
        void both(void) { posix(); }
        #endif
        void f(void) {
        #ifdef _WIN32
            windows();
        #endif
            optional(1); last();
        }
    """
    unit = read(code, {"macros.h": MACROS})
    assert sorted((one.location.line, one.name, one.is_active, callees(one)) for one in functions(unit)) == [
        (4, "both", False, ["drop"]),
        (6, "nested", False, ["first", "second"]),
        (8, "optional", False, ["work"]),
        (11, "both", True, ["posix"]),
        (13, "f", True, ["last"]),
    ]
    assert unit.notes == []


def test_a_function_that_a_macro_swallows_is_read_from_its_plain_text(read):
    unit = read("void f(void) { g(); }\n#define END(x)\nvoid g(void) { END(; }\nvoid h(void) { f(); }\n")
    assert sorted(one.name for one in functions(unit)) == ["f", "g", "h"]
    assert "4: h was read without preprocessing" in unit.notes


def test_a_function_keeps_the_name_that_graphs_give_it(read):
    unit = read("#define TEST(n) void test_##n(void)\n#define ONE(n) int n(void) { return 1; }\nONE(a)\nTEST(b) { }")
    assert [(one.symbol, one.name) for one in functions(unit)] == [("a", "a"), ("test_b", "TEST")]


def test_what_is_included_within_a_function_has_the_place_of_the_directive(read):
    unit = read('void f(void) {\n#define X(n) n();\n#include "list.h"\n}', {"list.h": "X(one)\nX(two)\n"})
    assert [(call.callee, call.location.line) for call in calls_in(functions(unit)[0])] == [("one", 3), ("two", 3)]


def test_an_include_cycle_ends(read):
    headers = {"x.h": '#include "y.h"\n#include "y.h"\n#define go went\n', "y.h": '#include "x.h"\n#include "x.h"\n'}
    assert callees(functions(read('#include "x.h"\nvoid f(void) { go(); }', headers))[0]) == ["went"]


@pytest.mark.parametrize(
    ("doublings", "timeout", "cause"),
    [(12, 60, "its macros expand to more than 2 MiB"), (60, 60, "more than 16 MiB"), (60, 0.001, "0.001 s or 1 GiB")],
)
def test_a_macro_that_expands_without_bound_falls_back_to_the_plain_text(read, doublings, timeout, cause):
    macros = f"#define M0 {'x' * 1000};\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(doublings))
    unit = read(f"{macros}void f(void) {{ M{doublings}; g(); }}", timeout=timeout)
    assert callees(functions(unit)[0]) == ["g"]
    assert unit.notes[0].startswith("1: read without preprocessing") and cause in unit.notes[0]
