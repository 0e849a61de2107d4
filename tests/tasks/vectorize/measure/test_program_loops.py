"""Measuring the loops of a program where they run, and learning from them."""

import shlex
import shutil
from pathlib import Path

import pytest

import poem
from poem.tasks.vectorize.measure.program_file import read_any_measurements
from poem.tasks.vectorize.vectorizer import Setting
from poem.toolchain.clang import zig_tool
from poem.toolchain.targets import X86_64, host_target

pytestmark = pytest.mark.skipif(not shutil.which("gcc") or host_target() != X86_64, reason="links for x86-64 with gcc")
FIXTURE = Path(__file__).parents[3] / "fixtures" / "v1.program-loops.jsonl"
MAIN = """float a[64], total;
volatile int n = 6;
int main(void) {
    int count = n;
    for (int i = 0; i < count; i++) a[i] = i;
    for (int pass = 0; pass < 50000; pass++) {
        for (int i = 0; i < count; i++)
            total += a[i];
        a[pass % 6] = n;
    }
    return 0;
}
"""
CLANG = f"{shlex.join(zig_tool('clang'))} --target={X86_64} -O3 -fPIC -c main.c -o main.o && gcc main.o -o main"


def measure(cli, build, run="./main"):
    Path("main.c").write_text(MAIN)
    result = cli("measure", "program", "main.c", "-o", "m.jsonl", "--build", build, "--run", run, "--", "-O3")
    assert Path("main.c").read_text() == MAIN
    return result


def test_a_busy_loop_is_timed_with_each_pragma_that_fits_it(cli):
    assert "holds 1 loops" in measure(cli, CLANG).err
    assert b"POEM_PROBES" not in Path("main").read_bytes()
    (loop,) = read_any_measurements(Path("m.jsonl")).results
    assert (loop.program.id, loop.program.trips, loop.program.reassociates) == ("main.c:7", (50000, 6, 0), True)
    assert [it for it in loop.settings if it.vf > 1] == [Setting(2, 1), Setting(2, 2), Setting(4, 1)]


def test_version_1_opens_whole_and_teaches_a_model(tmp_path):
    read_any_measurements(FIXTURE).write(tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == FIXTURE.read_bytes()
    assert poem.train_vectorizer(FIXTURE, epochs=1, device="cpu").training["real_loops"] == 1


@pytest.mark.parametrize(
    ("build", "run", "words"),
    [("gcc main.c -o main", "./main", "is not Clang"), (CLANG, "true", "ran no loop"), ("false", "true", "failed")],
    ids=["gcc", "another program", "a failing build"],
)
def test_times_that_would_mean_nothing_are_refused(cli, build, run, words):
    result = measure(cli, build, run)
    assert result.status == 2 and words in result.err.splitlines()[-1]
    assert not Path("m.jsonl").exists()
