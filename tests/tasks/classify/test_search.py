import json
from dataclasses import replace
from pathlib import Path

import pytest

import poem
from poem.tasks.classify import searching as search
from poem.tasks.classify.demo import demo_rows

QUICK = {"ir": "source", "epochs": 2, "device": "cpu", "jobs": 1}


def test_the_best_trial_becomes_a_model_and_a_preset(cli):
    Path("t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in demo_rows(30)))
    options = ("--trials", 3, "--epochs", 2, "--ir", "source", "--jobs", 1)
    lines = cli("search", "t.jsonl", "-o", "m.poem", *options, "--format", "json").lines
    losses = [line["validation_loss"] for line in lines]
    assert losses == sorted(losses) and len(set(losses)) == 3
    assert [(line["rounds"], line["width"]) for line in lines if line["trial"] == 1] == [(3, 32)]
    again = poem.train("t.jsonl", preset="m.poem", **QUICK)
    for card in (poem.info("m.poem"), poem.info(again)):
        assert card["architecture"]["width"] == lines[0]["width"]
        assert card["training"]["settings"]["learning_rate"] == lines[0]["learning_rate"]
    assert not Path("m.poem.trials").exists()
    assert cli("train", "t.jsonl", "-o", "n.poem", "--preset", "best").is_refusal("unknown preset")


@pytest.mark.slow
def test_it_resumes_to_the_same_trials_and_never_sees_test_rows(tmp_path, monkeypatch):
    rows = [row | {"id": index, "part": "test" if index < 9 else "train"} for index, row in enumerate(demo_rows(39))]
    options, seen, fit = QUICK | {"trials": 3, "split_column": "part"}, [], search.fit
    unbroken = poem.search(rows, **options)

    def interrupted(samples, *arguments, **keywords):
        seen.append({row.origin["id"] for row in samples.rows})
        if len(seen) == 3:
            raise KeyboardInterrupt
        return fit(samples, *arguments, **keywords)

    monkeypatch.setattr(search, "fit", interrupted)
    output = tmp_path / "50% ?#é" / "m.poem"
    with pytest.raises(KeyboardInterrupt):
        poem.search(rows, output, **options)
    assert poem.search(rows, output, **options) == unbroken
    assert seen == [set(range(9, 39))] * 5  # three trials, the interrupted one, and the model


@pytest.mark.slow
def test_a_trial_that_falls_behind_is_pruned(monkeypatch):
    rates = iter([0.002] * 4 + [0])
    monkeypatch.setattr(search, "chosen_settings", lambda usual, _: replace(usual, learning_rate=next(rates)))
    rows = [{"code": f"void f(void) {{ {'ab'[n % 2]}({n}); }}", "label": n % 2} for n in range(24)]
    lines = poem.search(rows, trials=5, **QUICK | {"epochs": 10})
    assert [(line["pruned"], line["epochs"]) for line in lines] == [(False, 10)] * 4 + [(True, 8)]


def test_a_loss_of_zero_is_the_best(monkeypatch):
    losses = iter([0.5, 0.0, 0.25])

    def trained(samples, settings, device, on_epoch):
        on_epoch(1, next(losses))

    monkeypatch.setattr(search, "fit", trained)
    assert [line["trial"] for line in poem.search(demo_rows(30), trials=3, **QUICK)] == [2, 3, 1]


@pytest.mark.filterwarnings("ignore::poem.PoemWarning")
def test_it_needs_validation_rows():
    with pytest.raises(poem.PoemError, match="too few rows"):
        poem.search(demo_rows(3), **QUICK)
