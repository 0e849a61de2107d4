import json
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pytest

from poem.learn.samples import Sample, Samples
from poem.tasks.vectorize.generate.catalogue import generate_loops
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.model.dataset import LoopRows
from poem.tasks.vectorize.study.methods import LoopPoem
from poem.tasks.vectorize.study.run import INCLUDED, score
from poem.tasks.vectorize.vectorizer import SETTINGS, Setting


@pytest.fixture(scope="module")
def included():
    return read_measurements(INCLUDED)


def test_the_included_measurements_are_of_the_generators_loops(included):
    assert [loop.program for loop in included.results] == generate_loops(len(included.results), 0)
    assert sum(loop.error is None and not loop.wrong for loop in included.results) >= 1500


def speedup_in_the_second_run(measurements, rows, settings):
    """From the raw times. A loop's first variant is Clang's default."""
    loops, speedups = {loop.program.id: loop for loop in measurements.results}, []
    for row, setting in zip(rows, settings, strict=True):
        loop = loops[row["id"]]
        times = loop.nanoseconds[1][loop.program.trip_counts.index(row["trip_count"])]
        speedups.append(times[0] / times[1 + SETTINGS.index(Setting(*setting))] if setting else 1)
    return geometric_mean(speedups)


def test_the_study_scores_each_methods_choices_on_families_that_training_never_saw(cli, included, monkeypatch):
    families = sorted({loop.program.family for loop in included.results})[:6]
    few = [loop for loop in included.results[:160] if loop.program.family in families]
    replace(included, results=few).write(Path("m.gz"))
    trained_on, fit = set(), LoopPoem.fit

    def watched(method, train, seed):
        trained_on.update(row.group for row in train.rows)
        return fit(method, train, seed)

    monkeypatch.setattr(LoopPoem, "fit", watched)
    lines = cli("reproduce", "vectorization", "--data", "m.gz", "--epochs", "3", "--format", "json").lines
    assert {(line["method"], line["dataset"]) for line in lines} >= {
        (method, mode) for method in ("poem", "no-code", "constant", "oracle") for mode in ("strict", "reassociation")
    }
    stored = json.loads(Path("runs/vectorization-family.json").read_text())["datasets"]
    tested = {row["id"].rsplit("-", 2)[0] for row in stored["strict"]["rows"]}
    assert (tested, trained_on) == ({families[1], families[5]}, set(families) - tested)
    for line in lines:
        mode = stored[line["dataset"]]
        assert line["speedup"] == pytest.approx(speedup_in_the_second_run(included, mode["rows"], mode[line["method"]]))
    assert "of the oracle's gain" in cli("reproduce", "vectorization", "--data", "m.gz", "--methods", "constant").out


@pytest.mark.parametrize(("strict", "oracle"), [(True, 1.5), (False, 3)])
def test_the_oracle_chooses_by_the_first_run_and_all_are_scored_by_the_second(strict, oracle):
    """The first setting reorders floating-point sums, and the third is fast only in the second run."""
    gains = np.full((2, 1, len(SETTINGS)), -1.0)
    gains[:, 0, :4] = np.log([[4, 2, 1.1, 1.2], [3, 1.5, 9, 1.25]])
    reassociates = np.arange(len(SETTINGS))[None] == 0
    rows = LoopRows(Samples((Sample(None, "", {"id": "a"}, group="a"),)), gains, reassociates)
    line = score(np.array([3]), rows, strict, True)
    assert (line["speedup"], line["oracle_speedup"]) == pytest.approx((1.25, oracle))
    assert line["share_of_oracle"] == pytest.approx(0.25 / (oracle - 1))
