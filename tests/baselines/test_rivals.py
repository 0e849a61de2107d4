import pytest
import torch

import poem
from poem.baselines.sequences import BothWays, highest_states

RIVALS = ["deeptune", "inst2vec", "gnn-ast", "gnn-cdfg", "lin", "muvuldeepecker"]


def row(number, split):
    """The class needs both the code and the size."""
    is_loop, is_large = number % 2, number // 2 % 2
    body = f"while (a < {number}) a = grow(a);" if is_loop else f"a = a * {number};"
    code = f"int f(int a) {{ {'a -= 1; ' * (number % 5)}{body} return a; }}"
    return {"code": code, "size": 1000 * is_large + number, "label": f"{is_loop}{is_large}", "part": split}


ROWS = [row(number, "train" if number < 120 else "test") for number in range(140)]


@pytest.mark.parametrize("name", RIVALS)
def test_a_rival_learns_from_code_and_auxiliary_inputs(name):
    (line,) = poem.evaluate(ROWS, aux="size", split_column="part", methods=name, ir="source", epochs=30, jobs=1)
    assert line["accuracy"] >= 0.9


def test_variants_and_sweeps_are_methods_too():
    names = ["rgcn", "concat", "rounds-1", "paper"]
    lines = poem.evaluate(ROWS[100:], split_column="part", methods=names, ir="source", epochs=1, jobs=1)
    assert [line["method"] for line in lines] == names


def test_a_rival_refuses_amounts():
    with pytest.raises(poem.PoemError, match="not amounts"):
        poem.evaluate(ROWS[100:], label="size", regression=True, split_column="part", methods="lin", ir="source")


def test_padding_does_not_reach_a_bidirectional_state():
    torch.manual_seed(0)
    lstm, vectors = BothWays(3, 4), torch.randn(2, 7, 3)
    padded = highest_states(lstm(vectors, torch.tensor([4, 7])), torch.tensor([4, 7]))
    alone = torch.cat([lstm.forwards(vectors[0, :4])[0], lstm.backwards(vectors[0, :4].flip(0))[0]], 1).amax(0)
    torch.testing.assert_close(padded[0], alone)
