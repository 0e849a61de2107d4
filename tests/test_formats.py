"""Every stored format has a fixture of each version, and refuses the next version by name."""

import json
from pathlib import Path

import pytest

import poem
from poem.experiment import results
from poem.graph import store
from poem.learn import model_file
from poem.support import measurements
from poem.tasks.opencl.measure import kernel_file
from poem.tasks.scan.baseline import FINGERPRINT_KEY, read_baseline
from poem.tasks.vectorize.measure import loop_file

FIXTURES = Path(__file__).parent / "fixtures"
IN_JSON = {
    "loops.jsonl": (measurements.FORMAT_VERSION, loop_file.read_measurements),
    "kernels.jsonl": (measurements.FORMAT_VERSION, kernel_file.read_measurements),
    "results.json": (results.FORMAT_VERSION, results.read_results),
}
FORMATS = IN_JSON | {
    "poem": (model_file.FORMAT_VERSION, poem.load_model),
    "graphs": (store.FORMAT_VERSION, lambda path: list(poem.load_graphs(path))),
    "scan.sarif": (int(FINGERPRINT_KEY.rpartition("v")[2]), read_baseline),
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_version_has_a_fixture_that_opens(suffix):
    newest, read = FORMATS[suffix]
    for version in range(1, newest + 1):
        assert [read(path) for path in FIXTURES.glob(f"v{version}.*") if path.name.endswith(f".{suffix}")]


@pytest.mark.parametrize("suffix", IN_JSON)
def test_a_newer_json_file_is_refused(tmp_path, suffix):
    newest, read = IN_JSON[suffix]
    (tmp_path / suffix).write_text(json.dumps({"format": newest + 1}))
    with pytest.raises(poem.PoemError, match=f"format {newest + 1} is newer .* upgrade poem"):
        read(tmp_path / suffix)


def test_a_newer_model_is_refused(tmp_path):
    model_file.write_tensors(tmp_path / "m", {}, {"format": model_file.FORMAT_VERSION + 1})
    with pytest.raises(poem.PoemError, match=r"is newer .* upgrade poem"):
        poem.load_model(tmp_path / "m")


def test_a_newer_baseline_is_refused(tmp_path):
    (tmp_path / "b").write_text((FIXTURES / "v1.scan.sarif").read_text().replace("Function/v1", "Function/v99"))
    with pytest.raises(poem.PoemError, match=r"are newer .* upgrade poem"):
        read_baseline(tmp_path / "b")


def test_a_baseline_may_leave_out_the_level_that_is_the_default_of_sarif(tmp_path):
    (tmp_path / "b").write_text((FIXTURES / "v1.scan.sarif").read_text().replace('"level": "warning",', ""))
    assert read_baseline(tmp_path / "b") == read_baseline(FIXTURES / "v1.scan.jsonl")
    assert read_baseline(tmp_path / "b").functions == {"cb8617e83709afb3bdcf9744"}


def test_results_open_whole_and_need_their_scores(tmp_path):
    stored = json.loads((FIXTURES / "v1.results.json").read_text())
    assert results.read_results(FIXTURES / "v1.results.json") == stored
    (tmp_path / "r").write_text(json.dumps(stored | {"scores": [{}]}))
    with pytest.raises(poem.PoemError, match="not a poem result file"):
        results.read_results(tmp_path / "r")
