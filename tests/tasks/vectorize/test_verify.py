"""The programs here wait for a time that depends on the pragma, so that no outcome rests on real speed."""

import os
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from helpers.loops import BYTES, FLOAT_SUM
from helpers.processes import command_line, descendants, started, wait_until

import poem
from poem.tasks.vectorize import program
from poem.toolchain.clang import zig_tool

FLAGS = ("-O3", "-march=znver4")
FASTER = "grep -q pragma built || sleep 0.2; echo same"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")


@pytest.fixture
def verify(cli, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(program, "_MAX_WAIT", 0)  # a busy core does not change how long they wait
    Path("a.c").write_text(BYTES)

    def run(command, *arguments, build="cp a.c built"):
        options = ("--verify", "--build", build, "--run", command, "--top", "2", "--format", "json")
        return cli("vectorize", "a.c", *options, *arguments, "--", *FLAGS)

    return run


def test_a_measured_gain_is_kept_and_the_last_build_is_of_the_original(verify):
    (line,) = verify(FASTER).lines
    assert line["vf"] and line["speedup"] > 1
    assert Path("a.c").read_text() == Path("built").read_text() == BYTES


def test_write_keeps_the_gain_in_the_file(verify, monkeypatch):
    monkeypatch.setattr(program, "RUNS", 4)
    (line,) = verify(FASTER, "--write").lines
    assert f"vectorize_width({line['vf']}) interleave_count({line['interleave']})" in Path("a.c").read_text()


@pytest.mark.parametrize(
    ("command", "arguments", "reason"),
    [
        ("grep -q pragma built && sleep 0.2; echo same", (), "no setting made the program faster"),
        ("grep -c pragma built || sleep 0.05", (), "printed something else"),
        ("grep -q pragma built && kill -SEGV $$; echo same", (), "the run command failed"),
        ("echo same", ("--check", "! grep -q pragma built"), "the check command failed"),
        ("grep -q pragma built && sleep 60; echo same", ("--budget", "2"), "the budget ran out"),
    ],
)
def test_anything_else_is_dropped(verify, command, arguments, reason):
    (line,) = verify(command, "--write", *arguments).lines
    assert line["vf"] is None and reason in line["reason"]
    assert Path("a.c").read_text() == BYTES


def test_a_pragma_that_fails_only_when_it_is_timed_again_is_dropped(verify, monkeypatch):
    monkeypatch.setattr(program, "RUNS", 2)
    build = "cp a.c built; grep width a.c >> tried; [ $(wc -l < tried) -lt 2 ] || ! grep -q pragma a.c"
    (line,) = verify(FASTER, "--top", "1", build=build).lines
    assert line["vf"] is None and "with a pragma, the build command failed" in line["reason"]
    assert Path("a.c").read_text() == Path("built").read_text() == BYTES


def test_strict_mode_never_builds_a_reordering_pragma(verify):
    Path("a.c").write_text(FLOAT_SUM)
    (line,) = verify("echo same", build="cat a.c >> every").lines
    assert line["vf"] is None and "pragma" not in Path("every").read_text()


def test_a_program_that_cannot_be_judged_is_refused(verify):
    assert verify("true", build="echo error: no rule >&2; false").is_refusal("build command failed", "no rule")
    assert verify("echo $$").is_refusal("prints something else each time", "--check")


def test_an_edit_during_the_trials_is_not_lost(verify):
    result = verify("grep -q pragma a.c && echo '// mine' >> a.c; echo same")
    assert result.is_refusal("was changed meanwhile") and Path("a.c").read_text().replace("// mine\n", "") == BYTES
    assert "// mine" in Path("a.c").read_text()


def test_a_trial_that_was_itself_edited_is_named_by_its_line_until_it_is_gone(verify, cli):
    edit = "sed 's/_count(.*)/& unroll(disable)/' a.c > b && cat b > a.c"
    results = [verify(f"{edit}; echo same"), cli("vectorize", "a.c")]
    for result in results:
        assert result.status == 2 and "a.c: a trial pragma remains" in result.err and "at line 2" in result.err
    lines = Path("a.c").read_text().splitlines()
    assert lines[1].startswith("#ifdef __clang__") and "unroll(disable)" in lines[2]


@contextmanager
def in_a_trial():
    """poem, and the ids of it and of all that it started."""
    command = "grep -q pragma a.c && touch trying && sleep 60; echo same"
    with started("vectorize", "a.c", "--verify", "--build", "true", "--run", command, "--", *FLAGS) as process:
        wait_until(lambda: Path("trying").exists() or process.poll() is not None)
        assert "pragma" in Path("a.c").read_text()
        yield process, [process.pid, *descendants(process.pid)]


def signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def wait_for(pids):
    wait_until(lambda: not any(map(command_line, pids)))


@needs_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", pytest.param("SIGTERM", marks=pytest.mark.slow)])
def test_the_sources_come_back_when_every_process_gets_the_signal(verify, name):
    with in_a_trial() as (process, family):
        signal_all(reversed(family), signal.Signals[name])
        wait_for(family)
        assert "interrupted" in process.stderr.read()
    assert Path("a.c").read_text() == BYTES


@needs_linux
def test_the_watchdog_outlives_signals_and_a_kill_of_poem(verify):
    with in_a_trial() as (process, family):
        (watchdog,) = (pid for pid in family if "poem.tasks.vectorize.trials" in command_line(pid))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            os.kill(watchdog, number)
        process.kill()
        wait_for(family)
    assert Path("a.c").read_text() == BYTES


@needs_linux
def test_the_next_run_takes_out_the_trial_of_a_killed_run_but_not_of_a_live_one(verify, cli):
    with in_a_trial() as (_, family):
        assert cli("vectorize", "a.c").is_refusal("another run is trying pragmas")
        signal_all(family, signal.SIGSTOP)
        signal_all(family, signal.SIGKILL)
        wait_for(family)
    assert "pragma" in Path("a.c").read_text()
    Path("a.c").write_text(f"// mine\n{Path('a.c').read_text()}")
    result = cli("vectorize", "a.c", "--", *FLAGS)
    assert result.status == 0 and "a.c: took out the trial pragmas" in result.err
    assert Path("a.c").read_text() == f"// mine\n{BYTES}"


@pytest.mark.filterwarnings("ignore::poem.PoemWarning")
def test_a_real_build_prints_the_same_with_every_trial(verify):
    zig = zig_tool("clang")[0]
    build = f"'{zig}' clang -O3 -fPIC -c a.c && '{zig}' ld.lld -shared a.o -o a.so && cksum a.so >> builds"
    Path("run.py").write_text(
        "import ctypes\nrow = ctypes.create_string_buffer(b'az' * 50)\n"
        "ctypes.CDLL('./a.so').brighten(row, b'm' * 100, 100)\nprint(row.value)"
    )
    (line,) = poem.vectorize("a.c", build=build, run=f"'{sys.executable}' -S run.py", top=2, flags=["-O3"])
    assert line["reason"] in (None, "no setting made the program faster")
    assert len(set(Path("builds").read_text().splitlines())) == 3
