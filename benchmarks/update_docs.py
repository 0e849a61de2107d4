"""Rewrite the device-mapping table of docs/results.md from the files in benchmarks/results/.

python benchmarks/update_docs.py
"""

import re
from pathlib import Path

from poem.experiment.results import read_results
from poem.report.tables import score_cells
from poem.tasks.devmap import SPLITS

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "results.md"
COLUMNS = ("split", "dataset", "method", "accuracy", "95% interval", "MCC", "speedup")
BETWEEN_MARKS = re.compile(r"(?<=<!-- devmap -->\n).*?(?=<!-- /devmap -->)", re.DOTALL)


def updated_page():
    runs = [read_results(ROOT / "benchmarks" / "results" / f"devmap-{split}.json") for split in SPLITS]
    rows = [[score_cells(line)[name] for name in COLUMNS] for run in runs for line in run["scores"]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (COLUMNS, ["---"] * len(COLUMNS), *rows))
    return BETWEEN_MARKS.sub(lambda _: table, PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(updated_page())
