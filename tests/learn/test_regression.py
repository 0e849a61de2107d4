import json
import math
from pathlib import Path

import numpy as np
import pytest

import poem
from poem.experiment.scores import regression_scores

OPTIONS = ("--label", "seconds", "--regression", "--aux", "size", "--ir", "source")


def timed(calls, size):
    """A run time that grows with both the code and the input."""
    return {"code": "void f(int a) {\n" + "work(a);\n" * calls + "}", "size": size, "seconds": calls * size / 1000}


ROWS = [timed(calls, size) for calls in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32) for size in (10, 30, 100, 300, 1000)]


@pytest.fixture
def table(cli):
    lines = (f'"{row["code"]}";{row["size"]};{row["seconds"]:.4f}'.replace(".", ",") for row in ROWS)
    Path("t.csv").write_text("\n".join(["code;size;Seconds", *lines]))
    return "t.csv"


def test_an_amount_is_learned_saved_predicted_and_explained(cli, table):
    assert "loss" in cli("train", table, "-o", "m.poem", *OPTIONS, "--epochs", "40").err
    Path("new.c").write_text(timed(10, 0)["code"])
    (line,) = cli("predict", "m.poem", "new.c", "--aux", "size=100", "--format", "json").lines
    assert line.keys() == {"path", "prediction"} and 1 / 1.5 < line["prediction"] < 1.5
    assert f"{line['prediction']:.4g}" in cli("predict", "m.poem", "new.c", "--aux", "size=100").out
    assert f"new.c: {line['prediction']:.4g}" in cli("explain", "m.poem", "new.c", "--aux", "size=100").out


@pytest.mark.slow
def test_amounts_of_either_sign_are_learned_as_they_are():
    rows = [row | {"seconds": math.log(row["seconds"])} for row in ROWS]
    model = poem.train(rows, label="seconds", regression=True, aux="size", ir="source", epochs=30)
    first, last = poem.predict(model, [rows[0], rows[-1]])
    assert first["prediction"] < -3 and last["prediction"] > 2


@pytest.mark.slow
def test_evaluate_puts_poem_beside_controls_that_see_half_of_it(cli, table):
    arguments = ("evaluate", table, *OPTIONS, "--folds", "2", "--split", "grouped", "--jobs", "1")
    lines = cli(*arguments, "--epochs", "30", "--out", "runs", "--format", "json").lines
    factors = {line["method"]: line["error_factor"] for line in lines}
    assert factors["poem"] < min(factors["no-code"], factors["tokens"], factors["majority"])
    assert len(json.loads(Path("runs/evaluate.json").read_text())["datasets"]["t.csv"]["predictions"]["poem"]) == 50
    assert "error factor" in cli(*arguments, "--methods", "majority").out


def test_a_label_that_is_no_number_is_refused(cli, table):
    Path(table).write_text("code,size,seconds\nint a;,1,fast\n")
    assert cli("train", table, "-o", "m.poem", *OPTIONS).is_refusal("row 1", "'fast', not a number")


def test_scores_of_a_worked_example():
    scores = regression_scores(np.array([1.0, 4, 16]), np.array([2.0, 2, 32]), list("abc"))
    assert (scores["mean_error"], scores["error_factor"], scores["r2"]) == pytest.approx((19 / 3, 2, 1 - 3 / 8))
    assert regression_scores(np.array([-1.0, 1]), np.zeros(2), list("ab"))["error_factor"] is None
