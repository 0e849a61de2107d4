"""Filters the rows that `poem import` prints. It keeps pairs, each once, and leaves out C++ and reserved projects."""

import json
import re
import sys
from collections import defaultdict

RESERVED = re.compile(r"libpng|libtiff|libsndfile", re.IGNORECASE)  # the Java ones are left out in sources.txt
CPP_PROJECTS = ("Chrome", "Android")  # PrimeVul calls all their functions C


def is_wanted(row):
    project, head = row["project"] or "", row["code"].partition("{")[0]
    return not (RESERVED.search(project) or project in CPP_PROJECTS or "::" in head)


def main():
    pairs = defaultdict(list)
    for row in map(json.loads, sys.stdin):
        if row["pair"] and is_wanted(row):
            pairs[row["pair"]].append(row)
    seen = set()
    for rows in pairs.values():
        # The sets overlap, and one names a fix by its CVE where another names it by its commit.
        functions = {"".join(row["code"].split()) for row in rows}
        if len(functions) == 2 and not functions & seen:
            seen |= functions
            print(*map(json.dumps, rows), sep="\n")


if __name__ == "__main__":
    main()
