"""What a detector says of functions."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import torch
from scipy.special import expit

from poem.graph.program import ProgramGraph
from poem.nn.batch import pack
from poem.nn.lines import sums_by_line
from poem.tasks.scan.detector.network import Detector

NODES_AT_ONCE, _GRAPHS_AT_ONCE = 50_000, 512
_MOST_EVIDENCE, _LEAST_SHARE = 3, 0.02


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
