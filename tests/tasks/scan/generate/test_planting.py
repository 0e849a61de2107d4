import textwrap
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import poem
from poem.graph.program import fingerprint
from poem.tasks.scan.generate.flaws.planting import KINDS, plant

C = """
int load(const char *name, int *table, int size, int at) {
    char label[32];
    if (at >= size)
        return -1;
    int first = table[at];
    char *copy = malloc(size);
    if (copy == NULL)
        return -1;
    copy[0] = 0;
    strlcpy(label, name, sizeof(label));
    for (int i = 0; i < size; i++)
        copy[i] = table[i];
    consume(copy);
    free(copy);
    report(label);
    return first;
}
"""
JAVA = """
int load(String name, int[] table, int at) throws IOException {
    if (at >= table.length)
        return -1;
    int total = table[at];
    String mode = System.getProperty(name);
    if (mode == null)
        return -1;
    total += mode.length();
    for (int i = 0; i < table.length; i++)
        total += table[i];
    try (InputStream in = new FileInputStream(name)) {
        total += in.read();
    }
    return total;
}
"""
FUNCTIONS = {"c": C.strip(), "java": JAVA.strip()}


def planted(language, kind, seed=0, code=None):
    return list(plant(textwrap.dedent(code or FUNCTIONS[language]), language, [kind], Random(seed)))


def key(code, language):
    return fingerprint(poem.build_graph(code, language, "source"))


@pytest.mark.parametrize(("language", "kind"), [(name, kind) for name in FUNCTIONS for kind in KINDS[name]])
def test_every_kind_gives_twins_with_different_graphs(language, kind):
    (one,) = planted(language, kind)
    assert key(one.flawed, language) != key(one.safe, language)


@pytest.mark.parametrize(
    ("language", "kind", "cwe", "line", "gone"),
    [
        ("c", "dropped null check", "CWE-476", "copy[0] = 0;", "NULL"),
        ("c", "dropped bounds check", "CWE-125", "int first = table[at];", "at >= size"),
        ("c", "dropped release", "CWE-772", "char *copy = malloc(size);", "free(copy)"),
        ("c", "unbounded copy", "CWE-787", "strcpy(label, name);", "strlcpy"),
        ("java", "dropped null check", "CWE-476", "total += mode.length();", "null"),
        ("java", "dropped release", "CWE-772", "InputStream in = new FileInputStream(name);", "try"),
    ],
)
def test_the_flaw_and_its_line(language, kind, cwe, line, gone):
    (one,) = planted(language, kind, seed=1)
    assert (one.cwe, one.flawed.splitlines()[one.line - 1].strip()) == (cwe, line)
    assert gone not in one.flawed


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("dropped null check", "int f(char *p) { if (!p) return 0; return p[0]; }"),  # callers may never pass null
        ("dropped release", "char *f(void) { char *p = malloc(4); if (fail()) { free(p); return 0; } return p; }"),
        ("shifted bound", "void f(int *a, int n) { for (int i = 0; i < n - 1; i++) a[i] = 0; }"),
        ("use after free", "void f(char *p) { done(); free(p); }"),
    ],
)
def test_nothing_is_planted_that_the_function_does_not_show_to_be_a_flaw(kind, code):
    assert not planted("c", kind, code=code)


@given(st.integers(0, 10_000), st.sampled_from(sorted(KINDS["c"])))
def test_both_twins_still_compile(seed, kind):
    declarations = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nvoid *db; void consume(char *);"
    declarations += (
        "void report(char *); int sqlite3_exec(void *, ...), mysql_query(void *, ...), PQexec(void *, ...);\n"
    )
    for one in planted("c", kind, seed):
        assert [poem.build_graph(declarations + code, "c").ir_route for code in (one.flawed, one.safe)] == ["llvm"] * 2


def test_safe_twins_are_edited_too():
    safe = {one.safe for seed in range(20) for one in planted("c", "double free", seed)}
    assert len(safe - {FUNCTIONS["c"]}) > 1


def test_the_command_lists_functions_and_twins_and_repeats_with_a_seed(cli, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "a.c").write_text(C + C.replace("load", "other"))
    (tmp_path / "project" / "b.swift").write_text("func one() -> Int { 1 }")
    rows = cli("generate", "flaws", "project", "--most", "1").lines
    assert sorted(row["function"] for row in rows if row["source"] == "untouched") == ["load", "one", "other"]
    assert sorted(row["kind"] for row in rows if row["label"] and row["source"] == "planted") == sorted(KINDS["c"])
    assert [row["label"] for row in rows if row["source"] == "snippet"] == [1, 0, 1, 0]
    assert rows == cli("generate", "flaws", "project", "--most", "1").lines
    assert rows != cli("generate", "flaws", "project", "--most", "1", "--seed", "1").lines


def test_a_file_that_cannot_be_read_is_named_once(cli, tmp_path):
    (tmp_path / "a.c").write_text(C)
    (tmp_path / "gone.c").symlink_to("nowhere")
    assert cli("generate", "flaws", ".", "--most", "1").err.count("gone.c") == 1


def test_a_folder_without_functions_is_refused(cli, tmp_path):
    (tmp_path / "a.c").write_text("int x;")
    assert cli("generate", "flaws", ".").is_refusal("no function")
