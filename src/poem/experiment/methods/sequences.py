"""Code as a sequence of words, and LSTMs over such sequences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from poem.graph.program import ProgramGraph
from poem.nn.vocabulary import draw_up_to
from poem.nn.word2vec import word2vec

_MOST_WORDS = 1024  # of a longer sequence, the start is kept
_MOST_PRETRAINING_WORDS = 500_000
Padded = tuple[Tensor, Tensor]  # (sequences, longest) word numbers, and (sequences,) lengths


def tokens(graph: ProgramGraph) -> list[str]:
    """The leaves of the AST, or for IR alone, every node."""
    is_inner = np.zeros(len(graph), bool)
    is_inner[graph.edges["ASTChild"][:, 0]] = True
    size = graph.ast_size or len(graph)
    return [graph.words[index] for index in graph.word_ids[:size][~is_inner[:size]].tolist()]


class Embeddings(nn.Module):
    """A vector for each word that two sequences have, and number 0 for all others."""

    def __init__(self, sequences: Sequence[Sequence[str]], size: int) -> None:
        super().__init__()
        counts = Counter(word for sequence in sequences for word in dict.fromkeys(sequence[:_MOST_WORDS]))
        self.numbers = {word: number for number, word in enumerate((w for w, n in counts.items() if n > 1), 1)}
        self.vectors = nn.Embedding(len(self.numbers) + 1, size)

    def pretrained(self, contexts: Sequence[Sequence[str]], seed: int, *, skip_gram: bool = False) -> "Embeddings":
        """With word2vec's vectors, which then stay fixed."""
        size = self.vectors.embedding_dim
        chosen = [contexts[index] for index in draw_up_to(contexts, _MOST_PRETRAINING_WORDS, seed)]
        rows, vectors = word2vec(chosen, size, epochs=5, seed=seed, skip_gram=skip_gram)
        table = np.array([np.zeros(size), *(vectors[rows[w]] if w in rows else np.zeros(size) for w in self.numbers)])
        table = (table - table.mean(0)) / (table.std() + 1e-9)
        self.vectors = nn.Embedding.from_pretrained(torch.from_numpy(table).float())
        return self

    def padded(self, sequences: Sequence[Sequence[str]]) -> Padded:
        rows = [torch.tensor([self.numbers.get(word, 0) for word in text[:_MOST_WORDS]] or [0]) for text in sequences]
        return pad_sequence(rows, batch_first=True), torch.tensor(list(map(len, rows)))


def max_pooled(states: Tensor, lengths: Tensor) -> Tensor:
    is_padding = torch.arange(states.shape[1]) >= lengths[:, None]
    return states.masked_fill(is_padding[:, :, None], -torch.inf).amax(1)


class BiLstm(nn.Module):
    """A bidirectional LSTM that padding does not affect. torch's packed sequences are far slower on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(inputs, width, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """(sequences, longest, inputs) to (sequences, longest, 2 * width)."""
        places = (lengths[:, None] - 1 - torch.arange(vectors.shape[1])) % vectors.shape[1]
        mirrored = torch.arange(len(vectors))[:, None], places
        return torch.cat([self.forwards(vectors)[0], self.backwards(vectors[mirrored])[0][mirrored]], 2)
