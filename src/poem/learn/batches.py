"""Samples to planned batches. Rows that differ only in auxiliary inputs share one graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from poem.data.samples import Samples
from poem.nn.batch import pack
from poem.nn.detector import Detector
from poem.nn.loop_network import LoopNetwork
from poem.nn.network import Network
from poem.nn.sharing import Plan

AnyNetwork = Network | Detector | LoopNetwork
PREDICTION_NODES, PREDICTION_GRAPHS = 200_000, 512


@dataclass(frozen=True)
class Batch:
    plans: Sequence[Plan]
    rows: Tensor  # (rows,) places among the samples
    graph_of_row: Tensor  # (rows, graphs) one-hot: indexing would add up its gradient in any order on CUDA
    aux: Tensor

    def embeddings(self, network: AnyNetwork) -> Tensor:
        return self.graph_of_row @ network.embed(self.plans)

    def logits(self, network: AnyNetwork) -> Tensor:
        logits: Tensor = network(self.embeddings(network), self.aux)
        return logits


def make_batches(
    samples: Samples,
    network: AnyNetwork,
    most_nodes: int = PREDICTION_NODES,
    most_graphs: int = PREDICTION_GRAPHS,
    shuffle: np.random.Generator | None = None,
) -> Iterator[Batch]:
    rows_by_graph: dict[str, list[int]] = {}
    for index, row in enumerate(samples.rows):
        rows_by_graph.setdefault(row.key, []).append(index)
    members = list(rows_by_graph.values())
    if shuffle is not None:
        members = [members[index] for index in shuffle.permutation(len(members))]
    graphs = [samples.rows[rows[0]].graph for rows in members]
    device, aux = network.vectors.device, torch.from_numpy(samples.aux)
    for chosen in pack([len(graph) for graph in graphs], most_nodes, most_graphs):
        rows = torch.tensor([row for index in chosen for row in members[index]])
        one_hot = torch.eye(len(chosen)).repeat_interleave(torch.tensor([len(members[i]) for i in chosen]), 0)
        plans = network.plan([graphs[index] for index in chosen])
        yield Batch(plans, rows.to(device), one_hot.to(device), aux[rows].to(device))
