"""However a command is stopped, it ends quietly, leaves nothing behind, and the next run recovers."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from signal import SIGINT, SIGKILL, SIGTERM

import pytest
from helpers.kernels import description, needs_pocl
from helpers.loops import program
from helpers.processes import has_descendant, started, stop, wait_until

from poem.tasks.classify.demo import demo_rows
from poem.tasks.vectorize.measure.loop_file import read_measurements

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"), pytest.mark.usefixtures("cli")]
ENDINGS = {SIGINT: (-SIGINT, "poem: interrupted\n"), SIGTERM: (143, "poem: interrupted\n"), SIGKILL: (-SIGKILL, "")}
FUNCTION = "int f(int a) { return a; }\n"
# Clang's preprocessor would take days.
ENDLESS = "#define A0 0\n" + "".join(f"#define A{n + 1} A{n}+A{n}\n" for n in range(44)) + "#if A44\n#endif\n"


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def is_writing_here(process):
    links = Path(f"/proc/{process.pid}/fd").iterdir()
    with suppress(FileNotFoundError):  # it closed one meanwhile
        return any(link.readlink().parent == Path.cwd() for link in links)


@pytest.mark.parametrize("number", ENDINGS)
def test_a_busy_compiler_ends_too_and_the_old_output_stays(number):
    Path("a.c").write_text(FUNCTION)
    Path("endless.c").write_text(ENDLESS + FUNCTION)
    Path("out.json").write_text("old")
    with started("graph", "a.c", "endless.c", "-o", "out.json", "--jobs", 1, "--timeout", 1000) as process:
        wait_until(lambda: is_writing_here(process) and has_descendant(process, "clang"))
        assert stop(process, number) == ENDINGS[number]
    assert sorted(path.name for path in Path().iterdir()) == ["a.c", "endless.c", "out.json"]
    assert Path("out.json").read_text() == "old"


@pytest.mark.parametrize("is_working", [False, True])
def test_ctrl_c_raises_nothing_within_an_import(is_working):
    library = "import os, signal\ntry: signal.raise_signal(signal.SIGINT)\nexcept BaseException: os.abort()"
    Path("library.py").write_text(library)
    script = f"""
import threading, time
from poem.cli import main
if {is_working}:
    threading.Thread(target=time.sleep, args=[1000], daemon=True).start()
main.run = lambda arguments: (__import__("library"), time.sleep(60))
main.main()
"""
    with started(program=(sys.executable, "-c", script)) as process:
        assert (process.wait(), process.stderr.read()) == (-SIGINT, "poem: interrupted\n" * is_working)


def test_ctrl_c_while_the_command_line_loads():
    Path("typer.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGINT)")  # -m looks here first
    with started("--help") as process:
        assert (process.wait(), process.stderr.read()) == (-SIGINT, "")


def test_a_closed_pipe_ends_it_as_it_ends_other_tools():
    Path("a.c").write_text(FUNCTION)
    reading, writing = os.pipe()
    os.close(reading)
    with started("graph", "a.c", "--ir", "source", stdout=writing) as process:
        os.close(writing)
        assert (process.wait(), process.stderr.read()) == (141, "")


@pytest.mark.parametrize("number", [SIGINT, SIGKILL])
def test_the_processes_of_folds_end_too(number, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")  # a slim container has no pgrep
    script = """
import time
from poem.experiment.resuming import as_they_finish
try:
    list(as_they_finish([lambda: (open("busy", "w"), time.sleep(1000))] * 2, 2))
except KeyboardInterrupt:
    pass
"""
    with started(program=(sys.executable, "-c", script)) as process:
        wait_until(Path("busy").exists if number == SIGKILL else lambda: has_descendant(process, "LokyProcess-2"))
        assert "Traceback" not in stop(process, number)[1]


def test_a_users_command_ends_with_all_that_it_started():
    script = "from poem.tasks.vectorize.program import run_command\n"
    script += "run_command('run', 'sleep 1000 & sleep 1001', 1000)"
    with started(program=(sys.executable, "-c", script)) as process:
        wait_until(lambda: has_descendant(process, "sleep\0001001"))
        assert stop(process, SIGKILL) == ENDINGS[SIGKILL]


@pytest.mark.slow
@pytest.mark.parametrize("number", ENDINGS)
def test_a_loop_that_never_ends_is_stopped_and_measuring_resumes(cli, number):
    add, hang = program("add", "a[i] += 3;"), program("hang", "a[i] = 1;", after='creat("hung", 0600); for (;;);')
    hang = asdict(hang) | {"context": hang.context + "int creat(const char *, unsigned);\n"}
    write_lines("loops.jsonl", [asdict(add), hang])
    with started("measure", "loops", "loops.jsonl", "-o", "m", "--timeout", 1000) as process:
        wait_until(Path("hung").exists)
        assert cli("measure", "loops", "loops.jsonl", "-o", "m").is_refusal("another run is writing m")
        assert stop(process, number) == ENDINGS[number]
    assert number == SIGKILL or [loop.program for loop in read_measurements(Path("m")).loops] == [add]
    for library in Path("m.unfinished").glob("*.so"):
        os.truncate(library, 100)
    write_lines("loops.jsonl", [asdict(add)])
    assert "holds 1 loops" in cli("measure", "loops", "loops.jsonl", "-o", "m").err
    assert [path.name for path in Path().glob("m*")] == ["m"]


@needs_pocl
@pytest.mark.slow
def test_a_killed_run_of_kernels_frees_its_output(cli):
    write_lines("hang.jsonl", [description("kernel void f(volatile global float *a, int n) { while (a[0] < 2); }")])
    write_lines("k.jsonl", [description()])
    with started("measure", "kernels", "hang.jsonl", "-o", "t.csv", "--timeout", 1000) as process:
        wait_until(lambda: Path("t.csv.lock").exists() and has_descendant(process, "kernel_child"))
        assert cli("measure", "kernels", "k.jsonl", "-o", "t.csv").is_refusal("another run")
        assert stop(process, SIGKILL) == ENDINGS[SIGKILL]
    assert "holds 1 launches" in cli("measure", "kernels", "k.jsonl", "-o", "t.csv").err


@pytest.mark.slow
def test_killed_training_resumes_to_the_same_model(cli):
    write_lines("t.jsonl", demo_rows(90))
    options = ("t.jsonl", "--ir", "source", "--epochs", 12)
    with started("train", *options, "-o", "resumed") as process:
        wait_until(Path("resumed.checkpoint").exists)
        stop(process, SIGKILL)
    assert "resuming after epoch" in cli("train", *options, "-o", "resumed").err
    Path("whole.checkpoint").write_bytes(b"")
    assert "whole.checkpoint is damaged" in cli("train", *options, "-o", "whole").err
    resumed, whole = (cli("predict", name, "t.jsonl", "--format", "json").lines for name in ("resumed", "whole"))
    assert resumed == whole and len(whole) == 90


@pytest.mark.slow
def test_two_commands_share_one_cache(monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", "cache")
    for number in range(30):
        Path(f"{number}.c").write_text(f"int f(int a) {{ return a + {number}; }}")
    command = ("graph", ".", "--ir", "source", "--jobs", 1)
    with started(*command, stdout=subprocess.PIPE) as one, started(*command, stdout=subprocess.PIPE) as other:
        output, errors = one.communicate()
        assert other.communicate() == (output, errors)
    assert (one.returncode, other.returncode, len(output.splitlines()), errors) == (0, 0, 30, "")
    assert len(list(Path("cache").glob("*/*/*"))) == 30
