from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
import torch
from helpers.programs import CFunction
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem
from poem.nn.classifier import VARIANTS, Architecture, Classifier
from poem.nn.scaling import AuxScaler, RangeScaler
from poem.nn.vocabulary import Vocabulary, learn_vocabulary
from poem.nn.word2vec import word2vec

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")),
]
SMALL = Architecture(vector_size=6, width=8, embedding_size=5)
IR_ALONE = "define i32 @f(i32 %a) {\n ret i32 %a\n}\n"


def embed_plain(network, graphs):
    """What `embed` gives, without sharing states."""
    pairs = zip(network.encoders, network.batch(graphs), strict=True)
    sums = [encoder.plain(encoder.first_states(network.vectors, view), view) for encoder, view in pairs]
    return network.read_out(torch.cat(sums, 1))


def random_network(graphs, shape=SMALL):
    torch.manual_seed(0)
    words = sorted({word for graph in graphs for word in graph.words})
    network = Classifier(
        shape, Vocabulary(words, "abcdefghijklmnopqrstuvwxyz0123456789"), 0, 2, graphs[0].relations
    ).double()
    torch.nn.init.normal_(network.vectors)
    return network


@pytest.mark.parametrize("device", DEVICES)
@settings(max_examples=15)
@given(randoms(use_true_random=True))
def test_shared_and_plain_passes_give_equal_outputs_and_gradients(device, random):
    graphs = [poem.build_graph(CFunction(random).text, ir="source") for _ in range(random.randint(0, 3))]
    graphs += [*graphs[:1], poem.build_graph(IR_ALONE, "llvm")]
    shape = replace(
        SMALL, rounds=random.randint(1, 4), mlp_depth=random.randint(1, 2), self_loops=random.random() < 0.5
    )
    network = random_network(graphs, shape).to(device)
    shared, plain = network.embed(network.plan(graphs)), embed_plain(network, graphs)
    torch.testing.assert_close(shared, plain)
    weights, parameters = torch.randn_like(shared), [network.vectors, *network.encoders.parameters()]
    gradients = [torch.autograd.grad((output * weights).sum(), parameters) for output in (shared, plain)]
    torch.testing.assert_close(*gradients)
    assert gradients[0][0].abs().sum() > 0


