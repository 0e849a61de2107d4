"""The features, the linear model of them, and its blend with the network."""

from contextlib import closing
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy.special import softmax

import poem
from poem.graph.program import fingerprint
from poem.learn import sparse_path
from poem.learn.blend import Blend, Evidence, calibrated, with_network
from poem.learn.features import Family, columns_of, family_of, feature_matrix, keys_of
from poem.learn.samples import Sample, Samples
from poem.learn.validation import hold_out
from poem.tasks.classify.demo import demo_rows

QUICK = {"ir": "source", "epochs": 1, "device": "cpu", "jobs": 1}
pytestmark = pytest.mark.filterwarnings("ignore:the model is no better")


def graph(body):
    return poem.build_graph(f"int f(int a, int b) {{ {body} }}", ir="source")


def calls(classes, each, seed):
    """Each class has a callee of its own among some that all have."""
    random = Random(seed)
    return [
        {
            "label": f"c{n}",
            "code": f"void f(int a) {{ common{random.randrange(9)}(a); own{n}({random.randrange(99)}); }}",
        }
        for n in range(classes)
        for _ in range(each)
    ]


def as_samples(rows):
    graphs = [poem.build_graph(row["code"], ir="source") for row in rows]
    return Samples(
        tuple(Sample(g, fingerprint(g), {}, label=row["label"]) for g, row in zip(graphs, rows, strict=True))
    )


def test_the_same_tokens_in_another_order_differ_in_colours_alone():
    first, second = keys_of(graph("g(); h(); return a - 1;")), keys_of(graph("h(); g(); return 1 - a;"))
    assert set(family_of(np.setxor1d(first, second))) == set(Family) - {
        Family.LABELS,
        Family.PIECES,
        Family.STRING_PIECES,
    }


def test_keys_do_not_depend_on_how_nodes_are_numbered():
    plain = graph('while (a) { if (b) puts("Yes %d"); a -= b; } return a;')
    order = np.random.default_rng(0).permutation(len(plain))
    edges = {name: np.argsort(order)[pairs] for name, pairs in plain.edges.items()}
    assert keys_of(replace(plain, word_ids=plain.word_ids[order], edges=edges)).tolist() == keys_of(plain).tolist()


def test_each_family_weighs_the_same_and_unknown_keys_count_for_nothing():
    known = keys_of(graph('puts("yes"); return a;'))
    row = feature_matrix([columns_of(keys_of(graph('puts("yes no"); return a + b;')), known)], known).toarray()[0]
    assert np.bincount(family_of(known), row**2) == pytest.approx([1 / len(Family)] * len(Family))


def test_many_classes_of_few_rows_are_learned_and_survive_saving(tmp_path):
    model, new = poem.train(calls(40, 3, 0), tmp_path / "m", **QUICK), calls(40, 1, 1)
    lines = poem.predict(model, new, jobs=1)
    assert [line["prediction"] for line in lines] == [row["label"] for row in new]
    assert poem.predict(tmp_path / "m", new, jobs=1) == lines
    assert poem.info(model)["training"]["validation"]["rows"] == 12


def fitted_path(samples):
    with closing(sparse_path.SparseLearner(samples, 0)) as learner:
        path, rows = learner.fit(range(len(samples))), range(len(samples))
        assert learner.scores(path, rows) == pytest.approx(path.scores(samples))
        return path


def test_features_that_wait_on_disk_give_the_same_path(monkeypatch):
    samples = as_samples(calls(3, 4, 0) * 2)
    in_memory = fitted_path(samples)
    monkeypatch.setattr(sparse_path, "_MOST_BYTES_IN_MEMORY", 100)
    monkeypatch.setattr(sparse_path, "_GRAPHS_AT_ONCE", 5)
    assert fitted_path(samples).weights.tolist() == in_memory.weights.tolist()


def test_a_large_table_is_fitted_in_parts(monkeypatch):
    monkeypatch.setattr(sparse_path, "_MOST_ENTRIES", 4000)
    monkeypatch.setattr(sparse_path, "_MOST_COUNTED_GRAPHS", 20)
    path = fitted_path(as_samples(calls(3, 12, 0)))
    assert path.scores(as_samples(calls(3, 2, 1))).argmax(1).tolist() == [0, 0, 1, 1, 2, 2]


def test_the_nodes_effects_add_up_to_the_lead_of_the_class():
    samples = as_samples(calls(3, 4, 0))
    path = fitted_path(samples)
    scores = path.scores(samples)[0] - path.biases
    assert path.node_effects(samples.rows[0].graph, 0).sum() == pytest.approx(scores[0] - scores.mean(), abs=1e-5)


def test_a_class_of_one_row_is_never_held_out():
    samples = as_samples([*calls(10, 2, 0), *({"label": f"x{n}", "code": f"int a = {n};"} for n in range(10))])
    train, held = hold_out(samples, 0.1, 0)
    assert len(held) == 3 and set(samples.subset(train).labels) == set(samples.labels)


@pytest.mark.parametrize("factor", [0.25, 4])
def test_calibration_finds_the_scale_of_the_true_logits(factor):
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (2000, 3))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(1)
    evidence = Evidence({"sparse": logits / factor}, labels, np.ones(2000))
    blend = calibrated(evidence, (1 / 3,) * 3, has_trees=False)
    assert softmax(blend(evidence.parts), 1) == pytest.approx(softmax(logits, 1), abs=0.03)


@pytest.mark.parametrize(("good", "bad"), [("network", "sparse"), ("sparse", "network")])
def test_the_part_that_is_right_on_unseen_rows_decides(good, bad):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=30)
    parts = {good: np.eye(2)[labels] * 3, bad: np.eye(2)[random.integers(2, size=30)] * 3}
    both, alone = (Evidence(some, labels, np.ones(30)) for some in (parts, {"sparse": parts["sparse"]}))
    blend = with_network(calibrated(alone, (0.5, 0.5), has_trees=False), alone, both)
    assert getattr(blend, good) > 3 * getattr(blend, bad)


def test_random_labels_give_the_share_of_each_class_and_a_warning():
    random = Random(0)
    rows = [row | {"label": random.choice("aaab")} for row in demo_rows(120)]
    with pytest.warns(poem.PoemWarning, match="no better.* than the majority class"):
        model = poem.train(rows, **QUICK | {"epochs": 5})
    chances = [line["probabilities"]["a"] for line in poem.predict(model, demo_rows(30, seed=1), jobs=1)]
    assert 0.6 < min(chances) <= max(chances) < 0.9


@pytest.mark.parametrize("change", [{"sparse": float("nan")}, {"shares": (1.0,)}, {"shares": (0.0, 0.5, 0.5)}])
def test_a_wrong_blend_is_refused(tmp_path, trained, change):
    model = poem.load_model(trained)
    poem.save_model(replace(model, blend=Blend(**vars(model.blend) | change)), tmp_path / "m")
    with pytest.raises(poem.PoemError, match="damaged"):
        poem.load_model(tmp_path / "m")


def test_keys_out_of_order_are_refused(tmp_path, trained):
    model = poem.load_model(trained)
    poem.save_model(replace(model, sparse=replace(model.sparse, keys=model.sparse.keys[::-1].copy())), tmp_path / "m")
    with pytest.raises(poem.PoemError, match="damaged"):
        poem.load_model(tmp_path / "m")
