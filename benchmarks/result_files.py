"""Reading the files in results/, for update_docs.py."""

import json
from functools import cache
from pathlib import Path

from poem.experiment.results import read_results

RESULTS = Path(__file__).parent / "results"


def read(name):
    return json.loads((RESULTS / f"{name}.json").read_text())


@cache
def scores(name):
    """A study's lines by data set, with those of the rivals, which run apart and may cover only some data sets."""
    own = read_results(RESULTS / f"{name}.json")
    lines = own["scores"]
    for file in sorted((RESULTS / "rivals").rglob(f"{name}.json"), reverse=True):
        rivals = read_results(file)
        for dataset, record in rivals["datasets"].items():
            if record["rows"] != own["datasets"].get(dataset, {}).get("rows"):
                raise ValueError(f"{file} has other test rows for {dataset} than POEM had; run the rivals again")
        lines += rivals["scores"]
    datasets = [line["dataset"] for line in lines]
    return sorted(lines, key=lambda line: datasets.index(line["dataset"]))


def by_method(name, dataset):
    return {line["method"]: line for line in scores(name) if line["dataset"] == dataset}
