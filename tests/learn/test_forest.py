import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier

import poem
from poem.learn.forest import fit_forest
from poem.learn.samples import Sample, Samples

FIXTURES = Path(__file__).parents[1] / "fixtures"
GRAPHS = [poem.build_graph("void f(void) {" + "work();" * count + "}", ir="source") for count in range(1, 9)]


def samples(aux, labels, graphs):
    rows = (
        Sample(GRAPHS[n], str(n), {}, tuple(one), str(label)) for one, label, n in zip(aux, labels, graphs, strict=True)
    )
    return Samples(tuple(rows), ("a", "b")[: np.shape(aux)[1]])


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_the_arrays_predict_what_scikit_learn_does(seed):
    random = np.random.default_rng(seed)
    aux, labels = random.integers(0, 6, (60, 2)), random.integers(0, 3, 60)
    rows, logs = samples(aux, labels, [0] * 60), np.log1p(aux)
    expected = ExtraTreesClassifier(7, random_state=seed).fit(logs[:40], labels[:40]).predict_proba(logs[40:])
    with patch("poem.learn.forest._MOST_WORDS", 0):
        found = fit_forest(rows.subset(range(40)), 7, seed).probabilities(rows.subset(range(40, 60)))
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_trees_learn_from_how_often_a_label_occurs():
    rows = samples(np.ones((8, 1)), [n > 3 for n in range(8)], range(8))
    forest = fit_forest(rows.subset([0, 2, 3, 4, 5, 7]), 20, 0)
    assert forest.probabilities(rows.subset([1, 6])).round().tolist() == [[1, 0], [0, 1]]


def test_trees_come_with_auxiliary_inputs_and_survive_saving(tmp_path):
    rows = [{"code": f"int f(void) {{ return {n % 3}; }}", "size": n, "label": n // 6} for n in range(12)]
    assert "trees" not in poem.info(poem.train(rows, ir="source", epochs=1))
    model = poem.train(rows, tmp_path / "m", aux="size", ir="source", epochs=1)
    assert poem.info(tmp_path / "m")["trees"] == 200
    assert poem.predict(tmp_path / "m", rows) == poem.predict(model, rows)
    assert [line["prediction"] for line in poem.explain(model, rows)] == ["0"] * 6 + ["1"] * 6
    circular = replace(model.forest, children=np.zeros_like(model.forest.children))
    poem.save_model(replace(model, forest=circular), tmp_path / "m")
    with pytest.raises(poem.PoemError, match="damaged"):
        poem.load_model(tmp_path / "m")


@pytest.mark.parametrize(
    "name",
    [
        "v2.trees.poem",
        "v2.amount.poem",
        "v2.deep.poem",
        "v2.rgcn.poem",
        "v3.poem",
        "v4.poem",
        "v5.poem",
        "v5.amount.poem",
    ],
)
def test_stored_models_open_and_predict_as_they_did(name):
    expected = json.loads((FIXTURES / "predictions.json").read_text())
    for found, stored in zip(poem.predict(FIXTURES / name, expected["rows"]), expected[name], strict=True):
        assert found == {key: pytest.approx(value, abs=1e-4) for key, value in stored.items()}
