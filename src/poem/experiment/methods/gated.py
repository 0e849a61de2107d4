"""GNN-AST and GNN-CDFG (Brauckmann et al., 2020): a gated graph network over the kinds of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from poem.experiment.methods.neural import CodeEncoder, Rival
from poem.graph.program import IR_RELATIONS, ProgramGraph
from poem.nn.batch import channel_counts, make_batch
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary

_RELATIONS = {"ast": ("ASTChild", "LastLexicalUse"), "cdfg": IR_RELATIONS}


def _kinds_alone(graph: ProgramGraph) -> ProgramGraph:
    """An instruction keeps its opcode and a call its callee. Its types go, as do the values of literals."""
    kinds = [_kind(label, node < graph.ast_size) for node, label in enumerate(graph.labels)]
    words, numbers = np.unique(kinds, return_inverse=True)
    return replace(graph, words=tuple(words.tolist()), word_ids=numbers.astype(np.int32))


def _kind(label: str, in_ast: bool) -> str:
    if in_ast:
        return "literal" if label[:1].isdecimal() or label[:1] in "\"'" else label
    return label if label.startswith("call") else label.partition(" ")[0]


class _Gated(CodeEncoder):
    def __init__(self, graphs: Sequence[ProgramGraph], relations: Sequence[str], width: int, rounds: int) -> None:
        super().__init__()
        self._views, self._rounds, self.size = [relations], rounds, 2 * width
        self._vocabulary = Vocabulary(sorted({word for graph in graphs for word in _kinds_alone(graph).words}), ())
        self.vectors = nn.Parameter(torch.randn(len(self._vocabulary), width))
        # The self-loop sends nothing. It is there so that the nodes of a class had one state before.
        self.messages = nn.ModuleList(nn.Linear(width, width) for _ in range(channel_counts(False, self._views)[0]))
        self.update = nn.GRUCell(width, width)
        self.gate, self.value = nn.Linear(width, self.size), nn.Linear(width, self.size)

    def prepare(self, graphs: Sequence[ProgramGraph]) -> tuple[Plan, list[Tensor]]:
        (view,) = make_batch(list(map(_kinds_alone, graphs)), self._vocabulary, True, self._views)
        plan = make_plan(view, self._rounds)
        pairs = zip(plan.classes, plan.classes[1:], strict=False)
        return plan, [torch.from_numpy(old[np.unique(new, return_index=True)[1]]) for old, new in pairs]

    def forward(self, prepared: tuple[Plan, list[Tensor]]) -> Tensor:
        plan, parents = prepared
        states = plan.lookup @ self.vectors
        for round_, parent in zip(plan.rounds, parents, strict=True):
            blocks = round_.channels.rows.columns.bincount(minlength=len(self.messages) + 1)
            *senders, own = (round_.senders @ states).split((blocks * round_.block_size).tolist())
            sent = [linear(part) for linear, part in zip(self.messages, senders, strict=True)]
            states = self.update(round_.receivers @ torch.cat([*sent, torch.zeros_like(own)]), states[parent])
        sums: Tensor = plan.members[-1] @ (self.gate(states).sigmoid() * self.value(states))
        return sums.asinh()  # graphs range from tens of nodes to tens of thousands


@dataclass(frozen=True)
class GatedGraphs(Rival):
    graph: str = "ast"  # or `cdfg`
    width: int = 32
    rounds: int = 4

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        return _Gated(graphs, _RELATIONS[self.graph], self.width, self.rounds)
