"""A full disk and damaged files lose nothing, and the next run recovers."""

import json
import resource
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers.kernels import description, needs_pocl
from helpers.loops import program
from helpers.processes import started

from poem.experiment.resuming import FoldStore
from poem.frontend.cache import stored_graphs
from poem.frontend.job import Job
from poem.support import files
from poem.support.errors import CompileError, PoemError
from poem.support.measurements import Measurements
from poem.tasks.opencl.measure import kernel_file, kernels
from poem.tasks.vectorize.measure import loop_file
from poem.tasks.vectorize.measure.loops import conditions_of, measure_loops
from poem.tasks.vectorize.program import run_command
from poem.tasks.vectorize.vectorizer import Vectorizer

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="writes to /dev/full"), pytest.mark.usefixtures("cli")]
FUNCTION = "int f(int a) { return a; }\n"


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_full_disk_is_named_and_the_old_output_stays(monkeypatch, has_nameless_files):
    if not has_nameless_files:
        monkeypatch.setattr(files, "_nameless_file", lambda folder: None)
    Path("out").write_text("old")
    with pytest.raises(OSError, match="too large: 'out'"), room_for(100):
        files.write_atomically("out", bytes(101))
    assert (list(Path().iterdir()), Path("out").read_text()) == ([Path("out")], "old")
    files.write_atomically("out", b"new")
    assert (list(Path().iterdir()), Path("out").read_text()) == ([Path("out")], "new")


def test_a_full_stdout_is_one_line():
    with Path("/dev/full").open("wb") as full, started("--version", stdout=full) as process:
        assert (process.wait(), process.stderr.read()) == (2, "poem: stdout: No space left on device\n")


def test_a_programs_output_that_was_cut_short_is_not_compared():
    with pytest.raises(OSError, match="too large"), room_for(100):
        run_command("run", "head -c 200 /dev/zero; true", 60)


def test_a_compilers_full_disk_is_not_blamed_on_the_code():
    Path("a.o").symlink_to("/dev/full")
    with pytest.raises(PoemError, match="No space left") as caught:
        Vectorizer(("-O1",)).build_object(FUNCTION.encode(), Path("a.o"))
    assert not isinstance(caught.value, CompileError)
    with pytest.raises(CompileError):
        Vectorizer(("-O1",)).report(b"#error No space left on device", keep_order=False)


def test_a_cache_that_cannot_be_written_is_told_once(cli, monkeypatch):
    for name in ("a.c", "b.c", "cache"):
        Path(name).write_text(FUNCTION)
    monkeypatch.setenv("POEM_CACHE_DIR", "cache")
    result = cli("graph", "a.c", "b.c", "--ir", "source", "--jobs", 1)
    assert (result.status, len(result.lines), result.err.count("cannot write to the cache cache")) == (0, 2, 1)


def test_a_damaged_cache_entry_is_built_again(monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", "cache")
    stored = stored_graphs(job := Job("c", code=FUNCTION, ir="source"))
    (entry,) = Path("cache").glob("*/*/*")
    whole = entry.read_bytes()
    no_graphs = whole[: whole.index(stored) + 12].ljust(len(whole), b"\0")
    for damaged in (b"", whole[:-1], bytes(len(whole)), no_graphs):
        entry.write_bytes(damaged)
        assert (stored_graphs(job), entry.read_bytes()) == (stored, whole)


@pytest.mark.parametrize("damaged", [b"", b'{"result": [1, ', b"\xff\0\0"])
def test_a_damaged_fold_is_run_again(damaged):
    FoldStore(Path("folds")).run({"a": lambda: 1, "b": lambda: 2}, 1)
    Path("folds/b.json").write_bytes(damaged)
    store = FoldStore(Path("folds"))
    assert (store.run({"a": lambda: 3, "b": lambda: 4}, 1), store.resumed) == ({"a": 1, "b": 4}, 1)


def test_a_loop_that_failed_is_tried_again_and_one_run_writes_at_a_time():
    add, compiler, path = program("add", "a[i] += 3;"), Vectorizer(("-O1",)), Path("m")
    Measurements(conditions_of(compiler), [loop_file.MeasuredLoop(add, "it crashed")]).write(path)
    with files.exclusive(path), pytest.raises(PoemError, match="another run is writing m"):
        measure_loops([add], path, compiler, 1)
    assert [loop.error for loop in measure_loops([add], path, compiler, 1).results] == [None]
    assert list(Path().iterdir()) == [path]


@needs_pocl
def test_a_kernel_that_failed_is_tried_again_and_one_run_writes_at_a_time(cli):
    Path("k.jsonl").write_text(json.dumps(description()))
    earlier = Measurements(kernels.conditions_of(kernels.find_devices(["0"]), [1]))
    earlier.results = [kernel_file.MeasuredKernel(*kernel_file.read_programs(Path("k.jsonl")), "it does not build")]
    earlier.write(kept := Path("t.csv.times.gz"))
    command = ("measure", "kernels", "k.jsonl", "-o", "t.csv", "--device", 0)
    with files.exclusive(Path("t.csv")):
        assert cli(*command).is_refusal("another run is writing t.csv")
    assert cli(*command).status == 0
    assert [kernel.error for kernel in kernel_file.read_measurements(kept).results] == [None]


def test_an_output_that_names_an_open_file_is_added_to(tmp_path):
    with (tmp_path / "log").open("ab", buffering=0) as log:
        log.write(b"earlier, ")
        files.write_atomically(f"/dev/fd/{log.fileno()}", b"later")
    assert (tmp_path / "log").read_bytes() == b"earlier, later"
