import tracemalloc
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from helpers.graphs import everything
from helpers.programs import CFunction
from hypothesis import given
from hypothesis.strategies import randoms

import poem
from poem.graph import store

FIXTURES = Path(__file__).parents[1] / "fixtures"


@given(randoms(use_true_random=True))
def test_graphs_come_back_whole(random):
    graphs = [poem.build_graph(CFunction(random).text, ir="source") for _ in range(random.randint(0, 2))]
    assert list(map(everything, store.from_bytes(store.to_bytes(graphs)))) == list(map(everything, graphs))


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_opens(version):
    graphs = poem.load_graphs(FIXTURES / f"v{version}.graphs")
    assert list(map(poem.to_json, graphs)) == (FIXTURES / f"v{version}.graphs.jsonl").read_text().splitlines()


def test_what_format_1_can_hold_is_written_in_it():
    stored = (FIXTURES / "v1.graphs").read_bytes()
    written = store.to_bytes(store.from_bytes(stored))
    assert written[:12] == stored[:12]
    assert zlib.decompressobj().decompress(written[16:]) == zlib.decompressobj().decompress(stored[16:])


def test_the_format_is_raised_at_the_first_graph_that_needs_it():
    old, new = (list(poem.load_graphs(FIXTURES / f"v{version}.graphs")) for version in (1, 2))
    written = store.to_bytes(old + new + old)
    assert written.startswith(store.to_bytes(old)[:-4] + store.MAGIC + b"\2\0")
    assert list(map(poem.to_json, store.from_bytes(written))) == list(map(poem.to_json, old + new + old))


@pytest.mark.parametrize(
    "damage",
    [
        lambda graph: {"files": graph.files[1:]},
        lambda graph: {"files": tuple(file._replace(path=1) for file in graph.files)},
        lambda graph: {"edges": graph.edges | {"Origin": graph.edges["Origin"][:, ::-1]}},
        lambda graph: {"edges": graph.edges | {"Memory": graph.edges["DataFlow"]}},
    ],
)
def test_the_parts_of_format_2_are_checked(damage):
    program = next(poem.load_graphs(FIXTURES / "v2.graphs"))
    with pytest.raises(poem.PoemError, match="damaged"):
        store.from_bytes(store.to_bytes([replace(program, **damage(program))]))


def test_a_graph_that_could_not_be_read_again_is_not_written(monkeypatch):
    monkeypatch.setattr("poem.graph.record._MAX_RECORD_BYTES", 100)
    with pytest.raises(poem.PoemError, match="too large to store"):
        store.to_bytes([poem.build_graph("int f(void) { return 1; }", ir="source")])


def test_every_truncation_is_an_error():
    content = store.to_bytes([poem.build_graph("int f(void) { return 1; }", ir="source")])
    for size in range(len(content)):
        with pytest.raises(poem.PoemError):
            store.from_bytes(content[:size])


def test_joined_files_give_all_their_graphs(tmp_path):
    graphs = [poem.build_graph(f"int f(void) {{ return {number}; }}", ir="source") for number in range(3)]
    (tmp_path / "all.graphs").write_bytes(b"".join(map(store.to_bytes, (graphs[:2], [], graphs[2:]))))
    assert list(map(everything, poem.load_graphs(tmp_path / "all.graphs"))) == list(map(everything, graphs))


def test_whatever_else_follows_the_graphs_is_an_error():
    content = store.to_bytes([poem.build_graph("int f(void) { return 1; }", ir="source")])
    for rest in (b"\n", bytes(4), b"some more text", *(content[:size] for size in range(1, len(content)))):
        with pytest.raises(poem.PoemError, match="damaged"):
            store.from_bytes(content + rest)


def test_a_newer_format_is_named(tmp_path):
    (tmp_path / "new.graphs").write_bytes(store.MAGIC + (99).to_bytes(2, "little"))
    with pytest.raises(poem.PoemError, match="format 99 is newer"):
        list(poem.load_graphs(tmp_path / "new.graphs"))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def graphs():
        yield poem.build_graph("int f(void) { return 1; }", ir="source")
        raise KeyboardInterrupt

    (tmp_path / "all.graphs").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        poem.save_graphs(graphs(), tmp_path / "all.graphs")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"all.graphs": "old"}


@pytest.mark.parametrize("field", [{"path": 3}, {"function": []}, {"language": None}])
def test_what_should_be_text_is_checked(field):
    graph = replace(poem.build_graph("int f(void) { return 1; }", ir="source"), **field)
    with pytest.raises(poem.PoemError, match="damaged"):
        store.from_bytes(store.to_bytes([graph]))


def test_a_damaged_length_takes_little_memory(tmp_path):
    (tmp_path / "a.graphs").write_bytes(store.to_bytes([])[:-4] + b"\xff" * 8)
    tracemalloc.start()
    try:
        with pytest.raises(poem.PoemError, match="damaged"):
            list(poem.load_graphs(tmp_path / "a.graphs"))
        assert tracemalloc.get_traced_memory()[1] < 32 << 20
    finally:
        tracemalloc.stop()
