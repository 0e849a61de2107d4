"""Rewrite what stands between marks in README.md and docs/, from benchmarks/results/ and the included models.

python benchmarks/update_docs.py
"""

import re
import subprocess
import sys
from pathlib import Path

from claims import claim_table
from headlines import other_headlines, speedup_headline
from learning_tables import learning_tables
from program_tables import program_tables
from real_flaw_tables import real_flaw_tables
from result_files import read, scores
from scan_tables import scan_tables
from vectorize_tables import application_table, loop_table, reshaping_table

import poem
from poem.experiment.score_tables import score_cells
from poem.tasks.opencl.studies.coarsening import coarsening_cells
from poem.tasks.opencl.studies.devmap import SPLITS
from poem.tasks.scan.data.layouts import LANGUAGES
from poem.tasks.scan.data.top_25 import TITLES
from poem.tasks.scan.study.figures import count_cells, cwe_cells, detection_cells
from poem.tasks.vectorize.study.run import speedup_cells

ROOT = Path(__file__).parents[1]
DEVMAP_COLUMNS = ("split", "dataset", "method", "accuracy", "95% interval", "MCC", "speedup")
MARKED = re.compile(r"(<!-- ([\w-]+) -->\n).*?(?=<!-- /\2 -->)", re.DOTALL)


def devmap_tables():
    lines = [line for split in SPLITS for line in scores(f"devmap-{split}")]
    tables = {"devmap": [{name: score_cells(line)[name] for name in DEVMAP_COLUMNS} for line in lines]}
    for kind in ("variants", "rounds"):
        tables[kind] = [
            {name: score_cells(line)[name] for name in DEVMAP_COLUMNS[2:]} for line in scores(f"{kind}/devmap-random")
        ]
    return tables


def vulnerability_tables():
    lines = sorted(scores("vulnerability-grouped"), key=lambda line: not line["dataset"].startswith("real"))
    own = [line for line in lines if line["method"] == "poem"]
    return {
        "vulnerability": list(map(detection_cells, lines)),
        "vulnerability-rows": list(map(count_cells, own)),
        "vulnerability-cwes": cwe_cells([line for line in own if line["dataset"] != "real-swift"]),
    }


def opencl_tables():
    own_devices = [
        {
            "kernels": name,
            "method": method,
            "accuracy": share({"share": line["accuracy"], "interval": line["accuracy_interval"]}),
            "speedup": "{:.3f} ({:.2f} to {:.2f})".format(line["speedup"], *line["speedup_interval"]),
        }
        for name, found in read("kernels").items()
        for method, line in found["scores"].items()
    ]
    lines = scores("coarsening-kernel")
    return {"coarsening": coarsening_cells(lines), "own-devices": own_devices}


def vectorization_tables():
    return {
        "vectorization": list(map(speedup_cells, scores("vectorization-family"))),
        "vectorize-reshaped": reshaping_table(read("vectorize-kernels")),
        "vectorize-loops": loop_table(read("vectorize-loops")),
        "vectorize-programs": application_table(read("vectorize-programs")),
    }


def speed_table():
    return [
        {
            "what": one["what"],
            "poem": amount(one["own"], one["unit"]),
            "beside": one["peer"],
            "its figure": amount(one["theirs"], one["unit"]),
            "poem takes": ratio(one["own"], one["theirs"]),
        }
        for one in read("speed")["figures"]
    ]


def ratio(own, theirs):
    return f"1/{theirs / own:.3g} of that" if own < theirs else f"{own / theirs:.3g} times that"


