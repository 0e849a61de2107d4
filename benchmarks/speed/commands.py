"""Whole commands, as a user starts them."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from corpora import functions
from timing import Figure, in_turn

POEM = (sys.executable, "-m", "poem")
EMPTY = "import typer; app = typer.Typer(rich_markup_mode=None); app.command()(lambda: None); app()"
FILES, FUNCTIONS_IN_A_FILE = 100, 20


def figures(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        calls = {"own": (*POEM, "--help"), "empty": (sys.executable, "-c", EMPTY, "--help")}
        times = in_turn({name: partial(_run, folder, *call) for name, call in calls.items()}, 5 * options.repeats)
        yield Figure("`poem --help`", times["own"], "an empty Typer program", times["empty"])

        codes = [function.code for function in functions(options.data, "linuxvul", FILES * FUNCTIONS_IN_A_FILE)]
        for number in range(FILES):
            (folder / f"{number}.c").write_text("\n".join(codes[number::FILES]))
        lines = f"{sum(code.count(chr(10)) + 1 for code in codes):,} lines"
        graph = partial(_run, folder, *POEM, "graph", ".", "--ir", "source", "--no-cache", "-o", "all.graphs")
        times = in_turn({count: partial(_on_cores, count, graph) for count in (1, 2)}, 1)
        yield Figure(f"graphs of {lines} on 2 cores", times[2], "1 core", times[1])


def corpus_figures(options):
    """Real functions, repeated with another first statement, so that no two graphs are equal."""
    found = [one for name in ("juliet_c", "linuxvul") for one in functions(options.data, name, options.functions)]
    random.Random(0).shuffle(found)
    costs = []
    for count in (options.functions // 10, options.functions):
        with tempfile.TemporaryDirectory() as name, Path(name, "corpus.jsonl").open("w") as table:
            for number, one in enumerate(islice(cycle(found), count)):
                code = one.code.replace("{", f"{{ step({number});", 1)
                print(json.dumps({"code": code, "label": one.flawed}), file=table, flush=True)
            train = ("train", table.name, "-o", "m.poem", "--language", "c", "--ir", "source", "--epochs", "1")
            start, peak = time.perf_counter(), _run(Path(name), *POEM, *train, watch=_peak_megabytes)
            costs.append((time.perf_counter() - start, peak))
    (small_time, small_peak), (large_time, large_peak) = costs
    what = f"`poem train --epochs 1` on {options.functions:,} functions"
    yield Figure(what, large_time, "a tenth of them", small_time)
    yield Figure(f"memory of {what}", large_peak, "a tenth of them", small_peak, "MB")


def _on_cores(count, call):
    """`--jobs 1` would leave the parent a core of its own."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:count])
    try:
        call()
    finally:
        os.sched_setaffinity(0, every)


def _run(folder, *command, watch=lambda process: None):
    environment = os.environ | {"POEM_CACHE_DIR": str(folder / ".cache")}
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=messages)
        watched = watch(process)
        if process.wait():
            messages.seek(0)
            sys.exit(messages.read().decode())
    return watched


def _peak_megabytes(process):
    """The sum of its own peak and its children's. `ru_maxrss` would start at this process's size."""
    peaks = {}
    while process.poll() is None:
        for path in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):  # it has just ended
                status = dict(re.findall(r"^(Pid|PPid|VmHWM):\s*(\d+)", path.read_text(), re.MULTILINE))
                if str(process.pid) in (status["Pid"], status["PPid"]) and "VmHWM" in status:
                    peaks[path] = int(status["VmHWM"])
        time.sleep(0.5)
    return sum(peaks.values()) / 1024
