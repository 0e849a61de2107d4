"""poem's network in PyTorch Geometric, in three styles, with the same weights, batches, head and optimizer."""

import numpy as np
import torch
from torch_geometric.nn import MessagePassing, global_add_pool
from torch_geometric.utils import spmm, to_torch_csr_tensor

STYLES = ("scatter", "sparse, by relation", "sparse, one product")


class Sum(MessagePassing):
    """Given a sparse matrix, PyG fuses gathering and summing. Given an edge index, it scatters."""

    def forward(self, messages, edges, size):
        return self.propagate(edges, x=(messages, None), size=size)

    def message_and_aggregate(self, adj_t, x):
        return spmm(adj_t, x[0])


class PygView:
    """One view of a batch. Each relation's MLP runs once for each node that sends on it, not for each edge."""

    def __init__(self, view, style, device):
        self.style, self.sum, self.graph_count = style, Sum(), view.graph_count
        self.lookup, size = view.lookup.to(device), len(view.word_ids)
        self.word_ids, self.graph_ids = (torch.from_numpy(ids).to(device) for ids in (view.word_ids, view.graph_ids))
        self.senders, edges, offset = [], [], 0
        for senders, receivers in view.channels:
            distinct, places = np.unique(senders, return_inverse=True)
            self.senders.append(torch.from_numpy(distinct).to(device))
            edges.append(torch.from_numpy(np.stack([places + offset, receivers])).to(device))
            offset += len(distinct) if style != "sparse, by relation" else 0
        sizes = [len(senders) for senders in self.senders]
        if style != "sparse, by relation":
            edges, sizes = [torch.cat(edges, 1)], [offset]
        self.sizes = [(count, size) for count in sizes]
        self.edges = [self._prepared(pairs, size) for pairs, size in zip(edges, self.sizes, strict=True)]

    def _prepared(self, pairs, size):
        if self.style == "scatter":
            return pairs
        return to_torch_csr_tensor(pairs.flip(0), torch.ones(pairs.shape[1], device=pairs.device), size[::-1])

    def sums(self, encoder, vectors):
        states = encoder.project(self.lookup @ vectors).index_select(0, self.word_ids)
        sums = [global_add_pool(states, self.graph_ids, self.graph_count)]
        for layer in encoder.layers:
            mlps = layer.messages.by_channel()
            if self.style == "sparse, by relation":
                messages = [mlp(states.index_select(0, nodes)) for mlp, nodes in zip(mlps, self.senders, strict=True)]
            else:
                parts = states.index_select(0, torch.cat(self.senders)).split([len(nodes) for nodes in self.senders])
                messages = [torch.cat([mlp(part) for mlp, part in zip(mlps, parts, strict=True)])]
            first, *rest = (self.sum(*one) for one in zip(messages, self.edges, self.sizes, strict=True))
            states = layer.aggregate(sum(rest, first))
            sums.append(global_add_pool(states, self.graph_ids, self.graph_count))
        return torch.cat(sums, 1)


class PygBatch:
    def __init__(self, batch, samples, network, style):
        graphs = {samples.rows[row].key: samples.rows[row].graph for row in batch.rows.tolist()}
        self.views = [PygView(view, style, batch.rows.device) for view in network.batch(list(graphs.values()))]
        self.rows, self.aux, self.graph_of_row = batch.rows, batch.aux, batch.graph_of_row

    def embeddings(self, network):
        sums = [view.sums(encoder, network.vectors) for view, encoder in zip(self.views, network.encoders, strict=True)]
        of_graphs = network.read_out(torch.cat(sums, 1))
        return of_graphs if self.graph_of_row is None else self.graph_of_row @ of_graphs

    def logits(self, network):
        return network(self.embeddings(network), self.aux)


class PygBatches(list):
    def shuffled(self, epoch, random):
        return (self[index] for index in random.permutation(len(self)))
