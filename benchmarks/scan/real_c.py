"""How many of OSS-Fuzz's C bugs a scan finds in whole projects, beside Clang's analyzer alone.

python benchmarks/scan/real_c.py ARVO CLONES WORK [--split train] [--out FILE]

ARVO is a checkout of n132/ARVO-Meta. A bug is found if a finding touches a function that the fix changed, and is gone
after the fix. `--most` counts the test bugs; the training bugs are four fifths as many.
"""

import json
import re
from collections import Counter
from functools import partial
from typing import NamedTuple

import clang_alone
from matching import save
from real_projects import RESERVED, SETTINGS, Snapshot, Store, argument_parser, is_wanted, report, share_found, split_of

from poem.frontend.languages import grammar_of
from poem.support.errors import PoemError
from poem.tasks.scan.data.function_changes import changes
from poem.toolchain.git import git, read_blobs
from poem.toolchain.headers import zig_folder

_FIX = re.compile(r"https://git(?:hub|lab)\.com/[^/]+/([^/]+)/(?:-/)?commit/([0-9a-f]{40})")
_MOST_FUNCTIONS = 5  # a commit that changes more does not say where the bug was
_MOST_OF_A_PROJECT = {"train": 8, "test": 15}


class Case(NamedTuple):
    number: int
    crash: str
    before: Snapshot
    after: Snapshot
    size: int
    functions: set[tuple[str, str]]  # each with its file


def read_cases(data, clones, most):
    """One for each fix, the smallest projects first and their oldest bugs first, and how many are left out and why."""
    fixes, left_out = {}, Counter()
    for file in sorted((data / "meta").glob("*.json"), key=lambda file: int(file.stem)):
        bug = json.loads(file.read_bytes())
        link = _FIX.fullmatch(str(bug["fix"]))
        if link and link[1].lower() not in RESERVED and (clone := clones / link[1].lower()).exists():
            left_out["another report of the same fix"] += fixes.setdefault((clone, link[2]), bug) is not bug
    by_project = {}
    for (clone, commit), bug in fixes.items():
        by_project.setdefault(clone, []).append((commit, bug))
    sizes = {clone: Snapshot(clone, bugs[0][0], "c").size() for clone, bugs in by_project.items()}
    room, cases = {"train": most * 4 // 5, "test": most}, []
    for clone in sorted(by_project, key=lambda clone: (sizes[clone], clone)):
        split, taken = split_of(clone.name), 0
        for commit, bug in by_project[clone]:
            case = (
                read_case(clone, commit, bug) if room[split] and taken < _MOST_OF_A_PROJECT[split] else "enough taken"
            )
            if isinstance(case, str):
                left_out[case] += 1
            else:
                cases.append(case)
                room[split], taken = room[split] - 1, taken + 1
    return cases, left_out


def read_case(clone, commit, bug):
    """Or why it is none."""
    try:
        parent = git(clone, "rev-parse", "--verify", f"{commit}^").decode().strip()
    except PoemError:
        return "the clone lacks the commit"
    before, after = Snapshot(clone, parent, "c"), Snapshot(clone, commit, "c")
    old, new = before.files(), after.files()
    pairs = {path: (old[path][0], new[path][0]) for path in old.keys() & new.keys() if old[path] != new[path]}
    contents = read_blobs(clone, (blob for pair in pairs.values() for blob in pair))
    functions = {
        (path, was.function.name)
        for path, pair in pairs.items()
        if path.endswith((".c", ".h"))
        for was, _ in changes(grammar_of("c"), *map(contents.get, pair))
        if was
    }
    if not 0 < len(functions) <= _MOST_FUNCTIONS:
        return "the fix changes too many functions" if functions else "the fix changes no C function"
    return Case(bug["localId"], bug["crash_type"], before, after, before.size(), functions)


def touching(scan, functions, threshold):
    """Counted by weakness and by the function of the sink, which an edit of the line does not change."""
    return Counter(
        (finding["cwe"], finding["trace"][-1]["path"], finding["trace"][-1]["function"])
        for finding in scan["findings"]
        if finding["score"] >= threshold
        and any((step["path"], step["function"]) in functions for step in finding["trace"])
    )


def outcome(case, scan_of, threshold):
    """The code after the fix is scanned only if a finding touches the code before it."""
    scan = scan_of(case.before)
    before = touching(scan, case.functions, threshold)
    gone = before and before - touching(scan_of(case.after), case.functions, threshold)
    alarms = sum(finding["score"] >= threshold for finding in scan["findings"])
    found = {"found": bool(gone), "touched": bool(before), "as": sorted({cwe for cwe, *_ in gone})}
    return found | {"alarms": alarms, "functions": scan["functions"]}


def score(case, store):
    project, scan = case.before.project, store.scan(case.before)
    row = {"bug": case.number, "crash": case.crash, "project": project, "split": split_of(project), "bytes": case.size}
    row |= {"fix": case.after.commit} | {key: scan[key] for key in ("version", "cpu_seconds")}
    row |= {name: outcome(case, store.scan, threshold) for name, threshold in SETTINGS.items()}
    run = partial(clang_alone.analyse, paths=sorted({path for path, _ in case.functions}))
    clang = partial(store.result, f"clang-{case.number}", run=run, version=zig_folder().name)
    return row | {"clang": outcome(case, clang, 0) | {"compiles": not clang(case.before)["not_scanned"]}}


def alarm_rate(rows, tool):
    """In 100 functions. Each project counts with the mean of its snapshots."""
    snapshots = Counter(row["project"] for row in rows)
    alarms, functions = (
        sum(row[tool][key] / snapshots[row["project"]] for row in rows) for key in ("alarms", "functions")
    )
    return round(100 * alarms / functions, 2) if functions else None


def figures(rows):
    counts = {"bugs": len(rows), "projects": len({row["project"] for row in rows})}
    counts["clang_compiles"] = sum(row["clang"]["compiles"] for row in rows)
    return counts | {
        tool: share_found(rows, tool)
        | {"touched": sum(row[tool]["touched"] for row in rows), "alarms_in_100_functions": alarm_rate(rows, tool)}
        for tool in (*SETTINGS, "clang")
    }


def main():
    options = argument_parser(__doc__, most=50).parse_args()
    cases, left_out = read_cases(options.data, options.clones, options.most)
    store, rows = Store(options), []
    for case in (case for case in cases if is_wanted(case.before.project, options)):
        if options.export:
            folder = options.work / "train" / case.before.project / str(case.number)
            case.before.export(folder / "before")
            case.after.export(folder / "after")
            functions = " ".join(sorted(f"{path}:{name}" for path, name in case.functions))
            print(folder, functions, case.crash, case.after.commit, sep="\t")
            continue
        rows.append(row := score(case, store))
        if row["split"] == "train":
            print(*(row[key] for key in ("project", "bug", "crash", *SETTINGS, "clang", "cpu_seconds")), flush=True)
    if rows:
        save(report(rows, figures, left_out=left_out), options.out)


if __name__ == "__main__":
    main()
