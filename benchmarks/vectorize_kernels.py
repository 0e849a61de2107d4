"""What `poem vectorize --restructure` gains on kernels that time themselves, beside other compilers.

    python benchmarks/vectorize_kernels.py CASES.json WORK build
    python benchmarks/vectorize_kernels.py CASES.json WORK time RESULTS.json

CASES.json has `suite`, `compilers` (a command for each name; the first is the baseline), `patched` (the compilers that
also build the patched file) and `kernels`. A kernel has a `name`, a `file`, its `flags`, and a `build` command with
{compiler}, {file} and {program} in it. The program prints its kernel's seconds, and then a digest of its arrays' bytes.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import poem
from poem.support.machine import cpu_name
from poem.support.timing import time_in_turn

ROUNDS = 9


def builds(cases):
    return [(name, False) for name in cases["compilers"]] + [(name, True) for name in cases["patched"]]


def title(compiler, is_patched):
    return compiler + " with poem" * is_patched


def build(cases, work):
    """A kernel whose patch has not changed keeps its programs."""
    for kernel in cases["kernels"]:
        folder = work / kernel["name"]
        folder.mkdir(parents=True, exist_ok=True)
        patched = folder / "patched.c"
        before = patched.read_bytes() if patched.exists() else None
        shutil.copy(kernel["file"], patched)
        loops = poem.vectorize(patched, restructure=True, write=True, flags=kernel["flags"])
        changes = dict.fromkeys(it["restructuring"] or "pragma" for it in loops if it["restructuring"] or it["vf"])
        (folder / "changes.json").write_text(json.dumps(list(changes)))
        for compiler, is_patched in builds(cases):
            program, file = (
                folder / title(compiler, is_patched).replace(" ", "_"),
                patched if is_patched else kernel["file"],
            )
            if not program.exists() or (is_patched and patched.read_bytes() != before):
                command = kernel["build"].format(compiler=cases["compilers"][compiler], file=file, program=program)
                subprocess.run(command, shell=True, check=True)


def timed(cases, folder):
    digests = {}

    def run(name):
        seconds, digests[name] = subprocess.check_output([folder / name.replace(" ", "_")], text=True).split()
        return float(seconds)

    names = [title(*pair) for pair in builds(cases)]
    timings = time_in_turn([partial(run, name) for name in names], ROUNDS, min_rounds=ROUNDS)
    return {
        "changes": json.loads((folder / "changes.json").read_text()),
        "seconds": {name: timing.median for name, timing in zip(names, timings, strict=True)},
        "same_bytes": {name: digests[name] == digests[title(name, True)] for name in cases["patched"]},
    }


def main(cases, work, step, results=None):
    cases, work = json.loads(Path(cases).read_bytes()), Path(work).absolute()
    if step == "build":
        build(cases, work)
        return
    kernels = {kernel["name"]: timed(cases, work / kernel["name"]) for kernel in cases["kernels"]}
    content = {"suite": cases["suite"], "cpu": cpu_name(), "load": round(os.getloadavg()[0], 1), "kernels": kernels}
    Path(results).write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
