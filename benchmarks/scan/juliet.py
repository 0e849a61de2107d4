"""The share of Juliet's flaws that a default scan finds, and of its fixed twins that it flags.

python benchmarks/scan/juliet.py c|java FOLDER [--cases 60] [--seed 1] [--cwe 78,89] [--list] [--out FILE]

A case is one flow variant with all its files. Cases are drawn at random from each weakness, and the totals weigh each
weakness by its number of cases in the whole suite. Only this script reads the names `good` and `bad`.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

from matching import findings, is_alike, save

COVERED = {
    "c": (78, 90, 121, 122, 124, 126, 127, 134, 194, 195, 252, 259, 321, 327, 328, 338, 367, 369, 377, 401, 415, 416,
          457, 476, 590, 674, 680, 690, 761, 775, 789),
    "java": (23, 36, 78, 80, 81, 83, 89, 90, 113, 129, 134, 252, 259, 321, 327, 328, 329, 336, 338, 369, 404, 470, 476,
             601, 614, 643, 674, 690, 772, 775, 789),
}  # fmt: skip
_CASE = re.compile(r"CWE(\d+)_\w+__\w+?_\d\d(?=[a-e]?$|_(?:bad|good|base))")


def cases_in(folder, language):
    """By weakness, and then by name."""
    cases = defaultdict(lambda: defaultdict(list))
    for file in sorted(folder.rglob(f"CWE*.{language}")):
        if found := _CASE.match(file.stem):
            cases[int(found[1])][found[0]].append(file)
    return cases


def side_of(finding):
    names = " ".join(f"{Path(step['path']).stem} {step['function']}" for step in finding["trace"]).lower()
    return "good" if "good" in names else "bad" if "bad" in names else None


def scan_cases(cwe, cases, shared):
    """The names of the cases whose flawed side is flagged, and of those whose fixed side is."""
    sides = {"bad": set(), "good": set(), None: set()}
    with tempfile.TemporaryDirectory() as scratch:
        for file in [*shared, *(file for files in cases.values() for file in files)]:
            shutil.copy(file, scratch)
        for finding in findings(scratch):
            names = (found[0] for step in finding["trace"] if (found := _CASE.match(Path(step["path"]).stem)))
            if is_alike(finding["cwe"], cwe) and (name := next(names, None)):
                sides[side_of(finding)].add(name)
    return sides["bad"] & cases.keys(), sides["good"] & cases.keys()


def measure(options):
    cases, lines = cases_in(options.folder, options.language), []
    support = [file for file in options.folder.rglob("testcasesupport/*") if file.is_file()]
    for cwe in options.cwe or COVERED[options.language]:
        names = random.Random(options.seed).sample(sorted(cases[cwe]), min(options.cases, len(cases[cwe])))
        helpers = list(options.folder.rglob(f"CWE{cwe}_*Helper.java"))
        found, false = scan_cases(cwe, {name: cases[cwe][name] for name in names}, [*support, *helpers])
        lines.append(
            {"cwe": cwe, "in_suite": len(cases[cwe]), "cases": len(names), "found": len(found), "false": len(false)}
        )
        print(*(f"{key} {value}" for key, value in lines[-1].items()), sep=", ", flush=True)
        for title, listed in (("missed", set(names) - found), ("false", false)) if options.list else ():
            print(f"  {title}:", *sorted(name.partition("__")[2] for name in listed), flush=True)
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language", choices=COVERED)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, default=60, help="for each weakness")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cwe", type=lambda text: [int(one) for one in text.split(",")])
    parser.add_argument("--list", action="store_true", help="name the cases that are wrong")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    lines = measure(options)
    whole = sum(line["in_suite"] for line in lines)
    shares = {
        key: round(sum(line[key] / line["cases"] * line["in_suite"] for line in lines) / whole, 4)
        for key in ("found", "false")
    }
    print(shares)
    save({"seed": options.seed, **shares, "weaknesses": lines}, options.out)


if __name__ == "__main__":
    main()
