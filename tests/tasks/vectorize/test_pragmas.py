import shutil
import subprocess

import pytest
from helpers.loops import AVX2
from hypothesis import example, given
from hypothesis import strategies as st

from poem.frontend.syntax.source import Source
from poem.tasks.vectorize.pragmas import AFTER_MACRO, HAS_PRAGMA, IN_MACRO, MAKES_ERROR, LoopFile, with_warnings
from poem.tasks.vectorize.trials import without_trials
from poem.tasks.vectorize.vectorizer import Setting
from poem.toolchain.clang import zig_tool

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
@example(PLACES, "\r\n", b"", False)
@example(PLACES, "\r\n", b"", True)
def test_clang_heeds_each_pragma_and_only_spaces_change_besides(bodies, line_end, bom, trial):
    text = "".join(function(body, f"f{index}") for index, body in enumerate(bodies))
    content = bom + text.replace("\n", line_end).encode("latin-1")
    file = LoopFile(content)
    assert [site.obstacle for site in file.sites] == [None] * len(bodies)
    patched, positions = file.patched(dict.fromkeys(file.sites, SETTING), trial=trial)
    report = AVX2.report(with_warnings(Source(patched).text), keep_order=True)
    assert all(report.obeys(position, SETTING) for position in positions.values())
    rest = iter(patched)
    assert all(byte in rest for byte in content.replace(b" ", b""))
    assert without_trials(patched) == (content if trial else patched)
    assert len(patched.splitlines()) == len(file.patched(dict.fromkeys(file.sites, SETTING))[0].splitlines())
    assert not set(patched.replace(line_end.encode(), b"")) & set(b"\r\n")
    assert [site.obstacle for site in LoopFile(patched).sites] == [HAS_PRAGMA] * len(bodies)


def test_a_pragma_takes_the_indent_of_its_loop():
    file = LoopFile(function(f"\t {LOOP}\n").encode())
    expected = function(f"#ifdef __clang__\n\t {SETTING.pragma}\n#endif\n\t {LOOP}\n")
    assert file.patched({file.sites[0]: SETTING})[0].decode().endswith(expected)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("lines", [("{}", ""), ("// the last line has no end", "{}")])
def test_a_guard_on_the_first_or_last_line_gets_the_line_ends_of_the_file(lines, line_end):
    file = LoopFile(line_end.join(lines).format(function(LOOP).replace("\n", "")).encode())
    patched = file.patched({file.sites[0]: SETTING})[0].decode()
    assert line_end.join(["{", "#ifdef __clang__", f"    {SETTING.pragma}", "#endif", f"    {LOOP}"]) in patched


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
        (f'#pragma clang diagnostic error "-Wpass-failed"\n{LOOP}', MAKES_ERROR),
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


def with_every_pragma(text, **options):
    file = LoopFile(text.encode())
    return file.patched({site: SETTING for site in file.sites if not site.obstacle}, **options)[0].decode()


BUILDS = [
    *("-O0", "-O1", "-O2", "-Os", "-Oz", "-Og", "-Os -g", "-O2 --coverage", "-Os -flto"),
    *("-O2 -fsanitize=undefined", "-O2 -fsanitize=address", "-O2 -fprofile-instr-generate"),
]


@pytest.mark.parametrize("trial", [False, True])
@pytest.mark.parametrize(
    ("compiler", "builds"), [(zig_tool("clang"), BUILDS), (["gcc"], ["-O2"])], ids=["clang", "gcc"]
)
def test_a_patched_file_builds_wherever_it_did(tmp_path, compiler, builds, trial):
    if not shutil.which(compiler[0]):
        pytest.skip(f"needs {compiler[0]}")
    # Clang reports a loop that was inlined at its caller, which here comes first.
    caller = "static void inlined(int *, int, int);\nvoid caller(int *a, int n) { inlined(a, n, n); }\n"
    others = [function(f"(void)k;\n{body}", f"f{index}") for index, body in enumerate(PLACES)]
    text = caller + "static " + function(f"(void)k;\n{LOOP}\n", "inlined") + "".join(others)
    (tmp_path / "a.c").write_text(with_every_pragma(text, trial=trial), "utf-8")
    for flags in builds[::3] if trial else builds:
        command = [*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", *flags.split(), "-c", "a.c"]
        built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert built.returncode == 0, (flags, built.stderr)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("\N{BYTE ORDER MARK}", "#include <stddef.h>\n"),
        ("// SPDX-License-Identifier: MIT\n", "#include <stddef.h>\n"),
        ("/* A licence.\n\n   More of it. */\n\n", "/* What f does,\n\n   at length. */\n"),
        ("", "/* A licence.\n */ #include <stddef.h>\n"),
        ("", '#pragma GCC diagnostic push\n#pragma clang diagnostic ignored "-Wpass-failed"\n'),
    ],
)
def test_the_warning_is_silenced_once_below_the_licence(before, after):
    once = with_every_pragma(before + after + function(f"{LOOP}\n"))
    assert once.startswith(f"{before}#ifdef __clang__\n") and f'"-Wpass-failed"\n#endif\n\n{after}void f' in once
    twice = with_every_pragma(once + function(f"{LOOP}\n", "g"))
    assert twice.startswith(once) and twice.count("-Wpass-failed") == once.count("-Wpass-failed")
    assert twice.count(SETTING.pragma) == 2


def test_a_declined_pragma_is_still_heard_of_in_a_patched_file():
    patched = with_every_pragma("void g(void);\n" + function("for (int i = 0; i < n; i++) g();\n")).encode()
    assert "[-Wpass-failed" not in AVX2.report(patched, keep_order=True).text
    assert "[-Wpass-failed" in AVX2.report(with_warnings(patched), keep_order=True).text
