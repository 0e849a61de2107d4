import shutil
import subprocess
from pathlib import Path

import pytest
from helpers.nests import searched

import poem
from poem.frontend.edits import edited

CASES = Path(__file__).parents[1] / "cases"
FLAGS = ("--", "-O3", "-march=znver4")
COLUMNS = "for (int x = 0; x < w; x++)\n for (int y = 0; y < h; y++)\n"


def function(body, before=""):
    arguments = "float *a, float *b, float *restrict r, float **rows, int *at, int w, int h, int pitch"
    return f"{before}\nint nest({arguments}) {{\n{body}\nreturn 0; }}\n"


def best(text):
    return edited(text.encode(), [searched(text).reshapings[0].replacement.edit]).decode()


@pytest.mark.parametrize(
    ("body", "before", "words"),
    [
        (COLUMNS + "G[y + 1][x] = G[y][x + 1];", "float G[99][99];", "reads and writes `G` would change"),
        (COLUMNS + "a[y * w + x] = a[y * w + x - 1];", "", "past the end of a row"),
        (COLUMNS + "a[y * w + x] = rows[y][x];", "", "an array of pointers"),
        (COLUMNS + "a[y * w + x] = b[at[y]];", "", "through `b`"),
        (COLUMNS + "a[y * w + x] = next();", "float next(void);", "calls `next`"),
        (COLUMNS + "a[y * w + x] = next(x);", "int n; float next(int x) { return n++; }", "calls `next`"),
        (COLUMNS + "a[y * w + x] = port;", "volatile int port;", "volatile"),
        (COLUMNS + "if (a[y * w + x]++) return 1;", "", "`return`"),
        (COLUMNS + "at[y * w + x + at[0]] = 1;", "", "writes `at`"),
        (f"float sum = 0;\n{COLUMNS} b[y * w + x] = sum += a[y * w + x] / 3;", "", "`sum` would change"),
        (f"int x;\n{COLUMNS.replace('int x', 'x')} a[y * w + x] = 1;\n*at = x;", "", "`x` may be read after"),
        (COLUMNS + "{\n#if 1\na[y * w + x] = 1;\n#endif\n}", "", "directive"),
        (COLUMNS + "{ a[y * w + x] = 1; { int w = 2; b[x] += w; } }", "", "called `w`"),
        (COLUMNS + "BOTH(x);", "#define BOTH(x) a[y * w + x] = 1; b[0] = 2", "macro"),
    ],
)
def test_what_cannot_be_proved_is_left_alone_with_the_cause(body, before, words):
    search = searched(function(body, before))
    assert not search.reshapings and words in " ".join(search.objections.values())


@pytest.mark.parametrize(
    ("statement", "before", "checks"),
    [
        ("a[y * w + x] *= 2;", "", None),
        ("r[y * w + x] = half(b[y * w + x]);", "static float half(float v) { return v / 2; }", None),
        ("{ int i = y * w + x; float *p = a + i; *p += 1; }", "", None),
        ("a[y * pitch + x] *= 2;", "", "w > 0 && h > 0 && pitch >= w)"),
        ("a[y * w + x] = b[y * w + x];", "", "ARRAYS_APART(a, 0, (ptrdiff_t)w * h, b, 0, (ptrdiff_t)w * h)"),
        ("a[y * PITCH + x] *= 2;", "#define PITCH 640", "PITCH >= w"),
    ],
)
def test_only_what_the_proof_needs_is_checked_at_run_time(statement, before, checks):
    after = best(function(COLUMNS + statement, before))
    assert after.index("int y = 0") < after.index("int x = 0")
    assert ("if (" not in after) if checks is None else (checks in after and COLUMNS[:27] in after.split("else")[1])


def test_a_split_keeps_comments_tabs_braces_and_line_ends():
    before = """void nest(double out[restrict 64], double in[restrict 64][64], int n)
{
\tint i, k;
\tfor (i = 0; i < n; i++) // each column
\t{
\t\t/* from nothing */
\t\tout[i] = 0;
\t\tfor (k = 0; k < n; k++)
\t\t\tout[i] += in[k][i]; /* down */
\t}
}
""".replace("\n", "\r\n")
    (split,) = (it for it in searched(before).reshapings if "jammed" not in it.description)
    assert edited(before.encode(), [split.replacement.edit]).decode().split("\r\n")[3:-2] == [
        *("\tfor (i = 0; i < n; i++) // each column", "\t{", "\t\t/* from nothing */", "\t\tout[i] = 0;", "\t}"),
        *("\tfor (k = 0; k < n; k++)", "\t\tfor (i = 0; i < n; i++)", "\t\t{"),
        *("\t\t\tout[i] += in[k][i]; /* down */", "\t\t}"),
    ]


def test_a_row_sum_is_jammed_with_a_variable_for_each_row_in_c89(tmp_path):
    text = """#define REAL float
void nest(REAL *out, const REAL *in, const REAL *x, int n) {
    int i, k;
    REAL sum;
    for (i = 0; i < n; i++) {
        const REAL *row = in + i * n;
        sum = 0;
        for (k = 0; k < n; k++) sum += row[k] * x[k];
        out[i] = sum;
    }
}
"""
    (tmp_path / "a.c").write_text(text)
    (line,) = poem.vectorize(tmp_path / "a.c", restructure=True, write=True, flags=FLAGS[1:])
    after = (tmp_path / "a.c").read_text()
    assert "REAL sum_1, sum_2, sum_3" in after and "sum_3 += row_3[k] * x[k];" in after and line["speedup"] > 1.5
    assert not any(line["restructuring"] for line in poem.vectorize(tmp_path / "a.c", restructure=True))
    if shutil.which("gcc"):
        strictly = "-std=c89 -pedantic -Wall -Wextra -Wshadow -Werror -fsyntax-only"
        subprocess.run(["gcc", *strictly.split(), tmp_path / "a.c"], check=True)


def test_nests_are_reshaped_only_on_request(cli):
    shutil.copy(CASES / "nests.c", "nests.c")
    plain = cli("vectorize", "nests.c", *FLAGS)
    assert all("#" in line or "/*" in line or line == "+" for line in plain.out.splitlines()[2:] if line[0] in "+-")
    assert all(f"nests.c:{line}: with --restructure" in plain.err for line in (5, 10, 20))
    product, sweep, relax, columns = cli(
        "vectorize", "nests.c", "--restructure", "--write", "--format", "json", *FLAGS
    ).lines
    assert product["restructuring"].startswith("`c` interchanged with `k`")
    assert sweep["restructuring"] == columns["restructuring"] == "`c` interchanged with `r`"
    assert "interchanged" not in relax["restructuring"]
    swapped = "  for (int r = 0; r < N; r++)\n    for (int c = 0; c < N; c++)\n      C[r][c] = A[r][c] + B[r][c];\n}\n"
    assert Path("nests.c").read_text().endswith(swapped)
