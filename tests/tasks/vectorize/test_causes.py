"""Why loops are left alone, in C, in headers and in C++."""

import shutil
from pathlib import Path

import pytest
from helpers.loops import BYTES

FLAGS = ("--", "-O3", "-march=znver4")
JSON = ("--format", "json")
LOOPS = {
    "for (int i = 0; i < n; i++) g(i);": "calls a function",
    "for (int i = 0; i < n; i++) p[i] = 0;": "by a call of memset",
    "for (int i = 0; i < 4; i++) p[i] *= 3;": "unrolls it completely",
    "for (int i = 0; i < n; i++) p[i] = sqrtf(p[i]);": "-fno-math-errno",
    "for (int i = 2; i < n; i++) p[i] = p[i - 2] * p[i - 1];": "an earlier one may have written",
    "for (int i = 0; i < n; i++) p[q[i]] += 1;": "computed values",
    "while (*q) *q++ |= 1;": "not known when it starts",
    "\n#ifdef OTHER\nfor (int i = 0; i < n; i++) p[i] += 1;\n#endif\n": "not compiled under these defines",
}


@pytest.fixture(autouse=True)
def bundled_clang(monkeypatch):
    for name in ("CC", "CXX"):
        monkeypatch.delenv(name, raising=False)


def test_each_loop_gets_a_line_with_its_cause(cli):
    functions = (f"void f{number}(float *p, int *q, int n) {{ {loop} }}\n" for number, loop in enumerate(LOOPS))
    Path("a.c").write_text("void g(int); float sqrtf(float);\n" + "".join(functions))
    result = cli("vectorize", "a.c", *JSON, *FLAGS)
    for line, words in zip(result.lines, LOOPS.values(), strict=True):
        assert words in f"{line['reason']} {line['remedy']}"
        assert f"a.c:{line['line']}: left alone: {line['reason']}" in result.err


def test_the_remedies_for_conditional_sums_work(cli):
    path = Path(shutil.copy(Path(__file__).with_name("cases") / "conditional_sums.c", "a.c"))
    peak, positive = cli("vectorize", path, "--allow-reassociation", *JSON, *FLAGS).lines
    assert "minimum or maximum" in peak["reason"] and "under a condition" in positive["reason"]
    assert "sum += test ? x : 0" in positive["remedy"]
    path.write_text(path.read_text().replace("if (p[i] > 0) s += p[i];", "s += p[i] > 0 ? p[i] : 0;"))
    assert cli("vectorize", path, "--allow-reassociation", *JSON, *FLAGS).lines[1]["vf"] > 1
    flags = peak["remedy"].removeprefix("build with ").split()
    peak = cli("vectorize", path, *JSON, *FLAGS, *flags).lines[0]
    assert peak["vf"] or "Clang gives it width" in peak["reason"]


def test_a_loop_around_an_inlined_one_is_not_said_to_be_removed(cli):
    Path("a.c").write_text(
        "static void add(int *p, int n) { for (int x = 0; x < n; x++) p[x] += x; }\n"
        "void f(int *p, int rows, int n) { for (int y = 0; y < rows; y++) add(p + y * n, n); }\n"
    )
    _, outer = cli("vectorize", "a.c", *JSON, *FLAGS).lines
    assert "is inlined into it" in outer["reason"]


@pytest.mark.parametrize("include", ['"light.h"', "<light.h>"])
def test_a_header_in_another_folder_of_the_project_is_found_without_flags(cli, include):
    for folder in (".git", "include", "src"):
        Path(folder).mkdir()
    Path("include/light.h").write_text(BYTES)
    Path("src/a.c").write_text(f"#include {include}\n")
    (line,) = cli("vectorize", "src", "--trip-count", "8", *JSON, *FLAGS).lines
    assert line["path"] == "include/light.h" and line["vf"]


def test_a_header_is_patched_as_its_includer_compiles_it(cli):
    Path("my héaders").mkdir()
    Path("my héaders/light.h").write_text(f"#ifdef LIGHT\n{BYTES.replace('unsigned char', 'pixel')}#endif\n")
    Path("a.c").write_text('#include <stdlib.h>\n#include "light.h"\n')
    Path("b.c").write_text('typedef unsigned char pixel;\n#define LIGHT\n#include "light.h"\n')
    (line,) = cli("vectorize", "a.c", "b.c", "--trip-count", "8", "--write", *JSON, *FLAGS, "-Imy héaders").lines
    assert (line["path"], line["line"]) == ("my héaders/light.h", 3)
    assert f"vectorize_width({line['vf']})" in Path(line["path"]).read_text()


def test_cpp_loops_get_pragmas_and_new_shapes(cli):
    Path("a.cpp").write_text("""#include <array>
template <class T> void brighten(T *row, const T *light, int width) {
    for (int x = 0; x < width; x++) row[x] = row[x] > light[x] ? row[x] : light[x];
}
template void brighten(unsigned char *, const unsigned char *, int);
struct Image {
    std::array<float, 1 << 16> pixels;
    int width, height;
    void scale(float by);
};
void Image::scale(float by) {
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            pixels[y * width + x] *= by;
}
""")
    result = cli("vectorize", "a.cpp", "--trip-count", "8", "--restructure", *JSON, *FLAGS, "-std=c++17")
    template, method = result.lines
    assert template["vf"] and method["restructuring"] == "`x` interchanged with `y`"
