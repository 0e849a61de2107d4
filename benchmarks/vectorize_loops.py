"""How well the model chooses for real loops that it never saw, beside a control and exhaustive search.

    python benchmarks/vectorize_loops.py RESULTS.json --test FILE... --train FILE... [--model MODEL]

The files are from `poem measure program`. The control learns from those of `--train`, which trained the model.
Exhaustive search chooses by the first round of times, and every method is scored on the second.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import poem
from poem.tasks.vectorize.measure.program_file import read_any_measurements
from poem.tasks.vectorize.model.dataset import program_rows, sample_rows
from poem.tasks.vectorize.model.network import USUAL_TRIP_COUNTS, expected_gains
from poem.tasks.vectorize.model.training import least_gain
from poem.tasks.vectorize.study.methods import NoCode
from poem.tasks.vectorize.vectorizer import CHOICES


def reliable_loops(paths):
    loops = [loop for path in paths for loop in read_any_measurements(path).results]
    return [loop for loop in loops if loop.is_reliable], len(loops)


def scored(model, control, loops):
    """For each method, each loop's log speedup in strict mode, or None if it is left alone."""
    rows, samples = program_rows(loops), [loop.program.sample() for loop in loops]
    allowed = np.isfinite(rows.gains[0]) & ~rows.reassociates
    allowed &= np.array([[setting != sample.default for setting in CHOICES] for sample in samples])
    least = np.array([least_gain(model, sample.target) for sample in samples])
    untold = [sample_rows(it, [it.trip_count] if it.trip_count else USUAL_TRIP_COUNTS) for it in samples]
    methods = {
        "poem, with profiled trip counts": (expected_gains(model, [rows.samples.rows])[0], least),
        "poem, without trip counts": (np.array([gains.mean(0) for gains in expected_gains(model, untold)]), least),
        "no-code": (control(rows.samples), least),
        "exhaustive search": (rows.gains[0], 0),
    }

    def outcomes(expected, threshold):
        expected = np.where(allowed, expected, -np.inf)
        gains = rows.gains[1][np.arange(len(loops)), expected.argmax(1)]
        return [
            round(gain, 4) if offered else None
            for gain, offered in zip(gains, expected.max(1) > threshold, strict=True)
        ]

    return {name: outcomes(*method) for name, method in methods.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path)
    for name in ("--test", "--train"):
        parser.add_argument(name, type=Path, nargs="+", required=True)
    parser.add_argument("--model", default="vectorize")
    arguments = parser.parse_args()
    model = poem.load_model(arguments.model)
    control = NoCode().fit(program_rows(reliable_loops(arguments.train)[0]).samples, 0)
    by_target = {}
    for path in arguments.test:
        by_target.setdefault(read_any_measurements(path).conditions.target_cpu, []).append(path)
    targets = {}
    for target, paths in by_target.items():
        loops, measured = reliable_loops(paths)
        if shared := {loop.program.project for loop in loops} & set(model.training["programs"]):
            raise ValueError(f"the model was trained on {shared}")
        names = [f"{loop.program.project}/{loop.program.id}" for loop in loops]
        targets[target] = {"measured": measured, "loops": names, "log_speedups": scored(model, control, loops)}
    arguments.results.write_text(json.dumps(targets, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
