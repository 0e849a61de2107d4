"""The network for flaws. Every node gets its own odds of being one, and a function's odds are their sum.

Equation 2's sum of all states would bury one wrong token among a thousand right ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.nn.batch import channel_counts, make_batch
from poem.nn.encoder import Layer
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary

_START_LOG_ODDS = -6.0  # of one node, so that a function of a few hundred starts near even odds
_SUREST_NODE = 30.0


@dataclass(frozen=True)
class DetectorShape:
    width: int = 48
    rounds: int = 4


class Reading(NamedTuple):
    """Nodes are in the order of the batch: every graph's AST view, and then every graph's IR view."""

    log_odds: Tensor  # (graphs,) not calibrated
    features: Tensor  # (graphs, width) of the nodes, weighted by their shares
    shares: Tensor  # (nodes,) of their graph's odds
    graph_ids: Tensor  # (nodes,)


class _View(nn.Module):
    def __init__(self, channels: int, shape: DetectorShape) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(channels, shape.width, 1) for _ in range(shape.rounds))
        self.describe = nn.Sequential(nn.LayerNorm(shape.width), nn.Linear(shape.width, shape.width))

    def forward(self, vectors: Tensor, plan: Plan) -> tuple[Tensor, Tensor]:
        """(nodes, width) features, and (graphs, rounds * width) sums of what each round found."""
        states, sums = plan.lookup @ vectors, []
        for index, layer in enumerate(self.layers):
            found = layer(states, plan.rounds[index])
            before = np.empty(len(found), np.int64)  # with self-loops, a class never joins two earlier ones
            before[plan.classes[index + 1]] = plan.classes[index]
            states = _rows(states, before) + found
            sums.append(plan.members[index + 1] @ found)
        return _rows(self.describe(states), plan.classes[-1]), torch.cat(sums, 1)


def _rows(matrix: Tensor, indexes: np.ndarray) -> Tensor:
    return matrix.index_select(0, torch.from_numpy(indexes).to(matrix.device))


class Detector(nn.Module):
    calibration: Tensor  # the slope and offset of the log odds

    def __init__(self, shape: DetectorShape, vocabulary: Vocabulary, weaknesses: Sequence[str]) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.weaknesses = shape, vocabulary, tuple(weaknesses)
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary), shape.width))
        self.views = nn.ModuleList(_View(channels, shape) for channels in channel_counts(self_loops=True))
        sum_count = len(self.views) * shape.rounds * shape.width
        self.context = nn.Sequential(
            nn.LayerNorm(sum_count), nn.Linear(sum_count, shape.width), nn.ReLU(), nn.Linear(shape.width, shape.width)
        )
        self.suspicion = nn.Linear(shape.width, 1)
        nn.init.constant_(self.suspicion.bias, _START_LOG_ODDS)
        self.weakness = nn.Linear(shape.width, len(weaknesses))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    def plan(self, graphs: Sequence[ProgramGraph]) -> list[Plan]:
        views = make_batch(graphs, self.vocabulary, self_loops=True)
        return [make_plan(view, self.shape.rounds).to(self.vectors.device) for view in views]

    def read(self, plans: Sequence[Plan]) -> Reading:
        nodes, sums = zip(
            *(view(self.vectors, plan) for view, plan in zip(self.views, plans, strict=True)), strict=True
        )
        graph_ids = torch.from_numpy(np.concatenate([plan.graph_ids for plan in plans])).to(self.vectors.device)
        # What the rest of the function holds tells a node what its few rounds cannot reach.
        context = self.context(torch.cat(sums, 1).log1p())
        features = (torch.cat(nodes) + context.index_select(0, graph_ids)).relu()
        odds = (_SUREST_NODE * (self.suspicion(features)[:, 0] / _SUREST_NODE).tanh()).exp()
        totals = odds.new_zeros(len(context)).index_add(0, graph_ids, odds)
        shares = odds / totals[graph_ids]
        pooled = torch.zeros_like(context).index_add(0, graph_ids, shares.detach()[:, None] * features)
        return Reading(totals.log(), pooled, shares, graph_ids)

    def embed(self, plans: Sequence[Plan]) -> Tensor:
        """(graphs, 1 + width): the log odds, and then the features."""
        reading = self.read(plans)
        return torch.cat([reading.log_odds[:, None], reading.features], 1)

    def forward(self, embeddings: Tensor, aux: Tensor | None = None) -> Tensor:
        """(rows, 2) calibrated logits of safe and vulnerable."""
        slope, offset = self.calibration
        return nn.functional.pad(slope * embeddings[:, :1] + offset, (1, 0))
