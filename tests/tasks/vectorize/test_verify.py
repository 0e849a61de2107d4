"""The programs here wait for a time that depends on the pragma, so that no outcome rests on real speed.

They run no probes, so each loop's best predicted setting goes straight to the last timing.
"""

import os
import re
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from helpers.loops import BYTES, FLOAT_SUM
from helpers.processes import command_line, descendants, started, wait_until

from poem.tasks.vectorize import confirming

FLAGS = ("-O3", "-march=znver4")
FASTER = "grep -q vectorize_w built || sleep 0.2; echo same"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")


@pytest.fixture
def verify(cli, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(confirming, "_MOST_REBUILDS", 6)
    Path("a.c").write_text(BYTES)

    def run(command, *arguments, build="cp a.c built"):
        options = ("--verify", "--build", build, "--run", command, "--top", "2", "--format", "json")
        return cli("vectorize", "a.c", *options, *arguments, "--", *FLAGS)

    return run


def refusal(result):
    """It follows the lines that tell of progress."""
    assert result.status == 2
    return result.err.splitlines()[-1]


def test_a_measured_gain_is_kept_and_the_last_build_is_of_the_original(verify):
    (line,) = verify(FASTER).lines
    assert line["vf"] and line["speedup"] > 1
    assert Path("a.c").read_text() == Path("built").read_text() == BYTES


def test_write_keeps_the_gain_in_the_file(verify):
    (line,) = verify(FASTER, "--write").lines
    assert f"vectorize_width({line['vf']}) interleave_count({line['interleave']})" in Path("a.c").read_text()


@pytest.mark.parametrize(
    ("command", "arguments", "reason"),
    [
        ("grep -q vectorize_w built && sleep 0.2; echo same", (), "was not measurably faster"),
        ("grep -c vectorize_w built || sleep 0.05", (), "printed something else"),
        ("grep -q vectorize_w built && kill -SEGV $$; echo same", (), "the run command failed"),
        ("echo same", ("--check", "! grep -q vectorize_w built"), "the check command failed"),
        ("grep -q vectorize_w built && sleep 60; echo same", ("--budget", "2"), "the budget ran out"),
    ],
)
def test_anything_else_is_dropped(verify, command, arguments, reason):
    (line,) = verify(command, "--write", *arguments).lines
    assert line["vf"] is None and reason in line["reason"]
    assert Path("a.c").read_text() == BYTES


def test_strict_mode_never_builds_a_reordering_pragma(verify):
    Path("a.c").write_text(FLOAT_SUM)
    (line,) = verify("echo same", build="cat a.c >> every").lines
    assert line["vf"] is None and not re.search(
        r"width\((?!1\))|_count\((?!1\))", Path("every").read_text().replace("unroll_count", "")
    )


def test_a_program_that_cannot_be_judged_is_refused(verify):
    assert "build command failed with status 1: error: no rule" in refusal(
        verify("true", build="echo error: no rule >&2; false")
    )
    assert "prints something else each time; give --check" in refusal(verify("echo $$"))


def test_an_edit_during_the_trials_is_not_lost(verify):
    result = verify("grep -q vectorize_w a.c && echo '// mine' >> a.c; echo same")
    assert "was changed meanwhile" in refusal(result) and Path("a.c").read_text().replace("// mine\n", "") == BYTES
    assert "// mine" in Path("a.c").read_text()


def test_a_trial_that_was_itself_edited_is_named_by_its_line_until_it_is_gone(verify, cli):
    edit = "sed 's/interleave_count(.*)/& distribute(enable)/' a.c > b && cat b > a.c"
    results = [verify(f"{edit}; echo same"), cli("vectorize", "a.c")]
    for result in results:
        assert result.status == 2 and "a.c: a trial remains" in result.err and "at line 2" in result.err
    lines = Path("a.c").read_text().splitlines()
    assert lines[1].startswith("#ifdef __clang__") and "distribute" in lines[2]


@contextmanager
def in_a_trial():
    """poem, and the ids of it and of all that it started."""
    command = "grep -q vectorize_w a.c && touch trying && sleep 60; echo same"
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
    assert result.status == 0 and "a.c: took out the trials" in result.err
    assert Path("a.c").read_text() == f"// mine\n{BYTES}"


def test_a_reordered_sum_that_fails_the_check_costs_only_its_own_pragma(verify):
    Path("a.c").write_text(BYTES + FLOAT_SUM)
    check = "! sed -n '/float total(/,$p' built | grep -q vectorize_w"
    brighten, total = verify(FASTER, "--allow-reassociation", "--check", check).lines
    assert brighten["vf"] and brighten["speedup"] > 1.01
    assert total["vf"] is None and "the check command failed" in total["reason"]
