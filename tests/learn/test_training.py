import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch

import poem
from poem.learn import model_file, settings
from poem.learn.trainer import Trainer
from poem.tasks.classify.demo import demo_rows

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")),
]
FIXTURES = Path(__file__).parents[1] / "fixtures"
QUICK = {"ir": "source", "epochs": 3, "device": "cpu"}


def accuracy(model, rows, **options):
    lines = poem.predict(model, rows, **options)
    return sum(line["prediction"] == row["label"] for line, row in zip(lines, rows, strict=True)) / len(rows)


def weights(model):
    return torch.cat([tensor.flatten() for tensor in model.network.state_dict().values()])


def test_it_learns_what_only_control_flow_shows(trained):
    assert accuracy(trained, demo_rows(90, seed=1)) > 0.9


@pytest.mark.parametrize("device", DEVICES)
def test_aux_inputs_and_code_are_learned_together_with_a_rare_class(device):
    def rows(count, random):
        pairs = [(random.choice("+*"), 10 ** random.uniform(0, 9)) for _ in range(count)]
        return [
            {
                "code": f"int f(int a) {{ return a {op} 3; }}",
                "n": n,
                "label": "rare" if op == "*" and n > 1e7 else "usual",
            }
            for op, n in pairs
        ]

    model = poem.train(rows(300, Random(0)), aux=["n"], ir="source", device=device)
    test = rows(200, Random(1))
    for label in ("rare", "usual"):
        for where in {"cpu", device}:
            assert accuracy(model, [row for row in test if row["label"] == label], device=where) > 0.9


@pytest.mark.parametrize("device", DEVICES)
def test_a_seed_repeats_a_run(device):
    first, again, other = (poem.train(demo_rows(30), seed=seed, **QUICK | {"device": device}) for seed in (1, 1, 2))
    assert torch.equal(weights(first), weights(again))
    assert poem.embed(first, demo_rows(1)) != poem.embed(other, demo_rows(1))


@pytest.fixture
def interrupt(monkeypatch):
    """Makes the third epoch from now fail, and lists the epochs that start."""
    started, train_epoch = [], Trainer.train_epoch

    def epoch(trainer, objective):
        started.append(trainer.epoch + 1)
        if len(started) == 3:
            raise KeyboardInterrupt
        return train_epoch(trainer, objective)

    monkeypatch.setattr(Trainer, "train_epoch", epoch)
    return started


@pytest.mark.parametrize("preset", ["default", pytest.param("paper", marks=pytest.mark.slow)])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, interrupt, preset):
    rows, options = demo_rows(30), QUICK | {"epochs": 4, "preset": preset}
    with pytest.raises(KeyboardInterrupt):
        poem.train(rows, tmp_path / "m", **options)
    with pytest.warns(poem.PoemWarning, match="resuming after epoch 2"):
        poem.train(rows, tmp_path / "m", **options)
    assert interrupt[:5] == [1, 2, 3, 3, 4]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert torch.equal(weights(poem.load_model(tmp_path / "m")), weights(poem.train(rows, **options)))


def test_a_run_also_resumes_in_its_last_epochs_on_every_row(tmp_path, interrupt):
    rows, options = demo_rows(30), QUICK | {"epochs": 2}
    with pytest.raises(KeyboardInterrupt):
        poem.train(rows, tmp_path / "m", **options)
    with pytest.warns(poem.PoemWarning, match="resuming after epoch 2"):
        resumed = poem.train(rows, tmp_path / "m", **options)
    assert poem.info(resumed)["training"]["final_epochs"] == 1
    assert torch.equal(weights(resumed), weights(poem.train(rows, **options)))


def test_a_checkpoint_of_other_data_is_not_used(tmp_path, interrupt):
    with pytest.raises(KeyboardInterrupt):
        poem.train(demo_rows(30), tmp_path / "m", **QUICK)
    with pytest.warns(poem.PoemWarning, match="starting anew"):
        poem.train(demo_rows(30, seed=5), tmp_path / "m", **QUICK)
    assert interrupt[:6] == [1, 2, 3, 1, 2, 3]


def test_training_stops_when_validation_stops_gaining(monkeypatch):
    monkeypatch.setitem(settings.PRESETS, "default", replace(settings.Settings(), patience=3))
    random = Random(0)
    noise = [row | {"label": random.choice("ab")} for row in demo_rows(60)]
    record = poem.info(poem.train(noise, ir="source"))["training"]
    assert record["epochs"] == record["best_epoch"] + 3 < 50


@pytest.mark.slow
def test_transfer_to_other_classes_beats_a_fresh_start(trained):
    def two_classes(rows):
        return [row | {"label": "fine" if row["label"] == "safe" else "flawed"} for row in rows]

    few, test = two_classes(demo_rows(18, seed=2)), two_classes(demo_rows(90, seed=3))
    started, fresh = (poem.train(few, init=init, **QUICK | {"epochs": 8}) for init in (trained, None))
    assert accuracy(started, test) > max(0.9, accuracy(fresh, test))


def test_a_prediction_does_not_depend_on_its_neighbours(trained):
    rows = demo_rows(12, seed=4)
    assert poem.embed(trained, rows)[7]["embedding"] == pytest.approx(
        poem.embed(trained, rows[7:8])[0]["embedding"], abs=1e-4
    )


def test_format_1_opens_and_predicts_as_it_did():
    expected = json.loads((FIXTURES / "v1.poem.json").read_text())
    expected["info"]["architecture"]["variant"] = "poem"
    assert poem.info(FIXTURES / "v1.poem") == expected["info"] | {
        "format": model_file.FORMAT_VERSION,
        "relations": "paper",
        "kind": "classifier",
    }
    lines = poem.predict(FIXTURES / "v1.poem", expected["rows"])
    assert [line["probabilities"] for line in lines] == [
        pytest.approx(one, abs=1e-4) for one in expected["probabilities"]
    ]


def test_graphs_unlike_those_of_training_bring_a_warning():
    model = poem.train(demo_rows(6), epochs=1)
    with pytest.warns(poem.PoemWarning, match="took the source route, but the model knows llvm.*mystery_t"):
        poem.predict(model, [{"code": "int f(mystery_t a) { return a; }"}])
    with pytest.warns(poem.PoemWarning, match="front end 0"):
        poem.predict(replace(model, front_end=0), demo_rows(1))


def test_a_label_that_compiling_gives_away_brings_a_warning():
    rows = [
        {"code": f"int f({kind} a) {{ return a + {n}; }}", "label": kind} for kind in ("int", "odd_t") for n in range(3)
    ]
    with pytest.warns(poem.PoemWarning, match="0% of int, 100% of odd_t"):
        model = poem.train(rows, epochs=1)
    assert poem.info(model)["training"]["routes_by_class"] == {"int": {"llvm": 3}, "odd_t": {"source": 3}}


def test_batches_grow_with_the_table_unless_their_size_is_given():
    counts = (10, 1024, 4000, 230_000)
    assert list(map(settings.PRESETS["default"].graphs_in_a_batch, counts)) == [32, 32, 125, 512]
    assert list(map(settings.PRESETS["paper"].graphs_in_a_batch, counts)) == [32] * 4
