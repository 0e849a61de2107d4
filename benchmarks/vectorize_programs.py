"""What `poem vectorize --restructure --verify` gains on whole programs, beside profile-guided optimisation.

    python benchmarks/vectorize_programs.py CASES.json RESULTS.json STEP [NAME...]

CASES.json has the commands `clang`, `symbolizer`, and `pgo_clang` with its `profdata`, and `programs`. Each program has
a `name`, a `commit`, a `folder`, its `files` and `flags`, a `build` command that uses $CC and -g and leaves `prog`, a
`run` command for `./prog`, and a `check` that allows for rounding. The steps, in order: `controls` builds the rivals
and runs perf, `strict` and `reassociation` run poem, and `time` times all the programs in turns.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

from poem.support.timing import time_in_turn
from poem.tasks.vectorize.pragmas import LoopFile

ROUNDS, BUDGET = 31, 270
BUILDS = ("original", "strict", "reassociation", "before-pgo", "pgo")


def shell(command, **variables):
    return subprocess.run(
        command, shell=True, check=True, capture_output=True, text=True, env=os.environ | variables
    ).stdout


def build(case, compiler, name):
    shell(case["build"], CC=compiler)
    shutil.copy("prog", f"prog.{name}")


def controls(cases, case):
    build(case, f"{cases['pgo_clang']} -fprofile-instr-generate", "counting")
    shell(case["run"], LLVM_PROFILE_FILE="counts.profraw")
    shell(f"{cases['profdata']} merge counts.profraw -o counts.profdata")
    build(case, f"{cases['pgo_clang']} -fprofile-instr-use={Path('counts.profdata').absolute()}", "pgo")
    build(case, cases["pgo_clang"], "before-pgo")
    build(case, cases["clang"], "original")
    return {"perf": hottest_by_perf(case, cases["symbolizer"])}


def hottest_by_perf(case, symbolizer):
    """A sample belongs to the innermost loop around its line, or around the call that was inlined there."""
    subprocess.run(
        ["perf", "record", "-qo", "perf.data", "-F", "4000", "--", "sh", "-c", case["run"]],
        check=True,
        capture_output=True,
    )
    samples = shell("perf script -i perf.data -F ip,sym,symoff,dso").splitlines()
    symbols = {line[19:]: int(line[:16], 16) for line in shell("nm -C --defined-only prog").splitlines()}
    starts = {name.partition("(")[0]: address for name, address in symbols.items()}
    found = (re.match(r"\s*\w+ (.+)\+0x(\w+) \(.*/prog\)", sample) for sample in samples)
    addresses = Counter(starts[it[1]] + int(it[2], 16) for it in found if it and it[1] in starts)
    stacks = shell(f"{symbolizer} -f=none -e prog {' '.join(map(hex, addresses))}").strip().split("\n\n")
    files, loops = {}, Counter()
    for stack, count in zip(stacks, addresses.values(), strict=True):
        for path, line in re.findall(r"(?m)^(.+):(\d+):\d+$", stack):
            if not Path(path).is_relative_to(Path.cwd()) or line == "0":
                continue
            if path not in files:
                files[path] = LoopFile(Path(path).read_bytes(), "c" if path.endswith(".c") else "cpp")
            source = files[path].source
            around = [it for it in files[path].all_sites if it.position[0] <= int(line) <= source.line_at(it.end)]
            if around:
                loops[f"{os.path.relpath(path)}:{around[-1].position[0]}"] += count
                break
    return [[place, round(count / len(samples), 3)] for place, count in loops.most_common(3)]


def with_poem(cases, case, mode):
    options = ["--restructure", "--verify", "--write", "--budget", str(BUDGET), "--format", "json"]
    options += ["--build", f"CC='{cases['clang']}'; export CC; {case['build']}", "--run", case["run"]]
    options += ["--allow-reassociation", "--check", case["check"]] * (mode == "reassociation")
    start = time.monotonic()
    command = [sys.executable, "-m", "poem", "vectorize", *case["files"], *options, "--", *case["flags"]]
    loops = list(map(json.loads, subprocess.check_output(command, text=True).splitlines()))
    seconds, changed = time.monotonic() - start, [loop for loop in loops if loop["vf"] or loop["restructuring"]]
    build(case, cases["clang"], mode)
    Path(f"{mode}.diff").write_text(patch := shell("git diff"))
    if patch:
        shell(f"git apply -R {mode}.diff")
    hottest = sorted(loops, key=lambda loop: -(loop["time_share"] or 0))[:3]
    return {
        mode: {
            "seconds": round(seconds),
            "load": round(os.getloadavg()[0], 1),
            "changes": [[f"{it['path']}:{it['line']}", it["restructuring"] or "pragma"] for it in changed],
            "hottest": [[f"{it['path']}:{it['line']}", it["time_share"]] for it in hottest],
        }
    }


def timed(case):
    outputs = {}

    def run(name):
        start = time.perf_counter()
        outputs[name] = shell(case["run"].replace("./prog", f"./prog.{name}"))
        return time.perf_counter() - start

    timings = time_in_turn([partial(run, name) for name in BUILDS], ROUNDS, min_rounds=ROUNDS)
    return {
        "seconds": {name: round(timing.median, 4) for name, timing in zip(BUILDS, timings, strict=True)},
        "same_output": outputs["strict"] == outputs["original"],
        "load": round(os.getloadavg()[0], 1),
    }


def main(cases, results, step, *names):
    cases, results = json.loads(Path(cases).read_bytes()), Path(results).absolute()
    for case in (case for case in cases["programs"] if not names or case["name"] in names):
        os.chdir(case["folder"])
        found = (
            controls(cases, case)
            if step == "controls"
            else timed(case)
            if step == "time"
            else with_poem(cases, case, step)
        )
        records = json.loads(results.read_bytes()) if results.exists() else {}
        records[case["name"]] = records.get(case["name"], {"commit": case["commit"]}) | found
        results.write_text(json.dumps(records, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
