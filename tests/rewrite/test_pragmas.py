import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.loops import AVX2

from poem.rewrite.pragmas import AFTER_MACRO, HAS_PRAGMA, IN_MACRO, LoopFile
from poem.syntax.source import Source
from poem.toolchain.vectorizer import Setting

SETTING = Setting(4, 2)
LOOP = "for (int i = 0; i < n; i++) a[i] += 1;"
PLACES = [
    f"    {LOOP}\n",
    f"\t{LOOP} // caf\xe9\n",
    f"if (k) {LOOP}\n",
    f"if (k) a[0] = 1; else {LOOP}\n",
    f"if (k)\n  {LOOP}\nelse\n  a[1] = 2;\n",
    f"for (int j = 0; j < k; j++, a += n)\n  {LOOP}\n",
    f"switch (k) {{ case 1: {LOOP} }}\n",
    f"/* for (;;) */ {LOOP}\n",
    f"k++; \\\n  {LOOP}\n",
    f"#if 1\n{LOOP}\n#endif\n",
    "{ int i = 0; while (i < n) a[i++] += 1; }\n",
    "{ int i = 0;\n  do a[i] += 1; while (++i < n); }\n",
    f"do {{\n {LOOP}\n}} while (0);\n",
]


def function(body, name="f"):
    return f"void {name}(int *a, int n, int k) {{\n{body}}}\n"


@given(
    st.lists(st.sampled_from(PLACES), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.booleans(),
)
def test_clang_heeds_each_pragma_and_no_other_byte_changes(bodies, line_end, bom, guard):
    text = "".join(function(body, f"f{index}") for index, body in enumerate(bodies))
    content = bom + text.replace("\n", line_end).encode("latin-1")
    file = LoopFile(content)
    assert [site.obstacle for site in file.sites] == [None] * len(bodies)
    patched, positions = file.patched(dict.fromkeys(file.sites, SETTING), guard=guard)
    report = AVX2.report(Source(patched).text, keep_order=True)
    assert all(report.obeys(position, SETTING) for position in positions.values())
    rest = iter(patched)
    assert all(byte in rest for byte in content)
    assert not set(patched.replace(line_end.encode(), b"")) & set(b"\r\n")
    assert [site.obstacle for site in LoopFile(patched).sites] == [HAS_PRAGMA] * len(bodies)


def test_a_pragma_takes_the_indent_of_its_loop():
    file = LoopFile(function(f"\t {LOOP}\n").encode())
    assert file.patched({file.sites[0]: SETTING})[0].decode() == function(f"\t {SETTING.pragma}\n\t {LOOP}\n")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("lines", [("{}", ""), ("// the last line has no end", "{}")])
def test_a_guard_on_the_first_or_last_line_gets_the_line_ends_of_the_file(lines, line_end):
    file = LoopFile(line_end.join(lines).format(function(LOOP).replace("\n", "")).encode())
    patched = file.patched({file.sites[0]: SETTING}, guard=True)[0].decode()
    assert line_end.join(["{", "#ifdef __clang__", SETTING.pragma, "#endif", LOOP]) in patched


@pytest.mark.parametrize(
    ("body", "obstacle"),
    [
        (f"#pragma clang loop unroll(disable)\n{LOOP}", HAS_PRAGMA),
        (f"# pragma omp simd\n\n/* why */\n{LOOP}", HAS_PRAGMA),
        (f"#ifdef _OPENMP\n#pragma omp simd\n#endif\n{LOOP}", HAS_PRAGMA),
        (f"#pragma omp for collapse(2)\nfor (int j = 0; j < k; j++)\n{LOOP}", HAS_PRAGMA),
        (f'_Pragma("GCC ivdep") {LOOP}', HAS_PRAGMA),
        (f"NO_VECTORIZE\n{LOOP}", AFTER_MACRO),
        (f"UNROLL(4)\n{LOOP}", AFTER_MACRO),
        (f"#pragma omp for\nfor (int j = 0; j < k; j++)\n{LOOP}", None),
        (f"#pragma scop\n{LOOP}", None),
        ("\N{NO-BREAK SPACE} " + LOOP, None),
    ],
)
def test_what_the_author_asked_for_is_respected(body, obstacle):
    assert [site.obstacle for site in LoopFile(function(body + "\n").encode()).sites] == [obstacle]


def test_a_loop_in_a_macro_is_never_a_place_for_a_pragma():
    file = LoopFile(f"#define ALL {LOOP}\n{function(f'ALL; TIMED({LOOP});')}".encode())
    assert not [site for site in file.sites if not site.obstacle]
    assert file.site_at((3, 1)).obstacle == IN_MACRO


def test_a_loop_in_the_second_of_two_bodies_takes_one_pragma():
    file = LoopFile(f"void f(int *a, int n)\n#if SLOW\n{{ g(); }}\n#else\n{{\n{LOOP}\n}}\n#endif\n".encode())
    site = file.site_at((6, 1))
    assert site.obstacle is None
    content, positions = file.patched({site: SETTING})
    assert LoopFile(content).site_at(positions[site]).obstacle == HAS_PRAGMA
