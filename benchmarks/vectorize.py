"""What `poem vectorize` gains on real programs, beside constant pragmas and exhaustive search.

    python benchmarks/vectorize.py CASES.json RESULTS.json [--stage table|predict|verify]...

CASES.json is a list of programs. Each has a `name`, `suite`, `project` and `commit`; the `file` with its `flags`; the
`line` of one hot loop with its `trip_count`, or the first and last `lines` of a kernel; and a `build` command that
leaves `prog` in the folder `cwd`, which prints a checksum of its results. Finished cases are kept, so a run resumes.
"""

import argparse
import hashlib
import json
import math
import shlex
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import poem
from poem.support.timing import time_in_turn
from poem.tasks.vectorize.advice import choose_pragmas, predict_file
from poem.tasks.vectorize.measure.loops import conditions_of
from poem.tasks.vectorize.program import Commands, Program, run_command
from poem.tasks.vectorize.rewriting import trial_edits
from poem.tasks.vectorize.vectorizer import SETTINGS, Vectorizer
from poem.tasks.vectorize.verify import verify
from poem.toolchain.targets import native_flags

SEARCH_RUNS = 6  # for each setting, as --verify gives its own
SCORING_RUNS = 19
HOPELESS = 1.5  # times the default's time: such a variant gets only a few runs
KERNEL_CONSTANTS = [one for one in SETTINGS if 2 <= one.vf <= 16 and one.interleave in (1, 4)]
TIMEOUT = 120


def name_of(setting):
    return "default" if setting is None else f"{setting.vf}x{setting.interleave}"


def predicted(case, model, trip_count=None):
    path = Path(case["file"])
    compiler = Vectorizer((*native_flags(), *case["flags"]), folder=path.parent)
    file = predict_file(path, compiler, model, trip_count, [case["line"]] if "line" in case else [])
    first, last = case.get("lines", (0, math.inf))
    file.advice = [one for one in file.advice if first <= one.site.position[0] <= last]
    return file


def predictions(case, model):
    """By mode, the file with its chosen pragmas."""
    if "line" in case:
        files = {"strict": predicted(case, model), "strict-told": predicted(case, model, case["trip_count"])}
    else:
        files = {mode: predicted(case, model) for mode in ("strict", "reassociation")}
    for mode, file in files.items():
        choose_pragmas(file, mode == "reassociation")
    return files


def build_variants(case, model, folder):
    """By name, a copy of each variant's program. Equal programs share one."""
    file = predicted(case, model)
    sites = [one.site for one in file.advice if not one.site.obstacle]
    variants = {"default": {}}
    for setting in KERNEL_CONSTANTS if "lines" in case else SETTINGS:
        variants[name_of(setting)] = dict.fromkeys(sites, setting)
    if "lines" in case:
        variants |= {mode: chosen.settings for mode, chosen in predictions(case, model).items()}
    programs, built = {}, {}
    with trial_edits({file.path: file.loops.content}) as write:
        for name, settings in variants.items():
            source = file.loops.patched(settings, trial=True)[0]
            if source not in built:
                write(file.path, source)
                run_command("build", in_folder(case, case["build"]), TIMEOUT)
                program = Path(case["cwd"], "prog")
                built[source] = shutil.copy(program, folder / hashlib.sha256(program.read_bytes()).hexdigest())
            programs[name] = built[source]
    return programs


def in_folder(case, command):
    return f"cd {shlex.quote(case['cwd'])} && {command}"


def time_variants(case, programs):
    """The first pass is the exhaustive search. Every method is scored on the second."""
    outputs = {}

    def run(program):
        start = time.perf_counter()
        outputs[program] = subprocess.check_output([program], cwd=case["cwd"])
        return time.perf_counter() - start

    def medians(chosen, rounds):
        timings = time_in_turn([partial(run, program) for program in chosen], rounds, min_rounds=rounds)
        return {program: round(1000 * timing.median, 2) for program, timing in zip(chosen, timings, strict=True)}

    first = medians(list(dict.fromkeys(programs.values())), 1)
    usual = medians([programs["default"]], 3)[programs["default"]]
    close = [one for one in first if one == programs["default"] or first[one] < HOPELESS * usual]
    search, scored = (first | medians(close, rounds) for rounds in (SEARCH_RUNS, SCORING_RUNS))
    scored |= medians([one for one in first if one not in close], 2)
    return {
        "milliseconds": {name: [search[program], scored[program]] for name, program in programs.items()},
        "changed_output": [name for name, one in programs.items() if outputs[one] != outputs[programs["default"]]],
    }


def tables(cases, model, records, save):
    missing = [case for case in cases if "milliseconds" not in records[case["name"]]]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        built = list(pool.map(lambda case: build_variants(case, model, Path(folder)), missing))
        for case, programs in zip(missing, built, strict=True):
            records[case["name"]] |= time_variants(case, programs)
            save()


def verified(case, model):
    file = predicted(case, model)
    program = Program(Commands(in_folder(case, case["build"]), in_folder(case, "exec ./prog")), 600, False)
    verify([file], program, 4, allow_reassociation=False)
    return {"setting": name_of(file.advice[0].setting), "runs": program.runs, "builds": program.builds}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--stage", action="append", choices=["table", "predict", "verify"])
    parser.add_argument("--model", default="vectorize")
    arguments = parser.parse_args()
    cases, model = json.loads(arguments.cases.read_bytes()), poem.load_model(arguments.model)
    records = json.loads(arguments.results.read_bytes())["cases"] if arguments.results.exists() else {}
    for case in cases:
        known = {key: case[key] for key in ("suite", "project", "commit", "size", "trip_count") if key in case}
        records.setdefault(case["name"], known)

    def save():
        content = {"measured_on": str(conditions_of(Vectorizer())), "search_runs": SEARCH_RUNS, "cases": records}
        arguments.results.write_text(json.dumps(content, separators=(",", ":")) + "\n")

    stages = arguments.stage or ["table", "predict", "verify"]
    if "table" in stages:
        tables(cases, model, records, save)
    for case in (case for case in cases if "line" in case):
        record = records[case["name"]]
        if "predict" in stages:
            files = predictions(case, model)
            record["predicted"] = {mode: name_of(file.advice[0].setting) for mode, file in files.items()}
        if "verify" in stages and "verified" not in record:
            record["verified"] = verified(case, model)
        save()


if __name__ == "__main__":
    main()
