from operator import itemgetter

import numpy as np
import pytest
import torch

import poem
from poem.experiment.methods import catalogue
from poem.experiment.methods.catalogue import Poem, methods_for_table, neural_rival
from poem.experiment.methods.neurovectorizer import path_contexts
from poem.experiment.methods.sequences import BiLstm, max_pooled
from poem.experiment.tables.inputs import labelled_samples
from poem.experiment.tables.loading import Columns
from poem.learn.settings import Settings
from poem.support.errors import raise_error

RIVALS = ["deeptune", "inst2vec", "gnn-ast", "gnn-cdfg", "lin", "muvuldeepecker", "neurovectorizer"]


def row(number, split):
    """The class needs both the code and the size."""
    is_loop, is_large = number % 2, number // 2 % 2
    body = f"while (a < {number}) a = grow(a);" if is_loop else f"a = a * {number};"
    code = f"int f(int a) {{ {'a -= 1; ' * (number % 5)}{body} return a; }}"
    return {"code": code, "size": 1000 * is_large + number, "label": f"{is_loop}{is_large}", "part": split}


ROWS = [row(number, "train" if number < 120 else "test") for number in range(140)]


@pytest.mark.parametrize("name", [RIVALS[0], *(pytest.param(name, marks=pytest.mark.slow) for name in RIVALS[1:])])
def test_a_rival_learns_from_code_and_auxiliary_inputs(name):
    (line,) = poem.evaluate(ROWS, aux="size", split_column="part", methods=name, ir="source", epochs=30, jobs=1)
    assert line["accuracy"] >= 0.9


def test_each_variant_trains_the_network_that_its_name_says_and_no_trees(monkeypatch):
    cards, fit = [], catalogue.fit

    def watched(*arguments):
        cards.append(poem.info(model := fit(*arguments)))
        return model

    monkeypatch.setattr(catalogue, "fit", watched)
    expected = {  # the variant, rounds, width and trees
        "poem": ("poem", 3, 32, 200),
        "network": ("poem", 3, 32, None),
        "rgcn": ("rgcn", 3, 32, None),
        "concat": ("concat", 3, 32, None),
        "rounds-1": ("poem", 1, 32, None),
        "paper": ("poem", 4, 100, None),
    }
    options = {"aux": "size", "split_column": "part", "ir": "source", "epochs": 1, "jobs": 1}
    for name, shape in expected.items():
        poem.evaluate(ROWS[112:124], methods=name, **options)
        card = cards.pop()
        assert (*itemgetter("variant", "rounds", "width")(card["architecture"]), card.get("trees")) == shape, name


@pytest.mark.parametrize("name", ["gnn-ast", "neurovectorizer"])
@pytest.mark.slow
def test_a_rival_learns_the_best_of_the_choices_that_were_measured(name):
    samples = labelled_samples(ROWS[:60], Columns(), "c", "source", (), 1, raise_error)
    gains = np.array([[0, 0.5, np.nan], [0, -0.5, 0.3]] * 30)
    expected = neural_rival(name, epochs=30).fit_gains(samples, gains, 0)(samples)
    assert np.where(np.isnan(gains), -np.inf, expected).argmax(1).tolist() == [1, 2] * 30


def test_a_path_goes_up_to_the_common_ancestor_and_down_again():
    contexts = path_contexts(poem.build_graph("void f(void) { x = y + 2; }", ir="source"))
    assert ("x", "assignment_expression ^ binary_expression", "2") in contexts


def test_grewe_and_magni_take_a_table_that_has_their_features():
    counts = dict.fromkeys(("Comp", "mem", "localmem", "coalesced", "wgsize"), 1)
    rows = [one | counts | {"transfer": one["size"], "label": one["label"][1]} for one in ROWS]
    options = {"split_column": "part", "ir": "source", "jobs": 1}
    assert [line["accuracy"] for line in poem.evaluate(rows, aux="size", methods="grewe,magni", **options)] == [1, 1]
    for name, words in (("grewe", "no column .comp"), ("magni", "--aux")):
        with pytest.raises(poem.PoemError, match=words):
            poem.evaluate(ROWS, methods=name, **options)


def test_a_rival_refuses_amounts():
    with pytest.raises(poem.PoemError, match="not amounts"):
        poem.evaluate(ROWS[100:], label="size", regression=True, split_column="part", methods="lin", ir="source")


def test_all_is_every_method_that_suits_the_table():
    def chosen(**table):
        return set(methods_for_table(["all"], Poem(Settings(), "cpu"), None, **table))

    every = chosen(has_aux=True, regression=False)
    assert every >= {"poem", "rgcn", *RIVALS} and "grewe" not in every
    assert every - chosen(has_aux=False, regression=False) == {"no-code", "magni"}
    assert every - chosen(has_aux=True, regression=True) == {"graph-counts", "magni", *RIVALS}


def test_padding_does_not_reach_a_bidirectional_state():
    torch.manual_seed(0)
    lstm, vectors = BiLstm(3, 4), torch.randn(2, 7, 3)
    padded = max_pooled(lstm(vectors, torch.tensor([4, 7])), torch.tensor([4, 7]))
    alone = torch.cat([lstm.forwards(vectors[0, :4])[0], lstm.backwards(vectors[0, :4].flip(0))[0]], 1).amax(0)
    torch.testing.assert_close(padded[0], alone)
