"""However code is damaged, its graph is well formed."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem
from poem.extract.discovery import language_of

EXAMPLES = sorted(path for path in (Path(__file__).parents[2] / "examples").iterdir() if path.suffix != ".json")


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
@settings(max_examples=100)
@given(randoms(use_true_random=True))
def test_tokens_dropped_and_swapped(path, random):
    tokens = re.findall(r"\w+\s*|\S\s*", path.read_text())
    for _ in range(random.randint(1, 8)):
        tokens[random.randrange(len(tokens))] = random.choice(["", random.choice(tokens)])
    text = "".join(tokens)
    graph = poem.build_graph(text, language_of(path), "source")
    assert 0 < graph.ast_size < len(graph)
    assert sorted(graph.edges["ASTChild"][:, 1].tolist()) == list(range(1, graph.ast_size))
    assert graph.spans.max() <= len(text)
    for name, pairs in graph.edges.items():
        assert ((pairs < graph.ast_size) == (name in poem.RELATIONS[:7])).all()
