import pytest
from helpers.published import write_csv

import poem

CODE = "int f(int a) { return a; }"
# One program, which is `a` three times in four, though mostly by a hair.
ROWS = [
    {"code": CODE, "size": 1, "label": label, "cost": cost, "part": part}
    for part in ("train", "validation", "test")
    for label, cost in [("a", 0.1)] * 6 + [("b", 3)] * 2
]


@pytest.mark.parametrize(("rows", "winner"), [(ROWS, "b"), ([row | {"cost": 1} for row in ROWS], "a")])
def test_the_answer_that_costs_least_wins_and_classes_are_not_balanced(rows, winner):
    model = poem.train(rows, weight="cost", ir="source", epochs=40)
    assert poem.predict(model, [{"code": CODE}])[0]["probabilities"][winner] > 0.6


@pytest.mark.filterwarnings("ignore:.*duplicate code")
def test_controls_and_rivals_get_the_weights_too():
    options = {"aux": "size", "split_column": "part", "methods": "majority,tokens,no-code,deeptune", "ir": "source"}
    assert [line["accuracy"] for line in poem.evaluate(ROWS, weight="cost", **options)] == [0.25] * 4


@pytest.mark.parametrize(("cost", "words"), [(-1, "0 or more"), (0, "0 in every row"), ("", "not a number")])
def test_bad_weights_are_refused(cli, cost, words):
    write_csv("t.csv", [row | {"cost": cost} for row in ROWS])
    assert cli("train", "t.csv", "-o", "m", "--weight", "cost", "--ir", "source").is_refusal(words)
