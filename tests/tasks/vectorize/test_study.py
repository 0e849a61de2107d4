import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from poem.learn.samples import Sample, Samples
from poem.tasks.vectorize.generate.catalogue import generate_loops
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.model.dataset import LoopRows
from poem.tasks.vectorize.study.run import INCLUDED, choose, score
from poem.tasks.vectorize.vectorizer import SETTINGS


@pytest.fixture(scope="module")
def included():
    return read_measurements(INCLUDED)


def test_the_included_measurements_are_of_the_generators_loops(included):
    assert [loop.program for loop in included.results] == generate_loops(len(included.results), 0)
    assert sum(loop.error is None and not loop.wrong for loop in included.results) >= 1500


def test_the_study_scores_every_method_on_families_that_training_never_saw(cli, included):
    families = sorted({loop.program.family for loop in included.results})[:6]
    replace(included, results=[one for one in included.results[:160] if one.program.family in families]).write(
        Path("m.gz")
    )
    lines = cli("reproduce", "vectorization", "--data", "m.gz", "--epochs", "3", "--format", "json").lines
    assert {(line["method"], line["dataset"]) for line in lines} >= {
        (method, mode) for method in ("poem", "no-code", "constant", "oracle") for mode in ("strict", "reassociation")
    }
    assert {line["share_of_oracle"] for line in lines if line["method"] == "oracle"} - {None} == {1}
    rows = json.loads(Path("runs/vectorization-family.json").read_text())["datasets"]["strict"]["rows"]
    assert {row["id"].rsplit("-", 2)[0] for row in rows} == {families[1], families[5]}
    assert "of the oracle's gain" in cli("reproduce", "vectorization", "--data", "m.gz", "--methods", "constant").out


def test_the_oracle_is_scored_on_a_fresh_run_and_strict_mode_holds_for_it_too():
    gains = np.full((2, 1, len(SETTINGS)), -1.0)
    gains[:, 0, :3] = np.log([[3, 2, np.nan], [3, 1.5, np.nan]])
    reassociates = np.arange(len(SETTINGS))[None] == 0
    rows = LoopRows(Samples((Sample(None, "", {"id": "a"}, group="a"),)), gains, reassociates)
    for strict, speedup in ((True, 1.5), (False, 3)):
        line = score(choose("oracle", gains[0], rows, strict), rows, strict, True)
        assert line["speedup"] == line["oracle_speedup"] == pytest.approx(speedup)
