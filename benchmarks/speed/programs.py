"""Time and memory of extended graphs for whole projects: cold, on a tenth of the code, and after an edit to one file.

python benchmarks/speed/programs.py FOLDER... [--language c] [--out FILE]

The folders are copied, and read as one program. It needs an otherwise idle machine.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from poem.frontend.discovery import source_files
from poem.frontend.languages import LANGUAGES, grammar_of
from poem.frontend.pool import core_count
from poem.frontend.syntax.source import Source
from poem.support.errors import warn
from poem.support.machine import cpu_name

GRAPH = (sys.executable, "-m", "poem", "graph", "--ir", "source", "--relations", "extended", "--per", "function")
SAMPLING_SECONDS = 0.1


def run(paths, language, cache):
    """Memory is the largest sum, at any one moment, over the command and all its descendants."""
    output = cache.with_suffix(".graphs")
    output.unlink(missing_ok=True)  # an earlier run's would hide a failure
    command = (*GRAPH, "--language", language, "-o", output, *paths)
    before, start, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile() as messages:
        environment = os.environ | {"POEM_CACHE_DIR": str(cache)}
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=messages)
        while process.poll() is None:
            with suppress(psutil.Error):  # one has just ended
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(SAMPLING_SECONDS)
        seconds, after = time.perf_counter() - start, os.times()
        if not output.exists():
            messages.seek(0)
            sys.exit(messages.read().decode())
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"seconds": round(seconds, 2), "cpu_seconds": round(cpu, 2), "megabytes": peak >> 20}


def tenth_of(lines):
    """Files at random, as far as they fit in a tenth of the lines."""
    chosen, room = [], sum(lines.values()) // 10
    for file in random.Random(0).sample(sorted(lines), len(lines)):
        if lines[file] <= room:
            chosen.append(file)
            room -= lines[file]
    return chosen


def edit_one(lines, language):
    """Adds a call to the first function of a file of middling length. A header would stand for many files."""
    files = sorted((file for file in lines if file.suffix != ".h"), key=lambda file: (lines[file], file))
    for file in files[len(files) // 2 :]:
        text = Source(file.read_bytes()).text
        if functions := grammar_of(language).outline(text).functions:
            body = text.index(b"{", functions[0].start) + 1
            file.write_bytes(text[:body] + b"\nedited();\n" + text[body:])
            return file
    sys.exit("no function was found to edit")


def measure(folders, language, scratch):
    copies = [scratch / "code" / f"{number}-{folder.resolve().name}" for number, folder in enumerate(folders)]
    for folder, copy in zip(folders, copies, strict=True):
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".git"), ignore_dangling_symlinks=True)
        (copy / ".git").mkdir()  # each keeps to its own headers
    files = [file for copy in copies for file in source_files(copy, [language], warn)]
    lines = {file: file.read_bytes().count(b"\n") for file in files}
    tenth = tenth_of(lines)
    small = {"lines": sum(lines[file] for file in tenth), **run(tenth, language, scratch / "tenth")}
    cold = {"lines": sum(lines.values()), **run(copies, language, scratch / "whole")}
    edited = edit_one(lines, language)
    warm = {"file": edited.name, **run(copies, language, scratch / "whole")}
    return {
        "cold": cold,
        "tenth": small,
        "after_edit": warm,
        "cost_of_ten_times_the_code": round(cold["seconds"] / small["seconds"], 2),
        "share_after_edit": round(warm["seconds"] / cold["seconds"], 3),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--language", choices=LANGUAGES, default="c")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    result = {
        "hardware": cpu_name(),
        "cores": core_count(),
        "projects": [one.resolve().name for one in options.folders],
    }
    with tempfile.TemporaryDirectory() as scratch:
        result |= measure(options.folders, options.language, Path(scratch))
    print(text := json.dumps(result, indent=1))
    if options.out:
        options.out.write_text(text + "\n")


if __name__ == "__main__":
    main()
