"""NeuroVectorizer (Haj-Ali et al., 2020): attention over paths of the AST, and a policy that learns from rewards."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from poem.experiment.methods.neural import CodeEncoder, Rival
from poem.experiment.methods.sequences import Embeddings, Padded
from poem.graph.program import ProgramGraph

_MOST_PATHS, _LONGEST_PATH, _NEAR = 200, 8, 6
_SAMPLED_ACTIONS = 8  # for each row and step; their mean reward is the baseline
_ENTROPY_WEIGHT = 0.01


def path_contexts(graph: ProgramGraph) -> list[tuple[str, str, str]]:
    """As in code2vec: two names or literals, and the nodes on the way from one to the other."""
    labels, parents = graph.labels, {child: parent for parent, child in graph.edges["ASTChild"].tolist()}
    inner = set(parents.values())
    leaves = [node for node in sorted(parents) if node not in inner and labels[node][-1:].isalnum()]
    pairs = [(first, last) for n, first in enumerate(leaves) for last in leaves[n + 1 : n + 1 + _NEAR]]
    contexts: list[tuple[str, str, str]] = []
    for first, last in Random(0).sample(pairs, len(pairs)):
        up, down = [parents[first]], [parents[last]]
        # Nodes are numbered depth first, so the larger of two numbers is never the common ancestor.
        while up[-1] != down[-1] and len(up) + len(down) <= _LONGEST_PATH:
            lower = up if up[-1] > down[-1] else down
            lower.append(parents[lower[-1]])
        if up[-1] == down[-1]:
            path = " ".join([*(labels[node] for node in up), "^", *(labels[node] for node in down[-2::-1])])
            contexts.append((labels[first], path, labels[last]))
        if len(contexts) == _MOST_PATHS:
            break
    return contexts


class _Paths(CodeEncoder):
    def __init__(self, graphs: Sequence[ProgramGraph], width: int) -> None:
        super().__init__()
        self.words, self.size = Embeddings(list(map(_flat, graphs)), width), 3 * width
        self.combine, self.attention = nn.Linear(self.size, self.size), nn.Linear(self.size, 1)

    def prepare(self, graphs: Sequence[ProgramGraph]) -> Padded:
        return self.words.padded(list(map(_flat, graphs)))

    def forward(self, padded: Padded) -> Tensor:
        numbers, lengths = padded
        paths = self.combine(self.words.vectors(numbers).view(len(numbers), -1, self.size)).tanh()
        is_padding = torch.arange(paths.shape[1]) >= lengths[:, None] // 3
        shares = self.attention(paths).masked_fill(is_padding[..., None], -torch.inf).softmax(1)
        vectors: Tensor = (shares * paths).sum(1)
        return vectors


def _flat(graph: ProgramGraph) -> list[str]:
    return [word for context in path_contexts(graph) for word in context] or [""] * 3


@dataclass(frozen=True)
class NeuroVectorizer(Rival):
    width: int = 32

    def encoder(self, graphs: Sequence[ProgramGraph], seed: int) -> CodeEncoder:
        return _Paths(graphs, self.width)

    def class_losses(self, logits: Tensor, classes: Tensor) -> Tensor:
        return self.gain_losses(logits, nn.functional.one_hot(classes, logits.shape[1]).float())

    def gain_losses(self, outputs: Tensor, gains: Tensor) -> Tensor:
        """Its value is the policy's expected loss. Its gradient comes from the rewards of sampled choices alone."""
        policy = Categorical(logits=outputs.masked_fill(gains.isnan(), -torch.inf))
        choices = policy.sample((_SAMPLED_ACTIONS,))  # (tries, rows)
        rewards = gains.expand(_SAMPLED_ACTIONS, *gains.shape).gather(-1, choices[..., None])[..., 0]
        trial = ((rewards - rewards.mean(0)) * policy.log_prob(choices)).mean(0) + _ENTROPY_WEIGHT * policy.entropy()
        losses: Tensor = -((policy.probs * gains.nan_to_num()).sum(-1) - trial).detach() - trial
        return losses
