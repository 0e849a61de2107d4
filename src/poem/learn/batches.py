"""Samples to planned batches. Rows that differ only in auxiliary inputs share one graph."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor

from poem.learn.ranks import ALONE, Ranks, total
from poem.learn.samples import Samples
from poem.nn.backbone import Backbone
from poem.nn.batch import pack
from poem.nn.classifier import NODES_AT_ONCE

_PREDICTION_GRAPHS = 512
MOST_PLANNED_NODES = 6_000_000  # beyond them, each epoch of training plans its batches anew


@dataclass(frozen=True)
class Batch:
    plans: Sequence[Any]  # of the kind that its network makes
    rows: Tensor  # (rows,) places among the samples
    # (rows, graphs) one-hot, where rows share graphs. Indexing would add up its gradient in any order on CUDA.
    graph_of_row: Tensor | None
    aux: Tensor
    places: Tensor | None  # (graphs, planned graphs) one-hot, where other ranks have the rest

    def pooled(self, network: Backbone) -> Tensor:
        """(graphs, features), before the readout."""
        own = network.pool(self.plans)
        return own if self.places is None else total(self.places @ own)

    def embeddings(self, network: Backbone) -> Tensor:
        of_graphs = network.read_out(self.pooled(network))
        return of_graphs if self.graph_of_row is None else self.graph_of_row @ of_graphs

    def logits(self, network: Backbone) -> Tensor:
        logits: Tensor = network(self.embeddings(network), self.aux)
        return logits


class Batches:
    """A batch is planned when it is asked for. The first are kept, up to `kept_nodes`; the rest are planned anew."""

    def __init__(
        self,
        samples: Samples,
        network: Backbone,
        most_nodes: int = NODES_AT_ONCE,
        most_graphs: int = _PREDICTION_GRAPHS,
        *,
        shuffle: np.random.Generator | None = None,
        kept_nodes: int = 0,
        ranks: Ranks = ALONE,
    ) -> None:
        members = samples.rows_by_graph()
        if shuffle is not None:
            members = [members[index] for index in shuffle.permutation(len(members))]
        sizes = [len(samples.rows[rows[0]].graph) for rows in members]
        packed = pack(sizes, most_nodes, most_graphs)
        self._members = [[members[index] for index in chosen] for chosen in packed]
        self._samples, self._aux, self._network, self.ranks = samples, torch.from_numpy(samples.aux), network, ranks
        nodes_so_far = accumulate(sum(sizes[index] for index in chosen) for chosen in packed)
        self._kept = [self._plan(n) for n, nodes in enumerate(nodes_so_far) if nodes <= kept_nodes * ranks.count]

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Batch]:
        return self.in_order(range(len(self)))

    def shuffled(self, epoch: int, random: np.random.Generator) -> Iterator[Batch]:
        """The `batches` of an `Objective`."""
        return self.in_order(random.permutation(len(self)).tolist())

    def in_order(self, indexes: Iterable[int]) -> Iterator[Batch]:
        """The next is planned in the background while this one is in use."""
        if len(self._kept) == len(self) or len(self) == 1:
            yield from map(self._batch, indexes)
            return
        with ThreadPoolExecutor(1) as planner:
            pending = []
            for index in indexes:
                pending.append(planner.submit(self._batch, index))
                if len(pending) > 1:
                    yield pending.pop(0).result()
            yield from (last.result() for last in pending)

    def _batch(self, index: int) -> Batch:
        return self._kept[index] if index < len(self._kept) else self._plan(index)

    def _plan(self, index: int) -> Batch:
        members, device = self._members[index], self._network.vectors.device
        graphs = [self._samples.rows[rows[0]].graph for rows in members]
        rows = torch.tensor([row for rows in members for row in rows])
        one_hot = places = None
        if len(rows) > len(members):
            one_hot = torch.eye(len(members)).repeat_interleave(torch.tensor(list(map(len, members))), 0).to(device)
        if self.ranks.count > 1:
            own = self.ranks.share(list(map(len, graphs)))
            # A rank without a share must still have gradients to add, so it plans a graph that counts for nothing.
            places = (torch.eye(len(members))[:, own] if own else torch.zeros(len(graphs), 1)).to(device)
            graphs = [graphs[place] for place in own] or [min(graphs, key=len)]
        return Batch(self._network.plan(graphs), rows.to(device), one_hot, self._aux[rows].to(device), places)
