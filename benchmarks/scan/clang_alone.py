"""Clang's static analyzer as it comes, on one file at a time: the control for the benchmark of real C bugs.

It has its default checkers and limits, less the one for dead stores and with the one for array bounds. Nothing is
built, so we stand in for `configure`: it gets every folder with a header and the `HAVE_` macros of the C library, reads
a missing header as empty, and is given the macros that it then misses.
"""

import re
import subprocess
from tempfile import TemporaryDirectory

from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.toolchain.clang import Clang

_CHECKERS = "core,apiModeling,unix,security.ArrayBound,security.insecureAPI.gets,security.insecureAPI.UncheckedReturn"
_FRONT_END = ("-analyze", "-analyzer-output=text", "-setup-static-analyzer", f"-analyzer-checker={_CHECKERS}", "-MG")
_HEADERS = """
    assert ctype errno fcntl inttypes limits math signal stdarg stdbool stddef stdint stdio stdlib string strings
    sys/mman sys/stat sys/time sys/types sys/wait time unistd wchar
""".split()
_MISSING_MACRO = re.compile(r"error: (unknown type name|use of undeclared identifier) '([A-Z][A-Z\d_]+)'")
_MOST_TRIES = 4
_DIAGNOSTIC = re.compile(r"^(.+?):(\d+):\d+: (warning|note): .*?(?: \[([\w.]+)\])?$", re.MULTILINE)
_TIMEOUT = 3600


def analyse(folder, paths):
    """Findings in the form of a scan's, with the checker in place of the weakness."""
    folders = sorted({header.parent for header in folder.rglob("*.h")}, key=lambda one: (len(one.parts), one))
    above = sorted({one.parent for one in folders if one != folder})
    flags = [f"-idirafter{one}" for one in (*folders, *above)] + ["-include", "stdint.h", *_configuration(folder)]
    findings, functions, failed = [], 0, []
    for path in paths:
        said, compiles = _run_with_macros(folder / path, flags)
        functions += compiles * len(_functions(folder / path))
        failed += [path] * (not compiles)
        findings += _findings(said, folder, path) if compiles else []
    return {"functions": functions, "not_scanned": failed, "findings": findings}


def _configuration(folder):
    library = Clang("c").preprocess("".join(f"#include <{name}.h>\n" for name in _HEADERS).encode())
    present = {name.upper() for name in re.findall(r"(\w+) ?\(", library.decode(errors="replace"))}
    present |= {f"{name.replace('/', '_').upper()}_H" for name in _HEADERS}
    texts = (file.read_text(errors="replace") for file in folder.rglob("*.[ch]"))
    asked = {name for text in texts for name in re.findall(r"\bHAVE_(\w+)", text)}
    return [f"-DHAVE_{name}" for name in sorted(asked & present)]


def _run_with_macros(file, flags):
    """One in the place of a type marks an export, and is empty."""
    macros = {}
    for _ in range(_MOST_TRIES):
        said, compiles = _run(file, [*flags, *(f"-D{name}={value}" for name, value in macros.items())])
        missing = {name: "" if "type" in error else "1" for error, name in _MISSING_MACRO.findall(said)}
        if compiles or missing.keys() <= macros.keys():
            break
        macros |= missing
    return said, compiles


def _run(file, flags):
    with TemporaryDirectory() as scratch:
        action = ["-fsyntax-only", "-MD", "-MF", f"{scratch}/dependencies"]
        command = Clang("c", flags).command(action + [word for flag in _FRONT_END for word in ("-Xclang", flag)])
        done = subprocess.run(command, input=file.read_bytes(), capture_output=True, cwd=file.parent, timeout=_TIMEOUT)
    return done.stderr.decode(errors="replace"), done.returncode == 0


def _functions(file):
    source = Source(file.read_bytes())
    spans = grammar_of("c").outline(source.text).functions
    return [(span.name, source.line_at(span.start), source.line_at(span.end - 1)) for span in spans]


def _findings(said, folder, path):
    findings, outlines = [], {}
    for name, line, level, checker in _DIAGNOSTIC.findall(said):
        file = folder / path if name == "<stdin>" else ((folder / path).parent / name).resolve()
        if file not in outlines:
            outlines[file] = _functions(file) if file.is_relative_to(folder) else []
        function = next((one for one, first, last in outlines[file] if first <= int(line) <= last), "")
        step = {
            "path": file.relative_to(folder).as_posix() if function else "",
            "line": int(line),
            "function": function,
        }
        if level == "warning":
            findings.append({"cwe": checker, "score": 1, "trace": [step]})
        elif findings:
            findings[-1]["trace"].insert(-1, step)
    return findings
