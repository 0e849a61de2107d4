import copy
import gc
from functools import partial
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
import torch
from helpers.programs import CFunction
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem
from poem.nn.classifier import FEWEST_FUSED_NODES, Architecture, Classifier
from poem.nn.compiling import compiled
from poem.nn.fused import encoding, loops
from poem.nn.fused.plan import FusedPlan
from poem.nn.vocabulary import Vocabulary

pytestmark = pytest.mark.xdist_group("numba")  # one process compiles the loops
IR_ALONE = "define i32 @f(i32 %a) {\n ret i32 %a\n}\n"


def random_network(graphs, **shape):
    torch.manual_seed(0)
    network = Classifier(
        Architecture(**shape),
        Vocabulary(sorted({word for one in graphs for word in one.words}), ()),
        0,
        2,
        graphs[0].relations,
    )
    torch.nn.init.normal_(network.vectors)
    for parameter in network.encoders.parameters():  # or the norms' gains and offsets would be 1 and 0
        parameter.detach().add_(0.05 * torch.randn_like(parameter))
    return network


def sums_and_gradients(network, sums):
    weights = torch.randn(sums.shape, generator=torch.Generator().manual_seed(0)).to(sums.dtype)
    return [sums, *torch.autograd.grad((sums * weights).sum(), [network.vectors, *network.encoders.parameters()])]


@settings(max_examples=25)
@given(randoms(use_true_random=True))
def test_the_compiled_loops_give_the_plain_outputs_and_gradients(random):
    build = partial(poem.build_graph, relations=random.choice(["paper", "extended"]))
    graphs = [build(CFunction(random).text, ir="source") for _ in range(random.randint(0, 3))]
    graphs += [*graphs[:1], build(IR_ALONE, "llvm")]
    shape = {"rounds": random.randint(1, 4), "self_loops": random.random() < 0.5, "vector_size": random.choice([6, 32])}
    network = random_network(graphs, variant=random.choice(["poem", "concat", "ast-only"]), **shape)
    at_once = sum(map(len, graphs)) // random.randint(1, 2)
    with (
        patch.multiple("poem.nn.classifier", FEWEST_FUSED_NODES=0, NODES_AT_ONCE=at_once),
        patch("poem.nn.fused.plan.FEWEST_NODES_IN_A_LANE", 1),
        patch("torch.get_num_threads", return_value=random.randint(1, 4)),
    ):
        plans = network.plan(graphs)
    assert isinstance(plans[0], FusedPlan)
    exact = copy.deepcopy(network).double()
    plain = [
        encoder.plain(encoder.first_states(exact.vectors, view), view)
        for encoder, view in zip(exact.encoders, exact.batch(graphs), strict=True)
    ]
    found, expected = sums_and_gradients(network, network.pool(plans)), sums_and_gradients(exact, torch.cat(plain, 1))
    for own, reference in zip(found, expected, strict=True):
        assert (own - reference).norm() <= 1e-3 * reference.norm() + 1e-5


def test_a_network_without_rounds_has_the_same_gradients_in_the_compiled_loops():
    graph = poem.build_graph(CFunction(Random(1)).text, ir="source")
    network = random_network([graph], rounds=0)
    expected = sums_and_gradients(network, network.pool(network.plan([graph])))
    with patch("poem.nn.classifier.FEWEST_FUSED_NODES", 0):
        plans = network.plan([graph])
    assert isinstance(plans[0], FusedPlan)
    torch.testing.assert_close(sums_and_gradients(network, network.pool(plans)), expected, rtol=1e-3, atol=1e-3)


def test_only_a_large_batch_of_the_default_width_takes_them():
    graph = poem.build_graph(CFunction(Random(1)).text, ir="source")
    large = [graph] * (FEWEST_FUSED_NODES // len(graph) + 1)
    assert isinstance(random_network([graph]).plan(large)[0], FusedPlan)
    assert not isinstance(random_network([graph]).plan([graph])[0], FusedPlan)
    assert not isinstance(random_network([graph], width=16).plan(large)[0], FusedPlan)


def test_the_parts_of_a_huge_graph_keep_no_states_for_the_gradient():
    def kept_rounds(at_once):
        with patch("poem.nn.classifier.FEWEST_FUSED_NODES", 0), patch("poem.nn.classifier.NODES_AT_ONCE", at_once):
            sums = network.pool(network.plan([graph]))
        assert sums.requires_grad
        gc.collect()
        return sum(type(one) is encoding._Round for one in gc.get_objects())

    graph = poem.build_graph(CFunction(Random(1)).text, ir="source")
    network = random_network([graph])
    assert kept_rounds(len(graph) // 3) == 0 < kept_rounds(len(graph))


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_of_compiled_code_is_rebuilt(tmp_path, monkeypatch, suffix):
    def is_cached():
        add_rows, sums, first = compiled(loops.add_rows.py_func), np.zeros((1, 32), np.float32), np.zeros(1, np.uint32)
        add_rows(sums, first, np.ones_like(sums), first)
        assert sums.sum() == 32
        return bool(add_rows.stats.cache_hits)

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    assert [is_cached(), is_cached()] == [False, True]
    (entry,) = tmp_path.rglob(f"*.{suffix}")
    entry.write_bytes(entry.read_bytes()[:100])
    assert [is_cached(), is_cached()] == [False, True]
