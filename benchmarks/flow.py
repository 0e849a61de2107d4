"""Memory edges against the truth: which store each load of a generated C program really saw. It needs gcc.

python benchmarks/flow.py [PROGRAMS]
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from helpers.flow_truth import RUNS, compare

RESULTS = Path(__file__).parent / "results" / "flow.json"
FIRST_SEED = 1000  # the tests have the lower ones
PER_BUILD = 100


def counts(comparison):
    _, text, executed, observed, edges, bounds = comparison
    missed = len(observed - edges)
    return {
        "lines": text.count("\n"),
        "programs_at_a_limit": int(bool(bounds)),
        "pairs_seen": len(observed),
        "pairs_missed": missed,
        "pairs_missed_with_no_limit_reported": 0 if bounds else missed,
        "edges": len(edges),
        "edges_never_seen": len(edges - observed),
        "edges_with_an_end_that_never_ran": sum(not executed.issuperset(edge) for edge in edges),
    }


def main(programs):
    seeds, totals = range(FIRST_SEED, FIRST_SEED + programs), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, programs, PER_BUILD):
            for comparison in compare(seeds[start : start + PER_BUILD], Path(folder)):
                totals.update(counts(comparison))
    share = round(totals["edges_never_seen"] / totals["edges"], 3)
    text = json.dumps({"programs": programs, "runs_of_each": RUNS, **totals, "share_never_seen": share}, indent=2)
    RESULTS.write_text(text + "\n")
    print(text)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