@pytest.mark.parametrize("device", DEVICES)
@settings(max_examples=8)
@given(randoms(use_true_random=True))
def test_a_batch_in_parts_gives_equal_outputs_and_gradients(device, random):
    graphs = [poem.build_graph(CFunction(random).text, ir="source"), poem.build_graph(IR_ALONE, "llvm")]
    shape = replace(SMALL, rounds=random.randint(1, 3), variant=random.choice(["poem", "rgcn"]))
    network = random_network(graphs, shape).to(device)
    whole = network.embed(network.plan(graphs))
    with patch("poem.nn.classifier.NODES_AT_ONCE", len(graphs[0]) // 3):
        plans = network.plan(graphs)
    assert len(plans) >= 3 * len(network.encoders)
    parted, parameters = network.embed(plans), [network.vectors, *network.encoders.parameters()]
    torch.testing.assert_close(parted, whole)
    torch.testing.assert_close(*(torch.autograd.grad(one.square().sum(), parameters) for one in (parted, whole)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_shares_states_exactly_and_sees_only_its_own_relations(variant):
    graph = poem.build_graph(CFunction(Random(3)).text + "int g(int a) { if (a) a = a + 1; return a; }", ir="source")
    network = random_network([graph], replace(SMALL, variant=variant))
    whole = network.embed(network.plan([graph]))
    torch.testing.assert_close(whole, embed_plain(network, [graph]), atol=1e-5, rtol=1e-5)
    for name in poem.RELATIONS:
        looped = replace(graph, edges={**graph.edges, name: graph.edges[name][:, [0, 0]]})
        is_seen = any(name in view for view in VARIANTS[variant])
        assert torch.allclose(network.embed(network.plan([looped])), whole, atol=1e-9, rtol=0) != is_seen, name


@pytest.mark.parametrize("variant", ["poem", "rgcn", "concat"])
def test_each_extended_relation_reaches_the_embedding_and_sharing_stays_exact(variant):
    text = "int g(int a) { if (a) a = g(a + 1); return a; }"
    graphs = [poem.build_graph(code, ir="source", relations="extended") for code in (text, CFunction(Random(3)).text)]
    network = random_network(graphs, replace(SMALL, variant=variant))
    whole = network.embed(network.plan(graphs))
    torch.testing.assert_close(whole, embed_plain(network, graphs), atol=1e-5, rtol=1e-5)
    for name in set(graphs[0].edges) - set(poem.RELATIONS):
        without = replace(graphs[0], edges={**graphs[0].edges, name: graphs[0].edges[name][:0]})
        assert not torch.allclose(network.embed(network.plan([without])), whole[:1], atol=1e-9, rtol=0), name


def test_the_plain_layer_is_equation_1():
    graph = poem.build_graph("int f(int a) { if (a) a = a - 1; return a; }", ir="source")
    network = random_network([graph], replace(SMALL, self_loops=False))
    layer, states = network.encoders[0].layers[0], torch.randn(graph.ast_size, SMALL.width).double()
    received, weights, biases = torch.zeros_like(states), layer.messages.weight[:, 0], layer.messages.bias[:, 0]
    for number, name in enumerate(poem.RELATIONS[:7]):
        for source, target in graph.edges[name].tolist():
            for channel, sender, receiver in ((2 * number, source, target), (2 * number + 1, target, source)):
                received[receiver] += (weights[channel] @ states[sender] + biases[channel]).relu()
    torch.testing.assert_close(layer.plain(states, network.batch([graph])[0]), layer.aggregate(received))


def test_equal_graphs_cost_no_more_than_one():
    graph = poem.build_graph(CFunction(Random(1)).text, ir="source")
    network = random_network([graph])

    def messages_by_channel(one):
        sent = one.receivers.rows.columns.unique()  # without the padding
        return one.channels.rows.columns[sent // one.block_size].bincount().tolist()

    once, often = ([list(map(messages_by_channel, plan.rounds)) for plan in network.plan([graph] * n)] for n in (1, 9))
    assert once == often


@pytest.mark.parametrize("relation", poem.RELATIONS)
def test_every_relation_reaches_the_embedding(relation):
    graph = poem.build_graph("int f(int a, int b) { if (a) a = b - 1; return a; }", ir="source")
    without = replace(graph, edges={**graph.edges, relation: graph.edges[relation][:0]})
    if relation == "DataFlow":
        without = replace(without, operand_positions=graph.operand_positions[:0])
    network = random_network([graph])
    assert not torch.allclose(*network.embed(network.plan([graph, without])))


def test_operand_order_reaches_the_embedding_through_the_ir_alone():
    texts = [f"define i32 @f(i32 %a) {{\n %b = sub i32 {order}\n ret i32 %b\n}}" for order in ("%a, 7", "7, %a")]
    graphs = [poem.build_graph(text, "llvm") for text in texts]
    network = random_network(graphs)
    assert not torch.allclose(*network.embed(network.plan(graphs)))


def test_an_unknown_word_falls_back_to_pieces_and_then_characters():
    vocabulary = Vocabulary(["get_global_id"], ["get", "size", "x", "4", "2"])
    assert vocabulary.rows_of("get_global_id") == [0]
    assert vocabulary.rows_of("getSize") == vocabulary.rows_of("GET_SIZE") == [1, 2]
    assert vocabulary.rows_of("box_42") == [3, 4, 5]
    assert (vocabulary.lookup(["get_size", "?"]) @ torch.arange(6.0)[:, None]).tolist() == [[1.5], [0]]


def test_word2vec_puts_words_of_like_use_together():
    graphs = [poem.build_graph(CFunction(Random(seed)).text, ir="source") for seed in range(40)]
    vocabulary, vectors = learn_vocabulary(graphs, 100, 0)
    first, like, unlike = (vectors[vocabulary.words.index(word)] for word in ("&&", "||", "assign"))
    assert first @ like > first @ unlike + 30
    assert np.array_equal(vectors, learn_vocabulary(graphs, 100, 0)[1])


def test_ranges_come_from_training_alone():
    scaler = RangeScaler(1)
    assert scaler(torch.tensor([[2.0], [6.0], [3.0]])).flatten().tolist() == [0, 1, 0.25]
    assert scaler.eval()(torch.tensor([[10.0], [4.0]])).flatten().tolist() == [2, 0.5]


def test_aux_bins_keep_small_values_apart_beside_huge_ones():
    values = torch.tensor([[1.0, 5], [10, 5], [1e12, 5]]).double()
    binned, plain = AuxScaler(2, 2), AuxScaler(2, 1)
    binned.fit(values)
    plain.fit(values)
    assert binned(values).tolist() == [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0]]
    assert plain(values)[:, 0].tolist() == pytest.approx([0, 0, 1], abs=1e-9)


@pytest.mark.parametrize("skip_gram", [False, True])
def test_word2vec_tells_two_topics_apart_by_their_sentences_alone(skip_gram):
    random = Random(0)
    sentences = [[f"{'ab'[number % 2]}{random.randrange(100)}" for _ in range(4)] for number in range(20_000)]
    rows, vectors = word2vec(sentences, 16, 3, 0, skip_gram=skip_gram)
    sides = (vectors - vectors.mean(0)) @ (vectors[rows["a0"]] - vectors[rows["b0"]]) > 0
    assert [word for word in rows if sides[rows[word]] != word.startswith("a")] == []
