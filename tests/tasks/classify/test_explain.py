import pytest
from helpers.published import flaw_twins

import poem
from poem.tasks.classify.demo import demo_rows
from poem.tasks.classify.tables import explanations


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_the_evidence_is_the_line_that_decides(seed):
    model, rows = poem.train(flaw_twins(range(20)), ir="source", epochs=10, seed=seed), flaw_twins(range(20, 24))
    lines = poem.explain(model, rows, top=1)
    assert [(line["prediction"], line["evidence"][0]["line"]) for line in lines] == [("1", 3), ("0", 3)] * 4
    assert [line["probabilities"] for line in lines] == [line["probabilities"] for line in poem.predict(model, rows)]


@pytest.mark.parametrize("scanner", [False, True])
def test_weights_are_shares_in_falling_order_and_lines_are_quoted(cli, tmp_path, trained, scanner):
    code = next(row["code"] for row in demo_rows(60, seed=5) if "double" in row["label"])
    (tmp_path / "a.c").write_text(code)
    model = "scan-c" if scanner else trained
    (line,) = cli("explain", model, "a.c", "--top", "99", "--format", "json").lines
    weights = [item["weight"] for item in line["evidence"]]
    assert weights == sorted(weights, reverse=True)
    assert sum(weights) == pytest.approx(1, abs=1e-4)
    first = line["evidence"][0]["line"]
    assert f"{first} | {code.splitlines()[first - 1].strip()}" in cli("explain", model, "a.c").out
    assert cli("explain", model, "a.c", "--top", "0").is_refusal("top")


def test_a_prediction_without_evidence_says_so():
    line = {"row": 1, "prediction": "a", "probabilities": {"a": 0.9, "b": 0.1}, "evidence": []}
    assert explanations([line]) == "row 1: a, probability 0.900\n  no single line speaks for it\n"
