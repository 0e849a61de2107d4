"""The included scanners at their own thresholds, on code that they never learned from, beside flawfinder and cppcheck.

python benchmarks/scanner.py --data data/vulnerability c=PROJECT... java=PROJECT... swift=PROJECT...
"""

import argparse
import csv
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import poem
from poem.experiment.scores import mean_interval
from poem.experiment.tables.table import is_table
from poem.support.errors import warn
from poem.support.machine import cpu_name
from poem.tasks.scan.data.examples import JULIET, PLANTED, REAL, UNTOUCHED, read_functions, split_for_test, with_graphs
from poem.tasks.scan.detector.network import verdicts
from poem.tasks.scan.generate.planted import planted_rows
from poem.tasks.scan.study.run import generated_swift

RESULTS, TEXTBOOK = Path(__file__).parent / "results", Path(__file__).parent / "textbook"
NOT_A_FINDING = {"syntaxError", "unknownMacro", "internalAstError", "preprocessorErrorDirective", "cppcheckError"}


def textbook_rows(language):
    """A file's name is the weakness, and the end of a function's name its label. The graphs show neither."""
    for row in planted_rows(TEXTBOOK / language, language, 0, 0, warn):
        name, ending = re.fullmatch(r"(?i)(.*?)_?(flawed|fixed)", row["function"]).groups()
        facts = {"label": int(ending.lower() == "flawed"), "cwe": re.search(r"CWE-\d+", row["id"])[0]}
        yield row | facts | {"group": name, "source": "generated"}


def held_out_sets(language, data, projects):
    published = read_functions(sorted(filter(is_table, data.iterdir())), language)
    if language == "swift":
        yield "generated", split_for_test(with_graphs(generated_swift(), None, warn))[1]
        yield REAL, with_graphs(published, None, warn)
    else:
        test = split_for_test(with_graphs(published, None, warn))[1]
        yield from ((origin, [one for one in test if one.origin == origin]) for origin in (JULIET, REAL))
        yield "textbook", with_graphs(read_functions([list(textbook_rows(language))]), None, warn)
    for folder in projects:
        functions = read_functions([list(planted_rows(folder, language, 200, 0, warn))])
        for origin in (UNTOUCHED, PLANTED):
            if chosen := [one for one in functions if one.origin == origin]:
                yield f"{folder.name}, {origin}", with_graphs(chosen, None, warn)


def output_of(*command):
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", check=True
    ).stdout


def peer_flags(examples):
    """Each function is a file of its own, so the peers see what poem sees."""
    with tempfile.TemporaryDirectory() as folder:
        for index, one in enumerate(examples):
            Path(folder, f"{index}.c").write_text(one.code + "\n")
        hits = list(csv.DictReader(output_of("flawfinder", "--csv", folder).splitlines()))
        checks = output_of("cppcheck", "-q", "-j2", "--enable=warning", "--template={file}|{id}", folder).splitlines()
    found = {
        "flawfinder": [hit["File"] for hit in hits],
        "flawfinder, level 4 and up": [hit["File"] for hit in hits if int(hit["Level"]) >= 4],
        "cppcheck": [
            name for name, _, kind in (line.partition("|") for line in checks) if kind and kind not in NOT_A_FINDING
        ],
    }
    numbers = {tool: [int(Path(name).stem) for name in names if name.endswith(".c")] for tool, names in found.items()}
    return {tool: np.isin(np.arange(len(examples)), flagged) for tool, flagged in numbers.items()}


def share(flags, examples):
    """Within one project, the file is the unit that is drawn."""
    if not examples:
        return None
    units = [one.id.split(":")[0] if one.origin in (PLANTED, UNTOUCHED) else one.group for one in examples]
    return {"share": float(np.mean(flags)), "interval": mean_interval(np.array(flags, float), units), "of": len(units)}


def rates(examples, flagged):
    def among(wanted):
        chosen = [index for index, one in enumerate(examples) if wanted(one)]
        return share(flagged[chosen], [examples[index] for index in chosen])

    kinds = sorted({one.kind or one.cwe or "" for one in examples if one.flawed} - {""})
    return {
        "found": among(lambda one: one.flawed),
        "found_without_injections": among(lambda one: one.flawed and one.kind and "injection" not in one.kind),
        "alarms": among(lambda one: not one.flawed),
        "by_kind": {kind: among(lambda one, kind=kind: one.flawed and kind == (one.kind or one.cwe)) for kind in kinds},
    }


def measure(model, examples):
    said = verdicts(model.network, [one.graph for one in examples])
    scores = np.array([verdict.score for verdict in said]).round(4)
    flagged = scores >= model.training["threshold"]
    found = [(one, verdict) for one, verdict, flag in zip(examples, said, flagged, strict=True) if flag and one.flawed]
    placed = [(one, verdict) for one, verdict in found if one.lines]
    tools = {"poem": flagged} | (peer_flags(examples) if examples[0].language == "c" else {})
    return {
        "tools": {tool: rates(examples, flags) for tool, flags in tools.items()},
        "line_in_evidence": share([bool({*one.lines} & {*v.evidence}) for one, v in placed], [o for o, _ in placed]),
        "cwe_right": share([one.cwe == verdict.cwe for one, verdict in found], [one for one, _ in found]),
        "scores": {
            "flawed": scores[[one.flawed for one in examples]].tolist(),
            "safe": scores[[not one.flawed for one in examples]].tolist(),
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("projects", nargs="+", metavar="LANGUAGE=FOLDER", type=lambda text: text.split("=", 1))
    arguments = parser.parse_args()
    for language in dict.fromkeys(language for language, _ in arguments.projects):
        model = poem.load_model(f"scan-{language}")
        folders = [Path(folder) for name, folder in arguments.projects if name == language]
        sets = {name: measure(model, examples) for name, examples in held_out_sets(language, arguments.data, folders)}
        peers = {tool: output_of(tool, "--version").strip() for tool in ("flawfinder", "cppcheck") if language == "c"}
        record = {"threshold": model.training["threshold"], "versions": {"poem": poem.__version__} | peers}
        content = json.dumps(record | {"cpu": cpu_name(), "sets": sets}, separators=(",", ":"))
        (RESULTS / f"scan-{language}.json").write_text(content + "\n")


if __name__ == "__main__":
    main()
