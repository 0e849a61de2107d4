"""The graph network of one view: equations 1 and 2 of the paper."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from poem.nn.batch import ViewBatch
from poem.nn.messages import Messages
from poem.nn.sharing import Plan, Round


def _mlp(width: int, depth: int) -> nn.Sequential:
    return nn.Sequential(*(part for _ in range(depth) for part in (nn.Linear(width, width), nn.ReLU(inplace=True))))


def select_rows(matrix: Tensor, indexes: NDArray[np.integer]) -> Tensor:
    return matrix.index_select(0, torch.from_numpy(indexes).to(matrix.device))


class Layer(nn.Module):
    """h'(v) = MLP_aggr(sum over channels c and edges u -> v in c of MLP_c(h(u))); each MLP ends in a ReLU."""

    def __init__(self, channels: int, width: int, depth: int) -> None:
        super().__init__()
        self.messages = Messages(channels, width, depth)
        # A node may have thousands of neighbours. This norm is per node, so equal nodes stay equal.
        self.aggregate = nn.Sequential(nn.LayerNorm(width), *_mlp(width, depth))

    def forward(self, states: Tensor, plan: Round) -> Tensor:
        """(classes, width) to (next classes, width)."""
        updated: Tensor = self.aggregate(self.messages(states, plan))
        return updated

    def plain(self, states: Tensor, view: ViewBatch) -> Tensor:
        """The same, edge by edge: (nodes, width) to (nodes, width)."""
        received = torch.zeros_like(states)
        for mlp, ends in zip(self.messages.by_channel(), view.channels, strict=True):
            senders, receivers = (torch.from_numpy(nodes).to(states.device) for nodes in ends)
            messages = mlp(states[senders])
            if isinstance(self, RelationalLayer):
                messages = messages * (1 / receivers.bincount()[receivers, None])
            received = received.index_add(0, receivers, messages)
        updated: Tensor = self.aggregate(received)
        return updated


class RelationalLayer(Layer):
    """RGCN (Schlichtkrull et al., 2018): h'(v) = ReLU(sum over channels c of the mean of W_c h(u))."""

    def __init__(self, channels: int, width: int, depth: int) -> None:
        nn.Module.__init__(self)
        self.messages = Messages(channels, width, 0)
        self.aggregate = nn.Sequential(nn.ReLU())


class States(NamedTuple):
    """Each is (classes, width), with a row for each class of equal nodes."""

    current: Tensor
    update: Tensor  # what the last round gave; without `residual`, that is all of `current`


class Encoder(nn.Module):
    """With `residual`, which needs self-loops, each round is added to the states before it."""

    def __init__(self, vector_size: int, width: int, layers: Iterable[Layer], *, residual: bool) -> None:
        super().__init__()
        self.residual = residual
        self.project = nn.Identity() if vector_size == width else nn.Linear(vector_size, width)
        self.layers = nn.ModuleList(layers)

    def states(self, vectors: Tensor, plan: Plan) -> Iterator[States]:
        """Before and after every round."""
        current = self.project(plan.lookup @ vectors)
        yield States(current, current)
        for index, layer in enumerate(self.layers):
            update = layer(current, plan.rounds[index])
            if self.residual:
                before = np.empty(len(update), np.int64)  # with self-loops, a class never joins two earlier ones
                before[plan.classes[index + 1]] = plan.classes[index]
                current = select_rows(current, before) + update
            else:
                current = update
            yield States(current, update)

    def forward(self, vectors: Tensor, plan: Plan) -> Tensor:
        """(graphs, (rounds + 1) * width): the sum of each graph's states, before and after every round."""
        pairs = zip(plan.members, self.states(vectors, plan), strict=True)
        return torch.cat([members @ states.current for members, states in pairs], 1)

    def first_states(self, vectors: Tensor, view: ViewBatch) -> Tensor:
        states: Tensor = self.project(view.lookup @ vectors)
        return select_rows(states, view.word_ids)

    def plain(self, first_states: Tensor, view: ViewBatch) -> Tensor:
        """What `forward` gives, without sharing. It is the reference, and the way to a gradient for each node."""
        every_round, graph_ids = [first_states], torch.from_numpy(view.graph_ids).to(first_states.device)
        for layer in self.layers:
            assert isinstance(layer, Layer)
            update = layer.plain(every_round[-1], view)
            every_round.append(every_round[-1] + update if self.residual else update)
        states = torch.cat(every_round, 1)
        return states.new_zeros(view.graph_count, states.shape[1]).index_add(0, graph_ids, states)
