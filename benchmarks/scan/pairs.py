"""How many small flawed programs a default scan tells from their fixes.

python benchmarks/scan/pairs.py FOLDER [--language c] [--list] [--out FILE]

FOLDER holds pairs.csv and LANGUAGE/NAME/{flawed,fixed}. A pair is told apart if the flawed program has a finding of its
weakness and the fixed one has none. Each program is scanned alone.
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path

from matching import findings, is_alike, save


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language")
    parser.add_argument("--list", action="store_true", help="name the pairs that are wrong")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    counts = defaultdict(Counter)
    for pair in csv.DictReader((options.folder / "pairs.csv").read_text().splitlines()):
        if options.language not in (None, pair["language"]):
            continue
        place = options.folder / pair["language"] / pair["name"]
        flawed, fixed = ([one["cwe"] for one in findings(place / side, jobs=1)] for side in ("flawed", "fixed"))
        is_found, is_false = (any(is_alike(cwe, int(pair["cwe"])) for cwe in side) for side in (flawed, fixed))
        is_right, crosses = is_found and not is_false, pair["crosses"] != "no"
        counts[pair["language"]].update(
            pairs=1,
            told_apart=int(is_right),
            crossing=int(crosses),
            crossing_told_apart=int(crosses and is_right),
            found=int(is_found),
            fixed_with_any_finding=int(bool(fixed)),
        )
        if options.list and (fixed or not is_right):
            print(*pair.values(), "flawed:", flawed, "fixed:", fixed, flush=True)
    print(*(f"{language}: {dict(count)}" for language, count in counts.items()), sep="\n")
    save(counts, options.out)


if __name__ == "__main__":
    main()
