"""Time and memory of extended graphs for whole projects: cold, on a tenth of the code, and after an edit to one file.

python benchmarks/speed/programs.py FOLDER... [--language c] [--out FILE]

The folders are copied, and read as one program. It needs an otherwise idle machine.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from projects import copied, cost, edit_one

from poem.frontend.languages import LANGUAGES
from poem.frontend.pool import core_count
from poem.support.machine import cpu_name

GRAPH = (sys.executable, "-m", "poem", "graph", "--ir", "source", "--relations", "extended", "--per", "function")


def run(paths, language, cache):
    output = cache.with_suffix(".graphs")
    return cost((*GRAPH, "--language", language, "-o", output, *paths), output, cache)


def tenth_of(lines):
    """Files at random, as far as they fit in a tenth of the lines."""
    chosen, room = [], sum(lines.values()) // 10
    for file in random.Random(0).sample(sorted(lines), len(lines)):
        if lines[file] <= room:
            chosen.append(file)
            room -= lines[file]
    return chosen


def measure(folders, language, scratch):
    copies, lines = copied(folders, language, scratch)
    tenth = tenth_of(lines)
    small = {"lines": sum(lines[file] for file in tenth), **run(tenth, language, scratch / "tenth")}
    cold = {"lines": sum(lines.values()), **run(copies, language, scratch / "whole")}
    edited = edit_one(lines, language)
    warm = {"file": edited.name, **run(copies, language, scratch / "whole")}
    return {
        "cold": cold,
        "tenth": small,
        "after_edit": warm,
        "cost_of_ten_times_the_code": round(cold["seconds"] / small["seconds"], 2),
        "share_after_edit": round(warm["seconds"] / cold["seconds"], 3),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--language", choices=LANGUAGES, default="c")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    result = {
        "hardware": cpu_name(),
        "cores": core_count(),
        "projects": [one.resolve().name for one in options.folders],
    }
    with tempfile.TemporaryDirectory() as scratch:
        result |= measure(options.folders, options.language, Path(scratch))
    print(text := json.dumps(result, indent=1))
    if options.out:
        options.out.write_text(text + "\n")


if __name__ == "__main__":
    main()
