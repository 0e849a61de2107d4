"""Device mapping on this machine's own devices, from tables that `poem measure kernels` wrote.

    python benchmarks/kernels.py GENERATED.csv RESULTS.json [--real REAL.csv]

Each method is scored on generated families that it never saw, and, trained on them all, on the real kernels.
"""

import argparse
import csv
import json
from pathlib import Path

import numpy as np

from poem.experiment.methods.catalogue import Poem
from poem.experiment.methods.controls import Trees
from poem.experiment.run import Run
from poem.experiment.scores import mean_interval, speedup_scores
from poem.experiment.splits import Fold
from poem.experiment.tables.inputs import labelled_samples
from poem.experiment.tables.loading import Columns
from poem.learn.settings import Settings
from poem.support.errors import raise_error
from poem.support.timing import BOUND
from poem.tasks.opencl.measure.kernel_file import AUX_NAMES, read_measurements

FOLDS = 3
METHODS = {"poem": Poem(Settings(), "cpu"), "no-code": Trees()}


def score(chosen, times, fixed, groups):
    """`chosen` and `fixed` are devices' numbers."""
    logs = np.log(times[:, fixed] / times[np.arange(len(times)), chosen])
    right = (chosen == times.argmin(1)).astype(float)
    return {
        "accuracy": right.mean(),
        "accuracy_interval": mean_interval(right, groups),
        **speedup_scores(logs, groups),
    }


def facts(table):
    measured = read_measurements(Path(f"{table}.times.gz"))
    return {
        "measured_on": str(measured.conditions),
        "kernels": len(measured.timed),
        "failed": sum(one.error is not None for one in measured.results),
        "above_bound": sum(one.bound > BOUND for one in measured.results),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("generated", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--real", type=Path)
    arguments = parser.parse_args()
    tables = {name: table for name in ("generated", "real") if (table := getattr(arguments, name))}
    devices = read_measurements(Path(f"{arguments.generated}.times.gz")).conditions.devices
    rows = [row | {"set": name} for name, path in tables.items() for row in csv.DictReader(path.open(newline=""))]
    samples = labelled_samples(
        rows, Columns(aux=AUX_NAMES, group="family", weight="lead"), "opencl", "auto", (), None, raise_error
    )
    times = np.array([[float(row[f"us_{number}_x1"]) for number in range(len(devices))] for row in rows])
    sets, families = (np.array([row[name] for row in rows]) for name in ("set", "family"))
    generated = sets == "generated"
    tested = [generated & np.isin(families, sorted(set(families[generated]))[n::FOLDS]) for n in range(FOLDS)]
    folds = [
        Fold(str(number), np.flatnonzero(generated & ~test).tolist(), np.flatnonzero(test).tolist())
        for number, test in enumerate([*tested, ~generated])
        if test.any()
    ]
    run = Run("kernels", "family", 0, "cpu", None, arguments.results)
    outcomes = run.cross_validate(samples, folds, METHODS)
    numbers = np.array([devices.index(label) for label in samples.classes()])
    choices = {name: numbers[outcome.predictions.argmax(1)] for name, outcome in outcomes.items()}
    results = {}
    for name, table in tables.items():
        own = sets == name
        fixed = int(np.log(times[own]).mean(0).argmin())  # with hindsight
        chosen = {method: one[own] for method, one in choices.items()}
        chosen |= {"best fixed device": np.full(own.sum(), fixed), "oracle": times[own].argmin(1)}
        results[name] = facts(table) | {
            "launches": int(own.sum()),
            "best_fixed_device": devices[fixed],
            "scores": {method: score(one, times[own], fixed, families[own]) for method, one in chosen.items()},
            "choices": {method: "".join(map(str, one)) for method, one in chosen.items()},
        }
    arguments.results.write_text(json.dumps(results, separators=(",", ":")) + "\n")
    run.store.clear()


if __name__ == "__main__":
    main()
