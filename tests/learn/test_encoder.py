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


def test_the_included_encoder_puts_a_rewritten_function_nearer_than_another():
    codes = (
        "int total(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }",
        "long sum(long *v, int size) { long t = 0; int k = 0; while (k < size) { t = t + v[k]; k++; } return t; }",
        "void drop(struct node *n) { if (!n) return; drop(n->next); free(n->name); free(n); }",
    )
    first, rewritten, other = poem.Encoder()([poem.build_graph(code, ir="source") for code in codes])
    assert torch.cosine_similarity(first, rewritten, 0) > torch.cosine_similarity(first, other, 0) + 0.2
    with pytest.raises(poem.PoemError, match="knows no labels"):
        poem.predict("code", GRAPHS)


def test_training_can_start_from_the_included_encoder():
    model = poem.train(demo_rows(8), init="code", epochs=1, jobs=1)
    assert model.network.vocabulary.words == poem.load_model("code").network.vocabulary.words
