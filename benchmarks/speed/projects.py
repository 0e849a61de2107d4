"""What the benchmarks on whole projects share: a copy to edit, and a command's time and memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from poem.frontend.discovery import source_files
from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source

SAMPLING_SECONDS = 0.1


def copied(folders, language, scratch):
    """The copies, and the number of lines of each of their files."""
    copies = [scratch / "code" / f"{number}-{folder.resolve().name}" for number, folder in enumerate(folders)]
    for folder, copy in zip(folders, copies, strict=True):
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".git"), ignore_dangling_symlinks=True)
        subprocess.run(["git", "init", "--quiet", copy], check=True)  # each keeps to its own headers
    files = [file for copy in copies for file in source_files(copy, [language], lambda _: None)]
    return copies, {file: file.read_bytes().count(b"\n") for file in files}


def cost(command, output, cache):
    """Memory is the largest sum, at any one moment, over the command and all its descendants."""
    output.unlink(missing_ok=True)  # an earlier run's would hide a failure
    before, start, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile() as messages:
        environment = os.environ | {"POEM_CACHE_DIR": str(cache)}
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=messages)
        while process.poll() is None:
            with suppress(psutil.Error):  # one has just ended
                peak = max(peak, _memory(process))
            time.sleep(SAMPLING_SECONDS)
        seconds, after = time.perf_counter() - start, os.times()
        if not output.exists():
            messages.seek(0)
            sys.exit(messages.read().decode())
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"seconds": round(seconds, 2), "cpu_seconds": round(cpu, 2), "megabytes": peak >> 20}


def _memory(process):
    """A child that has not yet started its own program shares its parent's pages, and would count them twice."""
    children = [child for child in process.children(recursive=True) if child.cmdline() != child.parent().cmdline()]
    own = process.memory_info().rss
    return own + sum(child.memory_info().rss for child in children)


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
