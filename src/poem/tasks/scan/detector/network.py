"""The network for flaws. Every node gets its own odds of being one, and a function's odds are their sum.

Equation 2's sum of all states would bury one wrong token among a thousand right ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.nn.backbone import Backbone
from poem.nn.batch import pack
from poem.nn.encoder import select_rows
from poem.nn.header import Header
from poem.nn.lines import sums_by_line
from poem.nn.sharing import Plan
from poem.nn.vocabulary import Vocabulary

_START_LOG_ODDS = -6.0  # of one node, so that a function of a few hundred starts near even odds
_LOG_ODDS_LIMIT = 30.0  # of one node
NODES_AT_ONCE, _GRAPHS_AT_ONCE = 50_000, 512
_MOST_EVIDENCE, _LEAST_SHARE = 3, 0.02


@dataclass(frozen=True)
class DetectorShape:
    width: int = 48
    rounds: int = 4


class Detection(NamedTuple):
    """Nodes are in the order of the batch: every graph's AST view, and then every graph's IR view."""

    log_odds: Tensor  # (graphs,) not calibrated
    features: Tensor  # (graphs, width) of the nodes, weighted by their shares
    shares: Tensor  # (nodes,) of their graph's odds
    graph_ids: Tensor  # (nodes,)


class Detector(Backbone):
    KIND, DESCRIPTION = "scanner", "a scanner from `poem train-scanner`"
    calibration: Tensor  # the slope and offset of the log odds

    def __init__(self, shape: DetectorShape, vocabulary: Vocabulary, weaknesses: Sequence[str]) -> None:
        super().__init__(shape, vocabulary, residual=True)
        self.weaknesses = tuple(weaknesses)
        self.describe = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(shape.width), nn.Linear(shape.width, shape.width)) for _ in self.views
        )
        sum_count = len(self.views) * shape.rounds * shape.width
        self.context = nn.Sequential(
            nn.LayerNorm(sum_count), nn.Linear(sum_count, shape.width), nn.ReLU(), nn.Linear(shape.width, shape.width)
        )
        self.suspicion = nn.Linear(shape.width, 1)
        nn.init.constant_(self.suspicion.bias, _START_LOG_ODDS)
        self.weakness = nn.Linear(shape.width, len(weaknesses))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    @classmethod
    def from_header(cls, header: Header, vocabulary: Vocabulary) -> Self:
        if len(header["classes"]) != 2 or not 0 <= header["training"]["threshold"] <= 1:
            raise ValueError("a scanner has two classes and a threshold")
        return cls(DetectorShape(**header["architecture"]), vocabulary, header["weaknesses"])

    def own_header(self) -> Header:
        return {"weaknesses": list(self.weaknesses)}

    def detect(self, plans: Sequence[Plan]) -> Detection:
        nodes, sums = [], []
        for encoder, describe, plan in zip(self.each_encoder(), self.describe, plans, strict=True):
            for index, states in enumerate(encoder.states(self.vectors, plan)):
                if index:
                    sums.append(plan.members[index] @ states.update)
            nodes.append(select_rows(describe(states.current), plan.classes[-1]))
        graph_ids = torch.from_numpy(np.concatenate([plan.graph_ids for plan in plans])).to(self.vectors.device)
        # What the rest of the function holds tells a node what its few rounds cannot reach.
        context = self.context(torch.cat(sums, 1).log1p())
        features = (torch.cat(nodes) + context.index_select(0, graph_ids)).relu()
        odds = (_LOG_ODDS_LIMIT * (self.suspicion(features)[:, 0] / _LOG_ODDS_LIMIT).tanh()).exp()
        totals = odds.new_zeros(len(context)).index_add(0, graph_ids, odds)
        shares = odds / totals[graph_ids]
        pooled = torch.zeros_like(context).index_add(0, graph_ids, shares.detach()[:, None] * features)
        return Detection(totals.log(), pooled, shares, graph_ids)

    def pool(self, plans: Sequence[Plan]) -> Tensor:
        """(graphs, 1 + width): the log odds, and then the features."""
        detection = self.detect(plans)
        return torch.cat([detection.log_odds[:, None], detection.features], 1)

    def forward(self, embeddings: Tensor, aux: Tensor | None = None) -> Tensor:
        """(rows, 2) calibrated logits of safe and vulnerable."""
        slope, offset = self.calibration
        return nn.functional.pad(slope * embeddings[:, :1] + offset, (1, 0))

    @torch.no_grad()
    def line_weights(self, graph: ProgramGraph, aux: Sequence[float], output: int) -> dict[int, float]:
        """What speaks for a flaw, whichever output is asked for."""
        return next(sums_by_line([graph], self.detect(self.plan([graph])).shares.numpy()))


class Verdict(NamedTuple):
    log_odds: float  # calibrated
    cwe: str
    shares: dict[int, float]  # each line's part of the odds, the largest first

    @property
    def score(self) -> float:
        return float(expit(self.log_odds))

    @property
    def evidence(self) -> list[int]:
        first, *others = islice(self.shares, _MOST_EVIDENCE)
        return [first, *(line for line in others if self.shares[line] >= _LEAST_SHARE)]


def verdicts(detector: Detector, graphs: Sequence[ProgramGraph]) -> list[Verdict]:
    batches = pack([len(graph) for graph in graphs], NODES_AT_ONCE, _GRAPHS_AT_ONCE)
    return [verdict for batch in batches for verdict in _of_batch(detector, [graphs[index] for index in batch])]


@torch.no_grad()
def _of_batch(detector: Detector, graphs: Sequence[ProgramGraph]) -> Iterator[Verdict]:
    detection = detector.detect(detector.plan(graphs))
    log_odds = detector(detection.log_odds[:, None])[:, 1].tolist()
    weaknesses = [detector.weaknesses[index] for index in detector.weakness(detection.features).argmax(1).tolist()]
    return map(Verdict, log_odds, weaknesses, sums_by_line(graphs, detection.shares.cpu().numpy()))
