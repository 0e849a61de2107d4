"""How many CVEs of CWE-Bench-Java a scan finds in whole projects, beside CodeQL's published rows.

python benchmarks/scan/real_java.py IRIS CLONES WORK [--split train] [--out FILE]

IRIS is a checkout of iris-sast/iris. A CVE is found if a finding of its weakness passes through a method that the fix
changed, and only findings of that weakness are alerts.
"""

import csv
from collections import defaultdict
from typing import NamedTuple

from matching import is_alike, save
from real_projects import RESERVED, SETTINGS, Snapshot, Store, argument_parser, is_wanted, report, share_found, split_of


class Case(NamedTuple):
    cve: str
    cwe: int
    snapshot: Snapshot
    size: int
    methods: set[tuple[str, str]]  # each with its file
    codeql: dict


def read_rows(file):
    return list(csv.DictReader(file.read_text().splitlines()))


def read_cases(data, clones):
    """Those that CodeQL has a row for, the smallest first, and why each of the others is left out."""
    codeql = {row["CVE"]: row for row in read_rows(data / "iclr-2025-results/CodeQL.csv")}
    methods = defaultdict(set)
    for row in read_rows(data / "data/fix_info.csv"):
        if row["method"] and "src/test" not in row["file"]:
            methods[row["cve_id"]].add((row["file"], row["method"]))
    cases, left_out = [], {}
    for row in read_rows(data / "data/project_info.csv"):
        cve, project = row["cve_id"], row["github_repository_name"].lower()
        if project in RESERVED or cve not in codeql:
            continue
        snapshot = Snapshot(clones / project, row["buggy_commit_id"], "java")
        if snapshot.clone.exists() and (size := snapshot.size()):
            theirs = {"found": float(codeql[cve]["Recall"]) > 0, "alerts": int(codeql[cve]["Alerts"])}
            cases.append(Case(cve, int(row["cwe_id"].removeprefix("CWE-")), snapshot, size, methods[cve], theirs))
        else:
            left_out[cve] = "the clone lacks the commit" if snapshot.clone.exists() else "no clone"
    return sorted(cases, key=lambda case: (case.size, case.cve)), left_out


def passes_through(finding, methods):
    return any((step["path"], step["function"]) in methods for step in finding["trace"])


def is_of(found, cwe):
    """CodeQL's query for CWE-78 reports the injection of arguments too, and that for CWE-94 no reflection."""
    return (is_alike(found, cwe) and found != 470) or (found, cwe) == (88, 78)


def score(case, scan):
    alerts = [finding for finding in scan["findings"] if is_of(finding["cwe"], case.cwe)]
    best = max((finding["score"] for finding in alerts if passes_through(finding, case.methods)), default=0)
    project = case.snapshot.project
    row = {"cve": case.cve, "cwe": case.cwe, "project": project, "split": split_of(project), "bytes": case.size}
    row |= {"commit": case.snapshot.commit, "fixed_methods": len(case.methods), "score": best}
    for name, threshold in SETTINGS.items():
        row[name] = {"found": best >= threshold, "alerts": sum(finding["score"] >= threshold for finding in alerts)}
    return row | {"codeql": case.codeql} | {key: scan[key] for key in ("functions", "version", "cpu_seconds")}


def figures(rows):
    return {"cves": len(rows), "projects": len({row["project"] for row in rows})} | {
        tool: share_found(rows, tool) | {"alerts": sum(row[tool]["alerts"] for row in rows)}
        for tool in (*SETTINGS, "codeql")
    }


def main():
    options = argument_parser(__doc__, most=60).parse_args()
    cases, left_out = read_cases(options.data, options.clones)
    left_out |= dict.fromkeys((case.cve for case in cases[options.most :]), "larger than those taken")
    store, rows = Store(options), []
    for case in (case for case in cases[: options.most] if is_wanted(case.snapshot.project, options)):
        if options.export:
            folder = case.snapshot.export(options.work / "train" / case.snapshot.project / case.cve)
            print(folder, f"CWE-{case.cwe}", *sorted(f"{path}:{method}" for path, method in case.methods), sep="\t")
            continue
        rows.append(row := score(case, store.scan(case.snapshot)))
        if row["split"] == "train":
            print(
                *(row[key] for key in ("project", "cve", "cwe", "score", *SETTINGS, "codeql", "cpu_seconds")),
                flush=True,
            )
    if rows:
        save(report(rows, figures, left_out=left_out), options.out)


if __name__ == "__main__":
    main()
