from unittest.mock import patch

import poem
from poem.graph import shards
from poem.learn import supervised
from poem.tasks.classify.demo import demo_rows


def test_a_corpus_that_is_packed_and_planned_anew_gives_the_same_model(monkeypatch):
    def predictions():
        return poem.predict(poem.train(demo_rows(30), ir="source", epochs=2, device="cpu"), demo_rows(6), device="cpu")

    in_memory = predictions()
    monkeypatch.setattr(shards, "MOST_UNPACKED_NODES", 200)
    monkeypatch.setattr(shards, "_SHARD_BYTES", 2000)
    monkeypatch.setattr(supervised, "MOST_PLANNED_NODES", 1000)
    with patch.object(shards, "decode_record", wraps=shards.decode_record) as unpack:
        assert predictions() == in_memory
    assert unpack.called
