"""The `Origin` relation: for each IR instruction, the syntax that it came from.

The source route knows the whole span of that syntax, LLVM one token of it, and bytecode only its line.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from poem.frontend.syntax.tree import Tree
from poem.graph.program import FLOW_RELATIONS, ProgramGraph

_CALLS = ("call_expression", "method_invocation", "constructor_expression")
_IN_A_CALLEE = (
    *("field_expression", "parenthesized_expression", "qualified_identifier", "template_function"),
    *("navigation_expression", "navigation_suffix", "call_suffix"),
)
# The tokens that javac turns into each opcode. Calls and accesses to fields are found by their names.
_SPELLINGS = {
    "[ilfd]add|[ilfd]sub": "+ += ++ - -= --",
    "[ilfd]neg": "-",
    "[ilfd]mul": "* *=",
    "[ilfd]div": "/ /=",
    "[ilfd]rem": "% %=",
    "[il]u?sh[lr]": "<< <<= >> >>= >>> >>>=",
    "[il](and|or|xor)": "& &= | |= ^ ^= ~",
    "if.*|.cmp.?": "== != < <= > >=",
    ".aload|.astore": "[",
    ".?return": "return",
    "athrow": "throw",
    "arraylength": "length",
    "closure": "-> ::",
}
_NAMING_OPCODES = ("call", "getfield", "putfield", "getstatic", "putstatic")

Origins = Iterator[tuple[int, int]]


def origins(graph: ProgramGraph, tree: Tree, ir_labels: Iterable[str]) -> Origins:
    """`ir_labels` are best taken before linking, which takes the names of the graph's own methods away."""
    if graph.ir_route == "jvm":
        return _by_line(graph, tree, list(ir_labels))
    return _by_span(graph, tree) if graph.ir_route == "source" else _by_token(graph, tree)


def extended(graph: ProgramGraph, origins: Iterable[tuple[int, int]]) -> ProgramGraph:
    """Its other new relations are empty until its whole program has been analysed."""
    edges = np.fromiter(chain.from_iterable(origins), np.int32).reshape(-1, 2)
    added = dict.fromkeys(FLOW_RELATIONS, edges[:0]) | {"Origin": edges}
    return replace(graph, relations="extended", edges={**graph.edges, **added})


def _instructions(graph: ProgramGraph) -> list[int]:
    """With parameters, but without constants and globals, of which one node stands for every use."""
    values, users = graph.edges["DataFlow"].T
    is_instruction = np.arange(len(graph)) >= graph.ast_size
    is_instruction[values] = np.array([word == "param" for word in graph.words])[graph.word_ids[values]]
    for nodes in (users, graph.edges["SequentialIR"], graph.edges["ControlFlow"]):
        is_instruction[nodes] = True
    instructions: list[int] = np.flatnonzero(is_instruction).tolist()
    return instructions


def _by_span(graph: ProgramGraph, tree: Tree) -> Origins:
    innermost = dict(zip(zip(tree.starts, tree.ends, strict=True), count()))
    instructions = _instructions(graph)
    for instruction, (start, end) in zip(instructions, graph.spans[instructions].tolist(), strict=True):
        if (start, end) in innermost:
            yield instruction, innermost[start, end]


def _by_token(graph: ProgramGraph, tree: Tree) -> Origins:
    tokens = sorted(_tokens(tree), key=tree.starts.__getitem__)
    opcodes, starts = [label.partition(" ")[0] for label in graph.labels], graph.spans[:, 0].tolist()
    found: dict[int, int] = {}
    indexed: dict[int, int] = {}  # Clang puts both steps of `rows[i][j]` at `rows`
    for instruction in _instructions(graph):
        token = tokens[bisect_right(tokens, starts[instruction], key=tree.starts.__getitem__) - 1]
        if tree.starts[token] <= starts[instruction] < tree.ends[token]:
            node = _expression_of(tree, token)
            if opcodes[instruction] in ("call", "invoke"):
                node = _call_around(tree, node)
            elif opcodes[instruction] == "getelementptr" and (node == token or token in indexed):
                node = indexed[token] = _subscript_around(tree, indexed.get(token, token))
            found[instruction] = node
    # The widening of an index and the load of an element are put at the first token too.
    for value, user in graph.edges["DataFlow"].tolist():
        if value in found and user in found:
            if opcodes[value] == "getelementptr" and opcodes[user] == "load":
                found[user] = found[value]
            elif opcodes[value] in ("sext", "zext") and starts[value] == starts[user]:
                found[value] = found[user]
    return iter(found.items())


def _by_line(graph: ProgramGraph, tree: Tree, ir_labels: Sequence[str]) -> Origins:
    lines, tokens_on = graph.lines.tolist(), defaultdict(list)
    for token in _tokens(tree):
        tokens_on[lines[token]].append(token)
    alike = defaultdict(list)
    for instruction in _instructions(graph):
        label = ir_labels[instruction - graph.ast_size]
        if lines[instruction] in tokens_on and not label.startswith(("param ", "this")):
            alike[lines[instruction], label.startswith("new "), _spellings(label)].append(instruction)
    for (line, is_allocation, spellings), instructions in alike.items():
        found = [_expression_of(tree, token) for token in tokens_on[line] if tree.labels[token] in spellings]
        found = [node for node in found if tree.kinds[node] not in ("type_arguments", "dimensions", "dimensions_expr")]
        if len(found) == len(instructions):
            # An expression runs after its parts, but an object is allocated before its arguments are computed.
            in_order = found if is_allocation else sorted(found, key=lambda node: (tree.ends[node], -tree.starts[node]))
            yield from zip(instructions, in_order, strict=True)
        else:
            around = _common_ancestor(tree, found or tokens_on[line])
            yield from ((instruction, around) for instruction in instructions)


def _spellings(label: str) -> tuple[str, ...]:
    opcode = label.partition(" ")[0]
    if opcode in _NAMING_OPCODES:
        name = re.split("[ .]", label)[-1]
        return {"<init>": ("new",), "makeConcatWithConstants": ("+", "+=")}.get(name, (name,))
    tokens = next((tokens for opcodes, tokens in _SPELLINGS.items() if re.fullmatch(opcodes, opcode)), opcode)
    return tuple(tokens.split())


def _tokens(tree: Tree) -> list[int]:
    return [node for node, children in enumerate(tree.children) if not children]


def _expression_of(tree: Tree, token: int) -> int:
    """An operator, a keyword or a member's name stands for what it is part of. Any other token is itself."""
    parent = tree.parents[token]
    names_member = tree.fields[token] == "field" or (tree.fields[token] == "name" and tree.kinds[parent] in _CALLS)
    return parent if names_member or token not in tree.parts[parent] else token


def _call_around(tree: Tree, callee: int) -> int:
    node = tree.parents[callee]
    while tree.kinds[node] in _IN_A_CALLEE:
        node = tree.parents[node]
    return node if node > 0 and tree.kinds[node] in _CALLS else callee


def _subscript_around(tree: Tree, array: int) -> int:
    node = array
    while node and tree.starts[node := tree.parents[node]] == tree.starts[array]:
        if tree.kinds[node] == "subscript_expression":
            return node
    return array


def _common_ancestor(tree: Tree, nodes: Sequence[int]) -> int:
    start, end = min(tree.starts[node] for node in nodes), max(tree.ends[node] for node in nodes)
    node = nodes[0]
    while node and not (tree.starts[node] <= start and end <= tree.ends[node]):
        node = tree.parents[node]
    return node
