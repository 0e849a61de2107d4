"""Stored models need the graphs that they were trained on, so those of well-parsed code never change.

The digests were taken with commit 2855dc5. A new source gets its digests from that commit too, or from the one that
added its language.
"""

import hashlib
import json
from pathlib import Path

import pytest
from helpers.graphs import needs_javac

import poem

PINNED = Path(__file__).parents[2] / "fixtures" / "pinned"
RELATIONS = (
    *("ASTChild", "NextToken", "ComputedFrom", "GuardedBy", "Jump", "LastUse", "LastLexicalUse"),
    *("SequentialIR", "DataFlow", "ControlFlow"),
)
CASES = [
    *((name, "source") for name in ("inventory.c", "macros.c", "reduce.cl", "Ledger.java", "Basket.swift")),
    ("inventory.c", "compiler"),
    ("reduce.cl", "compiler"),
    ("shapes.cpp", "source"),
    ("shapes.cpp", "compiler"),
    pytest.param("Ledger.java", "compiler", marks=needs_javac),
]


def digests(name, route):
    """One for each part, over the file's graph and those of its functions."""
    graphs = [one for per in ("file", "function") for one in poem.build_graphs(PINNED / name, ir=route, per=per)]
    parts = {relation: [graph.edges[relation].tolist() for graph in graphs] for relation in RELATIONS}
    assert all(map(any, parts.values()))
    parts["labels"] = [(graph.function, graph.ir_route, graph.labels) for graph in graphs]
    parts["operand positions"] = [graph.operand_positions.tolist() for graph in graphs]
    parts["lines"] = [graph.lines.tolist() for graph in graphs]
    return {part: hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12] for part, value in parts.items()}


@pytest.mark.parametrize(("name", "route"), CASES)
def test_graphs_are_as_released(name, route):
    assert digests(name, route) == json.loads((PINNED / "digests.json").read_text())[name][route]
