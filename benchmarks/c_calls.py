"""The share of a C project's direct calls that poem resolves to the definition that Clang does.

python benchmarks/c_calls.py 'FOLDER [CLANG FLAGS]'... [--misses] [--out FILE]

poem reads each folder with no flags. Clang gets the flags, with paths from the folder, and translates each `.c` file
to IR; nothing is linked or run. A call counts if its caller and its callee are both defined in files that compile. It
is resolved if poem's caller has a call of its own left over whose only target is that function in that file. Where
several files that compile define the callee, only a build could choose, so those calls are counted apart.
"""

import argparse
import json
import re
import shlex
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from poem.frontend.flags import parsing_flags
from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.project import JobMaker
from poem.frontend.syntax.source import Source
from poem.program.index import calls_in
from poem.program.loading import load_program
from poem.support.errors import CompileError, warn
from poem.toolchain.clang import Clang

DEFINITION = re.compile(r"^define (internal )?[^@\n]*@([\w$]+)\([^\n]*!dbg (!\d+)[^\n]*\n(.*?)^}", re.M | re.S)
CALL = re.compile(r"\bcall [^@%\n]*(?:%(?:struct|union)[^@\n]*)?@([\w$]+)\(")
SUBPROGRAM = re.compile(r"^(!\d+) = distinct !DISubprogram\(.*? file: (!\d+)", re.M)
FILE = re.compile(r'^(!\d+) = !DIFile\(filename: "(.*?)", directory: "(.*?)"', re.M)


class Definition(NamedTuple):
    path: Path
    name: str


def translate(path, flags):
    """Each function in the file's IR, whether it is static, and the names that it calls."""
    ir = Clang("c", flags, path.parent).emit_llvm(path.read_bytes()).decode(errors="replace")
    files = {key: path if name == "<stdin>" else Path(folder, name).resolve() for key, name, folder in FILE.findall(ir)}
    file_of = dict(SUBPROGRAM.findall(ir))
    return [
        (Definition(files[file_of[key]], name), bool(is_static), CALL.findall(body))
        for is_static, name, key, body in DEFINITION.findall(ir)
    ]


def clang_calls(paths, flags):
    """By caller, how often it calls each callee. That is None where there are several. And how many files compiled."""
    translated = []
    for path in sorted(path for path in paths if path.suffix == ".c"):
        try:
            translated.append(translate(path, flags))
        except CompileError:
            continue
    external = defaultdict(set)
    for definition, is_static, _ in (function for functions in translated for function in functions):
        if not is_static:
            external[definition.name].add(definition)
    calls = {}
    for functions in translated:
        own = {definition.name: {definition} for definition, _, _ in functions}
        for caller, _, names in functions:
            callees = [{one for one in own.get(name) or external[name] if one.path in paths} for name in names]
            if caller.path in paths:
                calls.setdefault(caller, Counter(min(found) if len(found) == 1 else None for found in callees if found))
    return calls, len(translated)


def poem_calls(program):
    def definition(symbol):
        path = program.indexes[program.unit_numbers[symbol]].path
        return Definition(Path(path), symbol.removeprefix(f"{path}:"))

    return {
        definition(symbol): Counter(
            definition(call.targets[0]) for call in calls_in(procedure) if call.targets == (call.callee,)
        )
        for symbol, procedure in program.procedures.items()
    }


def lost_functions(jobs, program):
    """Those that `graph --per function` finds, and the program lacks."""
    procedures = Counter((unit.path, procedure.name) for unit in program.units for procedure in unit.procedures)
    outlines = {job.path: grammar_of(job.language).outline(Source(job.read()).text) for job in jobs}
    functions = Counter((path, one.name) for path, outline in outlines.items() for one in outline.functions)
    return functions.total(), (functions - procedures).total()


def measure(folder, flags, show_misses):
    jobs = JobMaker(Job("c", ir="source")).for_paths([folder], "c", warn)
    program, paths = load_program(jobs), {Path(job.path) for job in jobs}
    truth, compiled = clang_calls(paths, parsing_flags(flags, "c", folder))
    ours, counts = poem_calls(program), Counter()
    for caller, callees in truth.items():
        counts["ambiguous"] += callees.pop(None, 0)
        counts["calls"] += callees.total()
        for callee, count in (callees - ours.get(caller, Counter())).items():
            counts["missed"] += count
            if show_misses:
                print(f"{caller.path}: {caller.name} calls {callee.name} of {callee.path.name} ({count})")
    functions, lost = lost_functions(jobs, program)
    return {
        "project": f"{folder.parent.name}/src" if folder.name == "src" else folder.name,
        "clang_flags": flags,
        "c_files": sum(path.suffix == ".c" for path in paths),
        "compiled": compiled,
        **counts,
        "resolved": round(1 - counts["missed"] / counts["calls"], 4) if counts["calls"] else None,
        "functions": functions,
        "functions_lost": lost,
    }


def main(measure, description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=shlex.split)
    parser.add_argument("--misses", action="store_true", help="print each call that was missed")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    results = [measure(Path(folder).resolve(), flags, options.misses) for folder, *flags in options.projects]
    print(text := json.dumps(results, indent=1))
    if options.out:
        options.out.write_text(text + "\n")


if __name__ == "__main__":
    main(measure, __doc__)
