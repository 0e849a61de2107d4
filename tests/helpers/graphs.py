"""Edges in a form that a test can spell out."""

import re
import shutil
import textwrap

import pytest

import poem

needs_swiftc = pytest.mark.skipif(not shutil.which("swiftc"), reason="swiftc is not on PATH")
needs_javac = pytest.mark.skipif(not shutil.which("javac"), reason="javac is not on PATH")


class Program:
    """AST nodes are named by their text and line, as `x@3`. Repeats on a line are `x@3.2`, `x@3.3`."""

    def __init__(self, source, language="c", ir="source", **options):
        self.source = textwrap.dedent(source).strip("\n").encode()
        self.graph = poem.build_graph(self.source, language, ir, **options)
        self.labels = self.graph.labels

    def name(self, node):
        line = self.graph.lines[node]
        if node >= self.graph.ast_size:
            return f"{self.labels[node]}@{line}"
        start, end = self.graph.spans[node]
        text = self.source[start:end].decode()
        before = self.source[:start].decode().rpartition("\n")[2]
        repeats = len(re.findall(rf"(?<![\w$]){re.escape(text)}(?!\w)", before))
        return f"{text.splitlines()[0]}@{line}" + (f".{repeats + 1}" if repeats else "")

    def edges(self, relation):
        return sorted(f"{self.name(a)} > {self.name(b)}" for a, b in self.graph.edges[relation].tolist())

    def targets(self, relation, name):
        return {self.name(b) for a, b in self.graph.edges[relation].tolist() if self.name(a) == name}

    def inputs(self, name):
        """The operands of the IR nodes of this name."""
        pairs = zip(self.graph.edges["DataFlow"].tolist(), self.graph.operand_positions.tolist(), strict=True)
        return {(position, self.name(a)) for (a, b), position in pairs if self.name(b) == name}

    def call_order(self):
        return call_order(self.graph)


def call_order(graph, callee=r"(?:call|invoke)\b.*[ .]([a-z]|m\d+|close)$"):
    """`a>b` if the call of b can be the next after that of a. Only callees that match are seen."""
    following = {}
    for relation in ("SequentialIR", "ControlFlow"):
        for source, target in graph.edges[relation].tolist():
            following.setdefault(source, []).append(target)
    labels = enumerate(graph.labels[graph.ast_size :], graph.ast_size)
    calls = {node: found[1] for node, label in labels if (found := re.match(callee, label))}
    pairs = set()
    for start, name in calls.items():
        reached = list(following.get(start, ()))
        for node in reached:
            if node in calls:
                pairs.add(f"{name}>{calls[node]}")
            else:
                reached += [other for other in following.get(node, ()) if other not in reached]
    return pairs


def structure(graph):
    """All of a graph but its positions."""
    edges = {name: pairs.tolist() for name, pairs in graph.edges.items()}
    return graph.labels, edges, graph.operand_positions.tolist(), graph.ir_route


def everything(graph):
    about = graph.language, graph.ir_note, graph.path, graph.function, graph.ast_size
    return structure(graph), graph.lines.tolist(), graph.spans.tolist(), about
