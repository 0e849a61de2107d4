"""Two detectors of flaws with bidirectional LSTMs: Lin et al. (2018) and µVulDeePecker (Zou et al., 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from poem.experiment.methods.neural import Encoder, Rival, Training
from poem.experiment.methods.sequences import BothWays, Padded, Words, highest_states
from poem.experiment.methods.tokens import tokens
from poem.graph.program import ProgramGraph

_ENDS_A_STATEMENT = {";", "{", "}"}


def _tree_in_order(graph: ProgramGraph) -> list[str]:
    """The AST's nodes are numbered depth first."""
    return graph.labels[: graph.ast_size or len(graph)]


def _calls_and_conditions(graph: ProgramGraph) -> list[str]:
    statements: list[list[str]] = [[]]
    for token in tokens(graph):
        statements[-1].append(token)
        if token in _ENDS_A_STATEMENT:
            statements.append([])
    return [token for statement in statements if "(" in statement for token in statement]


class _TreeReader(Encoder):
    def __init__(self, graphs: Sequence[ProgramGraph], width: int, seed: int) -> None:
        super().__init__()
        sequences = list(map(_tree_in_order, graphs))
        self.words = Words(sequences, 100).pretrained(sequences, seed)
        self.lstm, self.size = BothWays(100, width), 2 * width

    def prepare(self, graphs: Sequence[ProgramGraph]) -> Padded:
        return self.words.padded(list(map(_tree_in_order, graphs)))

    def forward(self, padded: Padded) -> Tensor:
        numbers, lengths = padded
        return highest_states(self.lstm(self.words.vectors(numbers), lengths), lengths)


class _TwoReaders(Encoder):
    """One reads all the code, and one the statements that say most about a flaw's kind."""

    def __init__(self, graphs: Sequence[ProgramGraph], width: int, seed: int) -> None:
        super().__init__()
        sequences = list(map(tokens, graphs))
        self.words = Words(sequences, 50).pretrained(sequences, seed, skip_gram=True)
        self.lstms, self.size = torch.nn.ModuleList(BothWays(50, width) for _ in range(2)), 4 * width

    def prepare(self, graphs: Sequence[ProgramGraph]) -> list[Padded]:
        return [self.words.padded(list(map(read, graphs))) for read in (tokens, _calls_and_conditions)]

    def forward(self, both: Sequence[Padded]) -> Tensor:
        parts = [
            highest_states(lstm(self.words.vectors(numbers), lengths), lengths)
            for lstm, (numbers, lengths) in zip(self.lstms, both, strict=True)
        ]
        return torch.cat(parts, 1)


@dataclass(frozen=True)
class Lin(Rival):
    training: Training = field(default_factory=lambda: Training(batch_graphs=32, head_width=64))
    width: int = 64

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> Encoder:
        return _TreeReader(graphs, self.width, seed)


@dataclass(frozen=True)
class MuVulDeePecker(Rival):
    training: Training = field(default_factory=lambda: Training(batch_graphs=32, head_width=128))
    width: int = 64

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> Encoder:
        return _TwoReaders(graphs, self.width, seed)