def amount(value, unit):
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def card_tables():
    cards = {f"scan-{language}": poem.info(f"scan-{language}") for language in LANGUAGES}
    trained = [
        {
            "model": name,
            "parameters": f"{card['parameters']:,}",
            "threshold": str(card["training"]["threshold"]),
            "`--steps`": str(card["training"]["settings"]["steps"]),
            "training rows": ", ".join(f"{count:,} {kind}" for kind, count in sorted(card["training"]["rows"].items())),
        }
        for name, card in cards.items()
    ]
    named = [
        {"CWE": f"{cwe} {title}"} | {name: "yes" * (cwe in card["weaknesses"]) for name, card in cards.items()}
        for cwe, title in TITLES.items()
    ]
    return {"scanners": trained, "scanner-cwes": named}


def share(figure, interval=True):
    if not figure:
        return ""
    low, high = figure["interval"]
    return f"{figure['share']:.1%}" + interval * f" ({100 * low:.1f} to {100 * high:.1f})"


def scanner_tables(language):
    sets = read(f"scan-{language}")["sets"]
    sets = dict(sorted(sets.items(), key=lambda item: not item[0].endswith(("real", "untouched"))))
    own = {name: found["tools"]["poem"] for name, found in sets.items()}
    planted = {name.removesuffix(", planted"): rates["by_kind"] for name, rates in own.items() if "planted" in name}
    summary = [
        {
            "test set": name,
            "flawed, safe": ", ".join(f"{(rates[side] or {'of': 0})['of']:,}" for side in ("found", "alarms")),
            "flaws found": share(rates["found"]),
            "safe flagged": share(rates["alarms"]),
            "line cited": share(sets[name]["line_in_evidence"], interval=False),
            "CWE right": share(sets[name]["cwe_right"], interval=False),
        }
        for name, rates in own.items()
    ]
    by_kind = [
        {"planted flaws found": kind} | {project: with_count(kinds.get(kind)) for project, kinds in planted.items()}
        for kind in sorted({kind for kinds in planted.values() for kind in kinds})
    ]
    without_injections = {"planted flaws found": "all but injections"} | {
        project: with_count(own[f"{project}, planted"]["found_without_injections"]) for project in planted
    }
    beside_peers = [
        {"found / safe flagged": name}
        | {
            tool: " / ".join(share(rates[side], interval=False) or "-" for side in ("found", "alarms"))
            for tool, rates in found["tools"].items()
        }
        for name, found in sets.items()
    ]
    name = f"scan-{language}"
    return {name: summary, f"{name}-kinds": [*by_kind, without_injections], f"{name}-peers": beside_peers}


def with_count(figure):
    return f"{figure['share']:.0%} of {figure['of']:,}" if figure else ""


def markdown(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *map(dict.values, rows)))


def scan_example(path):
    command = [sys.executable, "-m", "poem", "scan", path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 1 or not done.stdout:
        raise ValueError(f"the docs show a finding in {path}, but the scan says: {done.stderr}")
    return f"```text\n{done.stdout}{done.stderr}```\n"


def shortened(finding):
    """Without the source lines of its steps, its advice and the count."""
    head, steps = re.match(r"(?s)(.*?\n)(  1\. .*)", finding).groups()
    return head + "".join(re.findall(r"(?m)^  \d\. .*\n", steps)) + "```\n"


def updated_pages():
    tables = devmap_tables() | vulnerability_tables() | opencl_tables() | vectorization_tables() | card_tables()
    tables |= {"claims": claim_table(), "speed": speed_table()} | program_tables()
    tables |= {"other-headlines": other_headlines()} | scan_tables() | real_flaw_tables() | learning_tables()
    for language in LANGUAGES:
        tables |= scanner_tables(language)
    texts = {name: markdown(rows) for name, rows in tables.items()}
    texts |= {"scan-example": scan_example("examples/release.c"), "scan-across-files": scan_example("examples/shop")}
    texts |= {"scan-headline": shortened(texts["scan-across-files"]), "speedup-headline": speedup_headline()}
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    return {page: MARKED.sub(lambda mark: mark[1] + texts[mark[2]], page.read_text()) for page in pages}


if __name__ == "__main__":
    for page, text in updated_pages().items():
        page.write_text(text)
