"""The scan's figures on real flaws, for update_docs.py."""

import csv
from collections import Counter

from result_files import RESULTS, read

SPLITS = {"test": "Test", "train": "Training", "all": "All"}
RANKERS = {"none": "Analysis alone", "network": "The network", "trees": "Trees", "rule": "The rule that poem uses"}


def real_flaw_tables():
    return {
        "real-java": [_java(title, read("real-java")["figures"][split]) for split, title in SPLITS.items()],
        "real-c": [_c(title, read("real-c")["figures"][split]) for split, title in SPLITS.items()],
        "rankers": [_ranker(title, read("rankers")[name]) for name, title in RANKERS.items()],
        "labelled": [{"Language": name} | _verdicts(labelled(name)) for name in ("C", "Java")],
    }


def labelled(language):
    rows = csv.DictReader((RESULTS / "labelled-findings.csv").read_text().splitlines())
    return Counter(row["verdict"] for row in rows if row["language"] == language)


def _verdicts(counts):
    titles = {"fix": "Worth fixing", "leave": "True, but intended or harmless", "false": "False"}
    return {"Drawn": str(counts.total())} | {title: str(counts[verdict]) for verdict, title in titles.items()}


def _found(figure):
    low, high = figure["interval"]
    return f"{figure['found']} ({100 * low:.0f} to {high:.0%})"


def _java(title, figures):
    tools = {"Default": "default", "`--audit`": "audit", "CodeQL": "codeql"}
    return {"Projects": f"{title} ({figures['projects']})", "CVEs": str(figures["cves"])} | {
        name: f"{_found(figures[tool])}, {figures[tool]['alerts']:,} alerts" for name, tool in tools.items()
    }


def _c(title, figures):
    tools = {"Default": "default", "`--audit`": "audit", "Clang's analyzer alone": "clang"}
    return {"Projects": f"{title} ({figures['projects']})", "Bugs": str(figures["bugs"])} | {
        name: f"{_found(figures[tool])}, {figures[tool]['alarms_in_100_functions']:.1f} alarms"
        for name, tool in tools.items()
    }


def _ranker(title, figures):
    low, high = figures["interval"]
    others = f"{figures['false']:.0%} ({100 * low:.0f} to {100 * high:.0f})"
    return {"Ranked by": title, "Other candidates above the middle flaw": others, "AUC": f"{figures['auc']:.2f}"}
