"""The share of a Java project's calls that poem resolves to the method that javac does.

python benchmarks/java_calls.py FOLDER... [--misses] [--out FILE]

Both read the sources under each folder's src/main/java, or else under the folder, with no libraries. javac only
attributes them; nothing is generated or run. A call is a method invocation or a `new` of a named class. It is resolved
if poem's call at that place names the same class, method and parameter types and, if that method has a body, has it
among its targets. Calls that javac cannot attribute are counted apart, and so are calls to the JDK, where the class
and the method's name must agree.
"""

import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from c_calls import lost_functions, main

from poem.frontend.job import Job
from poem.frontend.project import JobMaker, warn
from poem.program.index import calls_in
from poem.program.loading import load_program

JAVAC_CALLS = Path(__file__).with_name("JavacCalls.java")
QUALIFIER = re.compile(r"@[\w.]+(?:\(.*?\))? |[\w$]+\.(?!\.)|\w+\$\d+|\s")
SYNONYMS = {"Array.clone()": "java.lang.Object.clone()"}  # javac makes up a class for arrays
LOCAL_NUMBER = re.compile(r"\$\d*")


def javac_calls(jobs):
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss16m", JAVAC_CALLS]
    paths = "\n".join(job.path for job in jobs)
    printed = subprocess.run(command, input=paths, text=True, stdout=subprocess.PIPE, check=True).stdout
    return [line.split("\t") for line in printed.splitlines()]


def comparable(symbol):
    """javac numbers local classes in another order, and knows only the simple name of a type that is missing."""
    method, _, parameters = symbol.partition("(")
    return LOCAL_NUMBER.sub(".", method), QUALIFIER.sub("", parameters).replace("...", "[]")


def is_resolved(call, home, symbol):
    if home == "library":
        return comparable(call.callee)[0] == comparable(SYNONYMS.get(symbol, symbol))[0]
    return comparable(call.callee) == comparable(symbol) and (home == "bodiless" or call.callee in call.targets)


def measure(folder, _flags, show_misses):
    root = folder / "src/main/java" if (folder / "src/main/java").is_dir() else folder
    jobs = JobMaker(Job("java", ir="source", cache=False)).for_paths([root], "java", warn)
    jobs = [job for job in jobs if Path(job.path).name != "module-info.java"]
    program = load_program(jobs, alone=True)
    lines = sum(job.read().count(b"\n") for job in jobs)
    ours, counts = defaultdict(list), Counter()
    for unit in program.units:
        text = Path(unit.path).read_bytes()
        for call in (call for procedure in unit.procedures for call in calls_in(procedure)):
            end = call.location.end
            ours[unit.path, end - (text[end - 1 : end] == b";")].append(call)  # that of `super(...);`
    for path, end, home, symbol in javac_calls(jobs):
        counts[home] += 1
        found = ours[path, int(end)]
        if home != "unknown" and not any(is_resolved(call, home, symbol) for call in found):
            counts[f"{home} missed"] += 1
            if show_misses:
                print(
                    f"{path}:{found[0].location.line if found else '?'}: {symbol}, not", *(one.callee for one in found)
                )
    calls, missed = (counts[f"project{ending}"] + counts[f"bodiless{ending}"] for ending in ("", " missed"))
    functions, lost = lost_functions(jobs, program)
    return {
        "project": folder.name,
        "files": len(jobs),
        "lines": lines,
        "calls": calls,
        "missed": missed,
        "resolved": round(1 - missed / calls, 4) if calls else None,
        "without_truth": counts["unknown"],
        "jdk_calls": counts["library"],
        "jdk_missed": counts["library missed"],
        "functions": functions,
        "functions_lost": lost,
    }


if __name__ == "__main__":
    main(measure, __doc__)
