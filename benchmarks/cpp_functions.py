"""The share of a C++ project's functions that poem finds, of those for which Clang makes code.

python benchmarks/cpp_functions.py 'FOLDER [CLANG FLAGS]'... [--sample N] [--out FILE]

Clang gets the flags, with paths from the folder, and translates each file alone to IR; nothing is linked or run. A
function is found if poem has one of that name around the line that Clang gives. Lambdas and local classes count with
their function. Clang makes no code for a template that the file does not use, so those are not counted.
"""

import argparse
import json
import random
import shlex
from pathlib import Path

from poem.frontend.compilers import compile_code
from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.project import JobMaker
from poem.frontend.syntax.source import Source
from poem.support.errors import CompileError, warn


def measure(folder, flags, sample):
    flags = [f"-I{folder / flag[2:]}" if flag.startswith("-I") else flag for flag in flags]
    jobs = JobMaker(Job("cpp"), flags).for_paths([folder], "cpp", warn)
    tried = random.Random(0).sample(jobs, min(sample or len(jobs), len(jobs)))
    compiled, functions, missed = 0, 0, []
    for job in tried:
        source = Source(job.read())
        try:
            routines = compile_code(job, source).routines
        except CompileError:
            continue
        found = [
            (function.name, *source.lines_at([function.start, function.end - 1]))
            for function in grammar_of("cpp").outline(source.text).functions
        ]
        truth = {(routine.name, routine.line) for routine in routines if routine.name}
        compiled, functions = compiled + 1, functions + len(truth)
        missed += [
            f"{Path(job.path).relative_to(folder)}:{line}: {name}"
            for name, line in sorted(truth)
            if not any(name == own and first <= line <= last for own, first, last in found)
        ]
    counts = {"files": len(jobs), "tried": len(tried), "compiled": compiled, "functions": functions}
    return counts | {"found": functions - len(missed), "missed": missed}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=shlex.split)
    parser.add_argument("--sample", type=int, help="how many files of each project to try")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    results = {
        Path(folder).name: {"flags": flags} | measure(Path(folder), flags, arguments.sample)
        for folder, *flags in arguments.projects
    }
    print(text := json.dumps(results, indent=1))
    if arguments.out:
        arguments.out.write_text(text + "\n")


if __name__ == "__main__":
    main()
