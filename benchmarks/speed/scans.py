"""Time and memory of a default scan: cold, and after an edit to one file. Peers that are on PATH run on the same code.

python benchmarks/speed/scans.py FOLDER... [--language c] [--rules FOLDER] [--only-cold] [--out FILE]

The folders are copied, and scanned as one program. `--rules` holds Semgrep's. It needs an otherwise idle machine.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from projects import copied, cost, edit_one

from poem.frontend.pool import core_count
from poem.support.machine import cpu_name


def scan(folders, cache):
    output = cache.with_suffix(".jsonl")
    return cost((sys.executable, "-m", "poem", "scan", "-o", output, *folders), output, cache), output.read_text()


def peers(options, output):
    if options.language == "c" and shutil.which("cppcheck"):
        checks = ("--enable=warning", "--max-configs=1")  # by default it tries 12 settings of a file's macros
        yield "cppcheck", ("cppcheck", "-q", *checks, f"-j{core_count()}", f"--output-file={output}")
    if options.rules and shutil.which("semgrep"):
        offline = ("--metrics=off", "--disable-version-check")
        yield "Semgrep", ("semgrep", "scan", *offline, "--config", options.rules, "--json", "-o", output)


def measure(options, scratch):
    copies, lines = copied(options.folders, options.language, scratch)
    result = {"lines": sum(lines.values()), "cold": scan(copies, scratch / "first")[0]}
    if not options.only_cold:
        edit_one(lines, options.language)
        result["after_edit"], findings = scan(copies, scratch / "first")
        result["agrees_with_cold"] = findings == scan(copies, scratch / "second")[1]
        print(result, flush=True)
        for name, command in peers(options, output := scratch / "peer"):
            result[name] = cost((*command, *copies), output, scratch)
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--language", choices=("c", "java", "swift"), default="c")
    parser.add_argument("--rules", type=Path)
    parser.add_argument("--only-cold", action="store_true", help="one scan, and no peers")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    names = [folder.resolve().name for folder in options.folders]
    result = {"hardware": cpu_name(), "cores": core_count(), "projects": names, "language": options.language}
    with tempfile.TemporaryDirectory() as scratch:
        result |= measure(options, Path(scratch))
    print(text := json.dumps(result, indent=1))
    if options.out:
        options.out.write_text(text + "\n")


if __name__ == "__main__":
    main()
