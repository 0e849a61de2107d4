"""`ProgramGraph`: the AST and IR views of some code, as NumPy arrays."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

AST_RELATIONS = ("ASTChild", "NextToken", "ComputedFrom", "GuardedBy", "Jump", "LastUse", "LastLexicalUse")
IR_RELATIONS = ("SequentialIR", "DataFlow", "ControlFlow")
RELATIONS = AST_RELATIONS + IR_RELATIONS
FLOW_RELATIONS = ("Memory", "Call", "TrueBranch", "FalseBranch")  # between AST nodes
RELATION_SETS = {"paper": RELATIONS, "extended": (*RELATIONS, *FLOW_RELATIONS, "Origin")}
# For each relation, the view that its edges leave and the one that they enter.
VIEWS_OF = (
    dict.fromkeys(AST_RELATIONS + FLOW_RELATIONS, ("ast", "ast"))
    | dict.fromkeys(IR_RELATIONS, ("ir", "ir"))
    | {"Origin": ("ir", "ast")}
)

Ints = NDArray[np.int32]


@dataclass
class View:
    """One view while it is built. Node numbers are its own, and each edge list is flat: from, to, from, ..."""

    labels: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    edges: dict[str, list[int]] = field(default_factory=dict)
    operand_positions: list[int] = field(default_factory=list)


class FileNodes(NamedTuple):
    """How many nodes of each view a file has in a program's graph."""

    path: str
    ast: int
    ir: int


@dataclass(frozen=True, eq=False, repr=False)
class ProgramGraph:
    """Nodes `0 .. ast_size - 1` are the AST view, with its root first. The rest are the IR view.

    Attributes:
        words: the distinct labels.
        word_ids: (nodes,) each node's place in `words`.
        lines: (nodes,) source lines, counted from 1; 0 where unknown.
        spans: (nodes, 2) start and end byte in the source; -1 where unknown.
        edges: for each relation, (edges, 2) from and to.
        operand_positions: for each DataFlow edge, which operand of its user it is.
        ir_route: `llvm`, `jvm` or `source`.
        ir_note: why a compiler was not used, or what had to be made up so that it could be.
        relations: `paper` for the paper's ten, or `extended` if five more follow them.
        files: in a program's graph, each file's path and its counts of AST and IR nodes. Each view holds the files
            in this order, and each has its own root, lines and spans.
    """

    words: tuple[str, ...]
    word_ids: Ints
    ast_size: int
    lines: Ints
    spans: Ints
    edges: Mapping[str, Ints]
    operand_positions: Ints
    language: str
    ir_route: str
    ir_note: str | None = None
    path: str | None = None
    function: str | None = None
    relations: str = "paper"
    files: tuple[FileNodes, ...] = ()

    def __len__(self) -> int:
        return len(self.word_ids)

    def __repr__(self) -> str:
        name = self.function or self.path or self.language
        edge_count = sum(map(len, self.edges.values()))
        return f"<ProgramGraph {name}: {len(self)} nodes, {edge_count} edges, {self.ir_route} route>"

    @property
    def labels(self) -> list[str]:
        return [self.words[index] for index in self.word_ids.tolist()]

    @property
    def views(self) -> list[str]:
        return ["ast"] * self.ast_size + ["ir"] * (len(self) - self.ast_size)


ARRAY_FIELDS = ("words", "word_ids", "lines", "spans", "edges", "operand_positions")


def relations_of(graph: ProgramGraph) -> tuple[str, ...]:
    return RELATION_SETS[graph.relations]


def file_numbers(graph: ProgramGraph) -> Ints:
    """(nodes,) each node's place in the `files` of a program's graph."""
    counts = [file.ast for file in graph.files] + [file.ir for file in graph.files]
    return np.tile(np.arange(len(graph.files), dtype=np.int32), 2).repeat(counts)


def fingerprint(graph: ProgramGraph) -> str:
    """Equal for graphs that differ at most in positions, which no model can tell apart."""
    edges = [graph.edges[name] for name in relations_of(graph)]
    digest = hashlib.sha256(repr((graph.words, list(map(len, edges)))).encode())
    for array in (graph.word_ids, graph.operand_positions, *edges):
        digest.update(array.tobytes())
    return digest.hexdigest()


def join_views(
    ast: View, ir: View, *, language: str, ir_route: str, ir_note: str | None, function: str | None = None
) -> ProgramGraph:
    labels, ast_size = ast.labels + ir.labels, len(ast.labels)
    ids: dict[str, int] = defaultdict(count().__next__)
    nodes = as_ints([*map(ids.__getitem__, labels)], ast.lines, ir.lines, ast.starts, ir.starts, ast.ends, ir.ends)
    nodes = nodes.reshape(4, -1)
    return ProgramGraph(
        words=tuple(ids),
        word_ids=nodes[0],
        ast_size=ast_size,
        lines=nodes[1],
        spans=nodes[2:].T,
        edges=_pairs(ast, AST_RELATIONS, 0) | _pairs(ir, IR_RELATIONS, ast_size),
        operand_positions=as_ints(ir.operand_positions),
        language=language,
        ir_route=ir_route,
        ir_note=ir_note,
        function=function,
    )


def _pairs(view: View, relations: Sequence[str], offset: int) -> dict[str, Ints]:
    lists = [view.edges.get(name, ()) for name in relations]
    pairs = as_ints(*lists).reshape(-1, 2)
    if offset:
        pairs += offset
    edges, start = {}, 0
    for name, flat in zip(relations, lists, strict=True):
        edges[name] = pairs[start : (start := start + len(flat) // 2)]
    return edges


def as_ints(*lists: Sequence[int]) -> Ints:
    """The lists, one after another. `struct` reads them much faster than NumPy does."""
    return np.frombuffer(bytearray().join([Struct(f"{len(one)}i").pack(*one) for one in lists]), np.int32)
