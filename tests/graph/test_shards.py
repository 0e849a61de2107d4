import mmap
import pickle
from dataclasses import replace
from random import Random

import pytest
from helpers.programs import CFunction

import poem
from poem.graph import shards


@pytest.fixture
def graphs(monkeypatch):
    monkeypatch.setattr(shards, "MOST_UNPACKED_NODES", 0)
    monkeypatch.setattr(shards, "_SHARD_BYTES", 4000)
    built = [poem.build_graph(CFunction(Random(seed)).text, ir="source") for seed in range(20)]
    return [replace(graph, path=f"{number}.c") for number, graph in enumerate(built)]


def test_packed_graphs_read_the_same_from_disk(graphs):
    packed = list(map(shards.Corpus().keep, graphs))
    assert isinstance(packed[0].shard.content, mmap.mmap)
    assert list(map(poem.to_json, packed)) == list(map(poem.to_json, graphs))
    assert list(map(len, packed)) == list(map(len, graphs))
    assert not any("edges" in vars(graph) for graph in packed)


def test_a_packed_graph_can_be_changed_and_sent_to_another_process(graphs):
    packed = list(map(shards.Corpus().keep, graphs))[1]
    for one, path in ((packed, "1.c"), (replace(packed, path="other.c"), "other.c")):
        sent = pickle.loads(pickle.dumps(one))
        assert poem.to_json(sent) == poem.to_json(replace(graphs[1], path=path))
        assert len(sent) == len(graphs[1])
