"""Prints Java CVE Bench's methods, which it keeps in two files for each CVE, as a table that `poem import` reads."""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path


def methods(folder):
    """By project, CVE, file and name. Overloads cannot be told apart, and are left out."""
    found = defaultdict(list)
    for table in sorted(folder.glob("*.csv")):
        project, cve, _version = table.name.split("_", 2)
        with table.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
            for row in csv.reader(lines):
                if len(row) > 1 and row[0].count(":") == 2 and row[1].strip():
                    path, _lines, name = row[0].split(":")
                    found[project, cve, path, name].append(row[1])
    return {key: codes[0] for key, codes in found.items() if len(codes) == 1}


def main():
    csv.field_size_limit(2**31 - 1)
    folder = Path(sys.argv[1])
    flawed, fixed = methods(folder / "vuln_info"), methods(folder / "patch_info")
    for key, before in flawed.items():
        project, cve, path, _name = key
        if key in fixed and "/test/" not in path:
            print(json.dumps({"project": project, "cve": cve, "before": before, "after": fixed[key]}))


if __name__ == "__main__":
    main()
