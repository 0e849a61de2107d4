import pytest

import poem
from poem.report.explanations import explanations
from poem.synth.demo import demo_rows


def test_the_evidence_for_a_double_free_is_mostly_a_free(trained):
    rows = [row for row in demo_rows(60, seed=5) if "double" in row["label"]]
    lines = poem.explain(trained, rows, top=2)
    cited = [
        [row["code"].split("\n")[item["line"] - 1] for item in line["evidence"]]
        for row, line in zip(rows, lines, strict=True)
    ]
    assert sum(any("free(" in text for text in texts) for texts in cited) >= 0.8 * len(rows) > 0
    assert [line["probabilities"] for line in lines] == [line["probabilities"] for line in poem.predict(trained, rows)]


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
