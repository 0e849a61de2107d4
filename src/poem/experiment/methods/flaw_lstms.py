"""Two detectors of flaws with bidirectional LSTMs: Lin et al. (2018) and µVulDeePecker (Zou et al., 2019)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from poem.experiment.methods.neural import CodeEncoder, Rival, Training
from poem.experiment.methods.sequences import BiLstm, Embeddings, Padded, max_pooled, tokens
from poem.graph.program import ProgramGraph

_ENDS_A_STATEMENT = {";", "{", "}"}


def _tree_in_order(graph: ProgramGraph) -> list[str]:
    """The AST's nodes are numbered depth first."""
    return graph.labels[: graph.ast_size or len(graph)]


def _calls_and_conditions(graph: ProgramGraph) -> list[str]:
    """The statements that say most about a flaw's kind."""
    statements: list[list[str]] = [[]]
    for token in tokens(graph):
        statements[-1].append(token)
        if token in _ENDS_A_STATEMENT:
            statements.append([])
    return [token for statement in statements if "(" in statement for token in statement]


class _BiLstms(CodeEncoder):
    """An LSTM for each way to read a graph as a sequence. The words are those of the first."""

    def __init__(self, reads: Sequence[Callable[[ProgramGraph], list[str]]], words: Embeddings, width: int) -> None:
        super().__init__()
        self._reads, self.words, self.size = reads, words, 2 * width * len(reads)
        self.lstms = torch.nn.ModuleList(BiLstm(words.vectors.embedding_dim, width) for _ in reads)

    def prepare(self, graphs: Sequence[ProgramGraph]) -> list[Padded]:
        return [self.words.padded(list(map(read, graphs))) for read in self._reads]

    def forward(self, prepared: Sequence[Padded]) -> Tensor:
        parts = [
            max_pooled(lstm(self.words.vectors(numbers), lengths), lengths)
            for lstm, (numbers, lengths) in zip(self.lstms, prepared, strict=True)
        ]
        return torch.cat(parts, 1)


@dataclass(frozen=True)
class Lin(Rival):
    training: Training = field(default_factory=lambda: Training(batch_graphs=32, head_width=64))
    width: int = 64

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        sequences = list(map(_tree_in_order, graphs))
        return _BiLstms([_tree_in_order], Embeddings(sequences, 100).pretrained(sequences, seed), self.width)


@dataclass(frozen=True)
class MuVulDeePecker(Rival):
    training: Training = field(default_factory=lambda: Training(batch_graphs=32, head_width=128))
    width: int = 64

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        sequences = list(map(tokens, graphs))
        words = Embeddings(sequences, 50).pretrained(sequences, seed, skip_gram=True)
        return _BiLstms([tokens, _calls_and_conditions], words, self.width)
