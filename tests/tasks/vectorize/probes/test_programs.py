"""Real programs, built with gcc. Their hot nest gains so much that no outcome rests on a quiet machine."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from poem.tasks.vectorize.pragmas import LoopFile
from poem.tasks.vectorize.probes import instrumenting, profile, turns
from poem.tasks.vectorize.trials import without_trials

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
HEADER = """static void add(int *sum, const int *part, int n) {
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++)
            sum[y * n + x] += part[y * n + x];
}
"""
MAIN = """#include <stdio.h>
#include "add.h"
static int sum[1 << 20], part[1 << 20];
int main(void) {
    for (int i = 0; i < 777; i++) part[i] = i;
    for (int pass = 0; 6 > pass; pass++) add(sum, part, 1024);
    printf("%d at line %d\\n", sum[5], LINE);
    return 0;
}
"""
BUILD = "gcc -O1 -std=c99 -Wall -Wextra -pedantic -Werror -DLINE=__LINE__ main.c -o main"


@pytest.fixture
def vectorize(cli, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(profile, "_ENOUGH_SAMPLES", 30)
    Path("main.c").write_text(MAIN)
    Path("add.h").write_text(HEADER)

    def run(*arguments, build=BUILD):
        options = ("--build", build, "--run", "./main", "--format", "json")
        return cli("vectorize", "main.c", *options, *arguments, "--", "-O3", "-march=znver4", "-DLINE=0")

    return run


def test_a_profile_finds_the_hot_loop_in_a_header_and_counts_its_trips(vectorize):
    result = vectorize()
    cold, _, hot = result.lines
    assert (hot["path"], hot["line"], hot["trip_count"], hot["remedy"]) == ("add.h", 3, 1024, "--restructure")
    assert hot["time_share"] > 0.8 and cold["time_share"] < 0.1
    assert "sampling the time of 4 loops" in result.err and "add.h:2: with --restructure" in result.err
    assert (Path("main.c").read_text(), Path("add.h").read_text()) == (MAIN, HEADER)
    assert b"POEM_PROBES" not in Path("main").read_bytes()


def test_an_outer_loop_does_not_count_the_time_of_an_inner_one_again():
    outer, inner = LoopFile(HEADER.encode()).all_sites
    hot = profile.Profile({("a.h", outer): 0.5, ("a.h", inner): 0.375}, {})
    assert hot.shares_among("a.h", [outer, inner]) == {outer: 0.125, inner: 0.375}
    assert hot.shares_among("a.h", [outer]) == {outer: 0.5}


@pytest.mark.parametrize("flag", ["-fopenmp", "-Wno-unknown-pragmas"])
def test_a_loop_under_a_pragma_gets_its_share_of_the_time(vectorize, monkeypatch, flag):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    pragma = "#ifndef SERIAL\n#pragma omp parallel for\n#endif\n"
    Path("add.h").write_text(HEADER.replace("        for (int y", f"{pragma}for (int y"))
    *_, hot = vectorize(build=f"{BUILD} {flag}").lines
    assert hot["time_share"] > 0.8 and (hot["trip_count"], hot["reason"]) == (None, "it has a pragma already")


def test_a_reshaped_nest_is_measured_in_a_few_builds_and_written(vectorize):
    *_, hot = vectorize("--verify", "--restructure", "--write", build=f"{BUILD} && echo >> builds").lines
    assert "`x` interchanged with `y`" in hot["restructuring"] and hot["speedup"] > 1.01
    assert len(Path("builds").read_text()) <= 8 and "poem" not in Path("add.h").read_text().lower()
    assert subprocess.check_output(f"{BUILD} && ./main", shell=True) == b"30 at line 7\n"


def test_a_nest_whose_new_shape_changes_the_output_is_left_as_it_was(vectorize):
    build = BUILD.replace("__LINE__", "$(grep -c 'The first branch' add.h)")
    *_, hot = vectorize("--verify", "--restructure", "--write", build=build).lines
    assert hot["restructuring"] is None and "printed something else" in hot["reason"]
    assert Path("add.h").read_text() == HEADER


def test_a_function_that_cannot_take_probes_costs_only_its_own(vectorize):
    jump = "#define IN inside:\nint odd(int n) { goto inside; while (n < 9) { IN n++; } return n; }\n"
    Path("main.c").write_text(MAIN + jump)
    lines = vectorize(build=BUILD.replace("gcc", "gcc -Wjump-misses-init")).lines
    assert [line["time_share"] is None for line in lines] == [False, False, True, False]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_probes_count_every_kind_of_loop_and_come_out_whole(tmp_path, line_end):
    content = b"""// a licence

int printf(const char *, ...);
int first(int n) { for (int i = 0;; i++) if (i == n) return i; }
int main(void) {
    int n = 0;
    if (n) while (n < 3) n++; else n = 1;
    do { if (n & 1) continue; } while (++n < 5);while (n < 7) if (n) n++; else break;
    return printf("%d", first(4) + __LINE__) - 2;
}
""".replace(b"\n", line_end)
    file = LoopFile(content)
    insertions = [it for number, site in enumerate(file.all_sites) for it in instrumenting.counter(file, site, number)]
    probed = instrumenting.with_probes(file, insertions, 15, samples=False)
    assert without_trials(probed) == content
    (tmp_path / "a.c").write_bytes(probed)
    np.zeros(15, np.uint64).tofile(tmp_path / "table")
    assert subprocess.check_output("gcc a.c && POEM_PROBES=table ./a.out", shell=True, cwd=tmp_path) == b"13"
    counts = np.fromfile(tmp_path / "table", np.uint64)[3:].reshape(-1, 3)
    assert counts[:, :2].tolist() == [[1, 5], [0, 0], [1, 4], [1, 2]]


def test_variants_are_compared_on_equal_work_despite_slow_runs_and_interruptions():
    random, cost = np.random.default_rng(0), np.array([1, 0.8, 1.3])
    whose = (random.permutation(256) + np.arange(3)[:, None]) % 3
    ticks = random.uniform(100, 9000, 256) * cost[whose] * np.array([[1], [1.4], [0.9]])
    ticks *= random.normal(1, 0.01, ticks.shape) * np.where(random.random(ticks.shape) < 0.03, 50, 1)
    found = turns._ticks(np.stack([whose, ticks + 60, np.ones_like(ticks)], 2), 3, 60)
    assert found / found[0] == pytest.approx(cost, rel=0.03)
