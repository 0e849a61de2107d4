"""Every shape that is proved, also one that would gain nothing, must leave the same contents in memory."""

import sys
from random import Random

import pytest
from helpers.nests import first_difference, random_functions, reshaped_functions

from poem.tasks.vectorize.restructure import checks, proof, search

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="links with the bundled lld")


@pytest.fixture(autouse=True)
def every_shape(monkeypatch):
    monkeypatch.setattr(search, "_WORTH_A_STEP", 0)
    monkeypatch.setattr(search, "_FACTORS", (4,))


@pytest.mark.parametrize(("seed", "count"), [(0, 24), *(pytest.param(it, 60, marks=pytest.mark.slow) for it in (1, 2))])
def test_reshaping_changes_no_result(tmp_path, seed, count):
    functions = random_functions(Random(seed), count)
    reshaped = list(reshaped_functions(functions))
    assert sum(map(bool, reshaped)) >= count // 4
    assert first_difference(functions, reshaped, tmp_path) is None


@pytest.mark.parametrize(
    ("owner", "name"), [(proof.Dependences, "objection"), (checks._Checks, "_may_overlap")], ids=["proof", "overlap"]
)
def test_the_comparison_notices_a_missing_safeguard(tmp_path, monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: None)
    functions = random_functions(Random(0), 6)
    assert first_difference(functions, list(reshaped_functions(functions)), tmp_path)
