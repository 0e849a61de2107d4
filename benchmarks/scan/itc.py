"""A default scan of Toyota ITC's C benchmarks, beside Clang's analyzer alone, cppcheck and gcc -fanalyzer.

python benchmarks/scan/itc.py FOLDER [--tools poem,cppcheck] [--list] [--out FILE]

The suite has each program with and without its defects, and a comment marks the line that matters in both. Any warning
counts, whatever it says: once if it stands on the marked line, and once if it stands anywhere in that line's function,
since tools report a leak in different places. No tool sees both halves of the suite at once.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
from matching import findings, save

import poem
from poem.experiment.scores import mean_interval
from poem.frontend.c.definitions import definitions
from poem.frontend.c.lexing import lex
from poem.toolchain.clang import Clang, zig_tool

HALVES = {"found": "01.w_Defects", "false": "02.wo_Defects"}
_MARK = re.compile(rb"(?i)tool\s+(?:not\s+)?should|/\*\s*(?:no\s+)?error\s*:")
_TYPE = re.compile(rb"Defect Type: *([^\r\n]*)")
_WARNING = re.compile(r"^(.+?):(\d+):\d+: (?:warning|error): ", re.MULTILINE)
# With the check of array bounds, which is off by default. A dead store is no flaw.
_ANALYZER = (
    *("--analyze", "--analyzer-output", "text", "-Xclang", "-analyzer-checker=security.ArrayBound"),
    *("-Xclang", "-analyzer-disable-checker=deadcode"),
)


def warned_lines(command, file):
    done = subprocess.run(command, input=file.read_bytes(), cwd=file.parent, capture_output=True, check=False)
    found = _WARNING.findall(done.stderr.decode(errors="replace"))
    return {(file.name, int(line)) for name, line in found if name in ("<stdin>", file.name)}


def peer(command):
    return lambda folder, include: {
        place for file in sorted(folder.glob("*.c")) for place in warned_lines(command(file.name, include), file)
    }


def scanned_lines(folder, include):
    return {(Path(one["trace"][-1]["path"]).name, one["line"]) for one in findings(folder, flags=[include])}


TOOLS = {
    "poem": scanned_lines,
    "Clang's analyzer": peer(lambda _, include: Clang("c", [include]).command(_ANALYZER)),
    "cppcheck": peer(lambda name, include: ["cppcheck", "-q", "--enable=warning", "--template=gcc", include, name]),
    "gcc -fanalyzer": peer(lambda name, include: ["gcc", "-fanalyzer", "-S", "-o", "-", include, name]),
}


def versions():
    commands = {"Clang's analyzer": zig_tool("clang"), "cppcheck": ["cppcheck"], "gcc -fanalyzer": ["gcc"]}
    said = {name: subprocess.check_output([*command, "--version"], text=True) for name, command in commands.items()}
    return {"poem": poem.__version__} | {name: re.search(r"\d+\.[\d.]+", text)[0] for name, text in said.items()}


def marks_in(folder):
    """Each marked line, with its file, its type of defect and the lines of its function."""
    for file in sorted(folder.glob("*.c")):
        text = file.read_bytes()
        spans = [(one.start, one.end) for one in definitions(bytes(lex(text, is_cpp=False).code))]
        functions = [range(text.count(b"\n", 0, start) + 1, text.count(b"\n", 0, end) + 2) for start, end in spans]
        for number, line in enumerate(text.split(b"\n"), 1):
            if _MARK.search(line):
                function = next((lines for lines in functions if number in lines), [number])
                yield file.name, _TYPE.search(text)[1].decode().strip(), number, function


def measure(tool, folder, is_listing):
    result = {}
    for half, name in HALVES.items():
        warned, marks = TOOLS[tool](folder / name, f"-I{folder / 'include'}"), list(marks_in(folder / name))
        counts, by_type, flags = Counter(marks=len(marks), warnings=len(warned)), Counter(), []
        for file, kind, number, function in marks:
            is_warned = any((file, line) in warned for line in function)
            counts.update(lines=int((file, number) in warned), functions=int(is_warned))
            by_type[kind] += is_warned
            flags.append(is_warned)
            if is_listing and is_warned == (half == "false"):
                print(tool, "false" if is_warned else "missed", f"{file}:{number}")
        interval = mean_interval(np.array(flags, float), [file for file, *_ in marks])
        result[half] = {**counts, "interval": interval, "by_type": by_type}
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tools", type=lambda text: text.split(","), default=list(TOOLS))
    parser.add_argument("--list", action="store_true", help="name the marks whose functions are judged wrongly")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    results = {}
    for tool in options.tools:
        results[tool] = {"version": versions()[tool], **measure(tool, options.folder.resolve(), options.list)}
        print(tool, results[tool], flush=True)
    save(results, options.out)


if __name__ == "__main__":
    main()
