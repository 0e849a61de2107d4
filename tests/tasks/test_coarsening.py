import csv
import json
from pathlib import Path

import numpy as np
import pytest

from poem.synth.kernels.catalogue import generate_kernels
from poem.tasks.opencl import study
from poem.tasks.opencl.published import GPUS

CODES = [one.code for one in generate_kernels(84, 0)]
UPDATES, WINDOWS = CODES[1::28], CODES[6::28]


def write(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def reproduce(cli, monkeypatch):
    """Updates gain 2 from the factor 4, and windows lose from any. One time is missing."""
    rows = [
        {"kernel": f"k{number}", "cf": factor, "src": code} | {f"runtime_{gpu}": time for gpu in GPUS.values()}
        for number, code in enumerate(UPDATES + WINDOWS)
        for factor, time in zip((1, 2, 4), (8, 8, 4) if code in UPDATES else (8, 16, 32), strict=True)
    ]
    rows[-1]["runtime_Fermi"] = ""
    write("data/coarsening/pact-2014-runtimes.csv", rows)
    monkeypatch.setattr(study, "SEEDS", 2)
    return lambda *arguments: cli("reproduce", "coarsening", "--epochs", "1", "--jobs", "1", *arguments)


def test_it_learns_with_transfer_from_other_kernels_and_writes_models(cli, reproduce):
    assert reproduce().is_refusal("poem data devmap")
    counts = dict.fromkeys(("transfer", "wgsize", "comp", "rational", "mem", "localmem", "coalesced", "atomic"), 1)
    sources = [WINDOWS[0].replace("sum", "total"), *CODES[18:26]]
    write(
        "data/devmap/cgo17-amd.csv", [counts | {"src": c, "oracle": "CG"[n % 2] + "PU"} for n, c in enumerate(sources)]
    )
    lines = reproduce("--methods", "poem,always-2,oracle", "--format", "json").lines
    overall = {line["method"]: line["speedup"] for line in lines if line["dataset"] == "all"}
    assert (overall["oracle"], overall["always-2"]) == pytest.approx((2**0.5, 2**-0.5))
    assert overall["poem"] > 1.2
    assert json.loads(Path("runs/coarsening-kernel.json").read_text())["pretraining_rows"] == {"used": 8, "left_out": 1}
    assert not Path("runs/unfinished").exists()
    Path("k.cl").write_text(UPDATES[0] + WINDOWS[0])
    (line,) = cli("coarsen", "k.cl", "--model", "runs/coarsening-k20c.poem", "--format", "json").lines
    assert line["factors"]["run_update"] >= 4 and line["factors"]["run_window"] == 1


def test_the_constant_is_chosen_without_the_tested_kernel(reproduce):
    assert "constant  1.000" in reproduce("--methods", "constant").out


def test_a_factor_that_was_not_measured_gives_way_to_the_largest_that_was():
    gains = np.array([[[0, 1, 2, np.nan, np.nan, np.nan], [0, np.nan, 1, 1, 1, 1]]])
    assert study.capped(np.array([[[5, 1]], [[1, 5]]]), gains).tolist() == [[[2, 0]], [[1, 5]]]


def test_without_the_data_it_says_where_to_get_it(cli):
    assert cli("reproduce", "coarsening").is_refusal("poem data coarsening")
