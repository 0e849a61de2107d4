import numpy as np
import pytest
import torch

import poem
from poem.tasks.classify.demo import demo_rows

GRAPHS = [poem.build_graph(row["code"], ir="source") for row in demo_rows(4)]


def test_it_gives_what_embed_gives_and_trains_apart_from_its_model(trained):
    model = poem.load_model(trained)
    encoder, before = poem.Encoder(model), [line["embedding"] for line in poem.embed(model, GRAPHS)]
    assert encoder(iter(GRAPHS)).detach().numpy() == pytest.approx(np.array(before), abs=1e-4)
    encoder(GRAPHS).square().sum().backward()
    assert all(parameter.grad.any() for parameter in encoder.parameters())
    torch.optim.SGD(encoder.parameters(), 0.1).step()
    assert [line["embedding"] for line in poem.embed(model, GRAPHS)] == before
    assert encoder([]).shape == (0, encoder.size)


def test_wrong_inputs_are_refused(trained):
    with pytest.raises(poem.PoemError, match="list of graphs"):
        poem.Encoder(trained)(["int a;"])
    with pytest.raises(poem.PoemError, match="extended relations"):
        poem.Encoder(trained)([poem.build_graph("int a;", ir="source", relations="extended")])
    with pytest.raises(poem.PoemError, match="not a model from `poem train`"):
        poem.Encoder("scan-c")
