import tracemalloc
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


def test_format_1_opens():
    graphs = poem.load_graphs(FIXTURES / "v1.graphs")
    assert list(map(poem.to_json, graphs)) == (FIXTURES / "v1.graphs.jsonl").read_text().splitlines()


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
