"""On mature projects as they are checked out: how many alarms a scan raises, and what reaches Clang's analyzer.

python benchmarks/scan/mature.py FOLDER... [--findings FOLDER] [--out FILE]

Functions in test code are not counted. `--findings` keeps each project's findings, down to those of an audit.
"""

import argparse
import json
from pathlib import Path

from matching import save

from poem.tasks.scan.findings import AUDIT_THRESHOLD, DEFAULT_THRESHOLD
from poem.tasks.scan.options import Options
from poem.tasks.scan.report.lines import json_lines
from poem.tasks.scan.scan import run_scan
from poem.tasks.scan.settings import find_project
from poem.toolchain.git import git


def measure(folder):
    scan = run_scan([folder], Options(audit=True), find_project([folder]), lambda _: None)
    functions = [function for function in scan.functions if not function.target.is_test]
    findings = [finding for function in json_lines(scan, every=False) for finding in function["findings"]]
    left_out = [gap for gap in scan.gaps if gap.reason.startswith("Clang's analyzer")]
    return findings, {
        "project": folder.name,
        "commit": git(folder, "rev-parse", "HEAD").decode().strip(),
        "functions": len(functions),
        "for_analyzer": sum(function.target.language in ("c", "cpp") for function in functions),
        "left_out": sum(not scan.sources.target(gap.path).is_test for gap in left_out),
        "default": sum(finding["score"] >= DEFAULT_THRESHOLD for finding in findings),
        "audit": sum(finding["score"] >= AUDIT_THRESHOLD for finding in findings),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--findings", type=Path)
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    results = []
    for folder in options.folders:
        findings, figures = measure(folder.resolve())
        print(figures, flush=True)
        results.append(figures)
        save(results, options.out)
        if options.findings:
            (options.findings / f"{folder.resolve().name}.json").write_text(json.dumps(findings))


if __name__ == "__main__":
    main()
