"""DeepTune (Cummins et al., 2017) and inst2vec (Ben-Nun et al., 2018): two LSTM layers over tokens or instructions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from poem.experiment.methods.neural import CodeEncoder, Rival
from poem.experiment.methods.sequences import Embeddings, Padded, tokens
from poem.graph.program import ProgramGraph

_MOST_CONTEXTS = 2000  # from one graph


class _StackedLstm(CodeEncoder):
    def __init__(self, sequence_of: Callable[[ProgramGraph], list[str]], words: Embeddings) -> None:
        super().__init__()
        self._sequence_of, self.words, self.size = sequence_of, words, words.vectors.embedding_dim
        self.lstm = nn.LSTM(self.size, self.size, 2, batch_first=True)

    def prepare(self, graphs: Sequence[ProgramGraph]) -> Padded:
        return self.words.padded(list(map(self._sequence_of, graphs)))

    def forward(self, padded: Padded) -> Tensor:
        numbers, lengths = padded
        last_states: Tensor = self.lstm(self.words.vectors(numbers))[0][torch.arange(len(numbers)), lengths - 1]
        return last_states


@dataclass(frozen=True)
class DeepTune(Rival):
    width: int = 64

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        return _StackedLstm(tokens, Embeddings(list(map(tokens, graphs)), self.width))


@dataclass(frozen=True)
class Inst2vec(Rival):
    width: int = 200

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        contexts = [context for graph in graphs for context in _flow_contexts(graph)]
        words = Embeddings(list(map(_instructions, graphs)), self.width)
        return _StackedLstm(_instructions, words.pretrained(contexts, seed, skip_gram=True))


def _instructions(graph: ProgramGraph) -> list[str]:
    """Without the nodes of constants and arguments."""
    nodes = np.unique(np.concatenate([graph.edges["SequentialIR"], graph.edges["ControlFlow"]]))
    return [graph.words[index] for index in graph.word_ids[nodes].tolist()]


def _flow_contexts(graph: ProgramGraph) -> list[list[str]]:
    """Each instruction with what flows into it, so that a context is up to two steps of data or control flow wide."""
    labels, contexts = graph.labels, dict[int, list[str]]()
    for source, target in np.concatenate([graph.edges["DataFlow"], graph.edges["ControlFlow"]]).tolist():
        contexts.setdefault(target, [labels[target]]).append(labels[source])
    return list(contexts.values())[:_MOST_CONTEXTS] or [labels[:1]]
