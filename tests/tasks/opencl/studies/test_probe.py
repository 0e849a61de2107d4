import numpy as np
import torch

import poem
from poem.learn.model import embeddings, outputs
from poem.learn.samples import Sample, Samples
from poem.learn.settings import Settings
from poem.tasks.opencl.studies.methods import untrained, with_linear_head
from poem.tasks.opencl.studies.probe import fit_probe


def test_it_finds_which_feature_decides_on_each_machine():
    vectors = np.random.default_rng(0).normal(5, 1, (40, 3))
    gains = (vectors[:, :2, None] - 5) * [0, 0.1, 0.3]
    weights, biases = fit_probe(vectors, gains)
    assert ([[6.5, 3.5, 5], [3.5, 6.5, 5]] @ weights + biases).reshape(2, 2, 3).argmax(2).tolist() == [[2, 0], [0, 2]]


def test_the_saved_head_gives_the_probes_gains():
    graphs = [poem.build_graph("void f(void) {" + "work();" * count + "}", ir="source") for count in range(6)]
    rows, cpu = Samples(tuple(Sample(graph, str(len(graph)), {}) for graph in graphs)), torch.device("cpu")
    model, random = untrained(rows.subset(range(4)), Settings()), np.random.default_rng(0)
    weights, biases = random.normal(0, 0.05, (100, 3)), random.normal(0, 1, 3)
    found = outputs(with_linear_head(model, rows, "abc", weights, biases), rows, cpu)
    np.testing.assert_allclose(found / 10, embeddings(model, rows, cpu) @ weights + biases, atol=1e-3)
