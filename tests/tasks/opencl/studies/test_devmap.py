from pathlib import Path

import pytest
from helpers.published import write_devmap

from poem.experiment.results import read_results


@pytest.mark.parametrize(
    ("split", "methods", "platforms"),
    [("random", "grewe", ""), ("kernel", "grewe", "nvidia"), ("suite", "poem,no-code,static-counts", "amd")],
)
def test_each_method_finds_the_faster_device(cli, split, methods, platforms):
    write_devmap("data/devmap")
    options = ("--split", split, "--methods", methods, "--datasets", platforms, "--epochs", 10)
    lines = cli("reproduce", "devmap", *options, "--jobs", 1, "--format", "json").lines
    assert [(line["dataset"], line["method"]) for line in lines] == [
        (platform, method) for platform in (platforms or "amd,nvidia").split(",") for method in methods.split(",")
    ]
    for line in lines:
        assert (line["split"], line["rows"], line["routes"], line["accuracy"]) == (split, 60, {"llvm": 60}, 1)
        assert line["speedup"] == line["oracle_speedup"] == pytest.approx(2)  # 8 times, on a third of the rows
    assert read_results(f"runs/devmap-{split}.json")["scores"] == lines


def test_all_finds_missing_data_before_it_starts_a_study(cli):
    write_devmap("data/devmap")
    assert cli("reproduce", "all").is_refusal("poem data coarsening")
    assert not Path("runs").exists()


def test_without_the_data_it_says_where_to_get_it(cli):
    assert cli("reproduce", "devmap").is_refusal("poem data devmap")
