"""How well the model chooses for real loops that it never saw, beside a control and exhaustive search.

    python benchmarks/vectorize_loops.py RESULTS.json --test FILE... --train FILE... [--model MODEL]

The files are from `poem measure program`. The control learns from those of `--train`, which trained the model.
Exhaustive search chooses by the first round of times, and every method is scored on the second. "The same
code" is a pragma that asks for what Clang does anyway, which shows the noise.
"""

import argparse
import json
import math
from pathlib import Path

import numpy as np

import poem
from poem.tasks.vectorize.measure.program_file import read_any_measurements
from poem.tasks.vectorize.model.dataset import program_rows, sample_rows
from poem.tasks.vectorize.model.network import USUAL_TRIP_COUNTS, expected_gains
from poem.tasks.vectorize.model.training import least_gain
from poem.tasks.vectorize.study.methods import NoCode
from poem.tasks.vectorize.vectorizer import CHOICES, SCALAR, plausible_settings
from poem.tasks.vectorize.verify import LEAST_SPEEDUP

TOP = 4  # as with --verify


def reliable_loops(paths):
    loops = [loop for path in paths for loop in read_any_measurements(path).results]
    return [loop for loop in loops if loop.is_reliable], len(loops)


def scored(model, control, loops):
    """For each method, each loop's log speedup in strict mode, or None if it is left alone."""
    rows, samples = program_rows(loops), [loop.program.sample() for loop in loops]
    is_allowed = ~rows.reassociates & np.array([[it != sample.default for it in CHOICES] for sample in samples])
    is_timed = np.isfinite(rows.gains[0])
    # With no trip count, a vector may be longer than the loop. Those were not timed, and leave it all to scalar code.
    has_vectors = np.array([[any(it.vf > 1 for it in loop.settings)] for loop in loops])
    is_plausible = is_timed | (has_vectors & [it in plausible_settings(math.inf) for it in CHOICES])
    as_scalar = rows.gains[1][:, [CHOICES.index(SCALAR)]]
    gains = np.where(is_timed, rows.gains[1], as_scalar)
    untold = [sample_rows(it, [it.trip_count] if it.trip_count else USUAL_TRIP_COUNTS) for it in samples]
    least = np.array([least_gain(model, sample.target) for sample in samples])
    least[rows.reassociates.any(1)] = math.inf  # such a loop gets no pragma unmeasured

    def outcomes(expected, threshold, options=is_timed):
        expected = np.where(is_allowed & options, expected, -np.inf)
        chosen = gains[np.arange(len(loops)), expected.argmax(1)]
        return [
            round(it, 4) if offered else None for it, offered in zip(chosen, expected.max(1) > threshold, strict=True)
        ]

    told = expected_gains(model, [rows.samples.rows])[0]
    ranks = np.where(is_allowed & is_timed, -told, np.inf).argsort(1).argsort(1)
    return {
        "poem, with profiled trip counts": outcomes(told, least),
        "poem, without trip counts": outcomes(
            np.array([it.mean(0) for it in expected_gains(model, untold)]), least, is_plausible
        ),
        "no-code": outcomes(control(rows.samples), least),
        f"poem's {TOP} best, measured": outcomes(rows.gains[0], math.log(LEAST_SPEEDUP), is_timed & (ranks < TOP)),
        "exhaustive search": outcomes(rows.gains[0], 0),
        "the same code": [
            round(row[CHOICES.index(it.default)], 4) if it.default in loop.settings and not it.epilogue else None
            for row, it, loop in zip(gains, samples, loops, strict=True)
        ],
    }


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
