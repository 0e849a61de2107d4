import json
from pathlib import Path

import numpy as np
import pytest
from helpers.published import UPDATES, WINDOWS, write_coarsening, write_csv, write_devmap

from poem.tasks.opencl.studies import coarsening as study
from poem.tasks.opencl.studies import published


@pytest.fixture
def reproduce(cli, monkeypatch):
    write_coarsening("data/coarsening")
    monkeypatch.setattr(study, "SEEDS", 2)
    return lambda *arguments: cli("reproduce", "coarsening", "--jobs", "1", *arguments)


def overall(result):
    return {line["method"]: line["speedup"] for line in result.lines if line["dataset"] == "all"}


def test_it_learns_with_transfer_from_other_kernels_and_writes_models(cli, reproduce):
    assert reproduce().is_refusal("poem data devmap")
    write_devmap("data/devmap", WINDOWS[0].replace("sum", "total"))
    speedups = overall(reproduce("--methods", "poem,encoder,always-2,oracle", "--epochs", "1", "--format", "json"))
    assert speedups == pytest.approx({"poem": 2**0.5, "encoder": 2**0.5, "oracle": 2**0.5, "always-2": 2**-0.5})
    stored = json.loads(Path("runs/coarsening-kernel.json").read_text())
    assert stored["pretraining_rows"] == {"used": 59, "left_out": 1}
    assert not Path("runs/unfinished").exists()
    Path("k.cl").write_text(UPDATES[0] + WINDOWS[0])
    (line,) = cli("coarsen", "k.cl", "--model", "runs/coarsening-k20c.poem", "--format", "json").lines
    assert line["factors"]["update"] >= 4 and line["factors"]["window"] == 1


@pytest.mark.slow
def test_magnis_cascade_and_a_transferred_rival_find_the_best_factors(reproduce):
    write_devmap("data/devmap")
    speedups = overall(reproduce("--methods", "magni,gnn-cdfg", "--epochs", "25", "--format", "json"))
    assert speedups == pytest.approx({"magni": 2**0.5, "gnn-cdfg": 2**0.5})


def test_the_constant_is_chosen_without_the_tested_kernel(reproduce):
    """The factor 2 gains 8 on one kernel and 0.8 on five, so it is chosen only where the first is in training."""
    times = [(8, 1), *[(8, 10)] * 5]
    write_csv(
        "data/coarsening/pact-2014-runtimes.csv",
        [
            {"kernel": f"k{number}", "cf": factor, "src": code}
            | {f"runtime_{gpu}": time for gpu in published.GPUS.values()}
            for number, code in enumerate(UPDATES + WINDOWS)
            for factor, time in enumerate(times[number], 1)
        ],
    )
    speedups = overall(reproduce("--methods", "constant", "--format", "json"))
    assert speedups == pytest.approx({"constant": 0.8 ** (5 / 6)})


def test_a_factor_that_was_not_measured_gives_way_to_the_largest_that_was():
    gains = np.array([[[0, 1, 2, np.nan, np.nan, np.nan], [0, np.nan, 1, 1, 1, 1]]])
    assert published.capped(np.array([[[5, 1]], [[1, 5]]]), gains).tolist() == [[[2, 0]], [[1, 5]]]


def test_without_the_data_it_says_where_to_get_it(cli):
    assert cli("reproduce", "coarsening").is_refusal("poem data coarsening")
