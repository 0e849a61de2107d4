"""A default scan of SecuriBench Micro, whose flawed lines carry the comment `BAD`.

python benchmarks/scan/securibench.py FOLDER [--list] [--out FILE]

An injection on any other line is a false alarm. The suite says nothing of other flaws, such as leaks.
"""

import argparse
import re
from pathlib import Path

from matching import findings, is_alike, save

_INJECTIONS = (22, 74, 601)
_FLAWED = re.compile(r"/\*\s*BAD\s*\*/")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="name the lines that are wrong")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    flawed = {
        (file.name, number)
        for file in options.folder.rglob("*.java")
        for number, line in enumerate(file.read_text(errors="replace").split("\n"), 1)
        if _FLAWED.search(line)
    }
    flagged = {
        (Path(finding["trace"][-1]["path"]).name, finding["line"])
        for finding in findings(options.folder)
        if any(is_alike(finding["cwe"], cwe) for cwe in _INJECTIONS)
    }
    for title, lines in (("missed", flawed - flagged), ("false", flagged - flawed)) if options.list else ():
        print(f"{title}:", *(f"{name}:{number}" for name, number in sorted(lines)))
    print(result := {"flaws": len(flawed), "found": len(flawed & flagged), "false": len(flagged - flawed)})
    save(result, options.out)


if __name__ == "__main__":
    main()
