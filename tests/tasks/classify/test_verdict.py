import warnings
from dataclasses import replace

import pytest

import poem
from poem.tasks.classify.verdict import warn_if_no_better


@pytest.mark.parametrize(
    ("rows", "accuracy", "tokens", "expected"),
    [
        (100, 0.5, 0.4, "no better than the majority class: 50.0% right against 50.0% on 100 validation rows"),
        (
            10,
            0.7,
            0.4,
            "no better, beyond chance, than the majority class: 70.0% right against 50.0% on 10 validation rows",
        ),
        (100, 0.7, 0.7, "no better than the tokens control: 70.0% right against 70.0% on 100 validation rows"),
        (100, 0.7, 0.69, None),
    ],
)
def test_a_model_must_be_ahead_of_both_controls(trained, rows, accuracy, tokens, expected):
    record = {"validation": {"rows": rows, "accuracy": accuracy}, "controls": {"majority": 0.5, "tokens": tokens}}
    with warnings.catch_warnings(record=True, action="always") as caught:
        warn_if_no_better(replace(poem.load_model(trained), training=record))
    assert [str(one.message) for one in caught] == [f"the model is {expected}"] * bool(expected)


def test_the_controls_are_scored_on_the_validation_rows(trained):
    record = poem.info(trained)["training"]
    assert record["controls"]["majority"] == pytest.approx(1 / 3)
    assert 0.5 < record["controls"]["tokens"] < record["validation"]["accuracy"]
